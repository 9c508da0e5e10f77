"""The table's columns: what each says, how it sorts and when it is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from toolsift.catalogue.tool import Tool
from toolsift.project.rankings import Rankings
from toolsift.ranking.arrays import patched, places_among
from toolsift.ranking.explanation import Component, Mark
from toolsift.ranking.selection import Selection, Stage
from toolsift.ranking.verbs import Verb, tool_verbs, verb_of
from toolsift.text.wording import number, ordinal, shortened
from toolsift.ui.checks import BackgroundChecks
from toolsift.ui.findings.styles import badges
from toolsift.ui.widgets.moves import RankMove, rank_in

SortKey = Callable[[Rankings], NDArray[Any]]


class ToolRow:
    """What the table shows of one tool. It is worked out only for the rows on screen."""

    def __init__(self, rankings: Rankings, slot: int, checks: BackgroundChecks) -> None:
        self._rankings = rankings
        self.selection = rankings.after
        self.slot = slot
        self.tool = self.selection.catalogue.tool(slot)
        self.problems = checks.schemas.problems(self.tool)
        self.findings = checks.lint.of(slot)
        self.draft = self.selection.catalogue.changes.get(slot)
        self.stage = self.selection.stage(slot)
        self.rank = rank_in(self.selection, slot)
        self.score = float(self.selection.scores[slot])
        self.is_dim = self.stage is Stage.REMOVED or not (self.stage is Stage.SENT or self.selection.is_blank)

    def has_stale_badges(self, checks: BackgroundChecks) -> bool:
        """Whether the checks have since found something that changes the signs beside its name."""
        if self.problems != checks.schemas.problems(self.tool):
            return True
        return list(badges(self.findings)) != list(badges(checks.lint.of(self.slot)))

    @property
    def move(self) -> RankMove:
        return RankMove(rank_in(self._rankings.before, self.slot), self.rank)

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


class ColumnNeeds(NamedTuple):
    """What decides which columns are worth their room."""

    ranking: bool
    gated_only: bool
    verbs: bool
    by_field: bool
    drafts: bool
    sources: bool

    @classmethod
    def of(cls, selection: Selection, stage: Stage | None) -> "ColumnNeeds":
        catalogue, ranking = selection.catalogue, not selection.is_blank
        several = len(catalogue.base.sources) > 1
        gated_only, by_field = ranking and stage is Stage.GATED, selection.profile.scores_by_field
        return cls(ranking, gated_only, bool(selection.fit), by_field, bool(catalogue.changes), several)

    @property
    def scores(self) -> bool:
        return self.ranking and not self.gated_only


@dataclass(frozen=True, eq=False)
class TableColumn:
    title: str
    explanation: str
    # Text as wide as the column should be. Empty for a column that shares what is left.
    widest: str
    text: Callable[[ToolRow], str]
    # One value per slot. Ascending order is the most useful one first: A to Z, or high to low.
    sort_key: SortKey
    shown: Callable[[ColumnNeeds], bool]
    right: bool = False
    # The component that it gives the number for.
    part: str = ""


def _by_tool(name: str, value: Callable[[Tool], Any]) -> SortKey:
    """Sorts by something that only a draft can change, so the catalogue's values are worked out once."""

    def key(rankings: Rankings) -> NDArray[Any]:
        catalogue = rankings.after.catalogue

        def ranked_values() -> tuple[list[Any], NDArray[np.float64]]:
            values = [value(tool) for tool in catalogue.base]
            distinct = sorted(set(values))
            places = {each: place for place, each in enumerate(distinct)}
            return distinct, np.array([places[each] for each in values], np.float64)

        distinct, places = catalogue.base.derived(("sorted by", name), ranked_values)
        drafted = {slot: value(draft.tool) for slot, draft in catalogue.changes.items()}
        return patched(places, catalogue.slots, places_among(distinct, drafted))

    return key


def _by_rank(rankings: Rankings) -> NDArray[Any]:
    return rankings.after.order.argsort()


def _by_move(rankings: Rankings) -> NDArray[Any]:
    last = rankings.after.catalogue.slots + 1
    before = np.pad(rankings.before.ranks, (0, len(rankings.after.catalogue.added)))
    return np.asarray(np.where(rankings.after.ranks, rankings.after.ranks, last) - np.where(before, before, last))


