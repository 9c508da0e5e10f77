"""The light and dark colours. Everything painted by hand asks `colours()`, which follows the palette."""

from dataclasses import dataclass, fields
from functools import cached_property
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette

from toolsift.io.resources import resource


@dataclass(frozen=True)
class Colours:
    window: QColor
    base: QColor
    stripe: QColor
    border: QColor
    outline: QColor
    faint: QColor
    muted: QColor
    text: QColor
    accent: QColor
    selection: QColor
    good: QColor
    good_tint: QColor
    bad: QColor
    bad_tint: QColor
    warning: QColor
    warning_tint: QColor
    components: tuple[QColor, ...]

    def series(self, number: int) -> QColor:
        return self.components[number % len(self.components)]

    def series_tint(self, number: int) -> QColor:
        return self._tints[number % len(self._tints)]

    @cached_property
    def _tints(self) -> list[QColor]:
        return [mixed(colour, self.base, 0.24) for colour in self.components]


def mixed(colour: QColor, ground: QColor, share: float) -> QColor:
    pairs = (colour.red(), ground.red()), (colour.green(), ground.green()), (colour.blue(), ground.blue())
    red, green, blue = (round(own * share + other * (1 - share)) for own, other in pairs)
    return QColor(red, green, blue)


def _colours(components: str, **named: str) -> Colours:
    return Colours(
        components=tuple(map(QColor, components.split())), **{name: QColor(code) for name, code in named.items()}
    )


LIGHT = _colours(
    "#3b76e0 #12a08a #dd9410 #a05bd6 #df5f8d #6f9a23 #2a9ec7 #b0713f",
    window="#f4f5f7",
    base="#ffffff",
    stripe="#f8f9fb",
    border="#e0e3e8",
    outline="#c8cdd6",
    faint="#939aa7",
    muted="#596170",
    text="#1b2029",
    accent="#2459c2",
    selection="#dfe9fc",
    good="#176c37",
    good_tint="#d5f2de",
    bad="#b3261e",
    bad_tint="#fce1de",
    warning="#825300",
    warning_tint="#fdefcd",
)
DARK = _colours(
    "#6ea8fe #43c9b0 #f2b13c #c08df0 #f48ab0 #a3cc52 #5cc8ee #d9a070",
    window="#181b21",
    base="#20242c",
    stripe="#1c2027",
    border="#2f3540",
    outline="#434b59",
    faint="#6d7686",
    muted="#b4bcca",
    text="#e6e9ef",
    accent="#86b4ff",
    selection="#293a5a",
    good="#72d896",
    good_tint="#1e4430",
    bad="#ff9a91",
    bad_tint="#502827",
    warning="#f0c060",
    warning_tint="#42351a",
)


def colours() -> Colours:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def system_colours() -> Colours:
    scheme = QGuiApplication.styleHints().colorScheme()
    return {Qt.ColorScheme.Dark: DARK, Qt.ColorScheme.Light: LIGHT}.get(scheme, colours())


def palette_of(scheme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(scheme.base, scheme.window)
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for roles, colour in (
        (texts, scheme.text),
        ((role.Base, role.ToolTipBase), scheme.base),
        ((role.AlternateBase,), scheme.stripe),
        ((role.PlaceholderText,), scheme.muted),
        ((role.Highlight,), mixed(scheme.accent, scheme.base, 0.3)),
        ((role.Link, role.LinkVisited, role.Accent), scheme.accent),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, scheme.faint)
    return palette


def style_sheet(scheme: Colours) -> str:
    named = {field.name: getattr(scheme, field.name).name() for field in fields(scheme) if field.name != "components"}
    template = Template(resource("window.qss").read_text(encoding="utf-8"))
    return template.substitute(named, icons=resource("icons").as_posix())


def code_font(beside: QFont) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(beside.pointSizeF() * 0.95)
    return font


def bold(font: QFont) -> QFont:
    heavier = QFont(font)
    heavier.setWeight(QFont.Weight.DemiBold)
    return heavier
