"""All that a command works on, whether it came from flags or from a project."""

from dataclasses import dataclass

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.project.project import Project
from toolsift.ranking.overrides import overridden
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import DEFAULT_PROFILE, builtin_ids, load_profile
from toolsift.suite.case import Case


@dataclass(frozen=True)
class Work:
    catalogue: DraftedCatalogue
    cases: tuple[Case, ...]
    profile: Profile
    # None leaves K to the profile, which has a project's own K in it.
    top: int | None = None
    project: Project | None = None


def chosen_profile(name: str | None, project: Project | None) -> Profile:
    """The one named, which may be one of the project's own; else the project's host; else the default."""
    if project is None:
        return load_profile(name or DEFAULT_PROFILE)
    if not name:
        return overridden(project.host, project.departures)
    own = (each for each in (*project.profiles, project.host) if each.id == name and name not in builtin_ids())
    return next(own, None) or load_profile(name)
