"""Choosing the desktop's way of listing a program, and the command that it is to run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import CalledProcessError
from types import ModuleType

from rarevec.errors import RareVecError
from rarevec.launcher import linux, macos, windows


def install_launcher() -> Path:
    """Add the menu entry, and return its file. Projects then open with a double click."""
    with _naming_faults():
        entry: Path = _desktop().install(window_command())
    return entry


def remove_launcher() -> None:
    with _naming_faults():
        _desktop().remove()


def window_command() -> list[str]:
    """What opens the window of this very installation, whatever is on the path."""
    program = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(program.with_stem("rarevec-gui"))]
    if sys.platform == "win32":
        program = program.with_name("pythonw.exe")  # The one without a console.
    return [str(program), "-P", "-m", "rarevec_gui"]


def _desktop() -> ModuleType:
    return {"win32": windows, "darwin": macos}.get(sys.platform, linux)


@contextmanager
def _naming_faults() -> Iterator[None]:
    try:
        yield
    except (OSError, CalledProcessError) as error:
        raise RareVecError(f"The desktop's menu could not be changed ({error}).") from error
