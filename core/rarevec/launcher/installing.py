"""Adding RareVec to the desktop's menu on Linux, macOS and Windows, and removing it again."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from subprocess import CalledProcessError

from rarevec.errors import FileError, RareVecError

MIME_TYPE = "application/x-rarevec-project"
FILE_TYPE = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>RareVec project</comment>
    <icon name="rarevec"/>
    <glob pattern="*.rarevec"/>
  </mime-type>
</mime-info>
"""
MACOS_DOCUMENT_TYPES = [
    {
        "CFBundleTypeName": "RareVec project",
        "CFBundleTypeExtensions": ["rarevec"],
        "CFBundleTypeRole": "Editor",
        "LSHandlerRank": "Owner",
    },
    {  # The Dock refuses a drop of any kind that is not declared.
        "CFBundleTypeName": "Text, vectors or words",
        "LSItemContentTypes": ["public.data", "public.folder"],
        "CFBundleTypeRole": "Viewer",
        "LSHandlerRank": "Alternate",
    },
]

_ENTRY = "applications/rarevec.desktop"
_ICON = "icons/hicolor/scalable/apps/rarevec.svg"
_MIME_FILE = "mime/packages/rarevec.xml"

_BUNDLE_IDENTIFIER = "rarevec.launcher"

_CLASSES = r"HKCU\Software\Classes"
_WINDOWS_TYPE = "RareVec.Project"
# The values come through the environment, so that no path is ever read as code.
_MAKE_SHORTCUT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK);"
    "$link.TargetPath = $env:PROGRAM; $link.Arguments = $env:ARGUMENTS;"
    "$link.IconLocation = $env:ICON; $link.Save()"
)


def install_launcher() -> Path:
    """Add the menu entry, and return its file. Projects then open with a double click."""
    install = {"win32": _install_on_windows, "darwin": _install_on_macos}
    with _reporting_errors():
        return install.get(sys.platform, _install_on_linux)(window_command())


def remove_launcher() -> None:
    remove = {"win32": _remove_on_windows, "darwin": _remove_on_macos}
    with _reporting_errors():
        remove.get(sys.platform, _remove_on_linux)()


def window_command() -> list[str]:
    """What opens the window of this very installation, whatever is on the path."""
    program = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(program.with_stem("rarevec-gui"))]
    if sys.platform == "win32":
        program = program.with_name("pythonw.exe")  # The one without a console.
    return [str(program), "-P", "-m", "rarevec_gui"]


@contextmanager
def _reporting_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, CalledProcessError) as error:
        raise RareVecError(f"The desktop's menu could not be changed ({error}).") from error


def _install_on_linux(command: Sequence[str]) -> Path:
    """A desktop entry, an icon and a file type, as freedesktop.org specifies them."""
    contents = {
        _ENTRY: desktop_entry(" ".join([*map(quoted, command), "%F"])),
        _ICON: (resources.files("rarevec_resources") / "icon.svg").read_text("utf-8"),
        _MIME_FILE: FILE_TYPE,
    }
    for name, content in contents.items():
        path = _data_home() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, "utf-8")
    _tell_desktop()
    return _data_home() / _ENTRY


def _remove_on_linux() -> None:
    for name in (_ENTRY, _ICON, _MIME_FILE):
        (_data_home() / name).unlink(missing_ok=True)
    _tell_desktop()


def desktop_entry(command_line: str) -> str:
    return f"""[Desktop Entry]
Type=Application
Name=RareVec
Comment=Good vectors for rare and unseen words
Exec={command_line}
Icon=rarevec
Terminal=false
Categories=Science;ArtificialIntelligence;
Keywords=word2vec;embeddings;vectors;
MimeType={MIME_TYPE};
StartupWMClass=RareVec
"""


def quoted(argument: str) -> str:
    """It is unescaped twice: as a value of the file, and then as a part of a command line."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n") + '"'


def _data_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")


def _tell_desktop() -> None:
    tools = {"update-mime-database": "mime", "update-desktop-database": "applications"}
    for tool, folder in tools.items():
        if shutil.which(tool):  # A desktop without it reads the files themselves.
            subprocess.run([tool, _data_home() / folder], capture_output=True, check=False)


def _install_on_macos(command: Sequence[str]) -> Path:
    """A small application in the user's Applications folder, which starts the installed one."""
    _remove_on_macos()
    contents = _bundle() / "Contents"
    for folder in ("MacOS", "Resources"):
        (contents / folder).mkdir(parents=True)
    facts = {
        "CFBundleName": "RareVec",
        "CFBundleIdentifier": _BUNDLE_IDENTIFIER,
        "CFBundleExecutable": "start",
        "CFBundleIconFile": "icon.icns",
        "CFBundlePackageType": "APPL",
        "CFBundleDocumentTypes": MACOS_DOCUMENT_TYPES,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(facts))
    icon = (resources.files("rarevec_resources") / "icon.icns").read_bytes()
    (contents / "Resources/icon.icns").write_bytes(icon)
    script = contents / "MacOS/start"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', "utf-8")
    script.chmod(0o755)
    return _bundle()


def _remove_on_macos() -> None:
    if (bundle := _bundle()).exists():
        facts = bundle / "Contents/Info.plist"
        if not facts.is_file() or _BUNDLE_IDENTIFIER.encode() not in facts.read_bytes():
            raise FileError(bundle, "it is an application of its own, so it was left as it is.")
        shutil.rmtree(bundle)


def _bundle() -> Path:
    return Path.home() / "Applications/RareVec.app"


def _install_on_windows(command: Sequence[str]) -> Path:
    """A shortcut in the Start menu, and the file type in the user's part of the registry."""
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
        ".rarevec": _WINDOWS_TYPE,
        _WINDOWS_TYPE: "RareVec project",
        rf"{_WINDOWS_TYPE}\DefaultIcon": icon,
        rf"{_WINDOWS_TYPE}\shell\open\command": f'{subprocess.list2cmdline(command)} "%1"',
    }.items():
        adding = ["reg", "add", rf"{_CLASSES}\{key}", "/ve", "/d", value, "/f"]
        subprocess.run(adding, capture_output=True, check=True)
    return _shortcut()


def _remove_on_windows() -> None:
    _shortcut().unlink(missing_ok=True)
    for key in (".rarevec", _WINDOWS_TYPE):
        deleting = ["reg", "delete", rf"{_CLASSES}\{key}", "/f"]
        subprocess.run(deleting, capture_output=True, check=False)  # It may not be there.


def _shortcut() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/RareVec.lnk")
