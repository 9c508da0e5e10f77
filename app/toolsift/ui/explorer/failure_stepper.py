"""Steps through the cases that do not pass, without leaving the view."""

from PySide6.QtWidgets import QWidget

from toolsift.suite.insights import needing_attention
from toolsift.text.wording import plural
from toolsift.ui.context import WindowContext
from toolsift.ui.theme import bold
from toolsift.ui.widgets.controls import icon_button, label, set_role
from toolsift.ui.widgets.layouts import row


class FailureStepper(QWidget):
    """Says which failure is in the prompt bar, between buttons for the previous and the next. Hidden with no cases."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        # Positions in the suite. The unconfirmed come last, since no user may have them.
        self._failing: list[int] = []
        self._unconfirmed: list[int] = []
        # Where the author last was among them. Once that case is fixed, the next one has its place.
        self._last_step = 0
        self._is_judged = False
        self.status = label()
        self.status.setFont(bold(self.font()))
        self.status.setIndent(10)
        self.previous = icon_button("chevron-left", self.go_back, "The previous case that fails (Shift+F8)")
        self.next = icon_button("chevron-right", self.go_on, "The next case that fails (F8)")
        self.setLayout(row((self.status, 1), self.previous, self.next, gap=4))
        context.checks.suite.finished.connect(self._take_verdict)
        context.session.prompt_changed.connect(self._refresh)
        self.hide()

    def has_failures(self) -> bool:
        return bool(self._steps)

    @property
    def _steps(self) -> list[int]:
        return self._failing + self._unconfirmed

    @property
    def _position(self) -> int | None:
        project = self._context.project
        return project.working.position_in(project.contents.cases)

    def go_on(self) -> None:
        self._open(self._steps.index(self._position) + 1 if self._position in self._steps else self._last_step)

    def go_back(self) -> None:
        self._open((self._steps.index(self._position) if self._position in self._steps else self._last_step) - 1)

    def _open(self, step: int) -> None:
        verdict = self._context.checks.suite.verdict
        if verdict and self._steps:
            self._last_step = step % len(self._steps)
            at = self._steps[self._last_step]
            self._context.open_case(verdict.worst_host(at), at)

    def _take_verdict(self) -> None:
        verdict = self._context.checks.suite.verdict
        results = verdict.after if verdict else []
        missed = needing_attention(verdict) if verdict else []
        self._failing = [at for at in missed if not results[at].unconfirmed]
        self._unconfirmed = [at for at in missed if results[at].unconfirmed]
        self._is_judged = bool(verdict and verdict.tally.total)
        self.setVisible(verdict is not None)
        self.previous.setEnabled(bool(missed))
        self.next.setEnabled(bool(missed))
        self._refresh()

    def _refresh(self) -> None:
        if not self.isHidden():
            text, role = self._status()
            self.status.setText(text)
            set_role(self.status, role)

    def _status(self) -> tuple[str, str]:
        """With the style role that colours it."""
        at = self._position
        if at in self._failing:
            return f"Failure {self._failing.index(at) + 1:,} of {len(self._failing):,}", "error"
        if at in self._unconfirmed:
            return f"Unconfirmed {self._unconfirmed.index(at) + 1:,} of {len(self._unconfirmed):,}", "warning"
        # Or it would seem to be about the case on show, which passes.
        other = "" if at is None else "other "
        if self._failing:
            return plural(len(self._failing), f"{other}case fails", f"{other}cases fail"), "error"
        if self._unconfirmed:
            return plural(len(self._unconfirmed), f"{other}case is", f"{other}cases are") + " unconfirmed", "warning"
        return ("Every case passes", "good") if self._is_judged else ("No case can be judged here", "muted")
