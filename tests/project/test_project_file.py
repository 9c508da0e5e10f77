import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import definition, project_of, write_json
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import Draft, DraftField, Drafts
from toolsift.catalogue.file_loading import load_file
from toolsift.catalogue.samples import samples
from toolsift.catalogue.snapshot import snapshot_text
from toolsift.catalogue.source import LocalServer, RemoteServer, Source
from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.errors import ToolsiftError
from toolsift.hosts.registry import host_of
from toolsift.live.example import example_suite
from toolsift.project.contents import Contents
from toolsift.project.format import StoredProject
from toolsift.project.hosts import Hosts
from toolsift.project.opening import sample_project
from toolsift.project.project import Project
from toolsift.ranking.profile_files import builtin_profiles
from toolsift.suite.case import Case

SAMPLE = Path(__file__).parent / "samples" / "format-1.toolsift"


def facts(project):
    space = project.contents
    return (
        [(each.name, [tool.definition for tool in each.tools]) for each in space.sources],
        [(d.key, d.original and d.original.definition, d.tool.definition, d.removed) for d in space.drafts],
        [(d.conflict, d.note, d.invalid_text) for d in space.drafts],
        (space.excluded, space.cases, space.notes),
        (project.hosts, project.prompt),
    )


def reopened(folder, project):
    project.save(folder / "p.toolsift")
    return Project.open(folder / "p.toolsift")


def only(source):
    return project_of(Catalogue([source]))


def test_another_clone_opens_the_same_project_and_saves_the_same_bytes(repo, project):
    project.save(repo / "p.toolsift")
    saved = (repo / "p.toolsift").read_bytes()
    clone = repo.rename(repo.with_name("clone"))
    opened = Project.open(clone / "p.toolsift")
    assert (facts(opened), opened.failures, opened.is_unsaved) == (facts(project), {}, False)
    address = opened.contents.sources[1].address
    assert (address.arguments, address.folder) == ((f"{clone}/server.py",), str(clone / "tools"))
    opened.save(opened.path)
    assert opened.path.read_bytes() == saved


def test_format_1_still_opens(repo, project):
    assert facts(Project.open(Path(shutil.copy(SAMPLE, repo)))) == facts(project)


def test_format_2_opens_with_a_waiting_draft_and_text_that_is_not_valid_yet(repo):
    project = Project.open(Path(shutil.copy(SAMPLE.with_name("format-2.toolsift"), repo)))
    drafts = {draft.key.name: draft for draft in project.contents.drafts}
    assert (drafts["archive_mail"].state, drafts["archive_mail"].tool.description) == ("waiting", "Files mail away.")
    assert drafts["list_mail"].invalid_text == {"schema": '{"type": "object" "properties": {}}'}
    assert [tool.name for tool in project.catalogue.applied] == ["list_mail", "read_mail", "list_bills", "pay_bill"]
    assert drafts["list_mail"].made_for == ("what is in my inbox", ("list mail",), "ours")
    assert [host.id for host in project.my_hosts] == ["ours", "cursor"]
    assert (project.contents.neighbours, project.working.searches) == ({"pasted"}, ("list mail",))


TEXT = st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from('\ud800"\n\r\\\0'))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(name=TEXT, old=TEXT, new=TEXT, schema=st.dictionaries(st.text(), st.integers() | st.booleans() | TEXT))
def test_any_text_survives(tmp_path, name, old, new, schema):
    tool = Tool(name, old, schema, "s")
    draft = Draft(
        ToolKey("s", name),
        tool,
        replace(tool, description=new + old + "!"),
        note=new,
        invalid_text={"schema": f"]{new}"},
    )
    cases = (Case(id=name, prompt=new, expected=(name,), results={"tool": schema}),)
    space = Contents((Source("s", (tool,)),), drafts=Drafts([draft]), cases=cases, notes=old)
    project = Project(StoredProject(space, prompt=new))
    assert facts(reopened(tmp_path, project)) == facts(project)


@pytest.mark.parametrize("host", builtin_profiles(), ids=lambda host: host.id)
def test_a_changed_host_is_kept_in_full(tmp_path, host):
    own = replace(host, top=99)
    assert reopened(tmp_path, Project(StoredProject(hosts=Hosts(host_of(own))))).hosts.viewed.profile == own


def test_a_sample_is_kept_as_a_snapshot(tmp_path):
    (source,) = load_file(samples()[0].path).sources
    assert facts(reopened(tmp_path, only(source))) == facts(only(source))
    assert "samples/" not in (tmp_path / "p.toolsift").read_text(encoding="utf-8")


