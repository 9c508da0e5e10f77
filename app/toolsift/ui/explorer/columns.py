"""The table's columns: what each says, how it sorts and when it is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from toolsift.catalogue.tool import Tool
from toolsift.project.rankings import Rankings
from toolsift.project.working_case import WorkingCase
from toolsift.ranking.arrays import patched, places_among
from toolsift.ranking.explanation import Component, Mark
from toolsift.ranking.selection import Selection, Stage
from toolsift.ranking.verbs import Verb, tool_verbs, verb_of
from toolsift.text.wording import number, ordinal
from toolsift.ui.checks import BackgroundChecks
from toolsift.ui.explorer.snippet import Snippet
from toolsift.ui.findings.styles import badges
from toolsift.ui.widgets.slope_chart import RankMove, rank_in

SortKey = Callable[[Rankings], NDArray[Any]]


class ToolRow:
    """What the table shows of one tool. It is worked out only for the rows on screen."""

    def __init__(self, rankings: Rankings, slot: int, checks: BackgroundChecks, starred_in: WorkingCase | None) -> None:
        """`starred_in` is the working case, if this tool has its star."""
        self._rankings = rankings
        self._texts: dict[TableColumn, str] = {}
        self.is_starred = starred_in is not None
        self.is_unconfirmed_miss = starred_in is not None and starred_in.is_unconfirmed_miss(rankings.drafted, slot)
        self.selection = rankings.drafted
        self.slot = slot
        self.tool = self.selection.catalogue.tool(slot)
        self.problems = checks.schemas.problems(self.tool)
        self.findings = checks.lint.of(slot)
        self.draft = self.selection.catalogue.shipping_by_slot.get(slot)
        self.stage = self.selection.stage(slot)
        self.rank = rank_in(self.selection, slot)
        self.score = float(self.selection.scores[slot])
        if self.selection.is_blank:
            self.is_dim = self.stage is Stage.REMOVED
        else:
            self.is_dim = self.stage is not Stage.SENT

    def text(self, column: "TableColumn") -> str:
        if column not in self._texts:
            self._texts[column] = column.text(self)
        return self._texts[column]

    def has_stale_badges(self, checks: BackgroundChecks) -> bool:
        """Whether the checks have since found something that changes the signs beside its name."""
        if self.problems != checks.schemas.problems(self.tool):
            return True
        return list(badges(self.findings)) != list(badges(checks.lint.of(self.slot)))

    @property
    def move(self) -> RankMove:
        return RankMove(rank_in(self._rankings.original, self.slot), self.rank)

    @cached_property
    def verb(self) -> str:
        verb = verb_of(self.tool.name).verb
        return "none" if verb is Verb.NEUTRAL else verb.label

    @cached_property
    def components(self) -> list[Component]:
        return self.selection.components(self.slot)

    def component(self, label: str) -> Component | None:
        """None where it adds nothing to the score."""
        for component in self.components:
            if component.label == label and component.value:
                return component
        return None

    @cached_property
    def marks(self) -> list[Mark]:
        return self.selection.name_marks(self.slot)

    @cached_property
    def snippet(self) -> Snippet:
        return Snippet(self.selection, self.slot)

    @property
    def stage_text(self) -> str:
        if self.selection.why_dropped(self.slot):
            return "Dropped"
        if self.slot in self.selection.up_front:
            return "Always loaded"
        return "Sent, verb only" if self.is_sent_on_verb_alone else self.stage.label

    @cached_property
    def is_sent_on_verb_alone(self) -> bool:
        return self.stage is Stage.SENT and self.selection.on_verb_alone(self.slot)

    @property
    def reason(self) -> str:
        if why := self.selection.why_dropped(self.slot):
            return f"dropped on loading: {why}"
        gate = self.selection.failed_gate(self.slot)
        return gate.reason(self.slot) if gate else ""


class TableFacts(NamedTuple):
    """The facts that decide which columns are shown."""

    has_prompt: bool
    gated_only: bool
    has_verb_gate: bool
    scores_by_field: bool
    has_drafts: bool
    several_sources: bool
    # By a column, so that no line divides the stages.
    is_sorted: bool

    @classmethod
    def of(cls, selection: Selection, stage: Stage | None, sorted_by: "TableColumn | None") -> "TableFacts":
        has_prompt = not selection.is_blank
        facts = cls(
            has_prompt=has_prompt,
            gated_only=has_prompt and stage is Stage.GATED,
            has_verb_gate=bool(selection.fit),
            scores_by_field=selection.profile.scores_by_field,
            has_drafts=bool(selection.catalogue.shipping_by_slot),
            several_sources=len(selection.catalogue.base.sources) > 1,
            is_sorted=False,
        )
        return facts._replace(is_sorted=sorted_by is not None and sorted_by.is_shown(facts))

    @property
    def has_ranks(self) -> bool:
        return self.has_prompt and not self.gated_only


@dataclass(frozen=True, eq=False)
class TableColumn:
    """One column of the ranking table. `COLUMNS` has them all, from left to right."""

    title: str
    tooltip: str
    text: Callable[[ToolRow], str]
    # One value per slot. Ascending order is the most useful one first: A to Z, or high to low.
    sort_key: SortKey
    is_shown: Callable[[TableFacts], bool]
    # Text as wide as the column should be. Empty for a column that shares what is left.
    widest: str = ""
    align_right: bool = False
    # The label of the score's component that it gives the number for.
    component: str = ""
    # Whether it is left out of a table that is too narrow. The Why pane has the same for the selected tool.
    is_optional: bool = False


def _by_tool(name: str, value: Callable[[Tool], Any]) -> SortKey:
    """Sorts by something that only a draft can change, so the catalogue's values are worked out once."""

    def key(rankings: Rankings) -> NDArray[Any]:
        catalogue = rankings.drafted.catalogue

        def sort_originals() -> tuple[list[Any], NDArray[np.float64]]:
            values = [value(tool) for tool in catalogue.base]
            distinct = sorted(set(values))
            places = {each: place for place, each in enumerate(distinct)}
            return distinct, np.array([places[each] for each in values], np.float64)

        distinct, places = catalogue.base.derived(("sorted by", name), sort_originals)
        drafted = {slot: value(draft.tool) for slot, draft in catalogue.shipping_by_slot.items()}
        return patched(places, catalogue.slot_count, places_among(distinct, drafted))

    return key


