"""What a host makes of a case: one ranking of its prompt, or one for each of its queries."""

from itertools import zip_longest

from toolsift.ranking.profile import Profile
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.selection import Selection
from toolsift.suite.case import Case


def texts_of(case: Case, profile: Profile) -> tuple[str, ...]:
    return case.queries if case.queries and profile.expects == "keywords" else (case.prompt,)


class Searches:
    """A tool is sent if any search returns it, and has the best rank that any gives it."""

    __slots__ = ("selections", "sent")

    def __init__(self, ranker: Ranker, case: Case, top: int | None) -> None:
        self.selections = [ranker.select(text, top) for text in texts_of(case, ranker.profile)]
        self.sent = self.selections[0].sent if len(self.selections) == 1 else self.within(None)

    def within(self, top: int | None) -> list[int]:
        """What would be sent with a smaller K, best first."""
        rows = zip_longest(*(selection.sent[:top] for selection in self.selections))
        return list(dict.fromkeys(slot for row in rows for slot in row if slot is not None))

    @property
    def fallback(self) -> Selection | None:
        """The search after which the host sends everything, if there is one."""
        for selection in self.selections:
            if selection.fallback:
                return selection
        return None

    def best(self, slot: int) -> tuple[int | None, Selection]:
        """The tool's best rank, and the search that gives it."""
        best, where = None, self.selections[0]
        for selection in self.selections:
            rank = selection.sent.index(slot) + 1 if slot in selection.sent else selection.rank(slot)
            if rank and (best is None or rank < best):
                best, where = rank, selection
        return best, where
