"""What the table shows of one tool. It is worked out only for the rows on screen."""

from functools import cached_property

from toolsift.ranking.explanation import Component, Mark
from toolsift.ranking.selection import Stage
from toolsift.ranking.verbs import Verb, verb_of
from toolsift.ui.linting import Linting
from toolsift.ui.schema_checks import SchemaChecks
from toolsift.ui.session import Outcome
from toolsift.ui.widgets.moves import Move, rank_in


class Row:
    def __init__(self, outcome: Outcome, slot: int, checks: SchemaChecks, linting: Linting) -> None:
        self._outcome = outcome
        self.selection = outcome.after
        self.slot = slot
        self.tool = self.selection.catalogue.tool(slot)
        self.problems = checks.problems(self.tool)
        self.findings = linting.of(slot)
        self.draft = self.selection.catalogue.changes.get(slot)
        self.stage = self.selection.stage(slot)
        self.rank = rank_in(self.selection, slot)
        self.score = float(self.selection.scores[slot])
        self.is_dim = self.stage is Stage.REMOVED or not (self.stage is Stage.SENT or self.selection.is_blank)

    @property
    def move(self) -> Move:
        return Move(rank_in(self._outcome.before, self.slot), self.rank)

    @cached_property
    def verb(self) -> str:
        verb = verb_of(self.tool.name).verb
        return "none" if verb is Verb.NEUTRAL else verb.label

    @cached_property
    def components(self) -> list[Component]:
        return self.selection.components(self.slot)

    def part(self, label: str) -> Component | None:
        return next((part for part in self.components if part.label == label and part.value), None)

    @cached_property
    def marks(self) -> list[Mark]:
        return self.selection.name_marks(self.slot)

    @cached_property
    def is_sent_on_verb_alone(self) -> bool:
        return self.stage is Stage.SENT and self.selection.on_verb_alone(self.slot)

    @property
    def reason(self) -> str:
        refusal = self.selection.refusal(self.slot)
        return refusal.reason(self.slot) if refusal else ""
