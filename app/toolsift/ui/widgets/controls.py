"""Labels, tooltips and buttons in which users' text stays text. Left alone, Qt guesses that it is markup."""

import html
import re
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

from toolsift.text.wording import shortened
from toolsift.ui.theme import ICON, ON_PRIMARY, colours
from toolsift.ui.widgets import icons

W = TypeVar("W", bound=QWidget)

_LONGEST_TOOLTIP = 1200
_LONGEST_LABEL = 2000
_ICON_GAP = 3
_UNSHOWABLE = re.compile(r"[\ud800-\udfff\0]|^\ufeff")


def showable(text: str) -> str:
    """The text with a stand-in for each character that Qt would drop, so that offsets still hold."""
    if text.isascii() and "\0" not in text:
        return text
    return _UNSHOWABLE.sub("\ufffd", text)


def escaped(text: str) -> str:
    return html.escape(showable(text)).replace("\n", "<br>")


def tooltip_markup(text: str) -> str:
    """Markup that a tooltip shows as exactly this text. Empty for no text, which hides the tooltip."""
    if not text:
        return ""
    if len(text) > _LONGEST_TOOLTIP:
        text = f"{text[:_LONGEST_TOOLTIP]}…"
    return f"<qt>{escaped(text)}</qt>"


def without_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def named(widget: W, name: str) -> W:
    """Give a control the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def set_role(widget: QWidget, role: str) -> None:
    """Choose the widget's look in the style sheet."""
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    widget = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setText(text)
    widget.setProperty("role", role)
    return widget


def button(
    text: str, clicked: Callable[[], object], tooltip: str = "", icon: str = "", *, primary: bool = False
) -> QPushButton:
    """A place has at most one primary button, its main action."""
    widget = QPushButton(text)
    widget.setAutoDefault(False)
    # A click leaves the focus where the author is typing.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setToolTip(tooltip_markup(tooltip))
    widget.setProperty("role", "primary" if primary else "")
    if icon:
        set_icon(widget, icon)
    widget.clicked.connect(clicked)
    return widget


def set_icon(widget: QPushButton, name: str, colour: QColor | None = None, size: int = icons.ICON_SIZE) -> None:
    colour = colour or (ON_PRIMARY if widget.property("role") == "primary" else ICON)
    # Qt leaves next to no room between an icon and its text.
    gap = _ICON_GAP if widget.text() else 0
    widget.setProperty("iconName", name)
    widget.setIcon(icons.icon(name, colour, gap, size))
    widget.setIconSize(QSize(size + gap, size))


def resize_icon(widget: QPushButton, size: int) -> None:
    """Draws it again, since Qt never enlarges a picture."""
    if name := widget.property("iconName"):
        set_icon(widget, name, size=size)


def icon_button(icon: str, clicked: Callable[[], object], tooltip: str) -> QPushButton:
    """With no text, so the tooltip is also what a screen reader says."""
    widget = named(button("", clicked, tooltip, icon), tooltip)
    widget.setProperty("role", "icon")
    widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return widget


class ElidedLabel(QLabel):
    """One line of text that gives way to its neighbours. Its tooltip has all of it."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self._shown: object = None
        self._text = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def say(self, text: str, role: str | None = None, tooltip: str = "") -> None:
        if (text, role, tooltip) == self._shown:
            return
        self._shown = (text, role, tooltip)
        one_line = " ".join(text[:_LONGEST_LABEL].split())
        # Not through setText, which lays the whole window out again.
        self._text = showable(one_line)
        self.setAccessibleName(self._text)
        self.update()
        self.setToolTip(tooltip_markup(tooltip or text))
        if role is not None:
            set_role(self, role)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.AlignmentFlag.AlignVCenter, text)


class LinkButton(QAbstractButton):
    """One line that looks like a link, and gives way to its neighbours as an `ElidedLabel` does."""

    def __init__(self) -> None:
        super().__init__()
        self._text = ""
        self._elision = Qt.TextElideMode.ElideRight
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def say(self, text: str, tooltip: str = "", *, keeps_end: bool = False, is_live: bool = True) -> None:
        """A path `keeps_end`, where its file and line are."""
        self._text = showable(" ".join(text.split()))
        self._elision = Qt.TextElideMode.ElideLeft if keeps_end else Qt.TextElideMode.ElideRight
        self.setAccessibleName(self._text)
        self.setToolTip(tooltip_markup(tooltip if text else ""))
        self.setEnabled(is_live and bool(text))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        font = self.font()
        font.setUnderline(self.hasFocus() or (self.underMouse() and self.isEnabled()))
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(colours().accent if self.isEnabled() else colours().muted)
            text = self.fontMetrics().elidedText(self._text, self._elision, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class ComboBox(QComboBox):
    """A combo box whose options are Python values. Only a choice made by the user sends its signals."""

    def __init__(self, name: str, letters: int = 12) -> None:
        super().__init__(minimumContentsLength=letters, maxVisibleItems=20)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._options: list[tuple[Hashable, str]] = []

    @property
    def chosen(self) -> Any:
        if not self._options:
            return None
        option, _ = self._options[self.currentIndex()]
        return option

    def offer(self, options: Mapping[Any, str], chosen: Hashable = None) -> None:
        """From each option to its text. Without `chosen`, the choice stays if it can."""
        if chosen is None:
            chosen = self.chosen
        with QSignalBlocker(self):
            if list(options.items()) != self._options:
                self._options = list(options.items())
                self.clear()
                self.addItems([showable(shortened(text, 80)) for text in options.values()])
            at = list(options).index(chosen) if chosen in options else 0
            self.setCurrentIndex(at)

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt paints it, but with an ellipsis where the text is cut."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        control = QStyle.ComplexControl.CC_ComboBox
        field = self.style().subControlRect(control, option, QStyle.SubControl.SC_ComboBoxEditField, self)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, field.width()
        )
        with QPainter(self) as painter:
            self.style().drawComplexControl(control, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)


class CheckboxList(QListWidget):
    """A list of items that can be ticked, each known by a key."""

    def add(self, key: str, text: str, explanation: str, *, ticked: bool) -> None:
        item = QListWidgetItem(text, self)
        item.setData(Qt.ItemDataRole.UserRole, key)
        item.setToolTip(tooltip_markup(explanation))
        item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def keys(self, state: Qt.CheckState) -> tuple[str, ...]:
        items = (self.item(at) for at in range(self.count()))
        return tuple(item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == state)
