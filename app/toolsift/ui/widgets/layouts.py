"""Layouts written as what they hold. A pair gives a widget its stretch, and None is empty space."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QSizePolicy,
    QSplitter,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

LayoutItem = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
GAP = 8
# Left free round a window, for its frame and its title bar.
_SCREEN_MARGIN = QSize(16, 48)


def row(*parts: LayoutItem, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, gap, margin)


def column(*parts: LayoutItem, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margin)


def _filled(layout: QBoxLayout, parts: tuple[LayoutItem, ...], gap: int, margin: int) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def panel(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def card(layout: QLayout) -> QFrame:
    return panel(layout, "card")


def splitter(name: str, *parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Parts with their first sizes. The window remembers a splitter's sizes by its name."""
    widget = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    widget.setObjectName(name)
    widget.setHandleWidth(GAP)
    widget.setChildrenCollapsible(False)
    for part, _ in parts:
        widget.addWidget(part)
    widget.setSizes([size for _, size in parts])
    return widget


def tabs(name: str, *titles: str) -> QTabBar:
    bar = QTabBar()
    bar.setAccessibleName(name)
    bar.setExpanding(False)
    bar.setUsesScrollButtons(False)
    for title in titles:
        bar.addTab(title)
    return bar


def fitted_to_screen(window: QWidget, size: QSize) -> QSize:
    """The size, or as much of it as the window's screen has room for."""
    return size.boundedTo(window.screen().availableSize() - _SCREEN_MARGIN)


def fit_to_rows(view: QAbstractItemView) -> None:
    """No higher than its rows. Where there is no room for them all, it gives way and scrolls."""
    rows = view.model().rowCount()
    row_height = max(view.sizeHintForRow(0), 0)
    view.setMinimumHeight(min(rows, 2) * row_height)
    view.setMaximumHeight(rows * row_height)
    view.setSizeAdjustPolicy(QAbstractItemView.SizeAdjustPolicy.AdjustToContents)
    view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
