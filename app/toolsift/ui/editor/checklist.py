"""Which of five questions the description answers. Pointing at one marks its sentence."""

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from toolsift.lint.checklist import Answer, checklist
from toolsift.text.wording import quoted, shortened
from toolsift.ui.widgets.controls import label, set_role, tooltip_markup
from toolsift.ui.widgets.layouts import row

_QUESTIONS = 5
_ENTERS = (QEvent.Type.Enter, QEvent.Type.FocusIn)
_LEAVES = (QEvent.Type.Leave, QEvent.Type.FocusOut)


class Checklist(QWidget):
    """A button for each question that a description should answer, ticked if it does."""

    # The mouse or the focus has entered or left a button, so `span` has changed.
    pointed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons = [QToolButton() for _ in range(_QUESTIONS)]
        self._title = label("Says", "heading")
        self.setLayout(row(self._title, *self.buttons, None, gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._text: str | None = None
        self._answers: list[Answer] = []
        self._pointed_at: int | None = None
        for each in self.buttons:
            each.installEventFilter(self)

    @property
    def span(self) -> tuple[int, int] | None:
        """Where the description answers the question that is pointed at."""
        if self._pointed_at is None or not self._answers:
            return None
        return self._answers[self._pointed_at].span

    def check(self, description: str) -> None:
        if description == self._text:
            return
        self._text = description
        self._answers = checklist(description) or []
        for widget in (self._title, *self.buttons):
            widget.setVisible(bool(self._answers))
        for button, answer in zip(self.buttons, self._answers, strict=False):
            _show_answer(button, answer, description)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _ENTERS and isinstance(watched, QToolButton):
            self._pointed_at = self.buttons.index(watched)
            self.pointed.emit()
        elif event.type() in _LEAVES:
            self._pointed_at = None
            self.pointed.emit()
        return False


def _show_answer(button: QToolButton, answer: Answer, description: str) -> None:
    topic, question, span = answer
    if span:
        start, end = span
        evidence = quoted(shortened(description[start:end], 200))
        button.setText(f"✓ {topic}")
        button.setAccessibleName(f"{question} Answered")
        set_role(button, "answered")
    else:
        evidence = "No sentence seems to say."
        button.setText(f"○ {topic}")
        button.setAccessibleName(f"{question} Not answered")
        set_role(button, "unanswered")
    button.setToolTip(tooltip_markup(f"{question}\n{evidence}\n\nThis is a guess from English wording."))
