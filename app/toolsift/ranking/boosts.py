"""What `sift` adds to the word scores, as a profile's [evidence] table sets it. No boost removes a tool."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.ranking.analysis import SPLITTERS
from toolsift.ranking.arrays import Codes, Floats, patched
from toolsift.ranking.explanation import Boost, DenseBoost, Explanation, SparseBoost, product, total
from toolsift.ranking.index import Index
from toolsift.ranking.profile import EvidenceRules, FieldName, Profile
from toolsift.ranking.query import Query
from toolsift.ranking.registry import NameIndex
from toolsift.ranking.scorers import Scorer, WeightedBm25
from toolsift.ranking.selection import Scoring
from toolsift.ranking.verbs import Cue, Verb
from toolsift.text.verbs import ALSO_NOUNS, VERB_KINDS, prompt_verb, uninflected_forms
from toolsift.text.wording import number

NAMED_OUTRIGHT = "named in the prompt"

_VERBS = {word: Verb[kind.upper()] for word, kind in VERB_KINDS.items()}
_LOOKUPS = frozenset({Verb.READ, Verb.LIST})
# Reading and listing are near enough that prompts and names mix them up.
_FIT_OF_OTHER_LOOKUP = 0.5

# A search keeps a little of its own score, so that the prompt's words still order the searches.
_SHARE_OF_GAP = 0.9
# A search verb with no other word is still some evidence.
_SHARE_FOR_VERB_ALONE = 0.25
_FITNESS_PER_DOUBT = 0.6
_QUERY_INPUT = re.compile(
    r"(?:search|text|full_?text)?[_-]?(?:q|query|keywords?|search|terms?)(?:[_-]?(?:text|string))?|search[_-]?text",
    re.IGNORECASE,
)
# What a search finds when it looks up who or where, and not what was written.
_DIRECTORY_NOUN = re.compile(
    r"(?:user|member|people|person|contact|directory|channel|group|team|label|tag|account|workspace|drive)s?"
)
_DEPRECATED = re.compile(r"\bdeprecated\b", re.IGNORECASE)
_OPENING_CHARACTERS = 80

_IDENTIFIER = re.compile(r"\w+(?:[./-]\w+)*")
# What tells a tool's name from an ordinary word that happens to be one.
_SIGN_OF_A_NAME = re.compile(r"_|\w[./-]\w|[a-z][A-Z]")


class Booster:
    """Works out the boosts for each prompt. A Ranker makes one, which holds for that ranker's catalogue."""

    def __init__(self, scorer: Scorer, profile: Profile) -> None:
        assert isinstance(scorer.index, Index)
        self._scorer = scorer
        self._index = index = scorer.index
        self._profile = profile
        self._slot_count = index.catalogue.slot_count
        self._names = NameIndex(index.registry)
        self._search_fitness = _search_fitnesses(index.catalogue)
        self._search_slots = self._search_fitness.nonzero()[0]
        self._search_shares = self._search_fitness[self._search_slots] * _SHARE_OF_GAP
        self._verb_terms = frozenset(index.analyser.normalised(list(_VERBS)))
        self._action_shares: dict[Verb, Floats] = {}

    @cached_property
    def _actions(self) -> Codes:
        return _tool_actions(self._index.catalogue)

    @cached_property
    def _pair_scorer(self) -> WeightedBm25:
        """Over a second index, whose terms are pairs of words, so that drafts are laid over it as over the first."""
        profile = self._profile
        paired: tuple[FieldName, ...] = ("name", "description")
        fields = {field: profile.fields.get(field, 0) for field in paired}
        text = replace(profile.text, pairs=True)
        return WeightedBm25(self._index.registry, replace(profile, fields=fields, text=text))

    def add_boosts(self, scoring: Scoring, query: Query, rules: EvidenceRules) -> None:
        """The order matters, since most boosts depend on the scores so far."""
        verb = prompt_verb(query.prompt)
        cue = Cue(_VERBS[verb[0].lower()], verb[0], verb.start()) if verb else None
        scoring.verb_cues = [cue] if cue else []
        if rules.word_pairs:
            scoring.add(self._word_pairs(query, rules.word_pairs))
        if rules.name_coverage:
            scoring.add(self._name_coverage(scoring, query, rules.name_coverage))
        if rules.action and cue:
            scoring.add(self._fitting_action(scoring, query, cue, rules.action))
        if rules.content_search and len(self._search_slots) and self._may_want_content(query, cue):
            scoring.add(self._content_search(scoring, query, rules.content_search))
        if rules.named_first and (slots := self._named_slots(query.prompt)):
            scoring.add(named_outright(scoring.scores, slots))

    def _score_so_far(self, scoring: Scoring, query: Query) -> Callable[[int], float]:
        """For explanations. It is added up again from its parts, since the array of scores goes on changing."""
        earlier = tuple(scoring.boosts)

        def score(slot: int) -> float:
            words = sum(part.value for part in self._scorer.explain(query, slot))
            return words + sum(float(boost.values[slot]) for boost in earlier)

        return score

    def _word_pairs(self, query: Query, weight: float) -> Boost:
        """Tells "storage account" from a text that has both words somewhere."""
        scorer = self._pair_scorer
        pairs = {f"{first} {second}": (first, second) for first, second in pairwise(query.terms)}
        runs = [(slots, scores * weight) for slots, scores in filter(None, map(scorer.term_scores, pairs))]

        def factors(slot: int) -> list[Explanation]:
            parts = [
                product(" ".join(map(query.spelling, terms)), scorer.factors(pair, slot, scorer.frequency(counts)))
                for pair, terms in pairs.items()
                if (counts := scorer.index.counts(pair, slot))
            ]
            label = f"score for {', '.join(part.label for part in parts)}, side by side"
            return [total(label, parts), Explanation("weight", weight)]

        return SparseBoost("word pairs", runs, self._slot_count, factors)

    def _name_coverage(self, scoring: Scoring, query: Query, weight: float) -> Boost:
        """Grows with the share of a tool's name that the prompt has."""
        scores, so_far = scoring.scores, self._score_so_far(scoring, query)
        by_term = [(slots, shares) for slots, shares in map(self._index.name_shares, query.terms) if len(slots)]
        runs = [(slots, shares * scores[slots] * weight) for slots, shares in by_term]

        def factors(slot: int) -> list[Explanation]:
            share = sum(float(shares[slots == slot].sum()) for slots, shares in by_term)
            return [
                Explanation("its score so far", so_far(slot)),
                Explanation("share of its name that the prompt has", share),
                Explanation("weight", weight),
            ]

        return SparseBoost("name matched", runs, self._slot_count, factors)

    def _fitting_action(self, scoring: Scoring, query: Query, cue: Cue, weight: float) -> Boost:
        """For the tools that do what the prompt's verb asks."""
        if cue.verb not in self._action_shares:
            fits = np.array([_action_fit(action, cue.verb) for action in Verb], np.float64)
            self._action_shares[cue.verb] = (fits * weight).take(self._actions)
        so_far = self._score_so_far(scoring, query)

        def factors(slot: int) -> list[Explanation]:
            own = Verb(self._actions[slot])
            fit = f"its verb is {own.label}, and the prompt wants to {cue.verb.label} (“{cue.word}”)"
            return [
                Explanation("its score so far", so_far(slot)),
                Explanation(fit, _action_fit(own, cue.verb) * weight),
            ]

        return DenseBoost("right verb", scoring.scores * self._action_shares[cue.verb], factors)

    def _may_want_content(self, query: Query, cue: Cue | None) -> bool:
        """Any prompt may, however it is put, but an order to change something and one with no word that is known."""
        if cue is None:
            has_known_term = any(map(self._index.tools_with, query.terms))
            return has_known_term or 0 < len(query.terms) < len(query.words)
        opens_prompt = not query.prompt[: cue.start].strip()
        return cue.verb in _LOOKUPS or not opens_prompt or cue.word.lower() in ALSO_NOUNS

    def _content_search(self, scoring: Scoring, query: Query, weight: float) -> Boost:
        """Words that name no tool are likely the thing searched for, which no description can list.

        A search is lifted to about what one very rare word would score. So it passes the tools that share a stray
        word with the prompt, however many they are, and stays behind a tool that the prompt's words ask for.
        If the best tool has every word, none is left to search for.
        """
        terms = [term for term in dict.fromkeys(query.terms) if term not in self._verb_terms]
        in_no_name = sum(not len(self._index.name_shares(term)[0]) for term in terms)
        share = in_no_name / len(terms) if terms else _SHARE_FOR_VERB_ALONE
        if share and len(terms) > 1 and self._has_all(int(scoring.scores.argmax()), terms):
            share = 0
        rarity_of_new_word = math.log(2 * self._index.registry.searched_count + 2)
        level = weight * share * rarity_of_new_word
        slots, scores, so_far = self._search_slots, scoring.scores, self._score_so_far(scoring, query)
        runs = [(slots, np.maximum(level - scores[slots], 0) * self._search_shares)] if level else []

        def factors(slot: int) -> list[Explanation]:
            gap = f"its gap to {number(level)}, as {in_no_name} of {len(terms)} words are in no tool’s name"
            return [
                Explanation("it searches by free text", float(self._search_fitness[slot])),
                Explanation(gap, level - so_far(slot)),
                Explanation("share of the gap that is made up", _SHARE_OF_GAP),
            ]

        return SparseBoost("free-text search", runs, self._slot_count, factors)

    def _has_all(self, slot: int, terms: list[str]) -> bool:
        return all(self._index.holds(term, slot) for term in terms)

    def _named_slots(self, prompt: str) -> list[int]:
        names = [prompt.strip()]
        if _SIGN_OF_A_NAME.search(prompt):
            names += filter(_SIGN_OF_A_NAME.search, _IDENTIFIER.findall(prompt))
        return [slot for name in names for slot in self._names.equal_to(name.lower())]


