"""A host always sends its best match, however little that has to do with the prompt."""

from toolsift.advice.english import WORD, by_root, name_words, root
from toolsift.advice.reading import Role, read
from toolsift.ranking.selection import Selection


def weakness(selection: Selection, slot: int) -> list[str]:
    """What the prompt is about, if the tool scores and yet has none of it in any form."""
    if selection.scores[slot] <= 0:
        return []
    about = [word for word in read(selection.query.prompt) if word.role in (Role.SUBJECT, Role.PROPER_NAME)]
    if all(word.role is Role.PROPER_NAME for word in about):
        return []
    index, tool = selection.scorer.index, selection.catalogue.tool(slot)
    if any(index.counts(term, slot) for word in about for term in index.analyser.terms(word.text)):
        return []
    own = by_root(name_words(tool.name) + WORD.findall(tool.description))
    if any(root(word.text) in own for word in about):
        return []
    return list(dict.fromkeys(word.text for word in about))