def _by_rank(rankings: Rankings) -> NDArray[Any]:
    return rankings.drafted.order.argsort()


def _by_move(rankings: Rankings) -> NDArray[Any]:
    catalogue = rankings.drafted.catalogue
    # New tools have no rank without the drafts, and a tool with no rank counts as last.
    before = np.pad(rankings.original.ranks, (0, len(catalogue.added)))
    after = rankings.drafted.ranks
    last = catalogue.slot_count + 1
    return np.asarray(np.where(after, after, last) - np.where(before, before, last))


def _by_verb(rankings: Rankings) -> NDArray[Any]:
    # A tilde sorts after every letter.
    labels = np.array(["~" if verb is Verb.NEUTRAL else verb.label for verb in Verb])
    alphabetical_places = labels.argsort().argsort()
    return alphabetical_places[tool_verbs(rankings.drafted.catalogue)]


def _by_score(rankings: Rankings) -> NDArray[Any]:
    return -rankings.drafted.scores


def _component_column(title: str, label: str, tooltip: str) -> TableColumn:
    def text(row: ToolRow) -> str:
        component = row.component(label)
        return number(component.value, signed=True) if component else ""

    return TableColumn(
        title,
        tooltip,
        text=text,
        sort_key=lambda rankings: -rankings.drafted.component_values(label),
        is_shown=lambda facts: facts.has_ranks and facts.scores_by_field,
        widest=title,
        align_right=True,
        component=label,
        is_optional=True,
    )


def _verb_text(row: ToolRow) -> str:
    bonus = row.component("verb")
    return f"{row.verb} {number(bonus.value, signed=True)}" if bonus else row.verb


def _ungated_rank_text(row: ToolRow) -> str:
    rank = row.selection.ungated_rank(row.slot)
    return ordinal(rank) if rank else "no score"


