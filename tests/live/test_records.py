import json
import re

import pytest

from tests.live.runs import SAMPLES, call, run_of
from tests.support import write_json
from toolsift.errors import ToolsiftError
from toolsift.live import folder
from toolsift.live.folder import file_name, load_folder, save


def test_names():
    assert file_name("A_obvious_single", "enabled") == "A_obvious_single__enabled.json"
    assert file_name("a", "disabled") == "a__disabled.json"
    assert file_name("a", "ranked", "original", 3) == "a__ranked_original_3.json"


def test_any_id_has_a_safe_file_of_its_own(tmp_path):
    ids = ["a/b", "a_b", "a\\b", "../a", "", ".", "con.x", "é", "è", "x" * 400, "x" * 401, "Ab", "ab", "_summary"]
    for _ in range(2):
        names = [save(tmp_path, run_of(scenario_id=each)).name for each in ids]
    assert len({name.lower() for name in names}) == len(ids)
    assert all(re.fullmatch(r"(?!con\.|\.)[\w.+-]{1,130}", name, re.ASCII) for name in names)
    assert sorted(run.scenario_id for run in load_folder(tmp_path).transcripts) == sorted(ids)


def test_a_file_starts_with_hermes_fields_and_is_cut_and_masked(tmp_path):
    calls = [{"name": "send", "args": {"long": "x" * 350, "short": "x" * 300}}]
    path = save(tmp_path, run_of(underlying_tool_calls=calls, elapsed_seconds=1.236, error="Bad sk-" + "a1" * 15))
    record = json.loads(path.read_bytes())
    assert list(record)[:13] == list(json.loads((SAMPLES / "hermes/greet__enabled.json").read_bytes()))
    kept = {"long": "x" * 300 + "… [50 more characters]", "short": "x" * 300}
    assert record["underlying_tool_calls"][0]["args"] == kept
    assert (record["elapsed_seconds"], record["error"]) == (1.24, "Bad [masked]")
    assert json.loads(save(tmp_path, load_folder(tmp_path).transcripts[0]).read_bytes()) == record


def test_the_summary_follows_the_folder_and_reads_no_file_twice(tmp_path, monkeypatch):
    (tmp_path / "greet__enabled.json").write_bytes((SAMPLES / "hermes/greet__enabled.json").read_bytes())
    gone = save(tmp_path, run_of(scenario_id="gone"))
    monkeypatch.setattr(folder, "read_text", lambda path: pytest.fail(f"read {path} again"))
    gone.unlink()
    save(tmp_path, run_of())
    save(tmp_path, run_of(call("send")))
    rows = json.loads((tmp_path / "_summary.json").read_bytes())
    assert [(row["scenario"], row["n_bridge"], row["n_underlying"]) for row in rows] == [("greet", 3, 1), ("s", 0, 1)]


def test_format_1_still_opens():
    (run,), problems = load_folder(SAMPLES / "format-1")
    assert (run.format, run.steps[0].found, run.usage.prompt_tokens) == (1, ("slack_send_message",), 700)
    assert not problems


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "Update Toolsift"),
        ({"bridge_calls": 3}, "bridge_calls"),
        ({"expected_underlying_tools": None}, "is missing"),
        ({"elapsed_seconds": "NaN"}, "elapsed_seconds"),
    ],
)
def test_a_bad_file_hides_no_other(tmp_path, change, message):
    good = json.loads(save(tmp_path, run_of()).read_bytes())
    write_json(tmp_path / "a.json", {**good, **change})
    (tmp_path / "b.json").write_text("{")
    transcripts, (first, second) = load_folder(tmp_path)
    assert len(transcripts) == 1
    assert message in first
    assert "b.json" in second


def test_no_transcripts(tmp_path):
    with pytest.raises(ToolsiftError, match="no transcripts"):
        load_folder(tmp_path)
