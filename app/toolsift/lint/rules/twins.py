"""The rule about twins: tools that a model could not tell apart, found without comparing every pair."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from toolsift.catalogue.tool import Tool
from toolsift.lint.cross_tool import CrossToolRule, Entries, LookUp, OtherTool
from toolsift.lint.rule import Violation
from toolsift.lint.rules.examples import definition
from toolsift.text.english import WORD, name_words, stem, word_set
from toolsift.text.verbs import synonym_stems
from toolsift.text.wording import joined, quoted

# Far fewer than the function words: "all", "not", "my" and "from" can each be the whole difference.
_STOP_WORDS = word_set(
    "a an the this that these those of for in on at by with and or is are be it its s as which you can will "
    "tool function endpoint api action use used using given specified specific provided please allows lets"
)
# In a name, these say that there is another tool, and not how it differs.
_VARIANTS = word_set("v new old alt copy info data detail details")
_DIRECTIONS = word_set("to from into")
_MIN_HASH_SIZE = 6
_FEWEST_TERMS_FOR_MIN_HASH = 4
_LONGEST_TEXT = 4000
_LEAST_SIMILARITY = 0.8
_LEAST_SIMILARITY_WITH_SAME_NAME = 0.7


class Signature(NamedTuple):
    """What is compared of a tool. Terms are in order, and without repeats."""

    name: str
    source: str
    name_terms: tuple[str, ...]
    # The name's other words, such as "v2", which count only where the description has them too.
    variant_terms: tuple[str, ...]
    terms: tuple[str, ...]
    description: str
    inputs: tuple[str, ...]


class _Twin(NamedTuple):
    """Sorts with the one that is most worth reporting first."""

    is_mild: bool
    distance: float
    other: OtherTool


@lru_cache(maxsize=1 << 16)
def term_of(word: str) -> str:
    """The same for a word's forms, and for verbs that mean the same. Empty for a stop word."""
    if word.lower() in _STOP_WORDS:
        return ""
    word_stem = stem(word)
    return synonym_stems().get(word_stem, word_stem)


def _terms(words: list[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(map(term_of, words))))


def _signature(tool: Tool) -> Signature:
    all_words = name_words(tool.name)
    words = [word for word in all_words if word.lower().rstrip("0123456789") not in _VARIANTS]
    if len(words) > 1 and words[-1].isdigit():
        words.pop()
    return Signature(
        name=tool.name,
        source=tool.source,
        name_terms=_terms(words),
        variant_terms=_terms([word for word in all_words if word not in words]),
        terms=_terms(WORD.findall(tool.description[:_LONGEST_TEXT])),
        description=tool.description,
        inputs=tuple(tool.parameters),
    )


def _keys(signature: Signature) -> Iterator[Hashable]:
    """Twins share at least one: the name's terms, the description's, or all but one of its lowest hashes."""
    if not signature.terms:
        return
    yield "name", *sorted(signature.name_terms)
    hashes = sorted(map(_hash, signature.terms))
    yield sum(hashes)
    if len(hashes) >= _FEWEST_TERMS_FOR_MIN_HASH:
        lowest = hashes[:_MIN_HASH_SIZE]
        total = sum(lowest)
        yield from (total - each for each in lowest)


@lru_cache(maxsize=1 << 16)
def _hash(term: str) -> int:
    # Not hash(), which would find different twins on each run.
    return crc32(term.encode(errors="replace"))


def _similarity(one: Signature, other: Signature) -> float:
    """The Jaccard index of the descriptions' terms, or 0 if these are not twins."""
    terms = set(one.terms)
    shared = len(terms.intersection(other.terms))
    similarity = shared / (len(terms) + len(other.terms) - shared)
    if similarity < _LEAST_SIMILARITY_WITH_SAME_NAME:
        return 0
    name_differences = set(one.name_terms).symmetric_difference(other.name_terms)
    if name_differences and similarity < _LEAST_SIMILARITY:
        return 0
    if one.description == other.description:
        return 1
    # Siblings: the descriptions differ as the names do.
    if name_differences.union(one.variant_terms, other.variant_terms) & terms.symmetric_difference(other.terms):
        return 0
    # The same words in another order can mean the opposite direction.
    if similarity == 1 and one.terms != other.terms and terms & _DIRECTIONS:
        return 0
    if one.name != other.name and (_mentions(one, other) or _mentions(other, one)):
        return 0
    return similarity


def _mentions(one: Signature, other: Signature) -> bool:
    return len(name_words(other.name)) > 1 and other.name in one.description.replace(one.name, "")


def _own_words(one: Signature, other: Signature) -> list[str]:
    """The words of one's description whose term the other's lacks, as they are written."""
    extra = set(one.terms).difference(other.terms)
    if not extra:
        return []
    words = WORD.findall(one.description[:_LONGEST_TEXT])
    return list({term_of(word): word for word in words if term_of(word) in extra}.values())


def _entries(tool: Tool) -> Entries:
    signature = _signature(tool)
    return dict.fromkeys(_keys(signature), signature)


def _check_twins(tool: Tool, entries: Entries, look_up: LookUp) -> Iterator[Violation]:
    seen = set()
    twins = []
    for key, own in entries.items():
        for other in look_up(key):
            if other.slot in seen:
                continue
            seen.add(other.slot)
            if similarity := _similarity(own, other.value):
                twins.append(_Twin(_is_mild(own, other.value, similarity), 1 - similarity, other))
        # One finding needs one twin, so copies cost little more than strangers.
        if any(not twin.is_mild for twin in twins):
            break
    if twins:
        twin = min(twins)
        message = _message(own, twin.other.value)
        yield Violation(message, severity="advice" if twin.is_mild else None, related=twin.other.tool_key)


def _is_mild(own: Signature, twin: Signature, similarity: float) -> bool:
    """Hosts show which server a tool is from, and a name and a text that both differ give a model enough."""
    if own.source != twin.source:
        return True
    return similarity < 1 and set(own.name_terms) != set(twin.name_terms)


def _message(own: Signature, twin: Signature) -> str:
    name = twin.name if own.source == twin.source else f"{twin.source}/{twin.name}"
    differences = []
    if mine := _own_words(own, twin):
        differences.append(f"only this one says {joined(map(quoted, mine), most=4)}")
    if theirs := _own_words(twin, own):
        differences.append(f"only that one says {joined(map(quoted, theirs), most=4)}")
    if differences:
        return f"Reads almost the same as {name}: {'; '.join(differences)}."
    if own.name_terms != twin.name_terms:
        differences.append("their names")
    if own.source != twin.source:
        differences.append("their sources")
    if inputs := sorted(set(own.inputs).symmetric_difference(twin.inputs)):
        differences.append(f"their inputs ({joined(inputs, most=4)})")
    if differences:
        return f"Says the same as {name}. Only {joined(differences)} tell them apart."
    return f"Says the same as {name}. Nothing tells them apart."


NEAR_TWIN = CrossToolRule(
    id="near-twin",
    severity="warning",
    title="Another tool reads the same",
    why="A model chooses between tools by what they say. When two say the same, it guesses.",
    remedy="Say in each what only it does and when to prefer it, or merge the two.",
    good=[
        definition(
            "list_open_invoices", "Lists the open invoices of a supplier, newest first, with amounts and dates."
        ),
        definition(
            "list_paid_invoices", "Lists the paid invoices of a supplier, newest first, with amounts and dates."
        ),
    ],
    bad=[
        definition("get_invoice", "Gets an invoice by its number."),
        definition("fetch_invoice", "Fetches the invoice with a given number."),
    ],
    entries=_entries,
    check=_check_twins,
)
