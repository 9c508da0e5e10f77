from pathlib import Path

from tests.support import catalogue_of, project_of, write_json
from toolsift.hosts.registry import host_of
from toolsift.io.resources import resource
from toolsift.ranking.profile_files import builtin_profiles


def test_with_no_host_named_it_judges_on_one_and_mentions_all_that_need_no_model(toolsift):
    write_json(Path("s.jsonl"), {"prompt": "invoice", "expected": ["get_mail"]})
    write_json(Path("e.json"), {"edits": [{"tool": "get_mail", "description": "Gets one invoice."}]})
    result = toolsift("report", "mail.json", "--suite", "s.jsonl", "--edits", "e.json", "--output", "r.html")
    html = Path("r.html").read_text(encoding="utf-8")
    assert result.status == 0
    assert "1 draft: 1 fixed, 0 broken on Verb gate" in html
    assert all((f">{host_of(each).title}<" in html) == (not each.meaning) for each in builtin_profiles())


def test_the_suffix_chooses_markdown_and_live_runs_are_included(toolsift):
    live = str(resource("scenarios", "baseline"))
    for name, start in (("r.md", "## No drafts"), ("r.html", "<!doctype html>")):
        assert toolsift("report", "mail.json", "--live", live, "--output", name).status == 0
        report = Path(name).read_text(encoding="utf-8")
        assert report.startswith(start)
        assert "Live runs" in report


def test_a_project_supplies_its_prompt_notes_and_what_if_settings(toolsift):
    project = project_of(catalogue_of(list_mail="Lists mail."), prompt="list my mail", notes="Ship on Friday")
    project.override("verbs.gate", False)
    project.save(Path("p.toolsift"))
    assert toolsift("report", "p.toolsift", "--output", "r.html").status == 0
    html = Path("r.html").read_text(encoding="utf-8")
    assert all(text in html for text in ("Ship on Friday", "list my mail", "What-if settings are on"))


def test_a_file_that_cannot_be_written_is_named(toolsift):
    result = toolsift("report", "mail.json", "--output", "nowhere/r.html")
    assert result.status == 2
    assert "Cannot write" in result.err
