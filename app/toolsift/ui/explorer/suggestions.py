"""Tries small edits for the current tool, once the keystroke has been painted."""

from collections.abc import Generator, Iterator
from functools import partial

from PySide6.QtCore import QObject, Signal

from toolsift.advice.diagnosis import second_opinion
from toolsift.advice.suggestions import Suggestion, shortfall, suggest
from toolsift.ranking.selection import Stage
from toolsift.text.wording import ordinal
from toolsift.ui.context import WindowContext
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.suite.results import effects_markup
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import escaped
from toolsift.ui.widgets.rich_pane import coloured, heading, link, muted, paragraph

_DELAY_MILLISECONDS = 90
# A second opinion builds another index in one step, which on more tools than this would stall typing.
_MOST_FOR_SECOND_OPINION = 2000


class SuggestionFinder(QObject):
    """Finds edits for the current tool between keystrokes, and tries each on the cases. `markup` lists them."""

    ready = Signal()

    def __init__(self, context: WindowContext, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self.suggestions: list[Suggestion] = []
        # Stays while the same tool's next suggestions are tried, so that the pane does not jump.
        self.markup = ""
        self.job = SlicedJob(self)
        self.job.finished.connect(self.ready)
        context.session.ranked.connect(self._try_again)
        context.appearance.changed.connect(self._try_again)
        context.session.current_changed.connect(self._forget)

    def accept(self, number: int) -> None:
        if number < len(self.suggestions):
            draft = self.suggestions[number].draft
            self._context.attempt(partial(self._context.project.set_tool, "Apply Suggestion", draft.key, draft.tool))

    def _forget(self) -> None:
        self.markup = ""
        self._try_again()

    def _try_again(self) -> None:
        self.suggestions = []
        self.job.start(self._steps(), _DELAY_MILLISECONDS)

    def _steps(self) -> Iterator[None]:
        selection = self._context.project.selection
        slot = self._context.project.current_slot
        if slot is None or selection.is_blank or selection.stage(slot) is Stage.REMOVED:
            self.markup = ""
            return
        if not self._context.project.is_mine(selection.catalogue.key(slot)):
            self.markup = ""
            return
        suggestions = suggest(selection, slot)
        yield
        parts = []
        for at, suggestion in enumerate(suggestions):
            impact = yield from self._impact(suggestion)
            parts.append(self._entry(at, suggestion, impact))
        if note := shortfall(selection, slot, suggestions):
            parts.append(paragraph(muted(note)))
        is_small = len(selection.catalogue) <= _MOST_FOR_SECOND_OPINION
        is_unconfirmed = self._context.project.working.is_unconfirmed_miss(selection, slot)
        # No host is to blame for a miss on a text that it is never given.
        opinion = second_opinion(selection, slot) if is_small and not is_unconfirmed else None
        if opinion:
            parts.append(paragraph(muted(opinion)))
        if parts:
            parts.insert(0, heading("Edits to try, if a search misses too" if is_unconfirmed else "Edits to try"))
        self.suggestions = suggestions
        self.markup = "".join(parts)

    def _impact(self, suggestion: Suggestion) -> Generator[None, None, str]:
        suite_check = self._context.checks.suite
        while suite_check.job.is_busy:
            yield
        if suite_check.verdict is None or not suite_check.verdict.by_host:
            return ""
        verdict = yield from self._context.project.trial_steps(suggestion.draft)
        return muted(" · ") + effects_markup(verdict)

    def _entry(self, at: int, suggestion: Suggestion, impact: str) -> str:
        if suggestion.is_sent:
            new_rank = coloured(f"It would be {ordinal(suggestion.rank)}", colours().good)
        else:
            new_rank = muted(f"It would be {ordinal(suggestion.rank)}, still not sent")
        accept = link("Put it in the draft", f"suggestion:{at}")
        return paragraph(f"{escaped(suggestion.summary)}<br>{new_rank}{impact}&nbsp; {accept}")
