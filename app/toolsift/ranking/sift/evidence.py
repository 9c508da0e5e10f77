"""Adds to the word scores what else speaks for a tool, each kind as a component of its own."""

import re
from functools import cached_property

import numpy as np

from toolsift.ranking.arrays import Codes, Floats
from toolsift.ranking.explanation import Evidence, Explanation
from toolsift.ranking.index import Index
from toolsift.ranking.naming import Names
from toolsift.ranking.ordering import best
from toolsift.ranking.profile import EvidenceRules, Profile
from toolsift.ranking.query import Query
from toolsift.ranking.selection import Scoring
from toolsift.ranking.sift.asking import LOOKING, VERBS, asking
from toolsift.ranking.sift.pairs import Pairs
from toolsift.ranking.sift.traits import actions, search_fitnesses
from toolsift.ranking.verbs import Cue, Verb
from toolsift.text.wording import number

NAMED = "named outright"
# A content search passes the tool in this place, which leaves room for a few of them among 12.
_SURE_PLACE = 7
_JUST_ABOVE = 1.001
_IDENTIFIER = re.compile(r"\w+(?:[./-]\w+)*")
# What tells a name from a word that happens to be one.
_NO_WORD = re.compile(r"_|\w[./-]\w|[a-z][A-Z]")


class Witness:
    def __init__(self, index: Index, profile: Profile) -> None:
        self._index = index
        self._profile = profile
        self._names = Names(index.catalogue, profile.registered_name)
        self._fitness = search_fitnesses(index.catalogue)
        self._searches = self._fitness.nonzero()[0]
        self._verb_terms = frozenset(index.analyser.normalised(list(VERBS)))
        self._shares: dict[Verb, Floats] = {}

    @cached_property
    def _actions(self) -> Codes:
        return actions(self._index.catalogue)

    @cached_property
    def _pairs(self) -> Pairs:
        return Pairs(self._index.catalogue, self._profile)

    def add_to(self, scoring: Scoring, query: Query, rules: EvidenceRules) -> None:
        cue, looks = asking(query.prompt)
        scoring.intents = [cue] if cue else []
        if rules.word_pairs:
            scoring.add(self._pairs.evidence(query, rules.word_pairs))
        if rules.name_coverage:
            scoring.add(self._coverage(scoring.scores, query, rules.name_coverage))
        if cue and rules.action:
            scoring.add(self._action(scoring.scores, cue, rules.action))
        # A question mark alone asks nothing.
        if looks and (cue or query.terms) and rules.content_search and len(self._searches):
            scoring.add(self._search(scoring.scores, query, rules.content_search))
        if rules.named_first and (slots := self._named(query.prompt)):
            lead = float(scoring.scores.max()) + 1
            values = np.zeros(len(scoring.scores))
            values[slots] = lead
            scoring.add(Evidence(NAMED, values, lambda _: [Explanation("1 more than the best score", lead)]))

    def _coverage(self, scores: Floats, query: Query, weight: float) -> Evidence:
        values = np.zeros(len(scores))
        if parts := [part for term in query.terms if len((part := self._index.name_shares(term))[0])]:
            slots = np.concatenate([slots for slots, _ in parts])
            np.add.at(values, slots, np.concatenate([shares for _, shares in parts]) * scores[slots] * weight)

        def factors(slot: int) -> list[Explanation]:
            share = sum(float(shares[slots == slot].sum()) for slots, shares in parts)
            return [
                Explanation("its score so far", float(values[slot]) / share / weight),
                Explanation("share of its name that the prompt has", share),
                Explanation("weight", weight),
            ]

        return Evidence("name covered", values, factors)

    def _action(self, scores: Floats, cue: Cue, weight: float) -> Evidence:
        if cue.verb not in self._shares:
            # Reading and listing are near enough that prompts and names mix them up.
            fits = [1 if verb is cue.verb else 0.5 * ({verb, cue.verb} == LOOKING) for verb in Verb]
            self._shares[cue.verb] = (np.array(fits, np.float64) * weight).take(self._actions)
        shares = self._shares[cue.verb]
        values = scores * shares

        def factors(slot: int) -> list[Explanation]:
            fit = f"it does {Verb(self._actions[slot]).label}, and “{cue.word}” asks for {cue.verb.label}"
            share = float(shares[slot])
            return [Explanation("its score so far", float(values[slot]) / share), Explanation(fit, share)]

        return Evidence("fitting action", values, factors)

    def _search(self, scores: Floats, query: Query, weight: float) -> Evidence:
        """Words that name no tool are likely the thing searched for, which no description can list."""
        terms = [term for term in query.terms if term not in self._verb_terms]
        unknown = sum(not len(self._index.name_shares(term)[0]) for term in terms)
        # A search verb alone is still some evidence.
        share = unknown / len(terms) if terms else 0.25
        # Lifted to a level, and given no fixed bonus: it is sent however many tools share a stray word
        # with the prompt, and yet does not pass a tool that the words ask for.
        leaders = scores[best(scores, _SURE_PLACE, None)].tolist()
        level = weight * share * max([*leaders[:1], 1])
        if share and len(leaders) == _SURE_PLACE:
            level = max(level, leaders[-1] * _JUST_ABOVE)
        slots = self._searches
        values = np.zeros(len(scores))
        values[slots] = np.maximum(level - scores[slots], 0) * self._fitness[slots]

        def factors(slot: int) -> list[Explanation]:
            fitness = float(self._fitness[slot])
            gap = f"its gap to {number(level)}, as {unknown} of {len(terms)} words are in no tool’s name"
            return [Explanation("it searches by free text", fitness), Explanation(gap, float(values[slot]) / fitness)]

        return Evidence("content search", values, factors)

    def _named(self, prompt: str) -> list[int]:
        names = [prompt.strip()]
        if _NO_WORD.search(prompt):
            names += filter(_NO_WORD.search, _IDENTIFIER.findall(prompt))
        return [slot for name in names for slot in self._names.equal_to(name.lower())]
