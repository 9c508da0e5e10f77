"""A query on the large catalogue, from its text to the top ten, alone and after an edit, beside two libraries."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import bm25s
from rank_bm25 import BM25Okapi

from tests.benchmarks.measure import (
    MEASURED_APART,
    TOP,
    Row,
    large_catalogue,
    median_of,
    median_over,
    middle_pair,
    prompts,
    seconds,
)
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import builtin_profiles
from toolsift.ranking.ranker import Ranker

_WORD = re.compile(r"[a-z0-9]+")
_TURNS = 3


def _rank_bm25(texts: list[str]) -> Callable[[str], object]:
    index = BM25Okapi([_WORD.findall(text.lower()) for text in texts])
    return lambda prompt: index.get_top_n(_WORD.findall(prompt.lower()), texts, TOP)


def bm25s_search(texts: list[str]) -> Callable[[str], object]:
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


def _first_use(catalogue: Catalogue, profile: Profile) -> Callable[[str], object]:
    """Indexes anew, and gives the query."""
    query = partial(Ranker(DraftedCatalogue(Catalogue(catalogue.sources)), profile).select, top=TOP)
    query("list")
    return query


def run(size: int) -> Iterator[Row]:
    catalogue, queries = large_catalogue(size), prompts()
    texts = [f"{tool.name.replace('_', ' ')} {tool.description}" for tool in catalogue]
    bm25s_query, indexing = bm25s_search(texts), median_of(lambda: bm25s_search(texts), 3 if size == 1 else 1)
    # rank-bm25, which also does okapi's arithmetic, is too slow for every prompt at ten times the size.
    few = queries[::size]
    rank_bm25 = _rank_bm25(texts)
    for profile in builtin_profiles():
        if profile.meaning:
            continue
        first_use = seconds(_first_use, catalogue, profile)
        yield Row(f"{profile.id} indexing", first_use, "bm25s indexing", indexing)
        ranker, what = Ranker(DraftedCatalogue(catalogue), profile), f"{profile.id} query"
        query, edit = partial(ranker.select, top=TOP), partial(_edit_and_query, ranker)
        if profile.id == "okapi":
            yield Row(what, median_over(query, few, 1), "bm25s", median_over(bm25s_query, few, 3))
            continue
        if profile.id in MEASURED_APART:
            # Each prompt once to an index, since a host that gives points remembers what recent words earn.
            fresh = (_first_use(catalogue, profile) for _ in range(_TURNS))
            ours, peer = middle_pair((median_over(each, few, 1), median_over(rank_bm25, few, 1)) for each in fresh)
            yield Row(what, ours, "rank-bm25", peer, times_as_fast=5)
            yield Row(f"{profile.id} edit, then query", median_over(edit, queries, 3), "bm25s indexing", indexing)
            continue
        turns = range(_TURNS)
        ours, peer = middle_pair((median_over(query, queries), median_over(bm25s_query, queries, 3)) for _ in turns)
        yield Row(what, ours, "bm25s", peer, times_as_fast=2 if profile.id == "sift" else 3)
        ours, peer = middle_pair((median_over(query, few), median_over(rank_bm25, few, 1)) for _ in turns)
        yield Row(what, ours, "rank-bm25", peer, times_as_fast=50)
        edited = median_over(edit, queries, 3)
        yield Row(f"{profile.id} edit, then query", edited, "bm25s indexing", indexing, times_as_fast=100)