def named_outright(scores: Floats, slots: list[int]) -> Boost:
    """Puts the tools that the prompt names ahead of all others."""
    lead = float(scores.max(initial=0, where=np.isfinite(scores))) + 1
    values = np.zeros(len(scores))
    values[slots] = lead
    return DenseBoost(NAMED_OUTRIGHT, values, lambda _: [Explanation("1 more than the best score", lead)])


def _action_fit(action: Verb, asked: Verb) -> float:
    if action is asked:
        return 1
    return _FIT_OF_OTHER_LOOKUP if {action, asked} == _LOOKUPS else 0


def _tool_actions(catalogue: DraftedCatalogue) -> Codes:
    base = catalogue.base
    undrafted = base.derived("actions", lambda: np.array([_action_of(tool) for tool in base], np.uint8))
    drafted = {slot: _action_of(draft.tool) for slot, draft in catalogue.shipping_by_slot.items()}
    return patched(undrafted, catalogue.slot_count, drafted)


def _search_fitnesses(catalogue: DraftedCatalogue) -> Floats:
    base = catalogue.base
    undrafted = base.derived("search fitness", lambda: np.array([_search_fitness(tool) for tool in base], np.float64))
    drafted = {
        slot: 0 if draft.removed else _search_fitness(draft.tool) for slot, draft in catalogue.shipping_by_slot.items()
    }
    return patched(undrafted, catalogue.slot_count, drafted)


