"""A query on the large catalogue, from its text to the top ten, alone and after an edit, beside two libraries."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import bm25s
from rank_bm25 import BM25Okapi

from tests.benchmarks.measure import TOP, Row, large_catalogue, median_of, median_over, prompts
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.profiles import builtin_profiles
from toolsift.ranking.ranker import Ranker

_WORD = re.compile(r"[a-z0-9]+")


def _rank_bm25(texts: list[str]) -> Callable[[str], object]:
    index = BM25Okapi([_WORD.findall(text.lower()) for text in texts])
    return lambda prompt: index.get_top_n(_WORD.findall(prompt.lower()), texts, TOP)


def _bm25s(texts: list[str]) -> Callable[[str], object]:
    def tokenize(text: str | list[str]) -> object:
        return bm25s.tokenize(text, stopwords="en", show_progress=False)

    index = bm25s.BM25()
    index.index(tokenize(texts), show_progress=False)
    return lambda prompt: index.retrieve(tokenize(prompt), k=TOP, show_progress=False)


def _edit_and_query(ranker: Ranker, prompt: str) -> object:
    """The edit gives a tool the prompt's words, so that every term's postings must change."""
    draft = ranker.catalogue.draft(len(ranker.catalogue) // 2)
    tool = replace(draft.tool, description=f"{draft.tool.description} {prompt}")
    return Ranker(ranker.catalogue.with_draft(replace(draft, tool=tool)), ranker.profile).select(prompt, TOP)


def run() -> Iterator[Row]:
    catalogue, queries = large_catalogue(), prompts()
    texts = [f"{tool.name.replace('_', ' ')} {tool.description}" for tool in catalogue]
    bm25s_query, indexing = _bm25s(texts), median_of(lambda: _bm25s(texts), 3)
    for profile in builtin_profiles():
        ranker = Ranker(DraftedCatalogue(catalogue), profile)
        # rank-bm25 does okapi's arithmetic, so its speed is not ours to promise.
        rounds, query_target, edit_target = (1, None, None) if profile.id == "okapi" else (5, 3, 100)
        what = f"{profile.id} query, {len(catalogue):,} tools"
        ours = median_over(partial(ranker.select, top=TOP), queries, rounds)
        if profile.id == "verb-gate":
            yield Row(what, ours, "rank-bm25", median_over(_rank_bm25(texts), queries), times_as_fast=100)
        yield Row(what, ours, "bm25s", median_over(bm25s_query, queries), times_as_fast=query_target)
        edited = median_over(partial(_edit_and_query, ranker), queries, rounds)
        yield Row(f"{profile.id} edit, then query", edited, "bm25s indexing", indexing, times_as_fast=edit_target)
