"""Whether a model could tell two tools apart, found without comparing every pair."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from toolsift.advice.english import WORD, name_words, root, word_set
from toolsift.catalogue.tool import Tool

# Far fewer than the function words: "all", "not", "my" and "from" can each be the whole difference.
_FILLER = word_set(
    "a an the this that these those of for in on at by with and or is are be it its s as which you can will "
    "tool function endpoint api action use used using given specified specific provided please allows lets"
)
_SAME_VERB = {
    verb: verbs.split()[0]
    for verbs in (
        "get fetch retrieve read return obtain show",
        "search find query lookup",
        "create make",
        "update edit modify change",
        "delete remove erase",
        "run execute",
    )
    for verb in verbs.split()
}
# In a name, these say that there is another tool, and not how it differs.
_VARIANTS = word_set("v new old alt copy info data detail details")
_DIRECTIONS = word_set("to from into")
_SKETCH = 6
_LONGEST_TEXT = 4000
_ALIKE, _ALIKE_WITH_ONE_NAME = 0.8, 0.7


class Gist(NamedTuple):
    """A tool's words, each reduced to its sense, in order and without repeats."""

    name: str
    source: str
    name_senses: tuple[str, ...]
    # The name's other words, such as "v2", which count only where the description has them too.
    variants: tuple[str, ...]
    senses: tuple[str, ...]
    text: str
    inputs: tuple[str, ...]


@lru_cache(maxsize=1 << 16)
def sense(word: str) -> str:
    """The same for a word's forms, and for verbs that mean the same. Empty for a word that says nothing."""
    if word.lower() in _FILLER:
        return ""
    stem = root(word)
    return _verb_stems().get(stem, stem)


@lru_cache(maxsize=1)
def _verb_stems() -> dict[str, str]:
    return {root(verb): root(first) for verb, first in _SAME_VERB.items()}


def senses(words: list[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(map(sense, words))))


def gist(tool: Tool) -> Gist:
    whole = name_words(tool.name)
    words = [word for word in whole if word.lower().rstrip("0123456789") not in _VARIANTS]
    if len(words) > 1 and words[-1].isdigit():
        words.pop()
    said = senses(WORD.findall(tool.description[:_LONGEST_TEXT]))
    variants = senses([word for word in whole if word not in words])
    return Gist(tool.name, tool.source, senses(words), variants, said, tool.description, tuple(tool.parameters))


def headings(tool: Gist) -> Iterator[Hashable]:
    """Twins share at least one: the name's sense, the whole text's, or all but one word of a fixed sample."""
    if not tool.senses:
        return
    yield "name", *sorted(tool.name_senses)
    hashes = sorted(map(_hash, tool.senses))
    yield sum(hashes)
    if len(hashes) >= 4:
        sample = hashes[:_SKETCH]
        whole = sum(sample)
        yield from (whole - each for each in sample)


@lru_cache(maxsize=1 << 16)
def _hash(word: str) -> int:
    # Not hash(), which would find different twins on each run.
    return crc32(word.encode(errors="replace"))


def likeness(one: Gist, other: Gist) -> float:
    """The share of their words that twins have in common, or 0 if these are not twins."""
    mine = set(one.senses)
    shared = len(mine.intersection(other.senses))
    share = shared / (len(mine) + len(other.senses) - shared)
    if share < _ALIKE_WITH_ONE_NAME:
        return 0
    named_apart = set(one.name_senses).symmetric_difference(other.name_senses)
    if named_apart and share < _ALIKE:
        return 0
    if one.text == other.text:
        return 1
    # Siblings: the names differ, and the texts differ too. Or one says which way it goes, or names the other.
    if named_apart.union(one.variants, other.variants) & mine.symmetric_difference(other.senses):
        return 0
    if share == 1 and one.senses != other.senses and mine & _DIRECTIONS:
        return 0
    if one.name != other.name and (_names(one, other) or _names(other, one)):
        return 0
    return share


def _names(one: Gist, other: Gist) -> bool:
    return len(name_words(other.name)) > 1 and other.name in one.text.replace(one.name, "")


def own_words(one: Gist, other: Gist) -> list[str]:
    """The words of one's description whose sense the other's lacks, as they are written."""
    extra = set(one.senses).difference(other.senses)
    words = WORD.findall(one.text[:_LONGEST_TEXT]) if extra else []
    return list({sense(word): word for word in words if sense(word) in extra}.values())
