from toolsift.cli import options
from toolsift.cli.output import print_json, say
from toolsift.ranking.profiles import builtin_profiles

_FIELDS = {"id", "title", "summary", "fidelity", "follows", "caveat", "expects", "top"}


def command(as_json: options.AsJson = False) -> None:
    """List the hosts that Toolsift can rank as, and how faithfully."""
    profiles = builtin_profiles()
    if as_json:
        print_json({"profiles": [profile.model_dump(include=_FIELDS) for profile in profiles]})
        return
    for at, profile in enumerate(profiles):
        if at:
            say()
        say(f"{profile.id} ({profile.fidelity_label}, top {profile.top})")
        for sentence in profile.about:
            say(f"  {sentence}")
