"""What a name says that a tool does, against what hosts and labels make of it."""

import re
from collections.abc import Iterator

from toolsift.catalogue.tool import Tool
from toolsift.lint.cross_tool import CrossToolRule, Entries, LookUp
from toolsift.lint.rule import ToolRule, Violation
from toolsift.lint.rules.examples import definition
from toolsift.ranking.verbs import NAME_SEGMENTS, Verb, verb_of
from toolsift.text.english import is_english, name_words, words_of
from toolsift.text.verbs import ALSO_NOUNS, NAME_VERBS, READING_VERBS, WRITING_VERBS, base_verb, name_verb, opening_verb
from toolsift.text.wording import joined, quoted

_READING_KINDS = (Verb.READ, Verb.LIST)
_NOUNS_AT_END_OF_NAME = ("list", "set", "search")
# A claim about the tool, and not about a field, a key or a mode that it sets.
_READ_ONLY = re.compile(
    r"(?:^|[.!;:(\[\n] ?)(?:(?:it|this|(?:this|the) (?:tool|action|operation|function|command)) is (?:an? )?)?"
    r"(read[- ]?only)(?= ?(?:[.,;:)\]\r\n]|$)| (?:tool|action|operation|and)\b)",
    re.IGNORECASE,
)
_MOST_NAMES_TOLD = 3
_LABEL = "The label enforces nothing"


def _writing_verb(tool: Tool) -> str:
    """The verb of the tool's name, if it writes."""
    verbs = [word.lower() for word in name_words(tool.name) if base_verb(word)]
    if not verbs or verbs[0] not in WRITING_VERBS:
        return ""
    if verbs[0] not in ALSO_NOUNS:
        return verbs[0]
    # "post_get" and "merge_status" may well only read.
    if not READING_VERBS.isdisjoint(verbs) or opening_verb(tool.description) not in WRITING_VERBS:
        return ""
    return next((verb for verb in verbs if verb not in ALSO_NOUNS), verbs[0])


def _check_read_only(tool: Tool) -> Iterator[Violation]:
    text = tool.description
    is_hinted = (tool.annotations or {}).get("readOnlyHint") is True
    claim = None if words_of(text).isdisjoint(("only", "readonly")) else _READ_ONLY.search(text)
    verb = _writing_verb(tool) if is_hinted or claim else ""
    if not verb:
        return
    if claim and is_english(text):
        yield Violation(f"It is called read-only, yet its name says {quoted(verb)}. {_LABEL}.", span=claim.span(1))
    if is_hinted:
        yield Violation(f"It has readOnlyHint, yet its name says {quoted(verb)}. {_LABEL}.", "annotations")


def _verbless_entry(tool: Tool) -> Entries:
    has_none = verb_of(tool.name).verb is Verb.NEUTRAL and tool.name.isascii() and is_english(tool.description)
    return {tool.source: tool.name} if has_none else {}


def _check_has_verb(tool: Tool, entries: Entries, look_up: LookUp) -> Iterator[Violation]:
    """Where many names lack a verb, that is the server's style. It is told once, on the first of them."""
    if not entries:
        return
    others = list(look_up(tool.source))
    is_style = len(others) >= _MOST_NAMES_TOLD
    if is_style and others[0].is_earlier:
        return
    message = "A verb gate finds no verb that it knows in the name."
    if verb := next((word for word in name_words(tool.name) if word.lower() in NAME_SEGMENTS), ""):
        place = "only in the first three parts between underscores"
        message = f"A verb gate misses {quoted(verb)}, since it looks for a verb {place}."
    if is_style:
        message += f" It finds none in others either, such as {joined(each.value for each in others[:2])}."
    yield Violation(message, "name")


def _check_right_verb(tool: Tool) -> Iterator[Violation]:
    taken = verb_of(tool.name)
    word = taken.word.lower()
    if word not in ALSO_NOUNS and word.removesuffix("s") not in ALSO_NOUNS:
        return
    later = [each.lower() for each in name_words(tool.name[taken.start + len(word) :])]
    # "search_and_delete" does both.
    if NAME_VERBS.isdisjoint(later) or "and" in later or "or" in later:
        return
    if opening_verb(tool.description) == word:
        return
    # A later verb may be a noun too, as in "post_list" that posts a list, so the description has its say.
    verb = name_verb(tool.name, tool.description).lower()
    if not verb and len(later) == 1 and later[0] not in _NOUNS_AT_END_OF_NAME:
        verb = later[0]
    if verb not in NAME_VERBS or verb not in later:
        return
    meant = NAME_SEGMENTS[verb]
    if meant is not taken.verb:
        message = (
            f"A verb gate takes {quoted(taken.word)} for the verb and reads the tool as {taken.verb.label}, "
            f"though {quoted(verb)} makes it {meant.label}."
        )
        both_read = meant in _READING_KINDS and taken.verb in _READING_KINDS
        yield Violation(message, "name", severity="advice" if both_read else None)


FALSE_READ_ONLY = ToolRule(
    id="read-only-but-writes",
    severity="warning",
    title="Called read-only, but named for a write",
    why=f"{_LABEL}. A host or a model that trusts it may run the tool without asking the user first.",
    remedy="If it writes, remove the label. If not, rename it, and enforce that in the server's own permissions.",
    good=[definition("get_invoice", "Gets one invoice by its ID. Read-only.")],
    bad=[definition("delete_invoice", "Deletes one invoice by its ID. Read-only.")],
    check=_check_read_only,
)
NO_VERB = CrossToolRule(
    id="name-without-verb",
    severity="advice",
    title="A verb gate finds no verb in the name",
    why="A host that gates tools by verb cannot favour this one for the requests that it suits.",
    remedy="Put a common verb such as get, list, create, update, delete or send first, followed by an underscore.",
    good=[definition("get_invoice", "Gets one invoice by its ID.")],
    bad=[definition("invoice_details", "Gets one invoice by its ID.")],
    entries=_verbless_entry,
    check=_check_has_verb,
)
WRONG_VERB = ToolRule(
    id="name-wrong-verb",
    severity="warning",
    title="A verb gate finds the wrong verb in the name",
    why="A host that gates tools by verb takes the first that it finds, and can drop the tool from its own requests.",
    remedy="Put the real verb first, as in get_post for post_get.",
    good=[definition("get_post", "Gets one blog post by its ID.")],
    bad=[definition("post_get", "Gets one blog post by its ID.")],
    check=_check_right_verb,
)
