"""Rules that compare tools: names that clash or lead nowhere, and words that belong to another tool."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from toolsift.catalogue.tool import Tool
from toolsift.io.json_text import compact
from toolsift.lint.cross_tool import CrossToolRule, Entries, LookUp
from toolsift.lint.rule import Violation
from toolsift.lint.rules.examples import definition
from toolsift.lint.rules.twins import term_of
from toolsift.text.english import FUNCTION_WORDS, VAGUE, WORD, exclusion_clauses, name_words, without_spans
from toolsift.text.verbs import COMMON_VERBS, NAME_VERBS
from toolsift.text.wording import joined, quoted, shortened

_UNSAFE = re.compile(r"[^A-Za-z0-9_]")
_REFERENCE = re.compile(
    r"\b(?i:use|using|call|calling|see|try|prefer|run)\s+(?:the\s+)?[`'\"]?([A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+)\b"
    r"(?![`'\"]?\s*(?:[=:]|\.\w|(?:param|field|arg|option|flag|propert|value|scope|header|filter|attribute|from)))"
)
_SAID_TO_BE_A_TOOL = re.compile(r"(?:\(\))?[`'\"]?\s+(?:tool|action|instead|first)\b")
# An input that says which parent to work in rightly speaks of that parent.
_IDENTIFIES = re.compile(r"\b(?:name|id|identifier)\b", re.IGNORECASE)
_OWNER = re.compile(r"\bof\b.*", re.IGNORECASE)
# The words with which a clause refers to another tool.
_REFERRAL_TOPICS = frozenset({"call", "see", "instead"})


def _check_duplicate(tool: Tool, entries: Entries, look_up: LookUp) -> Iterator[Violation]:
    if other := next(look_up((tool.source, tool.name)), None):
        yield Violation(f"Another tool in {tool.source} has this name.", "name", host="mcp", related=other.tool_key)


def _sanitised_name(tool: Tool) -> Entries:
    return {(tool.source, _UNSAFE.sub("_", tool.name)): tool.name}


def _check_collision(tool: Tool, entries: Entries, look_up: LookUp) -> Iterator[Violation]:
    for source_and_name in entries:
        if other := next((each for each in look_up(source_and_name) if each.value != tool.name), None):
            message = f"It collides with {other.value} once a host sanitises names: both become"
            yield Violation(f"{message} {_UNSAFE.sub('_', tool.name)}.", "name", related=other.tool_key)


def _names_known_by(tool: Tool) -> Entries:
    """Authors leave out a prefix that all their tools share."""
    name = _UNSAFE.sub("_", tool.name).lower()
    without_first_word = name.partition("_")[2]
    without_server = name.rpartition("__")[2]
    return dict.fromkeys((name, without_first_word, without_server))


def _check_references(tool: Tool, entries: Entries, look_up: LookUp) -> Iterator[Violation]:
    if "_" not in tool.description:
        return
    seen = set(entries)
    schema = ""
    for match in _REFERENCE.finditer(tool.description):
        name = match[1].lower()
        has_verb = not NAME_VERBS.isdisjoint(name.split("_")[:-1])
        if name in seen or not (has_verb or _SAID_TO_BE_A_TOOL.match(tool.description, match.end())):
            continue
        seen.add(name)
        schema = schema or compact(tool.input_schema).lower()
        # An input, or one of its values.
        if f'"{name}"' not in schema and not any(look_up(name)):
            yield Violation(f"It refers to {match[1]}, and no tool here has that name.", span=match.span(1))


DUPLICATE_NAME = CrossToolRule(
    id="duplicate-name",
    severity="error",
    title="Two tools in one source have the same name",
    why="MCP wants names to be unique within a server. A call names its tool, so only one of them can be reached.",
    remedy="Rename one, or remove it.",
    good=[definition("get_user", "Gets a user by id."), definition("find_user", "Finds a user by email.")],
    bad=[definition("get_user", "Gets a user by id."), definition("get_user", "Finds a user by email.")],
    entries=lambda tool: {(tool.source, tool.name): None},
    check=_check_duplicate,
)

COLLIDING_NAMES = CrossToolRule(
    id="colliding-names",
    severity="warning",
    title="Two names become one once a host sanitises them",
    why="Some hosts turn punctuation in a name into underscores, and then drop or rename one of the two tools.",
    remedy="Make the names differ by a word.",
    good=[definition("get-user", "Gets a user by id."), definition("find_user", "Finds a user by email.")],
    bad=[definition("get-user", "Gets a user by id."), definition("get_user", "Finds a user by email.")],
    entries=_sanitised_name,
    check=_check_collision,
)

MISSING_TOOL = CrossToolRule(
    id="missing-tool",
    severity="advice",
    title="The description refers to a tool that is not here",
    why="A model may search for that tool, or call it, and fail.",
    remedy="Write the tool's present name, or take the reference out.",
    good=[
        definition("get_user", "Gets a user. Call list_users for the id."),
        definition("list_users", "Lists the users."),
    ],
    bad=[
        definition("get_user", "Gets a user. Call find_users for the id."),
        definition("list_users", "Lists the users."),
    ],
    entries=_names_known_by,
    check=_check_references,
)


@cache
def _common_verbs() -> frozenset[str]:
    return frozenset(map(term_of, COMMON_VERBS))


@lru_cache(maxsize=1 << 16)
def _topic(word: str) -> str:
    """A word's term, if it could be what a tool is about."""
    word = word.lower()
    return "" if len(word) < 3 or word in FUNCTION_WORDS or word in VAGUE else term_of(word)


