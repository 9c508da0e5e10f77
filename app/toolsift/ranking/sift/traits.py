"""What a tool does, read from that tool alone, so that a draft changes only its own row."""

import re

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.ranking.arrays import Codes, Floats, patched
from toolsift.ranking.sift.asking import LOOKING, VERBS
from toolsift.ranking.splitting import SPLITTERS
from toolsift.ranking.verbs import Verb

_QUERY_INPUT = re.compile(
    r"(?:search|text|full_?text)?[_-]?(?:q|query|keywords?|search|terms?)(?:[_-]?(?:text|string))?|search[_-]?text",
    re.IGNORECASE,
)
# What a search finds when it looks up who or where, and not what was written.
_DIRECTORY = re.compile(
    r"(?:user|member|people|person|contact|directory|channel|group|team|label|tag|account|workspace|drive)s?"
)
_DEPRECATED = re.compile(r"\bdeprecated\b", re.IGNORECASE)
_OPENING = 80


def _words(text: str) -> list[str]:
    return [word.lower() for word in SPLITTERS["any-script"].words(text)]


def action_of(tool: Tool) -> Verb:
    """From the first verb in its name, or else from the word that opens its description."""
    named = [VERBS[word] for word in _words(tool.name) if word in VERBS]
    if named:
        return named[0]
    opening = "".join(_words(tool.description[:_OPENING])[:1])
    forms = (opening, opening.removesuffix("s"), opening.removesuffix("es"))
    return next((VERBS[form] for form in forms if form in VERBS), Verb.NEUTRAL)


def search_fitness(tool: Tool) -> float:
    """1 for a tool that needs only free text to search content, less for other searches, and else 0."""
    inputs = tool.input_schema.get("properties")
    if not isinstance(inputs, dict):
        return 0
    queries = [name for name, schema in inputs.items() if _QUERY_INPUT.fullmatch(name) and _is_free_text(schema)]
    if not queries:
        return 0
    name = _words(tool.name)
    # "Post" in post_search is the thing searched.
    only_reads = "search" in name[-1:] or (tool.annotations or {}).get("readOnlyHint") is True
    if not only_reads and action_of(tool) not in (*LOOKING, Verb.NEUTRAL):
        return 0
    required = tool.input_schema.get("required")
    doubts = (
        isinstance(required, list) and any(each not in queries for each in required),
        any(_DIRECTORY.fullmatch(word) for word in [word for word in name if word not in VERBS][-1:]),
        bool(_DEPRECATED.search(tool.description[:_OPENING])),
    )
    return 0.6 ** sum(doubts)


def _is_free_text(schema: object) -> bool:
    return isinstance(schema, dict) and "enum" not in schema and schema.get("type") not in ("boolean", "object")


def actions(catalogue: DraftedCatalogue) -> Codes:
    base = catalogue.base
    kept = base.derived("actions", lambda: np.array([action_of(tool) for tool in base], np.uint8))
    return patched(kept, catalogue.slots, {slot: action_of(draft.tool) for slot, draft in catalogue.changes.items()})


def search_fitnesses(catalogue: DraftedCatalogue) -> Floats:
    base = catalogue.base
    kept = base.derived("search fitness", lambda: np.array([search_fitness(tool) for tool in base], np.float64))
    drafted = {slot: 0 if draft.removed else search_fitness(draft.tool) for slot, draft in catalogue.changes.items()}
    return patched(kept, catalogue.slots, drafted)
