"""What a menu is made of, and how it is built."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

Keys = QKeySequence.StandardKey


class MenuAction(NamedTuple):
    text: str
    run: Callable[[], object]
    keys: str | QKeySequence.StandardKey = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    # For a command whose text says what it would do just now.
    title: Callable[[], str] | None = None


class Submenu(NamedTuple):
    """Filled anew each time that it opens."""

    text: str
    entries: Callable[[], Iterable["MenuEntry"]]


# None is a separator.
MenuEntry = MenuAction | Submenu | None


class MenuFiller(QObject):
    """Commands are greyed only while their menu is open, so that a shortcut never depends on a stale state."""

    def __init__(self, menu: QMenu, entries: Iterable[MenuEntry] = ()) -> None:
        super().__init__(menu)
        self._menu = menu
        self._commands: dict[QAction, MenuAction] = {}
        self.source: Callable[[], Iterable[MenuEntry]] | None = None
        self._fill(entries)
        menu.aboutToShow.connect(self._show_state)
        menu.aboutToHide.connect(self._enable_all)

    def _fill(self, entries: Iterable[MenuEntry]) -> None:
        for entry in entries:
            if entry is None:
                self._menu.addSeparator()
            elif isinstance(entry, Submenu):
                MenuFiller(self._menu.addMenu(entry.text), entry.entries()).source = entry.entries
            else:
                action = self._menu.addAction(entry.text)
                if isinstance(entry.keys, str):
                    action.setShortcuts(QKeySequence.listFromString(entry.keys) if entry.keys else [])
                else:
                    action.setShortcuts(entry.keys)
                action.setCheckable(entry.checked is not None)
                action.triggered.connect(self._run)
                self._commands[action] = entry

    def _run(self) -> None:
        action = self.sender()
        if isinstance(action, QAction):
            command = self._commands[action]
            if command.enabled is None or command.enabled():
                command.run()

    def _show_state(self) -> None:
        if self.source:
            self._commands.clear()
            self._menu.clear()
            self._fill(self.source())
        for action, command in self._commands.items():
            action.setEnabled(command.enabled is None or command.enabled())
            action.setText(command.title() if command.title else command.text)
            action.setChecked(command.checked is not None and command.checked())

    def _enable_all(self) -> None:
        for action in self._commands:
            action.setEnabled(True)


def pop_up(widget: QWidget, point: QPoint, entries: Iterable[MenuEntry]) -> None:
    menu = QMenu(widget.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    MenuFiller(menu, entries)
    menu.popup(widget.mapToGlobal(point))