def _by_verb(rankings: Rankings) -> NDArray[Any]:
    labels = np.array(["~" if verb is Verb.NEUTRAL else verb.label for verb in Verb])
    return labels.argsort().argsort()[tool_verbs(rankings.after.catalogue)]


def _by_score(rankings: Rankings) -> NDArray[Any]:
    return -rankings.after.scores


def _part_column(title: str, part: str, explanation: str) -> TableColumn:
    def text(row: ToolRow) -> str:
        component = row.part(part)
        return number(component.value, signed=True) if component else ""

    return TableColumn(
        title,
        explanation,
        title,
        text,
        lambda rankings: -rankings.after.component_values(part),
        lambda showing: showing.scores and showing.by_field,
        right=True,
        part=part,
    )


def _ungated(row: ToolRow) -> str:
    rank = row.selection.ungated_rank(row.slot)
    return ordinal(rank) if rank else "no score"


RANK = TableColumn(
    "#", "Rank", "00000", lambda row: str(row.rank or ""), _by_rank, lambda showing: showing.scores, True
)
MOVE = TableColumn(
    "Δ",
    "How far the drafts move it",
    "▼000",
    lambda row: row.move.text,
    _by_move,
    lambda showing: showing.scores and showing.drafts,
)
NAME = TableColumn(
    "Tool", "Its name", "", lambda row: row.tool.name, _by_tool("name", lambda tool: tool.name.casefold()), bool
)
SCORE = TableColumn(
    "Score",
    "The score, with a colour for each component",
    "0" * 12,
    lambda row: number(row.score),
    _by_score,
    lambda showing: showing.ranking,
)
STAGE = TableColumn(
    "Stage",
    "How far it got",
    "Sent, verb only",
    lambda row: "Sent, verb only" if row.is_sent_on_verb_alone else row.stage.label,
    lambda rankings: rankings.after.stages,
    lambda showing: showing.scores,
)
WORDS = TableColumn(
    "Made of",
    "What each word of the prompt adds",
    "",
    lambda row: ", ".join(f"{part.label} {number(part.value)}" for part in row.components),
    _by_score,
    lambda showing: showing.scores and not showing.by_field,
)
COLUMNS = (
    RANK,
    MOVE,
    NAME,
    TableColumn(
        "Source",
        "The file or server that it came from",
        "0" * 9,
        lambda row: row.tool.source,
        _by_tool("source", lambda tool: tool.source.casefold()),
        lambda showing: showing.sources and not showing.gated_only,
    ),
    TableColumn(
        "Verb",
        "The verb that the gate reads in its name",
        "Update",
        lambda row: row.verb,
        _by_verb,
        lambda showing: showing.verbs and not showing.gated_only,
    ),
    SCORE,
    _part_column("Name", "name", "Points for words of the prompt in its name"),
    _part_column("Desc.", "description", "Points for words of the prompt in its description"),
    _part_column("Bonus", "verb", "Points for how its verb fits the prompt"),
    WORDS,
    STAGE,
    TableColumn(
        "Gate off", "The rank that it would have", "no score", _ungated, _by_score, lambda s: s.gated_only, right=True
    ),
    TableColumn(
        "Gated out because", "The rule", "", lambda row: row.reason, _by_verb, lambda showing: showing.gated_only
    ),
    TableColumn(
        "Inputs",
        "How many top-level inputs it takes",
        "Inputs",
        lambda row: str(len(row.tool.parameters)),
        _by_tool("inputs", lambda tool: -len(tool.parameters)),
        lambda showing: not showing.ranking,
        right=True,
    ),
    TableColumn(
        "Tokens",
        "An estimate of what its definition costs",
        "≈00,000",
        lambda row: f"≈{row.tool.estimated_tokens:,}",
        _by_tool("tokens", lambda tool: -tool.estimated_tokens),
        lambda showing: not showing.ranking,
        right=True,
    ),
    TableColumn(
        "Description",
        "The start of its description",
        "",
        lambda row: shortened(row.tool.description, 240),
        _by_tool("description", lambda tool: tool.description[:60].casefold()),
        lambda showing: not showing.ranking,
    ),
)
