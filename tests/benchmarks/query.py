"""One query on the large catalogue, from the prompt's text to the top ten, beside two BM25 libraries."""

import re
from collections.abc import Callable, Iterator

import bm25s
from rank_bm25 import BM25Okapi

from tests.benchmarks.measure import TOP, Row, large_catalogue, median_over, prompts
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.profiles import load_profile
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


def run() -> Iterator[Row]:
    catalogue, queries = large_catalogue(), prompts()
    texts = [f"{tool.name.replace('_', ' ')} {tool.description}" for tool in catalogue]
    ranker = Ranker(DraftedCatalogue(catalogue), load_profile("verb-gate"))
    what = f"verb-gate query, {len(catalogue):,} tools"
    ours = median_over(lambda prompt: ranker.select(prompt, TOP), queries)
    yield Row(what, ours, "rank-bm25", median_over(_rank_bm25(texts), queries), times_as_fast=100)
    yield Row(what, ours, "bm25s", median_over(_bm25s(texts), queries))