RANK = TableColumn(
    "#",
    "Rank",
    text=lambda row: str(row.rank or ""),
    sort_key=_by_rank,
    is_shown=lambda facts: facts.has_ranks,
    widest="0000",
    align_right=True,
)
MOVE = TableColumn(
    "Move",
    "How far the drafts move it",
    text=lambda row: row.move.text,
    sort_key=_by_move,
    is_shown=lambda facts: facts.has_ranks and facts.has_drafts,
    widest="Move",
)
NAME = TableColumn(
    "Tool",
    "Its name",
    text=lambda row: row.tool.name,
    sort_key=_by_tool("name", lambda tool: tool.name.casefold()),
    is_shown=lambda facts: True,
)
DESCRIPTION = TableColumn(
    "Description",
    "The part that matches, or else its start",
    text=lambda row: row.snippet.text,
    sort_key=_by_tool("description", lambda tool: tool.description[:60].casefold()),
    is_shown=lambda facts: not facts.gated_only,
    is_optional=True,
)
SOURCE = TableColumn(
    "Source",
    "The file or server that it came from",
    text=lambda row: row.tool.source,
    sort_key=_by_tool("source", lambda tool: tool.source.casefold()),
    is_shown=lambda facts: facts.several_sources and not facts.gated_only,
    widest="0" * 11,
    is_optional=True,
)
VERB = TableColumn(
    "Verb",
    "The verb in its name, and the points that it gets for fitting the prompt",
    text=_verb_text,
    sort_key=_by_verb,
    is_shown=lambda facts: facts.has_verb_gate and not facts.gated_only,
    widest="Update +3",
    align_right=True,
    component="verb",
)
IN_NAME = _component_column("In name", "name", "Points for matching words in its name")
IN_TEXT = _component_column("In text", "description", "Points for matching words in its description")
SCORE = TableColumn(
    "Score",
    "The score, with a colour for each of its parts",
    text=lambda row: number(row.score),
    sort_key=_by_score,
    is_shown=lambda facts: facts.has_prompt,
    widest="0" * 11,
)
STAGE = TableColumn(
    "Stage",
    "Whether the host sends it to the model",
    text=lambda row: row.stage_text,
    sort_key=lambda rankings: rankings.drafted.stages,
    is_shown=lambda facts: facts.has_ranks,
    widest="Sent, verb only",
    is_optional=True,
)
MADE_OF = TableColumn(
    "Parts of the score",
    "What each word or field adds",
    text=lambda row: ", ".join(f"{part.label} {number(part.value)}" for part in row.components),
    sort_key=_by_score,
    is_shown=lambda facts: facts.has_ranks and not facts.scores_by_field,
    is_optional=True,
)
COLUMNS = (
    RANK,
    MOVE,
    NAME,
    DESCRIPTION,
    SOURCE,
    IN_NAME,
    IN_TEXT,
    VERB,
    MADE_OF,
    SCORE,
    STAGE,
    TableColumn(
        "Would be",
        "The rank that it would have if it were not gated out",
        text=_ungated_rank_text,
        sort_key=_by_score,
        is_shown=lambda facts: facts.gated_only,
        widest="Would be",
        align_right=True,
    ),
    TableColumn(
        "Gated out because",
        "The host’s rule that removes it",
        text=lambda row: row.reason,
        sort_key=_by_verb,
        is_shown=lambda facts: facts.gated_only,
    ),
    TableColumn(
        "Inputs",
        "How many top-level inputs it takes",
        text=lambda row: str(len(row.tool.parameters)),
        sort_key=_by_tool("inputs", lambda tool: -len(tool.parameters)),
        is_shown=lambda facts: not facts.has_prompt,
        widest="Inputs",
        align_right=True,
    ),
    TableColumn(
        "Tokens",
        "An estimate of what its definition costs",
        text=lambda row: f"≈{row.tool.estimated_tokens:,}",
        sort_key=_by_tool("tokens", lambda tool: -tool.estimated_tokens),
        is_shown=lambda facts: not facts.has_prompt,
        widest="≈00,000",
        align_right=True,
    ),
)
