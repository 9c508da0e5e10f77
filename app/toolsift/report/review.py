"""All that a report is made from."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.lint.settings import LintSettings
from toolsift.live.transcript import Transcript
from toolsift.ranking.profile import Profile
from toolsift.suite.case import Case


@dataclass(frozen=True)
class Review:
    catalogue: DraftedCatalogue
    # The main host, and the others to judge the cases under.
    profile: Profile
    profiles: Sequence[Profile] = ()
    cases: Sequence[Case] = ()
    prompt: str = ""
    lint: LintSettings = field(default_factory=LintSettings)
    transcripts: Sequence[Transcript] = ()
    notes: str = ""
    title: str = ""
    # None leaves K to each profile.
    top: int | None = None
    # Says in words which what-if settings are on.
    departures: str = ""
