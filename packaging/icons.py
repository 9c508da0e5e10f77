"""Draws each platform's icon files from the one SVG."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SIZES = (16, 24, 32, 48, 64, 128, 256, 512, 1024)


def _draw(svg: QSvgRenderer, size: int, target: Path) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        svg.render(painter)
    image.save(str(target))
    with Image.open(target) as drawn:
        return drawn.copy()


def render(source: Path, folder: Path) -> None:
    """Write toolsift-SIZE.png for each size, toolsift.ico and toolsift.icns."""
    svg = QSvgRenderer(str(source))
    if not svg.isValid():
        raise ValueError(f"{source} is not an SVG image.")
    folder.mkdir(parents=True, exist_ok=True)
    *smaller, largest = (_draw(svg, size, folder / f"toolsift-{size}.png") for size in SIZES)
    for suffix in ("ico", "icns"):
        largest.save(folder / f"toolsift.{suffix}", append_images=smaller)
