import pytest

from tests.live.runs import SAMPLES, call, run_of, search
from toolsift.live.folder import load_folder
from toolsift.live.results import FailureCause, outcome, passed, queries_of, timeline
from toolsift.live.transcript import RecordedCall, TranscriptStep

NONE = {"expected_underlying_tools": []}


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (run_of(call("send"), call("extra")), None),
        (run_of(call("send", "no text"), call("send")), None),
        (run_of(**NONE), None),
        (run_of(call("b"), any_of=["a", "b"], **NONE), None),
        (run_of(call("list"), never=["delete"], **NONE), None),
        (run_of(call("send"), any_of=["a", "b"]), FailureCause.NEVER_SEARCHED),
        (run_of(), FailureCause.NEVER_SEARCHED),
        (run_of(search("q", "other")), FailureCause.NOT_FOUND),
        (run_of(search("q"), search("r", "send")), FailureCause.NOT_CHOSEN),
        (run_of(search("", fault="blank")), FailureCause.BAD_ARGUMENTS),
        (run_of(call("send", "no text")), FailureCause.BAD_ARGUMENTS),
        (run_of(call("send"), error="Rate limit reached"), FailureCause.PROVIDER_ERROR),
        (run_of(error="Stopped at the cap of 15 iterations.", ended="iterations"), FailureCause.HIT_CAP),
        (run_of(error="Nothing came.", ended="empty"), FailureCause.EMPTY_REPLIES),
        (run_of(error="Toolsift failed.", ended="internal"), FailureCause.ERROR),
        (run_of(search("q", "send"), TranscriptStep(kind="invented", name="send")), FailureCause.SKIPPED_BRIDGE),
        (run_of(search("q", "send"), call("tool_call", "not JSON")), FailureCause.BAD_ARGUMENTS),
        (
            run_of(call("send"), TranscriptStep(kind="invented", name="delete"), never=["delete"]),
            FailureCause.FORBIDDEN_TOOL,
        ),
        (run_of(tool_search_enabled=False), FailureCause.OFFERED_NOT_CHOSEN),
        (run_of(offered=["send"]), FailureCause.OFFERED_NOT_CHOSEN),
        (run_of(tool_search_enabled=False, ranked_first=True, offered=[]), FailureCause.NOT_OFFERED),
        (run_of(call("send"), call("delete", "no id"), never=["delete"]), FailureCause.FORBIDDEN_TOOL),
        (run_of(search("q"), **NONE), FailureCause.NEEDLESS_CALL),
        (run_of(TranscriptStep(kind="invented", name="calculate"), **NONE), FailureCause.NEEDLESS_CALL),
    ],
)
def test_causes(run, cause):
    result = outcome(run)
    assert (result.cause, result.passed, passed(run), bool(result.detail)) == (cause, not cause, not cause, bool(cause))


def test_a_transcript_of_hermes_says_only_what_can_be_known():
    _, run = load_folder(SAMPLES / "hermes").transcripts
    assert passed(run)
    assert [step.kind for step in timeline(run)] == ["search", "describe", "call"]
    assert queries_of(run) == ["slack", "post"]
    missed = run.model_copy(update={"bridge_calls": run.bridge_calls[:1], "underlying_tool_calls": ()})
    assert outcome(missed).cause is FailureCause.SEARCHED_NOT_CALLED
    assert outcome(run.model_copy(update={"error": "Traceback\nKeyError: 1\n"})) == (
        False,
        FailureCause.ERROR,
        "KeyError: 1",
    )


@pytest.mark.parametrize("args", [None, "text", {"_raw": "{"}, {"query": 3, "name": [], "names": {}}])
def test_odd_bridge_arguments(args):
    calls = [RecordedCall(name=name, args=args) for name in ("tool_search", "tool_describe", "tool_call")]
    run = run_of(steps=None, bridge_calls=calls)
    assert (len(timeline(run)), queries_of(run), passed(run)) == (3, [], False)
