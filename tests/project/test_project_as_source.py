import json

import pytest

import toolsift
from tests.servers.fixtures import local_server
from toolsift.cli.application import run
from toolsift.cli.options import SourceArguments


@pytest.fixture
def path(repo, project):
    project.save(repo / "p.toolsift")
    return str(repo / "p.toolsift")


def test_a_project_supplies_drafts_cases_and_host(path, project):
    opened = SourceArguments([path]).open()
    assert [tool.name for tool in opened.catalogue.applied] == ["list_mail", "read_mail", "list_bills", "pay_bill"]
    assert (opened.contents.cases, opened.rankers.effective_profile.id, opened.rankers.effective_profile.top) == (
        project.contents.cases,
        "ours",
        3,
    )
    assert not SourceArguments([path]).open(drafts=False).catalogue.shipping_by_slot
    assert SourceArguments([path]).open(profile="ours").rankers.effective_profile.top == 7
    assert [tool.name for tool in toolsift.load(path)] == ["list_mail", "get_mail", "list_bills", "void_bill"]


def test_a_projects_sources_keep_their_names(path, repo):
    assert [each.name for each in toolsift.load(repo / "tools/mail.json", path).sources] == [
        "mail-2",
        "mail",
        "billing",
    ]


def test_a_server_is_started_only_when_allowed(path, capsys):
    assert run(["rank", path, "--prompt", "list bills", "--json"], None) == 0
    assert json.loads(capsys.readouterr().out)["ranked"][0]["name"] == "list_bills"
    assert run(["list", path, "--allow-server", "billing"], None) == 2
    assert "no-such-program" in capsys.readouterr().err


def test_a_server_with_no_snapshot_is_not_started_either(repo):
    sources = [{"name": "s", "local": {"command": "no-such-program"}}]
    (repo / "p.toolsift").write_text(json.dumps({"format": 1, "sources": sources}), encoding="utf-8")
    (problem,) = toolsift.load(repo / "p.toolsift").problems
    assert "--allow-server s" in problem.message


def test_a_missing_file_stops_a_command_but_not_the_window(path, repo, capsys):
    (repo / "tools/mail.json").unlink()
    assert run(["list", path], None) == 2
    assert "mail.json" in capsys.readouterr().err
    launches = []
    assert run([path], lambda launch: launches.append(launch) or 0) == 0
    assert (len(launches[0].project.contents.drafts), len(launches[0].project.failures)) == (5, 1)


def test_an_allowed_server_is_listed_afresh_under_its_drafts(repo, project):
    project.change("Edit Connection", project.contents.with_source_address("billing", local_server("good")))
    project.save(repo / "p.toolsift")
    catalogue = SourceArguments([str(repo / "p.toolsift")], allow_servers=True).open().catalogue
    assert [tool.name for tool in catalogue.applied.source("billing").tools] == ["search", "create_note", "pay_bill"]
