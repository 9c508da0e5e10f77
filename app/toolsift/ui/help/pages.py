"""The shortcut list and the About box."""

import platform

from PySide6.QtCore import qVersion
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from toolsift import __version__
from toolsift.ui.widgets.dialogs import Page, show_page
from toolsift.ui.widgets.plain import escaped
from toolsift.ui.widgets.rich_pane import heading, muted, paragraph, strong, table

_UNLISTED = {
    "In the prompt": (("Earlier prompts", "Up, Down"), ("Go to the table", "Enter"), ("A new line", "Shift+Enter")),
    "In a table": (("Edit or explain the row", "Enter"), ("Copy the selected rows", "Ctrl+C")),
    "In the sources": (("Rename", "F2"), ("Include or leave out", "Space"), ("Close", "Delete")),
}


def show_shortcuts(window: QMainWindow) -> None:
    """Read from the menus, so that it cannot fall behind them."""
    groups = {}
    for title in window.menuBar().actions():
        menu = title.menu()
        actions = [each for each in menu.actions() if not each.shortcut().isEmpty()] if isinstance(menu, QMenu) else []
        keys = [(each.iconText(), each.shortcut().toString(QKeySequence.SequenceFormat.NativeText)) for each in actions]
        groups[title.iconText()] = tuple(keys)
    parts = (
        heading(title) + table(([escaped(what), strong(keys)] for what, keys in rows), width=140)
        for title, rows in (groups | _UNLISTED).items()
    )
    show_page(window, "Keyboard Shortcuts", "".join(parts))


def show_about(window: QMainWindow) -> None:
    lines = (
        strong(f"Toolsift {__version__}"),
        escaped("See how AI agent hosts rank your tools, and fix the descriptions that lose."),
        escaped("It never calls a tool, and uses the network only where you ask it to."),
        muted(f"Python {platform.python_version()}, Qt {qVersion()}, {platform.system()}"),
        muted("Toolsift is under the MIT licence. It uses Qt and PySide6 under the LGPL, version 3."),
    )
    dialog = Page(window, "About Toolsift", "".join(map(paragraph, lines)), None)
    dialog.resize(520, 230)
    dialog.open()