def _words(text: str) -> list[str]:
    """As sift's index splits them."""
    return [word.lower() for word in SPLITTERS["any-script"].words(text)]


def _action_of(tool: Tool) -> Verb:
    """From the first verb in its name, or else from the word that opens its description."""
    candidates = _words(tool.name)
    if _VERBS.keys().isdisjoint(candidates) and (opening := _words(tool.description[:_OPENING_CHARACTERS])):
        candidates = list(uninflected_forms(opening[0]))
    return next((_VERBS[word] for word in candidates if word in _VERBS), Verb.NEUTRAL)


def _search_fitness(tool: Tool) -> float:
    """1 for a tool that needs only free text to search content, less for other searches, and else 0."""
    inputs = tool.input_schema.get("properties")
    if not isinstance(inputs, dict):
        return 0
    queries = [name for name, schema in inputs.items() if _QUERY_INPUT.fullmatch(name) and _takes_text(schema)]
    if not queries:
        return 0
    name_words = _words(tool.name)
    # "Post" in post_search is the thing searched.
    only_reads = name_words[-1:] == ["search"] or (tool.annotations or {}).get("readOnlyHint") is True
    if not only_reads and _action_of(tool) not in (*_LOOKUPS, Verb.NEUTRAL):
        return 0
    required = tool.input_schema.get("required")
    needs_other_inputs = isinstance(required, list) and any(name not in queries for name in required)
    nouns = [word for word in name_words if word not in _VERBS]
    searches_directory = bool(nouns and _DIRECTORY_NOUN.fullmatch(nouns[-1]))
    is_deprecated = bool(_DEPRECATED.search(tool.description[:_OPENING_CHARACTERS]))
    doubts = [needs_other_inputs, searches_directory, is_deprecated].count(True)
    return _FITNESS_PER_DOUBT**doubts


def _takes_text(schema: object) -> bool:
    return isinstance(schema, dict) and "enum" not in schema and schema.get("type") not in ("boolean", "object")
