"""The case that the author is working on: a prompt, its searches and the starred tool, pinned or not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from toolsift import limits
from toolsift.catalogue.drafts import DraftedCatalogue, DraftPrompt
from toolsift.catalogue.tool import ToolKey
from toolsift.hosts.host import Host
from toolsift.ranking.profile import Profile
from toolsift.ranking.selection import Selection, Stage
from toolsift.suite.case import Case
from toolsift.suite.evaluation import searches_for, wanted_slots
from toolsift.text.diff import common_ends

_MOST_SET_ASIDE = 50


@dataclass(frozen=True)
class WorkingCase:
    """What the prompt bar holds. It never changes, and is no part of undo until it is pinned."""

    prompt: str = ""
    # One that is still to be typed is blank.
    searches: tuple[str, ...] = ()
    # Which search the table ranks.
    search_at: int = 0
    # The tool that should win.
    star: ToolKey | None = None
    # Tells apart the cases that share a prompt.
    case_id: str = ""
    # Whether the searches or the star are the author's own, and kept in no case. If not, they follow the case.
    is_edited: bool = False

    @property
    def written_searches(self) -> tuple[str, ...]:
        return tuple(search.strip() for search in self.searches if search.strip())

    @property
    def is_blank(self) -> bool:
        return not (self.prompt.strip() or self.written_searches)

    def as_draft_prompt(self, host: Host) -> DraftPrompt | None:
        """For a draft that is written now to remember. None if there is nothing that a host could rank."""
        if self.is_blank or len(self.prompt) > limits.PROMPT_CHARACTERS:
            return None
        in_hand_first = replace(self, searches=self._searches_in_turn).written_searches
        return DraftPrompt(self.prompt.strip(), tuple(dict.fromkeys(in_hand_first)), host.id)

    @property
    def _searches_in_turn(self) -> tuple[str, ...]:
        return (*self.searches[self.search_at : self.search_at + 1], *self.searches)

    def search_for(self, profile: Profile) -> str:
        """The search in hand, or else the first that the host would rank. Empty if there is none."""
        return next((search for search in searches_for(profile, self._searches_in_turn) if search.strip()), "")

    def text_for(self, host: Host) -> str:
        """What a host ranks. With no search given, one that ranks searches is given the prompt."""
        if not host.has_ranker:
            return ""
        return self.search_for(host.profile) or self.prompt

    def lacks_search(self, profile: Profile) -> bool:
        """Whether the prompt stands in for a search."""
        return profile.expects == "keywords" and not self.search_for(profile) and bool(self.prompt.strip())

    def is_unconfirmed_miss(self, selection: Selection, slot: int) -> bool:
        """Whether the tool is not sent, but might be for the search that is not given."""
        is_miss = selection.stage(slot) not in (Stage.SENT, Stage.REMOVED)
        return is_miss and self.lacks_search(selection.profile) and not selection.why_dropped(slot)

    def position_in(self, cases: Sequence[Case]) -> int | None:
        """That of the case with this prompt."""
        prompt = self.prompt.strip()
        positions = [at for at, case in enumerate(cases) if case.prompt.strip() == prompt] if prompt else []
        return min(positions, key=lambda at: cases[at].id != self.case_id, default=None)

    def following(self, cases: Sequence[Case], catalogue: DraftedCatalogue) -> "WorkingCase":
        """With the searches and the star of its case, unless the author has set their own."""
        at = self.position_in(cases)
        if at is None:
            return replace(self, is_edited=bool(self.searches or self.star))
        case = cases[at]
        wanted = [catalogue.key(slot) for slot in wanted_slots(case, catalogue)]
        star = self.star if self.star in wanted else next(iter(wanted), None)
        if self.is_edited and (self.searches, self.star) != (case.queries, star):
            return self
        search_at = self.search_at if self.search_at < len(case.queries) else 0
        return WorkingCase(self.prompt, case.queries, search_at, star, case.id)

    def is_reworded_as(self, prompt: str) -> bool:
        """Whether the new prompt is this one edited, rather than another in its place."""
        kept = sum(common_ends(self.prompt, prompt))
        return not self.prompt.strip() or (bool(prompt.strip()) and kept * 2 >= len(self.prompt))


class SetAside:
    """The latest working cases with searches or a star that no case holds, in case their prompts come back."""

    def __init__(self) -> None:
        self._by_prompt: dict[str, WorkingCase] = {}

    def put(self, working: WorkingCase) -> None:
        if working.is_edited:
            self._by_prompt[working.prompt] = working
        if len(self._by_prompt) > _MOST_SET_ASIDE:
            del self._by_prompt[next(iter(self._by_prompt))]

    def take(self, prompt: str) -> WorkingCase:
        return self._by_prompt.pop(prompt, None) or WorkingCase(prompt)
