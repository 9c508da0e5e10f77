import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.audit.inputs import SOUND, TEXT, TWINS, audit_of, firing, taking
from tests.support import catalogue_of, definition, project_of, source_of, write_json
from toolsift.audit.loading import limit_of, outcome_label, outcome_of
from toolsift.audit.passed_on import passed_on
from toolsift.catalogue.catalogue import Catalogue
from toolsift.lint.linter import lint
from toolsift.lint.settings import Waiver
from toolsift.project.arguments import ServerOptions
from toolsift.project.auditing import draft_fixes
from toolsift.project.opening import Opener
from toolsift.project.project import Project

each_pair = pytest.mark.parametrize("twins", TWINS.values(), ids=TWINS)


def audit(*tools, hosts=()):
    return audit_of(project_of(catalogue_of(*tools)), *hosts)


def outcomes(done, slot):
    cells = {host.id: done.loading.on(slot, host) for host in done.scope.hosts}
    return {host: outcome_of(faults[0]) for host, faults in cells.items() if faults}


def passed(tool, host):
    done = audit(tool, hosts=[host])
    return passed_on(done.scope.catalogue, done.loading, 0, done.scope.hosts[0])


def served(tmp_path, *lists, **more):
    path = write_json(tmp_path / "served.json", {"lists": lists, **more})
    script = Path(__file__).with_name("list_server.py")
    return Opener([], ServerOptions(commands=[f'"{sys.executable}" "{script}" "{path}"'])).finish()


def reopened(project, tmp_path):
    project.save(tmp_path / "kept.toolsift")
    return Project.open(tmp_path / "kept.toolsift")


@each_pair
def test_a_fault_is_one_error_with_its_outcome_on_each_usual_host(twins):
    done = audit(SOUND, twins.faulty)
    assert [each.cause for each in done.problems if each.severity == "error"] == [twins.rule]
    assert (outcomes(done, 0), outcomes(done, 1)) == ({}, twins.outcomes)


@each_pair
def test_its_sound_twin_is_quiet(twins):
    done = audit(SOUND, twins.sound)
    assert (done.problems, done.loading.by_slot, done.loading.of_servers) == ([], {}, [])


@pytest.mark.parametrize("name", ["a lookahead", "no items", "an enum of numbers", "a tuple of draft 7"])
@pytest.mark.parametrize("holder", ["$defs", "components"])
def test_a_fault_is_found_at_any_depth_and_behind_any_reference(name, holder):
    twins = TWINS[name]
    deep = {"type": "array", "items": {"anyOf": [twins.faulty["inputSchema"]["properties"]["glaze"]]}}
    tool = taking({"$ref": f"#/{holder}/Deep"}, **{holder: {"Deep": deep}})
    if "draft 7" in name:
        tool["inputSchema"]["$schema"] = twins.faulty["inputSchema"]["$schema"]
    assert outcomes(audit(tool), 0) == twins.outcomes


def test_what_is_confirmed_only_at_the_top_is_doubtful_further_in():
    done = audit(taking({"type": "object", "properties": {"cone-6": {"type": "object"}}}))
    faults = done.loading.by_slot[0]
    assert {(each.violation.host, outcome_label(each)) for each in faults} == {
        ("openai", "May fail"),
        ("gemini", "May fail"),
    }
    assert {each.severity for each in done.problems} == {"advice"}


@pytest.mark.parametrize(
    "name",
    [
        *("a root with no type", "true for a schema", "no properties", "no items", "an enum with no type"),
        *("a tuple of draft 7", "an older bound that declares no draft"),
    ],
)
def test_a_mechanical_mend_is_drafted_for_every_tool_in_one_step(name):
    faulty = TWINS[name].faulty
    project = project_of(catalogue_of(SOUND, faulty, {**faulty, "name": "update_firing"}))
    draft_fixes(project, audit_of(project).problems[0].findings)
    assert len(project.contents.drafts) == 2
    assert [each.cause for each in audit_of(project).problems if each.severity == "error"] == []
    project.undo()
    assert not project.contents.drafts


def test_every_place_in_a_tool_is_mended_and_a_rejected_draft_is_left_alone():
    tool = firing({"type": "object", "properties": {"a": {"type": "array"}, "b": {"type": "array"}}})
    project = project_of(catalogue_of(tool, {**tool, "name": "update_firing"}))
    key = project.catalogue.key(1)
    project.set_tool("Edit", key, replace(project.catalogue.tool(1), description="No."))
    project.decide(project.draft_of(key), "rejected")
    assert draft_fixes(project, audit_of(project).problems[0].findings) == ["update_firing"]
    assert list(audit_of(project).loading.by_slot) == [1]
    assert project.draft_of(key).tool.description == "No."


@pytest.mark.parametrize(
    ("tool", "host", "label", "sureness"),
    [
        (definition("get_" + "kiln_" * 26), "claude-code", "Dropped", "run"),
        (definition("get_" + "kiln_" * 14), "openclaw", "Renamed", "run"),
        (definition("get_" + "kiln_" * 14), "cursor", "May be dropped", "reported"),
        (definition("get_" + "kiln_" * 14), "openai", "Request fails", "read"),
        (definition("get.kiln"), "claude-code", "Renamed", "run"),
        (definition("get_kiln", "Hot. " * 300), "openclaw", "Cut", "run"),
        (definition("get_kiln", "Hot. " * 300), "openai", "May fail", "reported"),
        (definition("get_kiln", ""), "bedrock", "Request fails", "read"),
        (definition("get_kiln", **{"$top": ""}), "claude-code", "Dropped", "run"),
        (SOUND | {"_meta": {"ui": {"visibility": ["app"]}}}, "claude-code", "Dropped", "run"),
        (SOUND, "openai-strict", "Request fails", "reported"),
        (taking({"const": "ash"}), "gemini", "Trimmed", "read"),
    ],
)
def test_each_outcome_says_how_sure_it_is(tool, host, label, sureness):
    worst = audit(tool, hosts=[host]).loading.by_slot[0][0]
    assert (outcome_label(worst), limit_of(worst).sureness) == (label, sureness)


