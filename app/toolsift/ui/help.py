"""What the Help menu shows: the manual, the shortcuts and the About box."""

import platform
import re
from pathlib import Path

from PySide6.QtCore import QUrl, qVersion
from PySide6.QtGui import QKeySequence, QTextCursor, QTextDocument
from PySide6.QtWidgets import QListWidget, QMainWindow, QMenu, QTextBrowser, QWidget

from toolsift import __version__
from toolsift.io.resources import manual
from toolsift.ui.widgets.controls import escaped, named
from toolsift.ui.widgets.dialogs import Dialog, TextDialog, show_page
from toolsift.ui.widgets.layouts import card, column, row
from toolsift.ui.widgets.rich_pane import heading, muted, paragraph, strong, table

# The manual lists these pages first, and the rest by name.
_FIRST_PAGES = (
    "tutorial",
    "explorer",
    "hosts",
    "sources",
    "profiles",
    "suites",
    "findings",
    "live",
    "reviews",
    "projects",
    "shipping",
)
_SHORTCUTS_IN_NO_MENU = {
    "In the prompt": (("Earlier prompts", "Up, Down"), ("Go to the table", "Enter"), ("A new line", "Shift+Enter")),
    "In a table": (("Edit or explain the row", "Enter"), ("Copy the selected rows", "Ctrl+C")),
    "In the sources": (("Rename", "F2"), ("Include or leave out", "Space"), ("Close", "Delete")),
}


class Manual(Dialog):
    """The manual's Markdown pages, beside a list of their titles."""

    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent, "Toolsift Manual")
        paths = sorted(manual().glob("*.md"), key=_page_order)
        self._pages = [path.stem for path in paths]
        self.contents = named(QListWidget(), "Pages")
        self.contents.addItems([_page_title(path) for path in paths])
        self.contents.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 24))
        self.text = named(QTextBrowser(openLinks=False), "Page")
        self.text.document().setDocumentMargin(14)
        text_card = card(column(self.text, margin=1))
        self.hold((row(self.contents, (text_card, 1)), 1), width=980, height=620)
        self.contents.currentRowChanged.connect(self._show)
        self.text.anchorClicked.connect(self._follow)
        self.contents.setCurrentRow(self._pages.index(page))

    def _show(self, at: int) -> None:
        text = (manual() / f"{self._pages[at]}.md").read_text(encoding="utf-8")
        # The pictures are of this very window, and too wide for the page.
        text = re.sub(r"^!\[.*\n", "", text, flags=re.MULTILINE)
        feature = QTextDocument.MarkdownFeature
        self.text.document().setMarkdown(text, feature.MarkdownDialectGitHub | feature.MarkdownNoHTML)
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def _follow(self, target: QUrl) -> None:
        page = target.path().removesuffix(".md")
        if page in self._pages:
            self.contents.setCurrentRow(self._pages.index(page))


def _page_order(path: Path) -> tuple[int, str]:
    position = _FIRST_PAGES.index(path.stem) if path.stem in _FIRST_PAGES else len(_FIRST_PAGES)
    return position, path.stem


def _page_title(path: Path) -> str:
    first_line, _, _ = path.read_text(encoding="utf-8").partition("\n")
    return first_line.lstrip("# ")


def show_shortcuts(window: QMainWindow) -> None:
    """Read from the menus, so that it cannot fall behind them."""
    groups = {}
    for title in window.menuBar().actions():
        menu = title.menu()
        if isinstance(menu, QMenu):
            groups[title.iconText()] = _shortcuts_in(menu)
    parts = []
    for name, shortcuts in (groups | _SHORTCUTS_IN_NO_MENU).items():
        rows = [[escaped(action), strong(keys)] for action, keys in shortcuts]
        parts.append(heading(name) + table(rows, width=140))
    show_page(window, "Keyboard Shortcuts", "".join(parts))


def _shortcuts_in(menu: QMenu) -> list[tuple[str, str]]:
    shortcuts = []
    for action in menu.actions():
        keys = action.shortcut()
        if not keys.isEmpty():
            # Qt's icon text is the text without its mnemonic and its ellipsis.
            shortcuts.append((action.iconText(), keys.toString(QKeySequence.SequenceFormat.NativeText)))
    return shortcuts


def show_about(window: QMainWindow) -> None:
    lines = (
        strong(f"Toolsift {__version__}"),
        escaped("See how AI agent hosts rank your tools, and fix the descriptions that lose."),
        escaped("It never calls a tool, and uses the network only where you ask it to."),
        muted(f"Python {platform.python_version()}, Qt {qVersion()}, {platform.system()}"),
        muted("Toolsift is under the MIT licence. It uses Qt and PySide6 under the LGPL, version 3."),
    )
    dialog = TextDialog(window, "About Toolsift", "".join(map(paragraph, lines)), None)
    dialog.resize(520, 230)
    dialog.open()
