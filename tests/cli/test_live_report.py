import json

from tests.live.runs import SAMPLES, call, run_of
from toolsift.live.folder import save


def test_transcripts_of_hermes(toolsift):
    status, out, _ = toolsift("live-report", str(SAMPLES / "hermes"))
    assert status == 0
    assert "search “slack; post” → describe slack_send_message → slack_send_message" in out
    assert "Extra cost of searching: +3 calls, +2 s" in out
    assert "One run cannot show" in out


def test_a_failure_has_its_cause_and_a_bad_file_its_warning(toolsift, tmp_path):
    save(tmp_path, run_of(final_response="\x1b[2J"))
    save(tmp_path, run_of(call("send"), repeat=2))
    status, out, err = toolsift("live-report", ".")
    assert status == 1
    assert "never searched" in out
    assert "1 of 2 (9–91%)" in out
    assert "\x1b" not in out
    assert "mail.json" in err
    report = json.loads(toolsift("live-report", ".", "--json").out)
    assert (report["total"], report["passed"], len(report["problems"])) == (2, 1, 1)
    assert [run["cause"] for run in report["scenarios"][0]["runs"]] == ["never searched", None]


def test_unusable_folders(toolsift):
    for folder in (".", "absent", "mail.json"):
        status, out, err = toolsift("live-report", folder)
        assert (status, out) == (2, "")
        assert folder in err
