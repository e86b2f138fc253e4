"""The files that PyInstaller finds, and that the app is better without."""

import re
from pathlib import Path

# Qt's translations, and its plugins for embedded screens and for GTK.
_OF_QT = (
    r"Qt/(translations/|plugins/(egldevice|generic|tls|networkinformation)"
    r"|plugins/.*(eglfs|linuxfb|vnc|vkkhr|minimal|gtk3|pdf|virtualkeyboard))|libQt6EglF"
)
_FOR_THOSE_PLUGINS = r"^lib(atk|cairo|datrie|gbm|gdk|gtk|pango|pixman|thai).*\.so"
# A Linux desktop's own are newer, and its graphics drivers depend on that. The copies that wheels
# bring have other names, and must stay: scipy needs libgcc_s.1.1.dylib on macOS.
_OF_THE_COMPILER = r"^lib(stdc\+\+|gcc_s)\.so"
# Arrow's sources, and its clients for servers. Its core is linked to its other libraries.
_OF_ARROW = r"pyarrow/(includes?|src|tests)/|arrow(/|_python)?_(flight|s3|gcs|azure)"


def is_unused(name: str) -> bool:
    """`name` is the file's path in the app."""
    patterns = _OF_QT, _FOR_THOSE_PLUGINS, _OF_THE_COMPILER, _OF_ARROW
    return any(re.search(pattern, Path(name).as_posix()) for pattern in patterns)
