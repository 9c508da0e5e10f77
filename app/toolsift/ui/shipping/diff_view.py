"""A read-only unified diff, with the added and removed lines tinted."""

from PySide6.QtGui import QSyntaxHighlighter, QTextDocument

from toolsift.ui.theme import bold, code_font, colours
from toolsift.ui.widgets.marked_edit import MarkedEdit, marking


class DiffView(MarkedEdit):
    """Long lines wrap, since the change is often at the end of one."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setReadOnly(True)
        self.setFont(code_font(self.font()))
        _DiffColours(self.document())


class _DiffColours(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        scheme = colours()
        file_name = marking()
        file_name.setFontWeight(bold(document.defaultFont()).weight())
        muted = marking(foreground=scheme.muted)
        self._styles = {
            "+++ ": file_name,
            "--- ": muted,
            "@@": muted,
            "+": marking(scheme.good_tint),
            "-": marking(scheme.bad_tint),
        }

    def highlightBlock(self, text: str) -> None:
        if start := next(filter(text.startswith, self._styles), None):
            self.setFormat(0, self.currentBlock().length(), self._styles[start])
