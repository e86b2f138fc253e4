"""A shortcut in the Start menu, and the file type in the user's part of the registry."""

import os
import subprocess
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

_CLASSES = r"HKCU\Software\Classes"
_TYPE = "RareVec.Project"
# The values come through the environment, so that no path is ever read as code.
_MAKE_SHORTCUT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK);"
    "$link.TargetPath = $env:PROGRAM; $link.Arguments = $env:ARGUMENTS;"
    "$link.IconLocation = $env:ICON; $link.Save()"
)


def install(command: Sequence[str]) -> Path:
    icon = str(resources.files("rarevec_resources") / "icon.ico")
    values = {
        "LINK": str(_shortcut()),
        "PROGRAM": command[0],
        "ARGUMENTS": subprocess.list2cmdline(command[1:]),
        "ICON": icon,
    }
    script = ["powershell", "-NoProfile", "-NonInteractive", "-Command", _MAKE_SHORTCUT]
    subprocess.run(script, env=os.environ | values, capture_output=True, check=True)
    for key, value in {
        ".rarevec": _TYPE,
        _TYPE: "RareVec project",
        rf"{_TYPE}\DefaultIcon": icon,
        rf"{_TYPE}\shell\open\command": f'{subprocess.list2cmdline(command)} "%1"',
    }.items():
        adding = ["reg", "add", rf"{_CLASSES}\{key}", "/ve", "/d", value, "/f"]
        subprocess.run(adding, capture_output=True, check=True)
    return _shortcut()


def remove() -> None:
    _shortcut().unlink(missing_ok=True)
    for key in (".rarevec", _TYPE):
        deleting = ["reg", "delete", rf"{_CLASSES}\{key}", "/f"]
        subprocess.run(deleting, capture_output=True, check=False)  # It may not be there.


def _shortcut() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/RareVec.lnk")
