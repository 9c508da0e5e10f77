"""The searching hosts' recorded answers, and rank-bm25's own."""

import re
from dataclasses import replace

import pytest
from rank_bm25 import BM25Okapi

from tests.support import catalogue_of, composio, composio_files, json_lines, select, sent, shared_data
from toolsift.__main__ import main
from toolsift.api import Ranking, Selector
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.loading import load_catalogue
from toolsift.ranking.profile_files import load_profile
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.reasons import reason_for


@pytest.mark.parametrize("profile", ["hermes", "hermes-gated", "codex", "fastmcp", "tinyagents", "pydantic-ai"])
def test_the_command_line_reproduces_every_line(profile, capsys):
    path = shared_data("rankings", f"{profile}.jsonl")
    lines = json_lines(path.read_text(encoding="utf-8"))
    (top,) = {line["top"] for line in lines}
    options = ["--prompts", str(path), "--profile", profile, "--top", str(top), "--json"]
    assert main(["rank", *map(str, composio_files()), *options]) == 0
    for printed, line in zip(json_lines(capsys.readouterr().out), lines, strict=True):
        ours, theirs = printed["ranked"], line["ranked"]
        assert [hit["score"] for hit in ours] == pytest.approx([hit["score"] for hit in theirs], rel=1e-5)
        for hit, expected in zip(ours, theirs, strict=True):
            allowed = [expected["name"]]
            if profile == "codex":
                allowed = [each["name"] for each in theirs if each["score"] == expected["score"]]
                allowed += line.get("tied_beyond_cut", []) if expected["score"] == theirs[-1]["score"] else []
            assert hit["name"] in allowed, line["prompt"]


def recorded_lines(*path):
    lines = json_lines(shared_data("rankings", *path).read_text(encoding="utf-8"))
    assert lines
    return lines


@pytest.mark.parametrize("profile", ["claude-code", "openclaw", "opencode", "cloudflare", "hermes-current"])
def test_a_host_with_a_fixed_order_reproduces_every_line_and_every_tie(profile):
    ranker = Ranker(DraftedCatalogue(composio()), load_profile(profile))
    for line in recorded_lines(f"{profile}.jsonl"):
        selection = ranker.select(line["prompt"], line["top"])
        expected = [hit["name"] for hit in line["ranked"]] + line.get("tied_beyond_cut", [])
        names = [composio().tools[slot].name for slot in selection.ranked[: len(expected)]]
        assert (names, len(selection.sent)) == (expected, len(line["ranked"])), line["prompt"]
        if profile == "claude-code":  # It shows no scores.
            continue
        scores = [hit["score"] for hit in Ranking(selection).to_json()["ranked"]]
        assert scores == pytest.approx([hit["score"] for hit in line["ranked"]], rel=1e-12), line["prompt"]
        if scores and scores[-1] is not None:
            last = selection.sent[-1]
            tied = [
                slot
                for slot in selection.ranked[len(scores) :]
                if selection.scores[slot] == scores[-1]
                and selection.is_ranked_first(slot) == selection.is_ranked_first(last)
            ]
            assert len(tied) == len(line.get("tied_beyond_cut", [])), line["prompt"]


def test_claude_code_reproduces_every_edge_case():
    catalogue = load_catalogue(sorted(shared_data("rankings", "claude-code.edge").glob("*.json")))
    selector = Selector(catalogue, "claude-code")
    for line in recorded_lines("claude-code.edge", "rankings.jsonl"):
        ranking = selector.select(line["prompt"], None if line.get("default_top") else line["top"])
        expected = [(hit["server"], hit["name"]) for hit in line["ranked"]]
        assert [(tool.source, tool.name) for tool in ranking.tools] == expected, line["prompt"]
    selection = select(catalogue, "contact", "claude-code")
    assert (selection.gated, len(selection.up_front)) == (3, 1)


def words(text):
    return [word.lower() for word in re.findall("[A-Za-z0-9]+", text)]


def test_okapi_is_the_library_called_directly():
    catalogue = composio()
    library = BM25Okapi([words(" ".join([tool.name, tool.description, *tool.parameters])) for tool in catalogue])
    for line in json_lines(shared_data("rankings", "hermes.jsonl").read_text(encoding="utf-8")):
        expected = library.get_scores(words(line["prompt"]))
        assert select(catalogue, line["prompt"], "okapi").scores == pytest.approx(expected, rel=1e-12)


def test_okapi_with_drafts_is_the_library_indexing_again():
    """Drafts are swapped into the library's index through its private parts, so this guards an upgrade of it."""
    assert set(vars(BM25Okapi([["word"]]))) == {
        *("k1", "b", "epsilon", "tokenizer"),
        *("corpus_size", "avgdl", "doc_freqs", "doc_len", "idf", "average_idf"),
    }
    catalogue = DraftedCatalogue(catalogue_of(send="mail out", read="mail in", drop="old mail", count="rows", ping=""))
    first = catalogue.draft(0)
    catalogue = catalogue.with_draft(replace(first, tool=replace(first.tool, description="mail mail rows far away")))
    catalogue = catalogue.with_draft(replace(catalogue.draft(4), removed=True))
    library = BM25Okapi([words(f"{tool.name} {tool.description}") for tool in map(catalogue.tool, range(4))])
    # In over half of the tools, in exactly half, only in a draft, and no longer in any.
    for prompt in ("mail", "rows", "far away", "out ping"):
        expected = [*library.get_scores(words(prompt)), 0]
        assert select(catalogue, prompt, "okapi").scores == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("names", "score", "reason"),
    [
        ("send_email", -0.2747, "over half"),
        ("send_email read_post", 0, "exactly half, which rank-bm25 weighs at zero"),
        ("send_email read_email", -0.1341, "a quarter of the mean rarity, which can be negative"),
        ("send_email read_post list_files", 0.5108, "in 1 of 3 tools"),
        ("send_email read_email list_files get_post", 0, "exactly half"),
    ],
)
def test_okapi_loses_true_matches_in_a_small_catalogue_and_says_why(names, score, reason):
    selection = select(catalogue_of(**dict.fromkeys(names.split(), "")), "email", "okapi")
    assert selection.scores[0] == pytest.approx(score, abs=5e-5)
    assert reason in selection.explain(0).children[0].children[0].label
    assert bool(selection.sent) is (score > 0)
    assert ("only scores above 0 are kept" in reason_for(selection, 0)) is (score <= 0)


@pytest.mark.parametrize("catalogue", [catalogue_of(), catalogue_of(发票="")])
def test_okapi_survives_a_catalogue_with_no_words(catalogue):
    assert sent(select(catalogue, "email", "okapi")) == []
