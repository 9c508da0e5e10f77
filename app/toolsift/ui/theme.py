"""The light and dark colours, and the choice between them. Everything painted by hand asks `colours()`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from toolsift.io.resources import resource
from toolsift.ui.settings import Settings
from toolsift.ui.sliced_job import in_a_later_turn

APPEARANCES = ("system", "light", "dark")
# These are the same in both schemes: icons, the star, the main action's button, and what is drawn on that.
ICON = QColor("#808a9b")
STAR = QColor("#d98e04")
PRIMARY = QColor("#2f66d0")
ON_PRIMARY = QColor("#ffffff")


@dataclass(frozen=True)
class Colours:
    """One colour scheme, `LIGHT` or `DARK`. The style sheet refers to its colours by these names."""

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
    # For the components of a score. A component's series is its index here.
    components: tuple[QColor, ...]

    def series(self, number: int) -> QColor:
        return self.components[number % len(self.components)]

    def series_tint(self, number: int) -> QColor:
        return self._tints[number % len(self._tints)]

    def series_dimmed(self, number: int) -> QColor:
        return self._dimmed[number % len(self._dimmed)]

    @cached_property
    def _tints(self) -> list[QColor]:
        return [mixed(colour, self.base, 0.24) for colour in self.components]

    @cached_property
    def _dimmed(self) -> list[QColor]:
        return [mixed(colour, self.base, 0.45) for colour in self.components]


def mixed(colour: QColor, background: QColor, opacity: float) -> QColor:
    """How a translucent colour looks on this background."""

    def channel(front: int, back: int) -> int:
        return round(front * opacity + back * (1 - opacity))

    red = channel(colour.red(), background.red())
    green = channel(colour.green(), background.green())
    blue = channel(colour.blue(), background.blue())
    return QColor(red, green, blue)


def _colours(components: str, **codes: str) -> Colours:
    named = {name: QColor(code) for name, code in codes.items()}
    component_colours = tuple(QColor(code) for code in components.split())
    return Colours(components=component_colours, **named)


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
    """The scheme that goes with the application's palette."""
    window_colour = QGuiApplication.palette().window().color()
    return DARK if window_colour.lightness() < 128 else LIGHT


def system_colours() -> Colours:
    scheme = QGuiApplication.styleHints().colorScheme()
    if scheme == Qt.ColorScheme.Unknown:
        return colours()
    return DARK if scheme == Qt.ColorScheme.Dark else LIGHT


def palette_of(scheme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(scheme.base, scheme.window)
    for text_role in (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText):
        palette.setColor(text_role, scheme.text)
        palette.setColor(QPalette.ColorGroup.Disabled, text_role, scheme.faint)
    for accent_role in (role.Link, role.LinkVisited, role.Accent):
        palette.setColor(accent_role, scheme.accent)
    palette.setColor(role.Base, scheme.base)
    palette.setColor(role.ToolTipBase, scheme.base)
    palette.setColor(role.AlternateBase, scheme.stripe)
    palette.setColor(role.PlaceholderText, scheme.muted)
    palette.setColor(role.Highlight, mixed(scheme.accent, scheme.base, 0.3))
    return palette


def style_sheet(scheme: Colours) -> str:
    codes = {name: value.name() for name, value in vars(scheme).items() if isinstance(value, QColor)}
    template = Template(resource("window.qss").read_text(encoding="utf-8"))
    return template.substitute(
        codes, primary=PRIMARY.name(), on_primary=ON_PRIMARY.name(), icons=resource("icons").as_posix()
    )


def code_font(beside: QFont) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(beside.pointSizeF() * 0.95)
    return font


def bold(font: QFont) -> QFont:
    heavier = QFont(font)
    heavier.setWeight(QFont.Weight.DemiBold)
    return heavier


class Appearance(QObject):
    """Keeps the palette and the window's style sheet light or dark, as the user chose or as the system is."""

    changing = Signal()
    changed = Signal()

    def __init__(self, window: QWidget, settings: Settings) -> None:
        super().__init__(window)
        self._window = window
        self._settings = settings
        self._styled: Colours | None = None
        self._system = system_colours()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._apply()

    @property
    def choice(self) -> str:
        choice = self._settings.text("appearance")
        return choice if choice in APPEARANCES else "system"

    def choose(self, choice: str) -> None:
        self._settings.keep("appearance", choice)
        self._apply()

    def follow_palette(self) -> None:
        if colours() is not self._styled:
            self._styled = colours()
            self.changing.emit()
            self._next(self._restyle)

    def _restyle(self) -> None:
        self._window.setStyleSheet(style_sheet(colours()))
        self._next(self._announce)

    def _announce(self) -> None:
        self.changed.emit()

    def _next(self, step: Callable[[], object]) -> None:
        """Each step takes several repaints, so in a window that is shown each has a turn of its own."""
        if self._window.isVisible():
            in_a_later_turn(self, step)
        else:
            step()

    def _follow_system(self) -> None:
        self._system = system_colours()
        self._apply()

    def _apply(self) -> None:
        schemes = {"system": self._system, "light": LIGHT, "dark": DARK}
        QApplication.setPalette(palette_of(schemes[self.choice]))
        self.follow_palette()
