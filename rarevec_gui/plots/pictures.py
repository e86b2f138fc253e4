"""Writing what a figure paints to a file."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from rarevec.files.writing import replacing_file

PICTURE_FORMATS = "PNG image (*.png);;SVG drawing (*.svg)"
_PIXELS_PER_INCH = 96
_METRES_PER_INCH = 0.0254


def save_picture(
    path: Path, title: str, size: QSizeF, scale: float, paint: Callable[[QPainter], object]
) -> None:
    """As SVG if `path` ends so, and otherwise as PNG with `scale` dots for each pixel."""
    buffer = QBuffer()
    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setResolution(_PIXELS_PER_INCH)
        drawing.setSize(size.toSize())
        drawing.setViewBox(QRectF(QPointF(), size))
        drawing.setTitle(title)
        drawing.setDescription("")
        with QPainter(drawing) as painter:
            paint(painter)
        # A reader who lacks the font would get a serif.
        family, content = rb'(?m)^(.*?font-family="[^"]+)', bytes(buffer.data().data())
        content = re.sub(family, rb"\1, sans-serif", content)
    else:
        image = QImage((size * scale).toSize(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            paint(painter)
        image.setDotsPerMeterX(dots := round(_PIXELS_PER_INCH * scale / _METRES_PER_INCH))
        image.setDotsPerMeterY(dots)
        image.save(buffer, "PNG")  # type: ignore[call-overload]
        content = bytes(buffer.data().data())
    with replacing_file(path) as file:
        file.write(content)
