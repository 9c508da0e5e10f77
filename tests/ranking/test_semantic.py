"""Ranking by meaning, on the real model."""

import os
import sqlite3
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from tests.support import catalogue_of, composio, select
from toolsift.advice.diagnosis import second_opinion
from toolsift.advice.suggestions import advise
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ToolsiftError
from toolsift.ranking.profile_files import load_profile
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.rivals import rank_in_own_source
from toolsift.ranking.semantic import availability
from toolsift.ranking.semantic.availability import MODEL_VARIABLE, files_of
from toolsift.ranking.semantic.embeddings import Encoder, embeddings_of
from toolsift.ranking.semantic.queue import EmbeddingQueue

PROMPT = "will it rain tomorrow"
WEATHER, MAIL = 0, 1


def tools():
    return DraftedCatalogue(
        catalogue_of(
            forecast="Needs an API key. Gives the weather outlook for a city.",
            send_mail="Sends an email to a recipient.",
            add_numbers="Adds two numbers.",
        )
    )


def edited(catalogue, slot, description):
    draft = catalogue.draft(slot)
    return catalogue.with_draft(replace(draft, tool=replace(draft.tool, description=description)))


@pytest.fixture(autouse=True)
def _fresh_process(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    embeddings_of.cache_clear()
    yield
    embeddings_of.cache_clear()


@pytest.fixture
def embedded(embedding_model, monkeypatch):
    """Every text that reaches the model."""
    texts, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, text: texts.append(text) or encode(self, text))
    return texts


@pytest.mark.parametrize("profile", ["semantic", "hybrid"])
def test_a_tool_is_found_with_no_shared_word_and_its_nearest_sentence_is_quoted(profile):
    selection = select(tools(), PROMPT, profile)
    assert selection.sent[0] == WEATHER
    (meaning,) = selection.explain(WEATHER).children
    assert "“Gives the weather outlook for a city.”" in meaning.children[0].label
    assert selection.component_values("meaning")[WEATHER] == meaning.value
    assert select(tools(), " \n", profile).sent == []


def test_hybrid_is_the_cosine_and_a_share_of_sift(embedding_model):
    words, cosines, both = (select(tools(), "email two", name).scores for name in ("sift", "semantic", "hybrid"))
    assert both == pytest.approx(cosines + load_profile("hybrid").meaning.words * words / words.max())


def test_a_tool_named_outright_stays_first(embedding_model):
    assert select(tools(), "use add_numbers: weather outlook forecast for a city, rain", "hybrid").sent[0] == 2


def test_hybrid_reaches_the_content_search(embedding_model):
    selection = select(composio("gmail"), "find job opportunities from the last 5 days", "hybrid", top=12)
    assert "GMAIL_FETCH_EMAILS" in [selection.catalogue.tool(slot).name for slot in selection.sent]


def test_an_edit_embeds_one_tool(embedded):
    catalogue = tools()
    select(catalogue, PROMPT, "hybrid")
    embedded.clear()
    select(edited(catalogue, MAIL, "Posts a letter."), PROMPT, "hybrid")
    assert embedded == ["send mail: Posts a letter."]


def test_the_next_process_reads_tools_from_disk_but_no_prompt(embedded):
    first = select(tools(), PROMPT, "hybrid").scores.tolist()
    embeddings_of.cache_clear()
    embedded.clear()
    assert select(tools(), PROMPT, "hybrid").scores.tolist() == first
    assert embedded == [PROMPT]


def spoil_vectors(path):
    database = sqlite3.connect(path, isolation_level=None)
    database.execute("UPDATE vectors SET vector = x'010203'")
    database.close()


@pytest.mark.parametrize("spoil", [lambda path: path.write_bytes(b"rubbish" * 500), spoil_vectors])
def test_a_corrupt_cache_is_rebuilt(embedded, tmp_path, spoil):
    first = select(tools(), PROMPT, "hybrid").scores.tolist()
    spoil(*(tmp_path / "cache").rglob("*.sqlite"))
    for expected in (4, 1):
        embeddings_of.cache_clear()
        embedded.clear()
        assert select(tools(), PROMPT, "hybrid").scores.tolist() == first
        assert len(embedded) == expected


