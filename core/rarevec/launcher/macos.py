"""A small application in the user's Applications folder, which starts the installed one."""

import plistlib
import shlex
import shutil
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

from rarevec.errors import FileError

_IDENTIFIER = "rarevec.launcher"


def install(command: Sequence[str]) -> Path:
    remove()
    contents = _bundle() / "Contents"
    for folder in ("MacOS", "Resources"):
        (contents / folder).mkdir(parents=True)
    facts = {
        "CFBundleName": "RareVec",
        "CFBundleIdentifier": _IDENTIFIER,
        "CFBundleExecutable": "start",
        "CFBundleIconFile": "icon.icns",
        "CFBundlePackageType": "APPL",
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(facts))
    icon = (resources.files("rarevec_resources") / "icon.icns").read_bytes()
    (contents / "Resources/icon.icns").write_bytes(icon)
    script = contents / "MacOS/start"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', "utf-8")
    script.chmod(0o755)
    return _bundle()


def remove() -> None:
    if (bundle := _bundle()).exists():
        facts = bundle / "Contents/Info.plist"
        if not facts.is_file() or _IDENTIFIER.encode() not in facts.read_bytes():
            raise FileError(bundle, "it is an application of its own, so it was left as it is.")
        shutil.rmtree(bundle)


def _bundle() -> Path:
    return Path.home() / "Applications/RareVec.app"
