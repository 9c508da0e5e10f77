import asyncio
import json
from dataclasses import replace

import pytest

from tests.live.scripted import HANG, Raw, calls, in_turn, plan_for, says, scripted_model, well_behaved
from tests.support import catalogue_of, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ToolsiftError
from toolsift.io.guard import WriteGuard
from toolsift.live.batch import run_batch
from toolsift.live.folder import load_folder
from toolsift.live.results import passed
from toolsift.live.toolset import BRIDGE_NAMES
from toolsift.ranking.ranker import Ranker
from toolsift.suite.case import Case


@pytest.fixture
def server():
    with scripted_model() as server:
        yield server


def run(plan, **callbacks):
    return asyncio.run(run_batch(plan, **callbacks))


def test_the_five_scenarios_pass_in_both_modes(server, tmp_path):
    plan, counts = plan_for(server, tmp_path), []
    runs = run(plan, progress=lambda *count: counts.append(count))
    assert [passed(each) for each in runs] == [True] * 10
    assert counts == [(done, 10) for done in range(11)]
    assert len(load_folder(tmp_path).transcripts) == plan.size
    mixed = runs[6]
    assert [step.kind for step in mixed.steps] == ["call", "search", "describe", "call"]
    assert "slack_send_message" in mixed.steps[1].found
    assert (mixed.n_iterations, mixed.usage.prompt_tokens, mixed.format) == (5, 500, 1)
    offers = {tuple(each.tools) for each in server.requests if each.prompt == mixed.prompt}
    assert offers == {(*plan.cases[3].core, *BRIDGE_NAMES), tuple(tool.name for tool in plan.catalogue.base)}


def test_the_third_mode_offers_what_the_profile_sends(server, tmp_path):
    plan = plan_for(server, tmp_path, modes=("ranked",))
    for case, transcript in zip(plan.cases, run(plan), strict=True):
        selection = Ranker(plan.catalogue, plan.ranking_profile).select(case.prompt)
        slots = range(len(plan.catalogue)) if selection.fallback else selection.sent
        offered = {*case.core, *(plan.catalogue.tool(slot).name for slot in slots)}
        assert set(next(each.tools for each in server.requests if each.prompt == case.prompt)) == offered
        assert passed(transcript) == offered.issuperset(case.expected)


def test_a_search_sees_its_own_version_and_no_core_tool(server, tmp_path):
    base = DraftedCatalogue(catalogue_of(evt="Makes one.", clock="Times a meeting.", other="Else."))
    drafted = base.with_draft(replace(base.draft(0), tool=replace(base.tool(0), name="book", description="A meeting.")))
    server.script = lambda request: says("No.") if request.results else calls(("tool_search", {"query": "meeting"}))
    cases = [Case(id="a", prompt="Meet", expected=("evt",), core=("clock",))]
    old, new = run(plan_for(server, tmp_path, drafted, cases, modes=("enabled",), versions=("original", "drafts")))
    assert (old.steps[0].found, old.expected_underlying_tools) == ((), ("evt",))
    assert (new.steps[0].found, new.expected_underlying_tools) == (("book",), ("book",))
    assert json.loads(new.steps[0].result)["total_available"] == 2
    assert old.catalogue_fingerprint != new.catalogue_fingerprint


def test_forbidden_and_clashing_names_are_mapped_there_and_back(server, tmp_path):
    one = source_of("one", **{"a.b": "", "a_b": "", "get": "", "tool_search": "", "x" * 70: ""})
    own = ["a.b", "a_b", "one/get", "one/tool_search", "x" * 70, "two/get"]
    server.script = lambda asked: says("Done.") if asked.results else calls(*((name, {}) for name in asked.tools))
    cases = [Case(id="a", prompt="All", expected=tuple(own), results={"two/get": "canned"})]
    catalogue = Catalogue([one, source_of("two", get="")])
    (transcript,) = run(plan_for(server, tmp_path, catalogue, cases, modes=("disabled",)))
    assert server.requests[0].tools == ["a_b_2", "a_b", "one_get", "one_tool_search", "x" * 64, "two_get"]
    assert [call.name for call in transcript.underlying_tool_calls] == own
    assert server.requests[1].results == ['{"ok": true}'] * 5 + ["canned"]
    assert passed(transcript)


def test_a_cancelled_batch_keeps_what_finished_and_resumes(server, tmp_path):
    plan = plan_for(server, tmp_path, concurrency=2)
    server.script = lambda request: well_behaved(request) if request.prompt == plan.cases[0].prompt else HANG

    async def cancel():
        task = asyncio.create_task(run_batch(plan))
        async with asyncio.timeout(20):
            while sum(each.prompt != plan.cases[0].prompt for each in server.requests) < 2:
                await asyncio.sleep(0.01)
        task.cancel()
        await asyncio.wait([task], timeout=2)
        assert task.cancelled()

    asyncio.run(cancel())
    assert len(load_folder(tmp_path).transcripts) == 2
    assert len(server.requests) == 4 + 2 + plan.concurrency
    server.script, server.requests = well_behaved, []
    assert [passed(each) for each in run(plan)] == [True] * 10
    assert plan.cases[0].prompt not in {each.prompt for each in server.requests}


def test_a_provider_error_ends_one_run_and_only_that_runs_again(server, tmp_path):
    plan = plan_for(server, tmp_path, modes=("disabled",))
    server.script = lambda request: Raw(400, "no") if request.prompt == plan.cases[0].prompt else well_behaved(request)
    assert [passed(each) for each in run(plan)] == [False, True, True, True, True]
    server.script, server.requests = well_behaved, []
    assert all(map(passed, run(plan)))
    assert {each.prompt for each in server.requests} == {plan.cases[0].prompt}


def test_a_different_run_is_not_overwritten(server, tmp_path):
    server.script = in_turn(says("Hello."))
    plan = plan_for(server, tmp_path, catalogue_of(a="A."), [Case(id="a", prompt="Hi")])
    run(plan)
    changes = {
        "model": {"endpoint": replace(plan.endpoint, model="other")},
        "catalogue": {"catalogue": DraftedCatalogue(catalogue_of(a="B."))},
        "prompt": {"cases": [Case(id="a", prompt="Bye")]},
        "host": {"search_profile": plan.ranking_profile},
        "version of the case": {"cases": [Case(id="a", prompt="Hi", expected=("a",))]},
    }
    for what, change in changes.items():
        with pytest.raises(ToolsiftError, match=f"another {what}"):
            run(replace(plan, **change))
    assert len(run(replace(plan, repeats=2))) == len(server.requests) == 4
    (tmp_path / "a__enabled.json").write_text("mine")
    with pytest.raises(ToolsiftError, match="not this run's transcript"):
        run(plan)


def test_an_unknown_tool_is_refused_before_anything_runs(server, tmp_path):
    with pytest.raises(ToolsiftError, match="No tool is called nope"):
        run(plan_for(server, tmp_path, cases=[Case(id="a", prompt="Hi", expected=("nope",))]))
    assert not server.requests


@pytest.mark.parametrize("name", ["_summary.json", "pay__enabled.json"])
def test_an_input_in_the_folder_is_refused_before_the_model_is_asked(tmp_path, name):
    (tmp_path / name).write_text("[]")
    guard = WriteGuard()
    guard.add_input(tmp_path / name, "the suite")
    with scripted_model() as model, pytest.raises(ToolsiftError, match="it is the suite"):
        asyncio.run(run_batch(plan_for(model, tmp_path, cases=[Case(id="pay", prompt="Pay.")], guard=guard)))
    assert not model.requests
    assert (tmp_path / name).read_text() == "[]"
