"""Icons by name, all from Codicons, in the font that QtAwesome ships."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPainter, QPixmap

from toolsift.ui.theme import ICON

# In pixels. The set is drawn for this size.
ICON_SIZE = 16


@cache
def _codicons() -> tuple[str, dict[str, str]]:
    """The font's family, and each name's code point.

    QtAwesome is found but not imported: it imports QtPy, which would add a third of a second and 26 MB to a launch.
    """
    package = find_spec("qtawesome")
    assert package is not None
    assert package.submodule_search_locations is not None
    fonts = Path(next(iter(package.submodule_search_locations)), "fonts")
    (font,) = fonts.glob("codicon-*.ttf")
    (names,) = fonts.glob("codicon-charmap-*.json")
    (family,) = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))
    return family, json.loads(names.read_bytes())


def icon(name: str, colour: QColor = ICON, gap: int = 0, size: int = ICON_SIZE) -> QIcon:
    """The default colour suits both schemes, so no icon needs redrawing. `gap` is empty room on its right."""
    return _icon(name, colour.name(), gap, size)


@cache
def _icon(name: str, colour: str, gap: int, size: int) -> QIcon:
    result = QIcon()
    for scale in {screen.devicePixelRatio() for screen in QGuiApplication.screens()}:
        pixmap = _pixmap(name, QColor(colour), gap, size, scale)
        result.addPixmap(pixmap)
        result.addPixmap(pixmap, QIcon.Mode.Selected)
        result.addPixmap(_pixmap(name, ICON, gap, size, scale, opacity=0.45), QIcon.Mode.Disabled)
    return result


def _pixmap(name: str, colour: QColor, gap: int, size: int, scale: float, opacity: float = 1) -> QPixmap:
    family, code_points = _codicons()
    font = QFont(family)
    font.setPixelSize(size)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    pixmap = QPixmap(round((size + gap) * scale), round(size * scale))
    pixmap.setDevicePixelRatio(scale)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setFont(font)
        painter.setPen(colour)
        painter.setOpacity(opacity)
        glyph = chr(int(code_points[name], 16))
        painter.drawText(QRect(0, 0, size, size), Qt.AlignmentFlag.AlignCenter, glyph)
    return pixmap
