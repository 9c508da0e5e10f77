"""The manual that ships with Toolsift, shown without a browser or a network."""

import re

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from toolsift.resources import manual
from toolsift.ui.widgets.dialogs import Dialog
from toolsift.ui.widgets.layouts import card, column, row
from toolsift.ui.widgets.plain import named

_FIRST = (
    "tutorial",
    "explorer",
    "sources",
    "profiles",
    "suites",
    "findings",
    "live",
    "reviews",
    "projects",
    "shipping",
)


class Manual(Dialog):
    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent, "Toolsift Manual")
        paths = sorted(manual().glob("*.md"), key=lambda path: ((*_FIRST, path.stem).index(path.stem), path.stem))
        self._pages = [path.stem for path in paths]
        self.contents, self.text = named(QListWidget(), "Pages"), named(QTextBrowser(openLinks=False), "Page")
        self.contents.addItems([path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ") for path in paths])
        self.contents.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 24))
        self.text.document().setDocumentMargin(14)
        self.hold((row(self.contents, (card(column(self.text, margin=1)), 1)), 1), width=980, height=620)
        self.contents.currentRowChanged.connect(self._show)
        self.text.anchorClicked.connect(self._follow)
        self.contents.setCurrentRow(self._pages.index(page))

    def _show(self, at: int) -> None:
        text = (manual() / f"{self._pages[at]}.md").read_text(encoding="utf-8")
        # The pictures are of this very window, and too wide for the page.
        text = re.sub(r"^!\[.*\n", "", text, flags=re.MULTILINE)
        self.text.document().setMarkdown(
            text, QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
        )
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def _follow(self, target: QUrl) -> None:
        if (page := target.path().removesuffix(".md")) in self._pages:
            self.contents.setCurrentRow(self._pages.index(page))
