"""The prompts that come with whichever samples are open."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from toolsift.samples import SamplePrompt, sample_at
from toolsift.ui.session import Session
from toolsift.ui.widgets.layouts import column
from toolsift.ui.widgets.plain import label, tooltip


class SamplePrompts(QWidget):
    # What the chosen prompt shows.
    noted = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._prompts: list[SamplePrompt] = []
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setAccessibleName("Prompts to try")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setSpacing(1)
        self.setLayout(column(label("Prompts to try", "heading"), self.list, gap=4))
        self.list.itemClicked.connect(self._try)
        self.list.itemActivated.connect(self._try)
        session.sources_changed.connect(self._refresh)
        session.prompt_changed.connect(self._mark_current)
        self.hide()

    def _refresh(self) -> None:
        open_samples = filter(None, (sample_at(each.location) for each in self._session.workspace.checked_sources))
        self._prompts = [prompt for sample in open_samples for prompt in sample.prompts]
        self.list.clear()
        for prompt in self._prompts:
            QListWidgetItem(prompt.text, self.list).setToolTip(tooltip(prompt.note))
        self.setVisible(bool(self._prompts))
        self._mark_current()

    def _mark_current(self) -> None:
        texts = [prompt.text for prompt in self._prompts]
        self.list.setCurrentRow(texts.index(self._session.prompt) if self._session.prompt in texts else -1)

    def _try(self, item: QListWidgetItem) -> None:
        prompt = self._prompts[self.list.row(item)]
        self._session.set_current(self._session.current, chosen=False)
        self._session.set_prompt(prompt.text)
        self.noted.emit(prompt.note)
