"""What the command line asks of the window. Neither imports the other."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.profile import Profile


@dataclass(frozen=True)
class Launch:
    # None when no source was named, and the window chooses what to show.
    catalogue: DraftedCatalogue | None
    profile: Profile
    prompt: str | None = None
    top: int | None = None
    edits_file: Path | None = None


OpenWindow = Callable[[Launch], int]
