"""How often each profile finds the right tool, on three labelled sets: python -m tests.benchmarks.quality [ID...]

Toolsift's own profiles were tuned on the cases whose id has an even first SHA-256 byte. The rest are held out.
"""

import hashlib
import sys
from statistics import mean
from time import perf_counter

from tests.benchmarks.measure import data_file
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.loading import load_catalogue
from toolsift.cli.output import print_table
from toolsift.errors import ToolsiftError
from toolsift.ranking.profile_files import builtin_ids, load_profile
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.semantic.embeddings import embeddings_of
from toolsift.suite.evaluation import SuiteResult
from toolsift.suite.files import load_suite
from toolsift.suite.verdict import evaluate

SETS = ("azure-mcp", "bfcl-live", "metatool")
TOP = 5


def is_held_out(case) -> bool:
    return hashlib.sha256(case.id.encode()).digest()[0] % 2 == 1


def held_out(results: SuiteResult) -> SuiteResult:
    kept = [pair for pair in zip(results.cases, results.by_case, strict=True) if is_held_out(pair[0])]
    return SuiteResult(results.ranker, *zip(*kept, strict=True))


def pair(*all_results: SuiteResult) -> str:
    hit, recall = (mean(getattr(each.metrics, name) for each in all_results) for name in ("hit_at_1", "recall_at_k"))
    return f"{hit * 100:.1f} / {recall * 100:.1f}"


def row(profile_id, sets):
    whole, tokens, times = [], [], []
    # Or the second embedding profile would be timed on the first one's prompts.
    embeddings_of.cache_clear()
    for catalogue, cases in sets:
        ranker = Ranker(catalogue, load_profile(profile_id))
        start = perf_counter()
        whole.append(evaluate(ranker, cases, TOP))
        times.append((perf_counter() - start) / len(cases))
        selections = (ranker.select(case.prompt, TOP) for case in cases)
        tokens.append(mean(catalogue.estimated_tokens if each.fallback else each.sent_tokens for each in selections))
    means = pair(*whole), pair(*map(held_out, whole)), f"{mean(each.metrics.mrr for each in whole):.3f}"
    return [profile_id, *map(pair, whole), *means, f"{mean(tokens):,.0f}", f"{mean(times) * 1000:.2f}"]


def main(profile_ids):
    sets = [
        (
            DraftedCatalogue(load_catalogue([data_file("labelled", name, "tools.json")])),
            [case for case in load_suite(data_file("labelled", name, "cases.jsonl")) if case.expected],
        )
        for name in SETS
    ]
    rows = []
    for profile_id in profile_ids or builtin_ids():
        try:
            rows.append(row(profile_id, sets))
        except ToolsiftError as error:
            print(f"{profile_id} was left out: {error}", file=sys.stderr)
    print(f"hit@1 / recall@{TOP} in percent. Tokens are estimates, for the top {TOP} or the host's fallback.")
    print_table(["Profile", *SETS, "Mean", "Held out", "MRR", "Tokens sent", "ms a prompt"], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
