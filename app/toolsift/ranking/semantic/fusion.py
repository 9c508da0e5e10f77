"""Adds to each tool's score how near it is to the prompt in meaning, by the cosine of their vectors."""

import copy
import math
import re
import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.ranking.arrays import Floats
from toolsift.ranking.boosts import NAMED_OUTRIGHT, named_outright
from toolsift.ranking.explanation import Boost, DenseBoost, Explanation, product
from toolsift.ranking.profile import FieldName, MeaningRules
from toolsift.ranking.query import Query
from toolsift.ranking.scorers import Scorer
from toolsift.ranking.selection import Scoring
from toolsift.ranking.semantic.availability import model_of
from toolsift.ranking.semantic.embeddings import VECTOR_NORM, VIEW_BREAK, Embeddings, Vector, embeddings_of
from toolsift.ranking.semantic.queue import EmbeddingQueue, vectors
from toolsift.text.english import name_words, sentence_spans

# Hybrid's released rankings depend on where sentences end, so it keeps this pattern, whatever the default becomes.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z])|(?<=[。！？])|\n")
_MOST_SENTENCES = 12
_OPENING_SENTENCES = 2
_LONGEST_QUOTE = 160
_SCALE_LABEL = "scaled to count beside meaning"


def _spelled_out(name: str) -> str:
    return " ".join(name_words(name)).lower()


def text_of(tool: Tool) -> str:
    """What the model reads of a tool.

    A long description is read twice, whole and its opening alone, since the opening says what the tool is for.
    The inputs' names help. Their descriptions, which sibling tools share, drown what sets a tool apart.
    """
    name = _spelled_out(tool.name)
    input_names = ", ".join(map(_spelled_out, tool.parameters))
    inputs = f" Inputs: {input_names}" if input_names else ""
    views = [tool.description]
    sentences = sentences_of(tool)
    if len(sentences) > _OPENING_SENTENCES:
        views.insert(0, " ".join(sentences[:_OPENING_SENTENCES]))
    return VIEW_BREAK.join(f"{name}: {view}{inputs}" for view in views)


def sentences_of(tool: Tool) -> list[str]:
    """The description's first sentences, or the name where there are none."""
    text = tool.description
    sentences = [" ".join(text[start:end].split()) for start, end in sentence_spans(text, _SENTENCE_END)]
    with_letters = [sentence for sentence in sentences if any(map(str.isalpha, sentence))]
    return with_letters[:_MOST_SENTENCES] or [tool.name]


def cosine(first: Vector, second: Vector) -> float:
    return float(first.astype(np.float32) @ second.astype(np.float32)) / VECTOR_NORM**2


class ToolVectors:
    """An undrafted catalogue's vectors as one matrix. All of its rankers share it, on any thread."""

    def __init__(self, base: Catalogue, embeddings: Embeddings) -> None:
        self._embeddings = embeddings
        self._size = len(base)
        self._lock = threading.Lock()
        self._lacking = dict(enumerate(map(text_of, base)))
        self._matrix: NDArray[np.float32] | None = None
        self._queued_in: EmbeddingQueue | None = None
        # Stands in while an edit waits for its own vector, so that the tool does not drop with each key.
        self._last_drafted: dict[ToolKey, Vector] = {}

    def fill(self, queue: EmbeddingQueue | None) -> None:
        with self._lock:
            lacking = self._lacking.copy()
        if queue and queue is self._queued_in and queue.is_behind:
            # To queue them all again, for each new ranker, would stall typing.
            found: Sequence[Vector | None] = [self._embeddings.known(text, False) for text in lacking.values()]
            queue.remind()
        else:
            found = vectors(self._embeddings, list(lacking.values()), queue)
            self._queued_in = queue
        with self._lock:
            for slot, vector in zip(lacking, found, strict=True):
                if vector is not None:
                    if self._matrix is None:
                        self._matrix = np.zeros((self._size, len(vector)), np.float32)
                    self._matrix[slot] = vector
                    self._lacking.pop(slot, None)

    def drafted(self, catalogue: DraftedCatalogue, queue: EmbeddingQueue | None) -> dict[int, Vector]:
        drafts = {slot: draft for slot, draft in catalogue.shipping_by_slot.items() if not draft.removed}
        found = vectors(self._embeddings, [text_of(draft.tool) for draft in drafts.values()], queue)
        by_slot = {}
        for (slot, draft), vector in zip(drafts.items(), found, strict=True):
            if vector is not None:
                self._last_drafted[draft.key] = vector
                by_slot[slot] = vector
            elif draft.key in self._last_drafted:
                by_slot[slot] = self._last_drafted[draft.key]
        return by_slot

    def cosines(self, prompt: Vector, slots: int, drafted: dict[int, Vector]) -> Floats:
        values = np.zeros(slots)
        if self._matrix is not None:
            values[: self._size] = self._matrix @ prompt.astype(np.float32)
            values /= VECTOR_NORM**2
        for slot, vector in drafted.items():
            values[slot] = cosine(vector, prompt)
        return values


def tool_vectors(base: Catalogue, rules: MeaningRules) -> ToolVectors:
    """At first it has only each tool's text, which needs no model."""
    embeddings = embeddings_of(model_of(rules))
    return base.derived(("vectors", embeddings.model), lambda: ToolVectors(base, embeddings))


