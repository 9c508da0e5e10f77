"""What a menu is made of, and how it is built."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

Keys = QKeySequence.StandardKey


class MenuAction(NamedTuple):
    """One item of a menu: its text, what it runs, its shortcut, and functions that give its state."""

    text: str
    run: Callable[[], object]
    keys: str | QKeySequence.StandardKey = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    # For an item whose text says what it would do just now.
    title: Callable[[], str] | None = None

    def is_enabled(self) -> bool:
        return self.enabled is None or self.enabled()

    @property
    def shortcuts(self) -> list[QKeySequence]:
        if isinstance(self.keys, QKeySequence.StandardKey):
            return QKeySequence.keyBindings(self.keys)
        return QKeySequence.listFromString(self.keys) if self.keys else []


class Submenu(NamedTuple):
    """A menu inside a menu. `entries` is called anew each time that it opens."""

    text: str
    entries: Callable[[], Iterable["MenuEntry"]]


# None is a separator.
MenuEntry = MenuAction | Submenu | None


class MenuFiller(QObject):
    """Fills a `QMenu` from entries, and brings their state up to date as it opens.

    Items are disabled only while their menu is open, so that a shortcut never depends on a stale state.
    """

    def __init__(self, menu: QMenu, entries: Iterable[MenuEntry] = ()) -> None:
        super().__init__(menu)
        self._menu = menu
        self._entries: dict[QAction, MenuAction] = {}
        # If set, the menu is filled from this each time that it opens.
        self.source: Callable[[], Iterable[MenuEntry]] | None = None
        self._fill(entries)
        menu.aboutToShow.connect(self._show_state)
        menu.aboutToHide.connect(self._enable_all)

    def _fill(self, entries: Iterable[MenuEntry]) -> None:
        for entry in entries:
            if entry is None:
                self._menu.addSeparator()
            elif isinstance(entry, Submenu):
                filler = MenuFiller(self._menu.addMenu(entry.text), entry.entries())
                filler.source = entry.entries
            else:
                self._add_action(entry)

    def _add_action(self, entry: MenuAction) -> None:
        action = self._menu.addAction(entry.text)
        action.setShortcuts(entry.shortcuts)
        action.setCheckable(entry.checked is not None)
        action.triggered.connect(self._run)
        self._entries[action] = entry

    def _run(self) -> None:
        action = self.sender()
        if isinstance(action, QAction):
            entry = self._entries[action]
            if entry.is_enabled():
                entry.run()

    def _show_state(self) -> None:
        if self.source:
            self._entries.clear()
            self._menu.clear()
            self._fill(self.source())
        for action, entry in self._entries.items():
            action.setEnabled(entry.is_enabled())
            action.setText(entry.title() if entry.title else entry.text)
            action.setChecked(entry.checked is not None and entry.checked())

    def _enable_all(self) -> None:
        for action in self._entries:
            action.setEnabled(True)


def pop_up(widget: QWidget, point: QPoint, entries: Iterable[MenuEntry]) -> None:
    menu = QMenu(widget.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    MenuFiller(menu, entries)
    menu.popup(widget.mapToGlobal(point))


def enabled_actions(entries: Iterable[MenuEntry], within: str = "") -> Iterator[MenuAction]:
    """Those of submenus too, each with its plain text after its submenu's, as in "Samples ▸ Mail toolkit"."""
    for entry in entries:
        if isinstance(entry, Submenu):
            yield from enabled_actions(entry.entries(), f"{within}{_plain(entry.text)} ▸ ")
        elif entry and entry.is_enabled():
            yield entry._replace(text=within + _plain(entry.title() if entry.title else entry.text))


def _plain(text: str) -> str:
    """Without its mnemonic."""
    return re.sub("&(.)", r"\1", text)