def test_a_cache_that_cannot_be_written_is_done_without(embedding_model, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert select(tools(), PROMPT, "hybrid").sent[0] == WEATHER


def select_at_once(catalogue, queue, profile="semantic"):
    return Ranker(catalogue, load_profile(profile), queue).select(PROMPT)


def test_a_ranker_with_a_queue_never_embeds_and_the_queue_catches_up(embedded):
    catalogue, calls, shares, stop = tools(), [], [], threading.Event()
    queue = EmbeddingQueue(lambda: calls.append(1))
    assert select_at_once(catalogue, queue).sent == embedded == []
    assert calls
    stop.set()
    queue.catch_up(None, stop)
    assert queue.is_behind
    queue.catch_up(shares.append)
    assert (embedded[0], shares[-1], queue.is_behind) == (PROMPT, 1, False)
    assert select_at_once(catalogue, queue).sent[0] == WEATHER


def test_a_queued_draft_keeps_its_last_vector(embedding_model):
    catalogue = tools()
    before = select(catalogue, PROMPT, "semantic").scores[MAIL]
    queue = EmbeddingQueue(lambda: None)

    def score(description):
        return select_at_once(edited(catalogue, MAIL, description), queue).scores[MAIL]

    assert score("Says if it will rain") == before
    queue.catch_up()
    assert score("Says if it will rain") == score("Says if it will rain or") > before


def test_rankers_derived_from_one_with_a_queue_never_embed(embedded):
    queue = EmbeddingQueue(lambda: None)
    catalogue = DraftedCatalogue(Catalogue([*tools().base.sources, *composio("gmail").sources]))
    ranker = Ranker(catalogue, load_profile("hybrid"), queue)
    ranker.with_catalogue(edited(catalogue, MAIL, "Posts a letter.")).select(PROMPT)
    rank_in_own_source(ranker.select(PROMPT), WEATHER)
    advise(ranker.select(PROMPT), WEATHER)
    second_opinion(select_at_once(catalogue, queue, "verb-gate"), WEATHER)
    assert embedded == []
    assert select(tools(), PROMPT, "hybrid").sent[0] == WEATHER


def test_catching_up_never_downloads(embedding_model, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    assert not availability.is_ready(load_profile("hybrid"))
    queue = EmbeddingQueue(lambda: None)
    select_at_once(tools(), queue, "hybrid")
    with pytest.raises(ToolsiftError, match="not been downloaded"):
        queue.catch_up()
    assert not queue.is_behind


def test_a_failed_download_is_announced_and_names_the_way_round(embedding_model, monkeypatch, tmp_path, capsys):
    def refuse(*_, **__):
        raise OSError("no route")

    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(ToolsiftError, match=f"no route.*{MODEL_VARIABLE}"):
        select(tools(), PROMPT, "hybrid")
    assert "about 90 MB" in capsys.readouterr().err


def test_the_model_may_be_a_folder(embedding_model, monkeypatch):
    monkeypatch.setenv(MODEL_VARIABLE, str(files_of(load_profile("hybrid").meaning.model).tokenizer.parent))
    assert select(tools(), PROMPT, "semantic").sent[0] == WEATHER


@pytest.mark.parametrize(
    ("names", "cause"), [([], "no model in"), (["tokenizer.json", "model.onnx"], "cannot be used")]
)
def test_a_folder_without_a_model_says_so(embedding_model, monkeypatch, tmp_path, names, cause):
    for name in names:
        (tmp_path / name).write_text("rubbish")
    monkeypatch.setenv(MODEL_VARIABLE, str(tmp_path))
    with pytest.raises(ToolsiftError, match=cause):
        select(tools(), PROMPT, "hybrid")


def test_without_the_extra_hybrid_says_how_to_get_it_and_sift_works(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert not availability.is_ready(load_profile("hybrid"))
    with pytest.raises(ToolsiftError, match=r"toolsift\[semantic\]"):
        select(tools(), PROMPT, "hybrid")
    assert availability.is_ready(load_profile("sift"))
    assert select(tools(), "send an email", "sift").sent[0] == MAIL


def test_the_libraries_keep_no_record_of_their_use(embedding_model, tmp_path):
    environ = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    environ |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    script = "import toolsift; toolsift.Selector([{'name': 'a', 'description': 'b'}], 'hybrid').select('c')"
    subprocess.run([sys.executable, "-c", script], env=environ, check=True)
    assert [path for path in tmp_path.rglob("*") if "onnxruntime" in path.name] == []
