"""What the Help menu shows: the manual, the shortcuts and the About box."""

import platform
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl, qVersion
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QMainWindow,
    QMenu,
    QTextBrowser,
    QTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from toolsift import __version__
from toolsift.io.resources import manual
from toolsift.ui.manual_page import ManualMatch, ManualPage
from toolsift.ui.theme import bold, colours
from toolsift.ui.widgets.controls import escaped, label, named
from toolsift.ui.widgets.dialogs import Dialog, TextDialog
from toolsift.ui.widgets.icons import icon
from toolsift.ui.widgets.layouts import card, column, fitted_to_screen, panel, row
from toolsift.ui.widgets.marked_edit import marking
from toolsift.ui.widgets.rich_pane import heading, muted, paragraph, strong, table
from toolsift.ui.widgets.shortcuts import key_name

# The manual lists these pages first, and the rest by name.
_FIRST_PAGES = (
    "tutorial",
    "servers",
    "sources",
    "hosts",
    "overview",
    "findings",
    "explorer",
    "suites",
    "importing",
    "fixing",
    "reviews",
    "shipping",
    "ci",
    "projects",
    "live",
)
_SHORTCUTS_IN_NO_MENU = {
    "In the prompt": (("Earlier prompts", "Up, Down"), ("Go to the table", "Enter"), ("A new line", "Shift+Enter")),
    "In a table": (("Edit or explain the row", "Enter"), ("Copy the selected rows", key_name("Ctrl+C"))),
    "In the list of sources": (("Rename", "F2"), ("Include or leave out", "Space"), ("Close", "Delete")),
    "In the manual": (("Search", key_name("Ctrl+F")), ("Next match", "Enter"), ("Previous match", "Shift+Enter")),
}
# The menu adds to these what they would do just now.
_FIXED_NAMES = {QKeySequence.StandardKey.Undo: "Undo", QKeySequence.StandardKey.Redo: "Redo"}
# One letter is everywhere.
_SHORTEST_SEARCH = 2
# Of an item among the results: the position of its first match.
_MATCH_ROLE = Qt.ItemDataRole.UserRole


