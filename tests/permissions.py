"""Working under a umask, and as another user."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

_NOBODY = 65534


@contextmanager
def using_umask(mask):
    earlier = os.umask(mask)
    try:
        yield
    finally:
        os.umask(earlier)


def as_another_user(program):
    """What `program` prints. It imports first, since that user may be unable to read the code."""
    if os.name != "posix" or os.getuid():
        pytest.skip("only root can act as another user")
    start = (
        "import chardet, encodings.ascii, os, rarevec, rarevec.text.language as language;"
        "language.get_language('en').tokenize('a b');"
        f"os.setgroups([]); os.setgid({_NOBODY}); os.setuid({_NOBODY})"
    )
    command = [sys.executable, "-c", f"{start}\n{program}"]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
