"""Tells a bad description from a bad host, by asking Toolsift's own rankers."""

from toolsift.ranking.profile_files import load_profile
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.selection import Selection, Stage
from toolsift.ranking.semantic.availability import is_ready
from toolsift.text.wording import ordinal

# Embedding more tools than this is too much work to start unasked.
_MOST_TO_EMBED = 2000


def second_opinion(selection: Selection, slot: int) -> str:
    """A sentence if a better ranker would send a tool that this host drops, at the same K."""
    if selection.profile.fidelity == "own" or selection.stage(slot) in (Stage.SENT, Stage.REMOVED):
        return ""
    for profile in map(load_profile, ("sift", "hybrid")):
        if profile.meaning and not (len(selection.catalogue) <= _MOST_TO_EMBED and is_ready(profile)):
            continue
        ranker = Ranker(selection.catalogue, profile, selection.queue)
        sent = ranker.select(selection.query.prompt, selection.top).sent
        if slot in sent:
            place = ordinal(sent.index(slot) + 1)
            return f"{profile.id} finds it as it is written, {place}, so this miss is partly the host’s."
    return ""
