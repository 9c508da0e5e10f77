"""What a name says that a tool does, against what hosts and labels make of it."""

import re
from collections.abc import Iterator

from toolsift.advice.actions import action, name_verb
from toolsift.advice.english import name_words, word_set
from toolsift.catalogue.tool import Tool
from toolsift.lint.english import is_english, words_of
from toolsift.lint.rule import ToolRule, Violation
from toolsift.lint.rules.description import example
from toolsift.ranking.verbs import NAME_SEGMENTS, Verb, verb_of
from toolsift.text.wording import quoted

_LOOKING = (Verb.READ, Verb.LIST)
_WRITING = word_set(
    "create add insert upsert update edit modify rename move set patch write delete remove drop archive purge wipe "
    "destroy erase send reply post publish upload merge approve cancel revoke reset transfer pay"
)
# Verbs to a host, and as often the thing that is acted on.
_ALSO_NOUNS = word_set("post draft new start reply check count query list search set patch archive merge update")
_SURE_VERBS = word_set("get fetch retrieve list create add delete remove update edit rename send")
# A claim about the tool, and not about a field, a key or a mode that it sets.
_READ_ONLY = re.compile(
    r"(?:^|[.!;:(\[\n] ?)(?:(?:it|this|(?:this|the) (?:tool|action|operation|function|command)) is (?:an? )?)?"
    r"(read[- ]?only)(?= ?(?:[.,;:)\]\n]|$)| (?:tool|action|operation|and)\b)",
    re.IGNORECASE,
)
_LABEL = "The label enforces nothing"


def _writing_verb(tool: Tool) -> str:
    words = [word.lower() for word in name_words(tool.name)]
    verbs = [word for word in words if action(word) or word in _WRITING]
    if not verbs or verbs[0] not in _WRITING:
        return ""
    if verbs[0] not in _ALSO_NOUNS and verbs[0] != "transfer":
        return verbs[0]
    # "post_get" and "merge_status" may well only read.
    if any(NAME_SEGMENTS.get(verb) in _LOOKING for verb in verbs):
        return ""
    opening = _opening_verb(tool)
    return next((verb for verb in verbs if verb not in _ALSO_NOUNS), verbs[0]) if opening in _WRITING else ""


def _read_only(tool: Tool) -> Iterator[Violation]:
    text = tool.description
    is_hinted = (tool.annotations or {}).get("readOnlyHint") is True
    claim = None if words_of(text).isdisjoint(("only", "readonly")) else _READ_ONLY.search(text)
    if not (is_hinted or claim) or not (verb := _writing_verb(tool)):
        return
    if claim and is_english(text):
        yield Violation(f"It is called read-only, yet its name says {quoted(verb)}. {_LABEL}.", span=claim.span(1))
    if is_hinted:
        yield Violation(f"It has readOnlyHint, yet its name says {quoted(verb)}. {_LABEL}.", "annotations")


def _no_verb(tool: Tool) -> Iterator[Violation]:
    if verb_of(tool.name).verb is not Verb.NEUTRAL or not tool.name.isascii() or not is_english(tool.description):
        return
    if verb := next((word for word in name_words(tool.name) if word.lower() in NAME_SEGMENTS), ""):
        place = "only in the first three parts between underscores"
        yield Violation(f"A verb gate misses {quoted(verb)}, since it looks for a verb {place}.", "name")
    else:
        yield Violation("A verb gate finds no verb that it knows in the name.", "name")


def _opening_verb(tool: Tool) -> str:
    """A tag such as "[Requires login]" may come before it."""
    return next(filter(None, map(action, name_words(tool.description[:60])[:3])), "")


def _wrong_verb(tool: Tool) -> Iterator[Violation]:
    taken = verb_of(tool.name)
    word = taken.word.lower()
    if word not in _ALSO_NOUNS and word.removesuffix("s") not in _ALSO_NOUNS:
        return
    later = [each.lower() for each in name_words(tool.name[taken.start + len(word) :])]
    # "search_and_delete" does both.
    if _SURE_VERBS.isdisjoint(later) or {"and", "or"}.intersection(later):
        return
    # A later verb may be a noun too, as in "post_list" that posts a list, so the description has its say.
    verb = name_verb(tool).lower() or (later[-1] if later[-1] != "list" and len(later) == 1 else "")
    if _opening_verb(tool) == word:
        return
    if verb in _SURE_VERBS and verb in later and (meant := NAME_SEGMENTS[verb]) is not taken.verb:
        message = (
            f"A verb gate takes {quoted(taken.word)} for the verb and reads the tool as {taken.verb.label}, "
            f"though {quoted(verb)} makes it {meant.label}."
        )
        yield Violation(message, "name", severity="advice" if meant in _LOOKING and taken.verb in _LOOKING else None)


FALSE_READ_ONLY = ToolRule(
    id="read-only-but-writes",
    severity="warning",
    title="Called read-only, but named for a write",
    why=f"{_LABEL}. A host or a model that trusts it may run the tool without asking the user first.",
    remedy="If it writes, remove the label. If not, rename it, and enforce that in the server's own permissions.",
    good=example("get_invoice", "Gets one invoice by its ID. Read-only."),
    bad=example("delete_invoice", "Deletes one invoice by its ID. Read-only."),
    check=_read_only,
)
NO_VERB = ToolRule(
    id="name-without-verb",
    severity="advice",
    title="Hosts find no verb in the name",
    why="A host that gates tools by verb cannot favour this one for the requests that it suits.",
    remedy="Put a common verb such as get, list, create, update, delete or send first, followed by an underscore.",
    good=example("get_invoice", "Gets one invoice by its ID."),
    bad=example("invoice_details", "Gets one invoice by its ID."),
    check=_no_verb,
)
WRONG_VERB = ToolRule(
    id="name-wrong-verb",
    severity="warning",
    title="Hosts find the wrong verb in the name",
    why="A host that gates tools by verb takes the first that it finds, and can drop the tool from its own requests.",
    remedy="Put the real verb first, as in get_post for post_get.",
    good=example("get_post", "Gets one blog post by its ID."),
    bad=example("post_get", "Gets one blog post by its ID."),
    check=_wrong_verb,
)
