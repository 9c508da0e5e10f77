"""Which of five questions the description answers. Pointing at one marks its sentence."""

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from toolsift.lint.checklist import Answer, checklist
from toolsift.text.wording import quoted, shortened
from toolsift.ui.widgets.controls import flat_button, set_role, tooltip
from toolsift.ui.widgets.layouts import row

_QUESTIONS = 5
_ENTERS, _LEAVES = (QEvent.Type.Enter, QEvent.Type.FocusIn), (QEvent.Type.Leave, QEvent.Type.FocusOut)


class Checklist(QWidget):
    pointed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons = [flat_button("", None) for _ in range(_QUESTIONS)]
        self.setLayout(row(*self.buttons, gap=0))
        self._text: str | None = None
        self._answers: list[Answer] = []
        self._pointed_at: int | None = None
        for each in self.buttons:
            each.installEventFilter(self)

    @property
    def span(self) -> tuple[int, int] | None:
        return self._answers[self._pointed_at].span if self._answers and self._pointed_at is not None else None

    def check(self, description: str) -> None:
        if description == self._text:
            return
        self._text, self._answers = description, checklist(description) or []
        for each in self.buttons:
            each.setVisible(bool(self._answers))
        for each, (label, question, span) in zip(self.buttons, self._answers, strict=False):
            each.setText(f"{'✓' if span else '○'} {label}")
            each.setAccessibleName(f"{question} {'Answered' if span else 'Not answered'}")
            found = quoted(shortened(description[span[0] : span[1]], 200)) if span else "No sentence seems to say."
            each.setToolTip(tooltip(f"{question}\n{found}\n\nThis is a guess from English wording."))
            set_role(each, "answered" if span else "unanswered")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _ENTERS + _LEAVES:
            at = next(at for at, each in enumerate(self.buttons) if each is watched)
            self._pointed_at = at if event.type() in _ENTERS else None
            self.pointed.emit()
        return False
