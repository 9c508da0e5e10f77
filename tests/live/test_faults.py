import asyncio
import json

import pytest

from tests.live.scripted import Raw, calls, in_turn, plan_for, says, scripted_model
from tests.support import catalogue_of, definition
from toolsift.live import client
from toolsift.live.batch import run_batch
from toolsift.live.results import passed
from toolsift.suite.case import Case

SEND, DONE = calls(("send", {"to": "Ada"})), says("Done.")
TRANSIENT = [
    Raw(429, {"error": {"message": "Oops"}}, {"Retry-After": "0"}),
    Raw(503, "<html>Oops</html>"),
    Raw(200, {"error": {"code": 502, "message": "Oops"}}),
    Raw(200, {"choices": [{"finish_reason": "error", "error": {"message": "Oops"}}]}),
    Raw(200, "Oops"),
]


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.setattr(client, "RETRY_WAITS", (0, 0))

    def play(*replies, mode="disabled", **settings):
        catalogue = catalogue_of(definition("send", "Sends.", to="Whom."))
        cases = [Case(id="a", prompt="Send it", expected=("send",))]
        with scripted_model(in_turn(*replies)) as server:
            plan = plan_for(server, tmp_path, catalogue, cases, modes=(mode,), **settings)
            return asyncio.run(run_batch(plan))[0], server.requests

    return play


@pytest.mark.parametrize("fault", TRANSIENT)
def test_a_passing_failure_is_retried_and_recorded(play, fault):
    run, _ = play(fault, SEND, DONE)
    assert passed(run)
    assert (run.steps[0].kind, run.n_iterations) == ("retry", 2)
    assert "Oops" in run.steps[0].fault


@pytest.mark.parametrize(
    ("fault", "attempts"),
    [(Raw(500, "Oops"), 3), (Raw(400, "Oops"), 1), (Raw(200, {"error": {"code": 402, "message": "Oops"}}), 1)],
)
def test_a_lasting_failure_ends_the_run_and_keeps_its_steps(play, fault, attempts):
    run, requests = play(SEND, fault)
    assert (run.ended, len(requests), len(run.underlying_tool_calls)) == ("provider", 1 + attempts, 1)
    assert "Oops" in run.error


@pytest.mark.parametrize("empty", [says(None), says(" "), Raw(200, {"choices": []})])
def test_an_empty_reply_gets_another_chance(play, empty):
    run, _ = play(empty, SEND, empty)
    assert [step.kind for step in run.steps] == ["empty", "call", "empty", "empty"]
    assert (run.ended, passed(run)) == ("empty", False)


def test_parallel_calls_are_each_answered_even_without_ids(play):
    call = {"function": {"name": "send", "arguments": {"to": "Ada"}}}
    run, requests = play(says(None, tool_calls=[call, call]), DONE)
    assert [step.iteration for step in run.steps] == [1, 1]
    *_, asked, first, second = requests[1].body["messages"]
    assert [each["id"] for each in asked["tool_calls"]] == [first["tool_call_id"], second["tool_call_id"]]
    assert first["tool_call_id"] != second["tool_call_id"]


@pytest.mark.parametrize("arguments", ['{"to": ', "[]", '{"to": NaN}', '{"to": 1}', "[" * 5000], ids=range(5))
def test_bad_arguments_are_refused_with_the_reason(play, arguments):
    run, requests = play(calls(("send", arguments)), DONE)
    assert json.loads(requests[1].results[0]) == {"error": run.steps[0].fault}
    assert isinstance(json.loads(requests[1].body["messages"][-2]["tool_calls"][0]["function"]["arguments"]), dict)
    assert (run.underlying_tool_calls, run.error, passed(run)) == ((), None, False)


def test_invented_tools_are_recorded(play):
    run, _ = play(calls(("fly", {}), ("tool_search", {"query": "send"})), SEND, DONE)
    assert [step.kind for step in run.steps] == ["invented", "invented", "call"]
    assert passed(run)


def test_the_bridge_refuses_what_hermes_does(play):
    wrong = [
        ("tool_search", {"query": " "}),
        ("tool_search", "{"),
        ("tool_describe", {}),
        ("tool_describe", {"name": "fly"}),
        ("tool_call", {"name": "tool_search"}),
        ("tool_call", {"name": "send", "arguments": [1]}),
        ("send", {}),
    ]
    right = [
        ("tool_search", {"query": "send", "limit": "x"}),
        ("tool_call", {"name": "send", "arguments": '{"to":"A"}'}),
    ]
    run, _ = play(calls(*wrong, *right), DONE, mode="enabled")
    assert [bool(step.fault) for step in run.steps] == [True] * 7 + [False] * 2
    assert run.bridge_calls[1].args == {"_raw": "{"}
    assert [(call.name, call.args) for call in run.underlying_tool_calls] == [("send", {"to": "A"})]


@pytest.mark.parametrize(("cap", "ended"), [({"max_iterations": 3}, "iterations"), ({"max_tokens": 300}, "tokens")])
def test_caps(play, cap, ended):
    run, requests = play(SEND, **cap)
    assert (run.ended, len(requests), passed(run)) == (ended, 3, False)


def test_half_a_surrogate_pair_is_survived(play):
    assert passed(play(calls(("send", {"to": "\ud83d"})), says("\ud83d"))[0])


def test_every_reply_is_capped_so_that_a_model_cannot_run_on(tmp_path):
    with scripted_model() as server:
        asyncio.run(run_batch(plan_for(server, tmp_path, max_reply_tokens=77)))
    assert {request.body["max_tokens"] for request in server.requests} == {77}