class Manual(Dialog):
    """The manual's pages, beside a list of their titles, or of the sections that have what is searched for."""

    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent, "Toolsift Manual")
        self._pages = [ManualPage(path, self.font()) for path in sorted(manual().glob("*.md"), key=_page_order)]
        self._matches: list[ManualMatch] = []
        self._match_at = 0
        # For each match, its section's item among the results.
        self._result_items: list[QTreeWidgetItem] = []
        self.search = named(QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True), "Search")
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.count = label(role="muted")
        self.contents = named(QListWidget(), "Pages")
        self.contents.addItems([each.title for each in self._pages])
        self.results = named(QTreeWidget(), "Results")
        self.results.setHeaderHidden(True)
        self.results.setRootIsDecorated(False)
        self.results.setIndentation(10)
        self.results.setItemsExpandable(False)
        self.text = named(QTextBrowser(openLinks=False), "Page")
        side = panel(column(self.search, self.count, (self.contents, 1), (self.results, 1)))
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 30))
        self.hold((row(side, (card(column(self.text, margin=1)), 1), gap=12), 1), width=1080, height=680)
        self.contents.currentRowChanged.connect(self._show_page)
        self.results.currentItemChanged.connect(self._show_result)
        self.search.textChanged.connect(self._find)
        self.text.anchorClicked.connect(self._follow)
        QShortcut(QKeySequence.StandardKey.Find, self, self._start_typing)
        self.contents.setCurrentRow([each.name for each in self._pages].index(page))
        self._find()

    @property
    def _page(self) -> ManualPage:
        return self._pages[self.contents.currentRow()]

    def _show_page(self) -> None:
        self.text.setExtraSelections([])
        self.text.setDocument(self._page.styled_document)
        self.text.verticalScrollBar().setValue(0)

    def _follow(self, target: QUrl) -> None:
        name = target.path().removesuffix(".md") or self._page.name
        page = next((each for each in self._pages if each.name == name), None)
        if page is None:
            return
        self.search.clear()
        self.contents.setCurrentRow(self._pages.index(page))
        start = next((each.start for each in page.sections if each.anchor == target.fragment()), 0)
        self._scroll_to(start, space_above=12)

    def _scroll_to(self, position: int, space_above: int) -> None:
        document = self.text.document()
        # A long page is laid out bit by bit, and cannot be scrolled past what is done.
        document.documentLayout().documentSize()
        cursor = QTextCursor(document)
        cursor.setPosition(position)
        self.text.setTextCursor(cursor)
        bar = self.text.verticalScrollBar()
        bar.setValue(bar.value() + self.text.cursorRect(cursor).top() - space_above)

    def _start_typing(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _find(self) -> None:
        text = " ".join(self.search.text().split())
        is_searching = len(text) >= _SHORTEST_SEARCH
        self._matches = [match for page in self._pages for match in page.matches(text)] if is_searching else []
        self.contents.setVisible(not is_searching)
        self.results.setVisible(is_searching)
        self.count.setVisible(is_searching)
        self._list_results()
        if self._matches:
            self._show_match(next((at for at, match in enumerate(self._matches) if match.page is self._page), 0))
        else:
            self.count.setText("No page has this text.")
            self.text.setExtraSelections([])

    def _list_results(self) -> None:
        self._result_items = []
        with QSignalBlocker(self.results):
            self.results.clear()
        for page, on_page in groupby(self._matches, lambda match: match.page):
            page_item = self._add_result(self.results.invisibleRootItem(), page.title)
            page_item.setFont(0, bold(self.font()))
            for section, in_section in groupby(on_page, lambda match: match.section):
                count = len(list(in_section))
                title = "Introduction" if section is page.sections[0] else section.title
                self._result_items += [self._add_result(page_item, f"{title} ({count:,})")] * count
        self.results.expandAll()

    def _add_result(self, parent: QTreeWidgetItem, text: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent, [text])
        item.setData(0, _MATCH_ROLE, len(self._result_items))
        return item

    def _show_result(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self._show_match(item.data(0, _MATCH_ROLE), select_result=False)

    def _show_match(self, at: int, *, select_result: bool = True) -> None:
        self._match_at = at
        current = self._matches[at]
        self.count.setText(f"{at + 1:,} of {len(self._matches):,}. Enter goes to the next.")
        if select_result:
            with QSignalBlocker(self.results):
                self.results.setCurrentItem(self._result_items[at])
        self.contents.setCurrentRow(self._pages.index(current.page))
        on_page = (match for match in self._matches if match.page is current.page)
        self.text.setExtraSelections([_mark(match, is_current=match is current) for match in on_page])
        self._scroll_to(current.cursor.selectionStart(), self.text.viewport().height() // 3)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter steps through the matches, and never closes the manual."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self._matches:
            step = -1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self._show_match((self._match_at + step) % len(self._matches))


def _mark(match: ManualMatch, *, is_current: bool) -> QTextEdit.ExtraSelection:
    scheme = colours()
    mark = QTextEdit.ExtraSelection()
    mark.cursor = match.cursor
    if is_current:
        mark.format = marking(scheme.accent, foreground=scheme.base)
    else:
        mark.format = marking(scheme.warning_tint, underline=scheme.warning)
    return mark


def _page_order(path: Path) -> tuple[int, str]:
    position = _FIRST_PAGES.index(path.stem) if path.stem in _FIRST_PAGES else len(_FIRST_PAGES)
    return position, path.stem


def show_shortcuts(window: QMainWindow) -> None:
    """Read from the menus, so that it cannot fall behind them."""
    groups = {}
    for title in window.menuBar().actions():
        menu = title.menu()
        if isinstance(menu, QMenu) and (shortcuts := list(_shortcuts_in(menu))):
            groups[title.iconText()] = shortcuts
    parts = []
    for name, listed in (groups | _SHORTCUTS_IN_NO_MENU).items():
        rows = [[escaped(action), strong(keys)] for action, keys in listed]
        parts.append(heading(name) + table(rows, width=140))
    dialog = TextDialog(window, "Keyboard Shortcuts", "".join(parts), None)
    dialog.resize(fitted_to_screen(dialog, QSize(460, 620)))
    dialog.open()


def _shortcuts_in(menu: QMenu, path: str = "") -> Iterator[tuple[str, str]]:
    for action in menu.actions():
        submenu = action.menu()
        keys = action.shortcut()
        if isinstance(submenu, QMenu):
            yield from _shortcuts_in(submenu, f"{path}{_fixed_name(action)} ▸ ")
        elif not keys.isEmpty():
            yield path + _fixed_name(action), keys.toString(QKeySequence.SequenceFormat.NativeText)


def _fixed_name(action: QAction) -> str:
    for keys, name in _FIXED_NAMES.items():
        if action.shortcut() in QKeySequence.keyBindings(keys):
            return name
    # Qt's icon text is the text without its mnemonic, and without three dots but not an ellipsis.
    return action.iconText().removesuffix("…")


def show_about(window: QMainWindow) -> None:
    lines = (
        strong(f"Toolsift {__version__}"),
        escaped("See how AI agent hosts rank your tools, and fix the descriptions that lose."),
        escaped("It never calls a tool, and uses the network only where you ask it to."),
        muted(f"Python {platform.python_version()}, Qt {qVersion()}, {platform.system()}"),
        muted("Toolsift is under the MIT licence. It uses Qt and PySide6 under the LGPL, version 3."),
        muted("Its icons are Codicons, by Microsoft, under the CC BY 4.0 licence, by way of QtAwesome."),
    )
    dialog = TextDialog(window, "About Toolsift", "".join(map(paragraph, lines)), None)
    dialog.resize(620, 210)
    dialog.open()
