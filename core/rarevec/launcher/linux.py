"""A desktop entry, an icon and a file type, as freedesktop.org specifies them."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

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

_ENTRY = "applications/rarevec.desktop"
_ICON = "icons/hicolor/scalable/apps/rarevec.svg"
_TYPE = "mime/packages/rarevec.xml"


def install(command: Sequence[str]) -> Path:
    contents = {
        _ENTRY: desktop_entry(" ".join([*map(quoted, command), "%F"])),
        _ICON: (resources.files("rarevec_resources") / "icon.svg").read_text("utf-8"),
        _TYPE: FILE_TYPE,
    }
    for name, content in contents.items():
        path = _data_home() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, "utf-8")
    _tell_desktop()
    return _data_home() / _ENTRY


def remove() -> None:
    for name in (_ENTRY, _ICON, _TYPE):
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
