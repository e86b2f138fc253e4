"""Draw `icon.ico` for Windows and `icon.icns` for macOS from `icon.svg`.

python resources/build_icons.py
"""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication, QImageReader

FOLDER = Path(__file__).parent / "rarevec_resources"


def main() -> None:
    _application = QGuiApplication(["", "-platform", "offscreen"])
    for name, side in (("icon.ico", 128), ("icon.icns", 512)):
        drawing = QImageReader(str(FOLDER / "icon.svg"))
        drawing.setScaledSize(QSize(side, side))
        if not drawing.read().save(str(FOLDER / name)):
            raise SystemExit(f"Qt could not write {name}.")


if __name__ == "__main__":
    main()
