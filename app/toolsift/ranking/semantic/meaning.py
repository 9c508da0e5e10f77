"""Adds to a score how near in meaning a tool is to the prompt."""

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.explanation import Evidence, Explanation
from toolsift.ranking.profile import MeaningRules
from toolsift.ranking.scorers.base import Scorer
from toolsift.ranking.selection import Scoring
from toolsift.ranking.semantic.embeddings import embeddings_of
from toolsift.ranking.semantic.encoder import Vector
from toolsift.ranking.semantic.location import model_of
from toolsift.ranking.semantic.queue import EmbeddingQueue, vectors
from toolsift.ranking.semantic.scaling import ScaledScorer, scale
from toolsift.ranking.semantic.texts import sentences_of
from toolsift.ranking.semantic.tool_vectors import ToolVectors, cosine
from toolsift.ranking.sift.evidence import NAMED

LABEL = "meaning"
_LONGEST_QUOTE = 160


class Meaning:
    def __init__(self, catalogue: DraftedCatalogue, rules: MeaningRules, queue: EmbeddingQueue | None) -> None:
        self._queue = queue
        self._catalogue, self._words = catalogue, rules.words
        self._embeddings = embeddings = embeddings_of(model_of(rules))
        if queue is None:
            embeddings.open(may_download=True)
        base = catalogue.base
        self._tools = base.derived(("vectors", embeddings.model), lambda: ToolVectors(base, embeddings))
        self._tools.fill(queue)
        self._drafted = self._tools.drafted(catalogue, queue)

    def fuse(self, scoring: Scoring, scorer: Scorer, prompt: str) -> Scorer:
        """Scales what is scored so far and adds the cosine. Gives the scorer that explains the result."""
        scores = scoring.scores
        # A lead over the words is none over the cosine, and would squash the others' words: it is given anew.
        named = next((each for each in scoring.evidence if each.label == NAMED), None)
        if named:
            scoring.evidence = [each for each in scoring.evidence if each is not named]
            scores -= named.values
        scores[self._catalogue.removed] = 0
        factor = self._words / (float(scores.max(initial=0, where=np.isfinite(scores))) or 1)
        scale(scoring, factor)
        text = prompt.strip()
        if text and (vector := vectors(self._embeddings, [text], self._queue, is_prompt=True)[0]) is not None:
            # A negative cosine says no more than 0 does, and a bar cannot show it.
            values = self._tools.cosines(vector, len(scores), self._drafted).clip(min=0)
            values[self._catalogue.removed] = 0
            if scoring.named:
                values[scoring.named.slots] = 0
            scoring.add(Evidence(LABEL, values, lambda slot: [self._explained(vector, slot, float(values[slot]))]))
        if named and factor:
            lead = float(scores.max(initial=0, where=np.isfinite(scores))) + 1
            reason = Explanation("1 more than the best score", lead)
            scoring.add(Evidence(NAMED, np.where(named.values > 0, lead, 0.0), lambda _: [reason]))
        return ScaledScorer(scorer, factor, scoring.evidence)

    def _explained(self, prompt: Vector, slot: int, value: float) -> Explanation:
        sentences = sentences_of(self._catalogue.tool(slot))
        nearest = sentences[0]
        if len(sentences) > 1:
            found = [each for each in vectors(self._embeddings, sentences, self._queue) if each is not None]
            if len(found) < len(sentences):
                return Explanation("cosine", value)
            nearest = sentences[int(np.argmax([cosine(prompt, each) for each in found]))]
        quote = nearest if len(nearest) <= _LONGEST_QUOTE else f"{nearest[:_LONGEST_QUOTE].rstrip()}…"
        return Explanation(f"cosine (nearest sentence: “{quote}”)", value)
