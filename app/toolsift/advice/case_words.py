"""The words of a case that could belong in a description, told apart from the values that one user gave."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from toolsift.advice.prompt_tokens import PromptToken, WordRole, prompt_tokens
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.runtime.steps import Steps
from toolsift.suite.case import Case
from toolsift.suite.evaluation import wanted_slots
from toolsift.text.english import DATE_WORDS, VAGUE, WORD, is_plural, stem, word_set
from toolsift.text.synonyms import synonym_stems_of
from toolsift.text.verbs import ALSO_NOUNS, OTHER_VERBS, base_verb

# What follows one of these is what the user has in mind today, and not what the tool does.
_TOPIC = re.compile(r"\b(?:about|regarding|concerning|mentioning|related to|(?:topic|subject) of)\b[^.?!;\n]*", re.I)
_SENTENCE_START = re.compile(r"(?:\A|[.?!\n])\W*\Z")
# What a request calls the tool itself, or the asking.
OF_ANY_REQUEST = word_set("tool tools api plugin service services request requests assistance question questions")
_CASES_KEPT = 4096
UNPINNED = -1


class Word(NamedTuple):
    """One word of a prompt or a search, in lower case. Two that have a synonym only together count as one."""

    text: str
    is_verb: bool
    # Whether the word before it is of the same noun phrase.
    continues: bool
    # Whether it ends a noun phrase, as an adjective seldom does.
    is_head: bool


class CaseWords(NamedTuple):
    """What `words_in` finds in one case."""

    # Those of the prompt, and then those of each search.
    texts: Sequence[Sequence[Word]]
    # The stems of names, quotations and dates, which never go in a description.
    values: frozenset[str]
    # The stems of what the prompt says that it is about.
    topics: frozenset[str]
    # The same for two cases that differ only in their values or their filler.
    signature: frozenset[str]

    @property
    def words(self) -> Iterator[Word]:
        return (word for text in self.texts for word in text)

    def is_only_in_prompt(self, word: str) -> bool:
        """False if there is no search to tell by."""
        searched = {stem(each.text) for text in self.texts[1:] for each in text}
        return bool(searched) and stem(word) not in searched


def words_in(case: Case) -> CaseWords:
    return _words_in(case.prompt, case.queries)


@lru_cache(_CASES_KEPT)
def _words_in(prompt: str, searches: tuple[str, ...]) -> CaseWords:
    texts = []
    values: set[str] = set()
    topics: set[str] = set()
    for text in (prompt, *searches):
        tokens = _with_pairs_joined(prompt_tokens(text))
        texts.append(list(_words(tokens)))
        values.update(map(stem, _values(text, tokens)))
        topics.update(stem(word) for topic in _TOPIC.findall(text) for word in WORD.findall(topic))
    signature = frozenset(stem(word.text) for word in texts[0]) - values
    return CaseWords(texts, frozenset(values), frozenset(topics), signature)


def words_in_text(text: str) -> list[Word]:
    return list(_words(_with_pairs_joined(prompt_tokens(text))))


def _with_pairs_joined(tokens: Iterable[PromptToken]) -> list[PromptToken]:
    joined: list[PromptToken] = []
    for token in tokens:
        if token.is_adjacent and synonym_stems_of(pair := f"{joined[-1].text} {token.text}"):
            joined[-1] = joined[-1]._replace(text=pair, role=WordRole.SUBJECT)
        else:
            joined.append(token)
    return joined


def _words(tokens: Sequence[PromptToken]) -> Iterator[Word]:
    for at, token in enumerate(tokens):
        if token.role is not WordRole.FILLER:
            continues = token.is_adjacent and token.is_content and tokens[at - 1].is_content
            is_continued = at + 1 < len(tokens) and tokens[at + 1].is_adjacent and tokens[at + 1].is_content
            is_verb = token.role is WordRole.VERB
            yield Word(token.text.lower(), is_verb, continues, not (is_verb or is_continued))


def _values(text: str, tokens: Sequence[PromptToken]) -> Iterator[str]:
    starts = {token.start + part.start() for token in tokens for part in WORD.finditer(token.text)}
    yield from (match[0] for match in WORD.finditer(text) if match.start() not in starts)
    for token in tokens:
        is_name = token.role is WordRole.PROPER_NAME and not _SENTENCE_START.search(text[: token.start][-8:])
        if is_name or token.text.lower() in DATE_WORDS or not token.text[1:].islower():
            yield token.text


class SuiteWords:
    """How each word is used over a whole suite, which says more of it than any one case does."""

    def __init__(self) -> None:
        # These two are by a case's position. `wanted` has the slots of the tools that it expects.
        self.cases: dict[int, CaseWords] = {}
        self.wanted: dict[int, Sequence[int]] = {}
        self._positions_by_slot: dict[int, list[int]] = {}
        # By stem: in how many cases it is a plain word, and in how many a value.
        self._plain: Counter[str] = Counter()
        self._values: Counter[str] = Counter()
        self._plain_by_slot: dict[int, Counter[str]] = {}
        # By word.
        self._uses: Counter[str] = Counter()
        self._as_verb: Counter[str] = Counter()
        self._as_head: Counter[str] = Counter()

    def add(self, at: int, case: Case, wanted: Sequence[int]) -> None:
        found = self.cases[at] = words_in(case)
        self.wanted[at] = wanted
        stems = {stem(word.text) for word in found.words} - found.values
        self._plain.update(stems)
        self._values.update(found.values)
        for slot in wanted:
            # New objects, since `with_case` shares the old ones.
            self._positions_by_slot[slot] = [*self.positions_of(slot), at]
            self._plain_by_slot[slot] = self._plain_by_slot.get(slot, Counter()).copy()
            self._plain_by_slot[slot].update(stems)
        for word in found.words:
            self._uses[word.text] += 1
            self._as_verb[word.text] += word.is_verb
            self._as_head[word.text] += word.is_head

    def with_case(self, case: Case, slot: int) -> "SuiteWords":
        """With a case that is not in the suite, at the position UNPINNED. This one is not changed."""
        if any(self.cases[at].texts == words_in(case).texts for at in self.positions_of(slot)):
            return self
        more = SuiteWords()
        vars(more).update({name: table.copy() for name, table in vars(self).items()})
        more.add(UNPINNED, case, [slot])
        return more

    def positions_of(self, slot: int) -> Sequence[int]:
        """Those of the cases that expect the tool."""
        return self._positions_by_slot.get(slot, ())

    def cases_with(self, word: str) -> int:
        return self._plain[stem(word)]

    def share_of(self, slot: int, word: str) -> float:
        """Of a tool's cases, the share that has the word."""
        return self._plain_by_slot[slot][stem(word)] / len(self.positions_of(slot))

    def is_value(self, word: str) -> bool:
        """True of a name that a few cases write without its capital."""
        return self._values[stem(word)] >= self._plain[stem(word)]

    def is_verb(self, word: str) -> bool:
        return self._as_verb[word] * 2 > self._uses[word]

    def is_noun(self, word: str) -> bool:
        uses = self._uses[word]
        # "Running" is more often something's state than a thing.
        least_as_head = uses / (2 if word.endswith("ing") else 5)
        return self._as_head[word] >= least_as_head and self._as_verb[word] * 3 <= uses and may_end_phrase(word)


def suite_words_steps(catalogue: DraftedCatalogue, cases: Iterable[tuple[int, Case]]) -> Steps[SuiteWords]:
    """Each case comes after its position."""
    suite = SuiteWords()
    for at, case in cases:
        suite.add(at, case, wanted_slots(case, catalogue))
        yield
    return suite


def compounds_in(text: Sequence[Word], *, only_whole: bool = False) -> Iterator[tuple[str, str]]:
    """The neighbours that may be the name of one thing. They surely are if they are the whole noun phrase."""
    for first, second in pairwise(text):
        is_verb = base_verb(first.text) and first.text not in ALSO_NOUNS
        is_modifier = not (is_verb or is_plural(first.text) or _is_verb_or_empty(first.text))
        if second.continues and is_modifier and not (only_whole and (first.continues or not second.is_head)):
            yield first.text, second.text


def may_end_phrase(word: str) -> bool:
    """False of a word that is plainly no noun, or one that says nothing."""
    return not (word.endswith(("ed", "ly", "online")) or _is_verb_or_empty(word))


def _is_verb_or_empty(word: str) -> bool:
    return word.endswith("ize") or word in OTHER_VERBS or word in VAGUE or word in OF_ANY_REQUEST