# Catalogues repeat the descriptions of inputs a great deal.
@lru_cache(maxsize=1 << 12)
def _topics(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(_topic, name_words(text))))


def _name_topics(tool: Tool) -> Entries:
    return {(tool.source, topic): tool.name for topic in _topics(tool.name) - _common_verbs()}


def _check_rival_words(tool: Tool, entries: Entries, look_up: LookUp) -> Iterator[Violation]:
    text = tool.description
    clauses = exclusion_clauses(text)
    if not clauses:
        return
    own = _topics(tool.name) | _topics(without_spans(text, clauses)) | _REFERRAL_TOPICS
    for start, end in clauses:
        foreign = {_topic(word): word for word in WORD.findall(text[start:end]) if _topic(word) not in own}
        others = {each.slot: each for topic in foreign if topic for each in look_up((tool.source, topic))}
        # A rival's whole name must be in the text, or any shared word would make one.
        rivals = [each for each in others.values() if _topics(each.value) - own <= foreign.keys()]
        if rivals:
            rival = min(rivals, key=lambda each: (-len(_topics(each.value) & foreign.keys()), each.slot))
            words = joined((quoted(word) for topic, word in foreign.items() if topic in _topics(rival.value)), most=4)
            message = f"Only this clause says {words}, so a keyword search may send it prompts meant for {rival.value}."
            yield Violation(message, span=(start, end), related=rival.tool_key)


def _is_long_enough(text: str) -> bool:
    """Two tools may well share a description of one or two words."""
    return text.count(" ") >= 2


def _input_descriptions(tool: Tool) -> Entries:
    """Those that speak of what the tool's name does."""
    named = _topics(tool.name) - _common_verbs()
    return {
        (tool.source, text): tool.name
        for text in tool.parameters.values()
        if _is_long_enough(text) and named & _topics(_OWNER.sub("", text)) and not _IDENTIFIES.search(text)
    }


def _check_pasted_input(tool: Tool, entries: Entries, look_up: LookUp) -> Iterator[Violation]:
    named = _topics(tool.name)
    for parameter, text in tool.parameters.items():
        if not _is_long_enough(text):
            continue
        for other in look_up((tool.source, text)):
            # Text is pasted between tools that do the same to different things.
            if _common_verbs().isdisjoint(named & _topics(other.value)):
                continue
            theirs = _topics(other.value) - named
            mine = named - _topics(other.value)
            # Siblings that differ by one word, where the text has the other's word and this tool never does.
            if len(theirs) != 1 or len(mine) != 1 or not theirs <= _topics(text) or mine <= _topics(text):
                continue
            if not theirs & (_common_verbs() | _topics(tool.description) | _topics(parameter)):
                word = next(word for word in name_words(text) if _topic(word) in theirs)
                message = f"{quoted(shortened(text))} looks pasted from {other.value}: it speaks of {quoted(word)}."
                yield Violation(message, f"input_schema.properties.{parameter}.description", related=other.tool_key)
                break


_REFUNDS = definition("search_refunds", "Searches refunds.", shop="Limit refunds to this shop")

RIVAL_WORDS = CrossToolRule(
    id="rival-words",
    severity="advice",
    title="A “not for …” clause attracts another tool's prompts",
    why="A model understands “not for refunds”, but a keyword search sees only “refunds”, and ranks the tool for it.",
    remedy="Where the host searches by keyword, say what the tool is for, and leave out the other tool's words.",
    good=[definition("search_orders", "Searches orders. Only for purchases."), _REFUNDS],
    bad=[definition("search_orders", "Searches orders. Not for refunds."), _REFUNDS],
    entries=_name_topics,
    check=_check_rival_words,
)

PASTED_INPUT = CrossToolRule(
    id="pasted-input",
    severity="advice",
    title="An input's description looks pasted from another tool",
    why="It describes the other tool's input, so a model may fill it in wrongly, and a search may match it wrongly.",
    remedy="Reword it for this tool.",
    good=[definition("search_orders", "Searches orders.", shop="Limit orders to this shop"), _REFUNDS],
    bad=[definition("search_orders", "Searches orders.", shop="Limit refunds to this shop"), _REFUNDS],
    entries=_input_descriptions,
    check=_check_pasted_input,
)
