"""All that a project file holds."""

from dataclasses import dataclass, field

from toolsift.project.workspace import Workspace
from toolsift.ranking.overrides import Overrides
from toolsift.ranking.profile import Profile


@dataclass(frozen=True)
class Project:
    workspace: Workspace
    # The host that it is checked against, and the what-if settings that were on.
    host: Profile
    departures: Overrides = field(default_factory=dict)
    # The author's own profiles, so that a colleague has them too.
    profiles: tuple[Profile, ...] = ()
    prompt: str = ""