class CosineFusion:
    """Adds each tool's cosine with the prompt to its scaled word score. A Ranker makes one if its profile says so."""

    def __init__(self, catalogue: DraftedCatalogue, rules: MeaningRules, queue: EmbeddingQueue | None) -> None:
        self._catalogue = catalogue
        self._word_weight = rules.words
        self._queue = queue
        self._embeddings = embeddings_of(model_of(rules))
        if queue is None:
            self._embeddings.open(may_download=True)
        self._tools = tool_vectors(catalogue.base, rules)
        self._tools.fill(queue)
        self._drafted = self._tools.drafted(catalogue, queue)

    def fuse(self, scoring: Scoring, scorer: Scorer, prompt: str) -> Scorer:
        """Scales what is scored so far and adds the cosine. Gives the scorer that explains the result."""
        scores = scoring.scores
        # A named tool's lead would squash the others' word scores, so it is taken off here and given anew at the end.
        named = next((boost for boost in scoring.boosts if boost.label == NAMED_OUTRIGHT), None)
        if named:
            scoring.boosts = [boost for boost in scoring.boosts if boost is not named]
            scores -= named.values
        scores[self._catalogue.removed] = 0
        best_score = float(scores.max(initial=0, where=np.isfinite(scores)))
        factor = self._word_weight / (best_score or 1)
        _scale(scoring, factor)
        if text := prompt.strip():
            (vector,) = vectors(self._embeddings, [text], self._queue, is_prompt=True)
            if vector is not None:
                scoring.add(self._cosines(vector, scoring))
        if named and factor:
            scoring.add(named_outright(scores, named.values.nonzero()[0].tolist()))
        return ScaledScorer(scorer, factor)

    def _cosines(self, prompt: Vector, scoring: Scoring) -> Boost:
        # A negative cosine says no more than 0 does, and a bar cannot show it.
        values = self._tools.cosines(prompt, len(scoring.scores), self._drafted).clip(min=0)
        values[self._catalogue.removed] = 0
        if scoring.name_match:
            values[scoring.name_match.slots] = 0
        return DenseBoost("meaning", values, lambda slot: [self._explained(prompt, slot, float(values[slot]))])

    def _explained(self, prompt: Vector, slot: int, value: float) -> Explanation:
        sentences = sentences_of(self._catalogue.tool(slot))
        nearest = sentences[0]
        if len(sentences) > 1:
            found = [each for each in vectors(self._embeddings, sentences, self._queue) if each is not None]
            if len(found) < len(sentences):
                return Explanation("nearness in meaning", value)
            nearest = sentences[int(np.argmax([cosine(prompt, each) for each in found]))]
        quote = nearest if len(nearest) <= _LONGEST_QUOTE else f"{nearest[:_LONGEST_QUOTE].rstrip()}…"
        return Explanation(f"nearness in meaning (nearest sentence: “{quote}”)", value)


def _scale(scoring: Scoring, factor: float) -> None:
    """Brings what the words scored to the scale of a cosine. With a factor of 0, nothing is left of the words."""
    if not factor:
        scoring.scores[:] = 0
        scoring.boosts = []
        scoring.name_match = None
        scoring.ranked_first = None
        scoring.fit = None
        return
    scoring.scores *= factor
    scoring.boosts = [_scaled_boost(boost, factor) for boost in scoring.boosts]
    match = scoring.name_match
    if match and math.isfinite(match.score):
        scoring.name_match = match._replace(score=match.score * factor)
    if scoring.fit:
        scoring.fit = copy.copy(scoring.fit)
        scoring.fit.bonus = scoring.fit.bonus * factor


def _scaled_boost(boost: Boost, factor: float) -> Boost:
    scale = Explanation(_SCALE_LABEL, factor)
    return DenseBoost(boost.label, boost.values * factor, lambda slot: [*boost.factors(slot), scale])


def _scaled_explanation(part: Explanation, factor: float) -> Explanation:
    if part.operator == "sum":
        children = tuple(_scaled_explanation(child, factor) for child in part.children)
        return replace(part, value=part.value * factor, children=children)
    factors = part.children or (replace(part, series=None),)
    return product(part.label, [*factors, Explanation(_SCALE_LABEL, factor)], part.series)


class ScaledScorer(Scorer):
    """Wraps a scorer for one prompt's selection, so that its explanations agree with the scaled scores."""

    def __init__(self, scorer: Scorer, factor: float) -> None:
        super().__init__(scorer.index, scorer.profile)
        self._scorer = scorer
        self._factor = factor

    def scores(self, query: Query) -> Floats:
        return self._scorer.scores(query) * self._factor

    def series(self, query: Query) -> list[str]:
        return self._scorer.series(query)

    def series_of(self, query: Query, field: FieldName, term: str) -> int:
        return self._scorer.series_of(query, field, term)

    def explain(self, query: Query, slot: int) -> list[Explanation]:
        return (
            [_scaled_explanation(part, self._factor) for part in self._scorer.explain(query, slot)]
            if self._factor
            else []
        )

    def component_values(self, query: Query, label: str) -> Floats:
        return self._scorer.component_values(query, label) * self._factor
