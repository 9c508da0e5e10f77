"""The field in which a list is filtered by words."""

from PySide6.QtWidgets import QLineEdit

from toolsift.ui.widgets.icons import icon


class FilterEdit(QLineEdit):
    """A row passes if it has every word that is typed here, in any order and any letter case."""

    def __init__(self, name: str, hint: str) -> None:
        super().__init__(placeholderText=hint, clearButtonEnabled=True)
        self.setAccessibleName(name)
        self.addAction(icon("filter"), QLineEdit.ActionPosition.LeadingPosition)
        self.words: list[str] = []
        self.textChanged.connect(self._split)

    def _split(self, text: str) -> None:
        self.words = text.casefold().split()

    def passes(self, *texts: str) -> bool:
        if not self.words:
            return True
        whole = " ".join(texts).casefold()
        return all(word in whole for word in self.words)
