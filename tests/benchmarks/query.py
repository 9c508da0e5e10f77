"""A query on the large catalogue, from its text to the top ten, alone and after an edit, beside two libraries."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import bm25s
from rank_bm25 import BM25Okapi

from tests.benchmarks.measure import MEASURED_APART, TOP, Row, large_catalogue, median_of, median_over, prompts, seconds
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import builtin_profiles
from toolsift.ranking.ranker import Ranker

_WORD = re.compile(r"[a-z0-9]+")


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


def _first_use(catalogue: Catalogue, profile: Profile) -> None:
    Ranker(DraftedCatalogue(Catalogue(catalogue.sources)), profile).select("list", TOP)


def run(size: int) -> Iterator[Row]:
    catalogue, queries = large_catalogue(size), prompts()
    texts = [f"{tool.name.replace('_', ' ')} {tool.description}" for tool in catalogue]
    bm25s_query, indexing = bm25s_search(texts), median_of(lambda: bm25s_search(texts), 3 if size == 1 else 1)
    # rank-bm25, which also does okapi's arithmetic, is too slow for every prompt at ten times the size.
    few = queries[::size]
    rank_bm25_query = _rank_bm25(texts)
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
        # Again beside each profile, since a shared machine's speed drifts by more than the margins.
        rank_bm25 = median_over(rank_bm25_query, few, 1)
        if profile.id in MEASURED_APART:
            query("list")
            # Each prompt once, since a host that gives points remembers what recent words earn.
            yield Row(what, median_over(query, few, 1), "rank-bm25", rank_bm25, times_as_fast=5)
            yield Row(f"{profile.id} edit, then query", median_over(edit, queries, 3), "bm25s indexing", indexing)
            continue
        target = 2 if profile.id == "sift" else 3
        yield Row(what, median_over(query, queries), "bm25s", median_over(bm25s_query, queries, 3), target)
        yield Row(what, median_over(query, few), "rank-bm25", rank_bm25, times_as_fast=50)
        edited = median_over(edit, queries, 3)
        yield Row(f"{profile.id} edit, then query", edited, "bm25s indexing", indexing, times_as_fast=100)
