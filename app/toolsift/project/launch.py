"""What the command line asks of the window. Neither imports the other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from toolsift import limits
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.source import ConfiguredServer
from toolsift.project.file import Opened
from toolsift.ranking.profile import Profile


@dataclass(frozen=True)
class Launch:
    # None when no source was named, and the window chooses what to show. The window lists any unlisted server.
    catalogue: DraftedCatalogue | None
    # None when no --profile was given.
    profile: Profile | None = None
    prompt: str | None = None
    top: int | None = None
    edits_file: Path | None = None
    # Servers that a file names, for the user to pick from.
    offered: Sequence[ConfiguredServer] = ()
    timeout: float = limits.SERVER_SECONDS
    # Set when a project is the only SOURCE, and `catalogue` is then None.
    opened: Opened | None = None
    # For a program with no terminal: why the arguments could not be opened.
    failure: str = ""
    # Show the window, see that it has a ranking and close it, without touching the user's settings.
    is_trial: bool = False


OpenWindow = Callable[[Launch], int]