def test_the_grid_drops_what_the_ranker_drops():
    tools = [twins.faulty for twins in TWINS.values() if twins.faulty] + [definition("a.b"), definition("a_b")]
    done = audit(*({**tool, "name": f"{tool['name']}_{min(at, len(tools) - 2)}"} for at, tool in enumerate(tools)))
    host = done.scope.host("claude-code")
    dropped = {slot for slot in done.scope.my_slots if outcomes(done, slot).get(host.id) == "dropped"}
    assert dropped == done.scope.ranker_on(host).registry.dropped.keys()
    assert [each.cause for each in done.problems].count("colliding-names") == 1


def test_a_definition_is_shown_as_the_host_passes_it_on():
    branches = [{"properties": {"id": TEXT, "$bad": TEXT}, "required": ["id"]}, {"properties": {"name": TEXT}}]
    tool = firing({"type": "object", "oneOf": branches}) | {"name": "fire.kiln", "description": "x" * 20_000}
    flat = passed(tool, "claude-code")
    assert flat["name"] == "mcp__tools__fire_kiln"
    assert flat["inputSchema"] == {"type": "object", "properties": {"id": TEXT, "name": TEXT}}
    assert flat["description"] == "x" * 16_384 + "… [truncated]"
    assert passed(tool, "vscode")["inputSchema"] == {"type": "object"}
    assert passed(tool, "codex")["name"] == "fire_kiln"
    assert passed(tool, "anthropic") is None
    assert passed(SOUND, "anthropic")["input_schema"] == SOUND["inputSchema"]


def test_too_many_tools_is_about_the_catalogue_and_counts_neighbours_on_a_ticked_host():
    others = source_of("others", *(definition(f"get_pot_{at}", "Gets a pot.") for at in range(128)))
    project = project_of(Catalogue([source_of("mine", SOUND), others]), neighbours=frozenset({"others"}))
    assert audit_of(project).problems == []
    done = audit_of(project, "openai")
    (problem,) = done.problems
    assert (problem.kind, problem.severity, problem.slots, done.loading.by_slot) == (
        "too-many-tools",
        "warning",
        [],
        {},
    )
    assert problem.summary == "There are 129 tools, of which 1 is yours, and OpenAI API takes 128"
    assert audit_of(project, "openai", neighbours={"nobody"}).problems[0].severity == "error"
    report = lint(project.catalogue, project.contents.lint_on_my_hosts)
    errors = [(each.rule.id, each.tool.name) for each in report.findings if each.severity == "error"]
    assert errors == [("too-many-tools", "")]


def test_a_waiver_of_the_tool_count_on_some_tool_still_holds():
    project = project_of(catalogue_of(*(definition(f"get_pot_{at}") for at in range(129))))
    waiver = Waiver(rule="too-many-tools", source="tools", tool="get_pot_128", reason="We send a few.")
    project.change("Waive", project.contents.with_lint(waivers=(waiver,)))
    assert "too-many-tools" not in [each.kind for each in audit_of(project, "openai").problems]
    report = lint(project.catalogue, project.contents.lint_on_my_hosts)
    assert (report.counts["error"], [pair[1] for pair in report.waived]) == (0, [waiver])


def test_a_rule_that_is_off_is_no_problem_but_the_grid_still_tells_the_truth():
    project = project_of(catalogue_of(TWINS["no items"].faulty))
    project.change("Off", project.contents.with_lint(off=("array-without-items",)))
    done = audit_of(project)
    assert (done.problems, outcomes(done, 0)) == ([], TWINS["no items"].outcomes)


def test_a_list_of_names_and_a_saved_model_with_nulls_are_not_taken_for_what_is_served(tmp_path):
    names_only = project_of(catalogue_of({"name": "list_kilns", "description": "Lists the kilns by studio."}))
    padded = project_of(catalogue_of(SOUND | {"title": None, "outputSchema": None, "annotations": {"title": None}}))
    for project in (names_only, padded, reopened(names_only, tmp_path)):
        assert audit_of(project).loading.by_slot == {}


def test_what_a_server_sent_wrongly_outlasts_saving(tmp_path):
    faulty = [SOUND | {"description": None}, SOUND | {"title": 5}, {"name": "a"}, {"name": "b", "parameters": TEXT}]
    project = served(tmp_path, [taking(TEXT), *faulty, None])
    for each in (project, reopened(project, tmp_path)):
        loading = audit_of(each, "mcp").loading
        assert (list(loading.by_slot), len(loading.of_servers)) == ([1, 2, 3, 4], 1)


def test_tools_past_the_first_page_may_be_dropped(tmp_path):
    project = served(tmp_path, [SOUND], [taking(TEXT)], pages=True)
    for each in (project, reopened(project, tmp_path)):
        (problem,) = audit_of(each).problems
        assert (problem.cause, problem.severity, problem.slots) == ("list-in-pages", "warning", [1])
        assert "1 of 2 tools" in problem.example
    assert audit_of(served(tmp_path, [SOUND, taking(TEXT)], [], pages=True)).problems == []


@pytest.mark.parametrize(("length", "causes"), [(4096, []), (4097, ["instructions-cut"])])
def test_long_instructions_are_cut(tmp_path, length, causes):
    assert [each.cause for each in audit_of(served(tmp_path, [SOUND], instructions="x" * length)).problems] == causes
