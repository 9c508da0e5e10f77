"""What a design review goes through, and in what order: each draft with its prompt and its own effect, then the cases.

The presentation and the report both show this. A draft's own effect is what it does alone, laid over the originals,
so it stays the same whatever is decided about the others.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from toolsift.catalogue.drafts import Draft, DraftedCatalogue, DraftPrompt, Drafts
from toolsift.catalogue.tool import ToolKey
from toolsift.hosts.host import Host
from toolsift.project.project import Project
from toolsift.project.rankings import Rankers, Rankings
from toolsift.project.working_case import WorkingCase
from toolsift.ranking.selection import Selection, Stage
from toolsift.runtime.steps import Steps
from toolsift.suite.case import Case
from toolsift.suite.evaluation import CaseResult, Status, searches_for, wanted_slots
from toolsift.suite.verdict import Effect, HostVerdict, Verdict
from toolsift.text.wording import joined, ordinal, quoted, shortened

UNCONFIRMED_MISS = "A miss is unconfirmed where the host ranks the search that a model writes, and none is given."
NO_PROMPT = "This draft remembers no prompt, and no case expects its tool."


def signed(count: int) -> str:
    return f"{count:+,}".replace("-", "−") if count else "0"


def decision_counts(drafts: Sequence[Draft]) -> dict[str, int]:
    counts = Counter(draft.decision or "undecided" for draft in drafts)
    return {decision: counts[decision] for decision in ("accepted", "rejected", "undecided")}


def verdict_terms(verdict: Verdict) -> list[str]:
    """A sentence on each word of its summary that a newcomer would not know."""
    terms = []
    if verdict.tally.unconfirmed:
        terms.append("An unconfirmed case has no search, and misses on a host that never sees the prompt.")
    if verdict.tally.thin:
        terms.append("A thin pass is one whose tool is only just sent.")
    return terms


# A prompt on a host


@dataclass(frozen=True)
class PromptRanking:
    """One prompt on one host, with the originals and with drafts, and the tool that it is shown for."""

    host: Host
    asked: WorkingCase
    rankings: Rankings
    slot: int | None

    @property
    def text(self) -> str:
        """What the host ranks: a search, or the prompt."""
        return self.asked.text_for(self.host)

    @property
    def places(self) -> tuple[str, str]:
        """Where the tool is with the originals, and with the drafts."""
        if self.slot is None:
            return "", ""
        return _place(self.rankings.original, self.slot), _place(self.rankings.drafted, self.slot)

    @property
    def has_moved(self) -> bool:
        original, drafted = self.places
        return original != drafted

    @property
    def move_text(self) -> str:
        """As in "4th → 1st"."""
        original, drafted = self.places
        return f"{original} → {drafted}" if self.has_moved else f"still {drafted}"

    @property
    def is_sent(self) -> bool:
        return self.slot is not None and self.rankings.drafted.is_sent(self.slot)

    @property
    def is_unconfirmed_miss(self) -> bool:
        return self.slot is not None and self.asked.is_unconfirmed_miss(self.rankings.drafted, self.slot)


def _place(selection: Selection, slot: int) -> str:
    if slot >= selection.catalogue.slot_count:
        return "absent"
    if slot in selection.up_front:
        return "always loaded"
    if selection.why_dropped(slot):
        return "not loaded"
    stage = selection.stage(slot)
    if stage is Stage.SENT:
        return ordinal(selection.rank(slot) or 0)
    if stage is Stage.BELOW_CUT:
        return f"{ordinal(selection.rank(slot) or 0)} (not sent)"
    return stage.label.lower()


def rank_prompt(
    rankers: Rankers, host: Host, prompt: DraftPrompt, key: ToolKey | None, top: int | None = None
) -> PromptRanking:
    """Of several searches, the first on which the tool moves is ranked, or else the first."""
    slot = key and rankers.drafted.catalogue.slot(key)

    def ranking_of(search: str) -> PromptRanking:
        asked = WorkingCase(prompt.prompt, (search,))
        return PromptRanking(host, asked, Rankings(rankers, asked.text_for(host), top=top), slot)

    searches = searches_for(rankers.effective_profile, prompt.searches) or [""]
    rankings = [ranking_of(search) for search in searches]
    return next((each for each in rankings if each.has_moved), rankings[0])


def ranked_hosts(project: Project, first_id: str = "") -> list[Host]:
    """My hosts that have a ranker. The one with this id comes first, or else the viewed one."""
    hosts = [host for host in project.my_hosts if host.has_ranker]
    return sorted(hosts, key=lambda host: (host.id != first_id, host.id != project.hosts.viewed.id))


# Drafts


class ReviewedDraft(NamedTuple):
    """A draft, and the prompt to show it with."""

    draft: Draft
    prompt: DraftPrompt | None
    # Where the draft remembers no prompt: the first case that expects its tool, whose prompt this is.
    case: Case | None = None


def reviewed_drafts(project: Project) -> list[ReviewedDraft]:
    """In the order that they were begun."""
    drafts = project.drafts_to_review()
    cases = project.contents.cases
    first_cases = {} if all(draft.made_for for draft in drafts) else _first_cases(project, drafts)
    reviewed = []
    for draft in drafts:
        if draft.made_for:
            reviewed.append(ReviewedDraft(draft, _with_pinned_searches(draft.made_for, cases)))
        elif first := first_cases.get(draft.key):
            reviewed.append(ReviewedDraft(draft, DraftPrompt(first.prompt, first.queries), first))
        else:
            reviewed.append(ReviewedDraft(draft, None))
    return reviewed


def _first_cases(project: Project, drafts: Sequence[Draft]) -> dict[ToolKey, Case]:
    """The first that expects each tool."""
    # With the rejected drafts too, since a case may expect a tool that one of them adds.
    catalogue = DraftedCatalogue(project.catalogue.base, Drafts(replace(draft, decision="") for draft in drafts))
    by_slot: dict[int, Case] = {}
    for case in project.contents.cases:
        for slot in wanted_slots(case, catalogue):
            by_slot.setdefault(slot, case)
    return {catalogue.key(slot): case for slot, case in by_slot.items()}


def _with_pinned_searches(prompt: DraftPrompt, cases: Sequence[Case]) -> DraftPrompt:
    """The prompt may have been given its searches only after the draft was written."""
    at = WorkingCase(prompt.prompt).position_in(cases)
    return prompt if prompt.searches or at is None else prompt._replace(searches=cases[at].queries)


def own_ranking(
    project: Project, draft: Draft, host: Host, prompt: DraftPrompt, top: int | None = None
) -> PromptRanking:
    return rank_prompt(project.rankers_with_only(draft, host), host, prompt, draft.key, top)


class CaseEffects(NamedTuple):
    """What one draft alone does to the cases on my hosts. The results that it was read from are too large to keep."""

    text: str
    # Those that it breaks, and then those that it fixes, each in a few words.
    cases: list[tuple[Effect, str]]
    # By position in the suite, with those that only change rank.
    by_position: dict[int, Effect]


def own_effects_steps(project: Project, draft: Draft, top: int | None = None) -> Steps[CaseEffects]:
    verdict = yield from project.own_verdict_steps(draft, top)
    if not verdict.tally.total:
        return CaseEffects("No case tests it", [], {})
    effects: tuple[Effect, ...] = ("broken", "fixed")
    cases = []
    for effect in effects:
        for at in verdict.cases_that_are(effect):
            where = "on some hosts, " if verdict.is_fixed_in_part(at) else ""
            cases.append((effect, where + _case_in_words(verdict.cases[at], draft)))
    return CaseEffects(verdict.effects_text, cases, verdict.effects)


def _case_in_words(case: Case, draft: Draft) -> str:
    """A gain on the very prompt that the draft was written for proves little, and so says what it is."""
    if draft.made_for and case.prompt.strip() == draft.made_for.text:
        return "the prompt that it was made for"
    prompt = quoted(shortened(case.prompt, 160))
    wanted = joined(map(shortened, case.expected + case.any_of), most=2)
    return f"{wanted}, for {prompt}" if wanted else prompt


# Cases


class MovedCase(NamedTuple):
    """A case that the drafts break, fix or move, or that does not pass either with or without them."""

    kind: Effect | Literal["failing", "unconfirmed"]
    # Its position in the suite.
    at: int
    # Of the hosts on which it does so, the one to show first.
    verdicts: list[HostVerdict]
    # Whether it now passes on every host.
    passes: bool = False

    @property
    def label(self) -> str:
        if self.kind == "broken" and self.drafted.unconfirmed:
            return "broken, unconfirmed"
        if self.kind in ("up", "down"):
            return f"moved {self.kind}"
        return "fixed on some hosts" if self.kind == "fixed" and not self.passes else self.kind

    @property
    def case(self) -> Case:
        return self.verdicts[0].after.cases[self.at]

    @property
    def original(self) -> CaseResult:
        return self.verdicts[0].before.by_case[self.at]

    @property
    def drafted(self) -> CaseResult:
        return self.verdicts[0].after.by_case[self.at]

    @property
    def worse(self) -> CaseResult:
        """The side that fails, which knows which tool went wrong."""
        return self.original if self.kind == "fixed" else self.drafted

    @property
    def text(self) -> str:
        """The prompt or search to show. If a tool was missed, the side that passes knows which search finds it."""
        worse = self.worse
        other = self.drafted if self.kind == "fixed" else self.original
        return other.text if other.passed and worse.slot == other.slot and worse.slot in worse.wanted else worse.text


class ReviewedCases:
    """The cases of a verdict that are worth a look, the gravest first. One that passes unmoved is in none of these."""

    def __init__(self, verdict: Verdict, *, has_drafts: bool) -> None:
        self.broken = _moved(verdict, "broken")
        self.fixed = _moved(verdict, "fixed")
        self.shifted = _moved(verdict, "down") + _moved(verdict, "up")
        self._verdict = verdict
        # Beside drafts, those that fail anyway would bury what the drafts did.
        self.in_order = [*self.broken, *self.fixed, *self.shifted] if has_drafts else self.failing

    @cached_property
    def failing(self) -> list[MovedCase]:
        return _failing_either_way(self._verdict)


def _moved(verdict: Verdict, effect: Effect) -> list[MovedCase]:
    positions = verdict.cases_that_are(effect)
    return [MovedCase(effect, at, verdict.hosts_with_effect(at), verdict.after[at].passed) for at in positions]


def _failing_either_way(verdict: Verdict) -> list[MovedCase]:
    """The confirmed ones first."""
    failing = []
    for at, worst in enumerate(verdict.after):
        if worst.passed or worst.status is Status.LIVE_ONLY or verdict.effects.get(at) in ("broken", "fixed"):
            continue
        hosts = [each for each in verdict.by_host if each.after.by_case[at].label == worst.label]
        failing.append(MovedCase("unconfirmed" if worst.unconfirmed else "failing", at, hosts))
    return sorted(failing, key=lambda move: move.kind == "unconfirmed")