def test_a_server_with_no_folder_runs_where_it_ran(repo, monkeypatch):
    monkeypatch.chdir(repo / "tools")
    (source,) = reopened(repo, only(Source("s", (), address=LocalServer("run")))).contents.sources
    assert source.address.folder == str(repo / "tools")


def test_drafts_are_retired_or_marked_when_the_source_has_changed(repo, project):
    project.save(repo / "p.toolsift")
    write_json(repo / "tools/mail.json", [definition("list_mail", "Other.", q="Words"), definition("read_mail")])
    changed = Project.open(repo / "p.toolsift")
    (draft,) = (each for each in changed.contents.drafts if each.key.source == "mail")
    assert "Lists mail." in draft.conflict
    assert changed.contents.cases[0].expected == ("read_mail",)
    assert facts(reopened(repo, changed)) == facts(changed)


def test_a_missing_file_loses_no_draft(repo, project):
    project.save(repo / "p.toolsift")
    away = (repo / "tools/mail.json").rename(repo / "away")
    opened = Project.open(repo / "p.toolsift")
    assert "mail.json" in next(iter(opened.failures.values()))
    opened.save(opened.path)
    away.rename(repo / "tools/mail.json")
    assert facts(Project.open(opened.path)) == facts(project)


@pytest.mark.parametrize(
    "server",
    [
        RemoteServer("https://me:hunter2@x.invalid/mcp?k=hunter2&hunter2#hunter2"),
        RemoteServer("https://x.invalid/sk-hunter2hunter2hunter2/mcp"),
        RemoteServer("https://x.invalid", headers=(("X-Team", "hunter2"), ("Authorization", "Bearer ${K:-hunter2}"))),
        LocalServer("run", ("--api-key", "hunter2", "--token=a hunter2", "--header", "X-Team: hunter2")),
        LocalServer("run", ("postgres://me:hunter2@db/x", "-e", "PASSWORD=hunter2")),
        LocalServer("run", environment=(("API_KEY", "hunter2"), ("DB", "postgres://me:hunter2@db/x"))),
    ],
)
def test_no_secret_is_saved(tmp_path, server):
    project = reopened(tmp_path, only(Source("s", (), str(server), server)))
    text = (tmp_path / "p.toolsift").read_text(encoding="utf-8")
    assert "hunter2" not in text
    assert "${" in text
    assert reopened(tmp_path, project).contents.sources[0].address == project.contents.sources[0].address


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": 3, "more": 1}', "newer Toolsift saved it, in format 3"),
        ('{\n"format": 1,\n<<<<<<< HEAD\n}', "line 3: it has a merge conflict"),
        ('{\n"format": 1,\n"prompt" 1}', "line 3"),
        ("[]", "not a Toolsift project"),
        ('{"format": 1, "host": "nobody"}', "its host, nobody"),
        ('{"format": 1, "departures": {"top": -1}}', "departures"),
        ('{"format": 1, "sources": [{"name": "a"}]}', r"sources\[0\]"),
    ],
)
def test_an_unusable_file_is_refused_and_untouched(tmp_path, text, cause):
    path = tmp_path / "p.toolsift"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(ToolsiftError, match=cause):
        Project.open(path)
    assert path.read_text(encoding="utf-8") == text


def test_the_example_is_saved_whole_and_with_no_path(tmp_path):
    (source,) = example_suite()[0].sources
    assert facts(reopened(tmp_path, only(source))) == facts(only(source))
    assert "scenarios" not in (tmp_path / "p.toolsift").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "is_example"),
    [
        ("../venv/lib/site-packages/toolsift/_resources/scenarios/tools.json", True),
        ("../checkout/resources/scenarios/tools.json", True),
        ("resources/scenarios/tools.json", False),
    ],
)
def test_an_old_path_to_the_example_of_another_installation_leads_to_this_one(repo, file, is_example):
    project = Project.open(write_json(repo / "p.toolsift", {"format": 1, "sources": [{"name": "tools", "file": file}]}))
    assert (len(project.catalogue), bool(project.failures)) == (len(example_suite()[0]) * is_example, not is_example)
    project.save(project.path)
    assert (file in project.path.read_text(encoding="utf-8")) != is_example


def test_drafts_saved_from_a_sample_apply_to_its_export(tmp_path):
    project = sample_project(samples()[0])
    project.type_text(DraftField("description"), "Mended.")
    project.save_edits(tmp_path / "edits.json")
    (tmp_path / "tools.json").write_text(snapshot_text(project.contents.sources), encoding="utf-8")
    exported = only(load_file(tmp_path / "tools.json").sources[0])
    exported.load_edits(tmp_path / "edits.json")
    assert [(d.key.name, d.tool.description) for d in exported.contents.drafts] == [(project.current.name, "Mended.")]
