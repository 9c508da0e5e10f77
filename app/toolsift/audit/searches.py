"""The obvious searches for a tool: what a model that wanted it would write, made from its own definition."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import Tool
from toolsift.suite.case import Case
from toolsift.suite.evaluation import reference_to
from toolsift.text.english import FUNCTION_WORDS, WORD, name_words, other_number, word_set
from toolsift.text.verbs import OVERLAPPING_VERBS, USUAL_SYNONYMS, base_verb, name_verb

# The most obvious first.
SearchKind = Literal["name", "short-name", "title", "number", "synonym"]
SEARCH_KINDS: dict[SearchKind, str] = {
    "name": "its name",
    "short-name": "its name without the prefix",
    "title": "its title",
    "number": "its singular or plural",
    "synonym": "a synonym of its verb",
}
CASE_TAG = "obvious-search"

_MOST_WORDS = 12
_NAMES_SAMPLED = 200
# A first word is a prefix if it starts this many of a source's names, and this share of them.
_FEWEST_WITH_PREFIX = 3
_LEAST_SHARE_WITH_PREFIX = 0.25
_PHRASE_ENDS = word_set("by for from in of on to with as at and or")


class ObviousSearch(NamedTuple):
    """One search, and how it was made."""

    text: str
    kind: SearchKind


def words_of_name(name: str) -> list[str]:
    return [word.lower() for word in name_words(name)]


def _is_verb(word: str) -> bool:
    return bool(base_verb(word)) or word in OVERLAPPING_VERBS


def _prefixes(source: Source) -> dict[str, list[str]]:
    """The words that say whose the tools are, and not what one does. By their first word."""
    sample = source.tools[:: len(source.tools) // _NAMES_SAMPLED + 1]
    names = [words for tool in sample if len(words := words_of_name(tool.name)) > 1]
    own_words = set(WORD.findall(source.name.lower()))
    prefixes = {}
    for first, count in Counter(words[0] for words in names).items():
        is_common = count >= max(_FEWEST_WITH_PREFIX, len(sample) * _LEAST_SHARE_WITH_PREFIX)
        if _is_verb(first) or not (is_common or first in own_words):
            continue
        prefixes[first] = [first]
        if is_common:
            columns = zip(*(words[:-1] for words in names if words[0] == first), strict=False)
            shared = takewhile(lambda column: len(set(column)) == 1 and not _is_verb(column[0]), columns)
            prefixes[first] = [column[0] for column in shared]
    return prefixes


def _noun_position(words: Sequence[str], verb_at: int) -> int | None:
    """That of the thing which the verb acts on: "issue" in "get open issue by id", and in "issue get"."""
    after = list(takewhile(lambda word: word not in _PHRASE_ENDS, words[verb_at + 1 :]))
    if after:
        return verb_at + len(after)
    return verb_at - 1 if 0 < verb_at == len(words) - 1 else None


def _is_phrase(words: Sequence[str]) -> bool:
    """One bare word, such as "list" or "status", is nobody's search for a particular tool."""
    return len(set(words) - FUNCTION_WORDS) > 1


def _title_of(tool: Tool) -> str:
    title = tool.title or (tool.annotations or {}).get("title")
    return title if isinstance(title, str) and title != tool.name else ""


class SearchMaker:
    """Makes each tool's searches once. There is one for a catalogue, whatever its drafts."""

    def __init__(self, base: Catalogue) -> None:
        self._sources = {source.name: source for source in base.sources}
        self._prefixes: dict[str, dict[str, list[str]]] = {}
        self._made: WeakKeyDictionary[Tool, tuple[ObviousSearch, ...]] = WeakKeyDictionary()

    @staticmethod
    def of(catalogue: DraftedCatalogue) -> "SearchMaker":
        return catalogue.base.derived(SearchMaker, lambda: SearchMaker(catalogue.base))

    def split(self, tool: Tool) -> tuple[list[str], list[str]]:
        """The words of its name: those of the prefix, and the rest."""
        if tool.source not in self._prefixes:
            self._prefixes[tool.source] = _prefixes(self._sources[tool.source])
        words = words_of_name(tool.name)[:_MOST_WORDS]
        prefix = self._prefixes[tool.source].get(words[0], []) if words else []
        if len(words) <= len(prefix) or words[: len(prefix)] != prefix:
            prefix = []
        return prefix, words[len(prefix) :]

    def searches(self, tool: Tool) -> tuple[ObviousSearch, ...]:
        """Its name comes first. A name with no word in it has none."""
        if tool not in self._made:
            self._made[tool] = self._make(tool)
        return self._made[tool]

    def _make(self, tool: Tool) -> tuple[ObviousSearch, ...]:
        prefix, words = self.split(tool)
        if not words:
            return ()
        made: list[tuple[list[str], SearchKind]] = [(prefix + words, "name")]
        if _is_phrase(words):
            made.append((words, "short-name"))
        if _is_phrase(title := WORD.findall(_title_of(tool).lower())[:_MOST_WORDS]):
            made.append((title, "title"))
        # The variants keep the prefix, so that a miss is down to the one word that differs.
        verb = name_verb(" ".join(words), tool.description) or next(filter(_is_verb, words), "")
        verb_at = words.index(verb) if verb in words else None
        noun_at = None if verb_at is None else _noun_position(words, verb_at)
        if verb_at is not None and noun_at is not None:
            # A word before the verb may as well be an adjective, as in "hybrid search".
            if (noun := other_number(words[noun_at])) and (noun_at > verb_at or words[noun_at].endswith("s")):
                made.append(([*prefix, *words[:noun_at], noun, *words[noun_at + 1 :]], "number"))
            for synonym in USUAL_SYNONYMS.get(verb, ()):
                if synonym not in words:
                    made.append(([*prefix, *words[:verb_at], synonym, *words[verb_at + 1 :]], "synonym"))
        kinds: dict[str, SearchKind] = {}
        for each, kind in made:
            kinds.setdefault(" ".join(each), kind)
        return tuple(ObviousSearch(*pair) for pair in kinds.items())


def as_case(catalogue: DraftedCatalogue, slot: int, search: str, case_id: str) -> Case:
    """The search is the prompt too, so that every kind of host can judge it."""
    expected = (reference_to(catalogue, slot),)
    return Case(id=case_id, prompt=search, queries=(search,), expected=expected, tags=(CASE_TAG,))
