"""The prompt's editor, which marks each word by how it was used and recalls earlier prompts."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QTextCharFormat
from PySide6.QtWidgets import QSizePolicy

from toolsift.ranking.query import WordUse
from toolsift.ranking.selection import Selection
from toolsift.ui.context import WindowContext
from toolsift.ui.theme import colours
from toolsift.ui.widgets.marked_edit import MarkedEdit, Marking, marking

_MOST_LINES = 3
_KEPT = 30
_LONGEST = 2000
_STEPS: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}


class PromptEdit(MarkedEdit):
    finished = Signal()

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Prompt")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.2)
        self.setFont(font)
        self.document().setDocumentMargin(6)
        self._context = context
        self._lines = 1
        self.edited.connect(self._set_prompt)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_lines)
        context.session.ranked.connect(self.refresh)
        context.appearance.changed.connect(self.refresh)

    def _set_prompt(self, text: str) -> None:
        self._context.project.set_prompt(text)

    def sizeHint(self) -> QSize:
        return QSize(300, self.fontMetrics().lineSpacing() * self._lines + 16)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_lines()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def _fit_lines(self) -> None:
        lines = max(self.document().lineCount(), 1)
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policy.ScrollBarAsNeeded if lines > _MOST_LINES else policy.ScrollBarAlwaysOff)
        if min(lines, _MOST_LINES) != self._lines:
            self._lines = min(lines, _MOST_LINES)
            self.updateGeometry()

    def refresh(self) -> None:
        self.show_text(self._context.project.prompt, same_subject=True)
        self.setPlaceholderText(f"Type {self._context.project.rankers.profile.expected_text}")
        selection = self._context.project.selection
        self.show_markings(_markings(selection) if selection.query.prompt == self.text else ())


def _markings(selection: Selection) -> list[Marking]:
    scheme = colours()
    unknown = marking(underline=scheme.muted)
    unknown.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
    styles = {
        WordUse.IGNORED: marking(ink=scheme.muted),
        WordUse.COMMON: marking(ink=scheme.muted),
        WordUse.UNKNOWN: unknown,
    }
    markings = [(word.start, word.end, styles[word.use]) for word in selection.query.words if word.use in styles]
    series = selection.verb_series
    colour, ground = (
        (scheme.series(series), scheme.series_tint(series)) if selection.fit else (scheme.muted, scheme.border)
    )
    intent = marking(ground, underline=colour, ink=scheme.text)
    return markings + [(cue.start, cue.start + len(cue.word), intent) for cue in selection.intents]


class PromptHistory(QObject):
    def __init__(self, context: WindowContext, prompt: PromptEdit) -> None:
        super().__init__(prompt)
        self._context, self._prompt = context, prompt
        self._is_new = False
        prompt.installEventFilter(self)
        prompt.edited.connect(self._note_typing)

    @property
    def prompts(self) -> list[str]:
        return self._context.settings.texts("prompts")

    def _note_typing(self) -> None:
        self._is_new = True

    def _keep(self) -> None:
        if self._is_new and 0 < len(self._prompt.text.strip()) <= _LONGEST:
            self._context.settings.keep_recent("prompts", self._prompt.text, _KEPT)
        self._is_new = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self._keep()
        is_step = event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() in _STEPS
        # In a prompt of several lines, the arrows are needed for the cursor.
        if not (is_step and isinstance(event, QKeyEvent) and self._prompt.document().lineCount() == 1):
            return False
        self._keep()
        prompts, text = self.prompts, self._prompt.text
        at = (prompts.index(text) if text in prompts else -1) + _STEPS[event.key()]
        if 0 <= at < len(prompts):
            self._context.project.set_prompt(prompts[at])
        return True
