import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.audit.inputs import SOUND, TWINS
from tests.audit.test_finding import TRACKER
from tests.author import texts_on
from tests.support import catalogue_of, definition, project_of, source_of, write_json
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.loading import load_catalogue

NO_ITEMS = TWINS["no items"].faulty
DESK = TRACKER | {"get_ticket": "Shows one."}


@pytest.fixture
def overview(open_window):
    def overview(catalogue, *hosts):
        project = project_of(catalogue)
        project.set_my_hosts([project.find_host(each) for each in hosts])
        author = open_window(project)
        author.press("Ctrl+0")
        author.settle()
        return author, author.window.overview

    return overview


def summaries(author):
    author.settle()
    return [row["Problem"].partition("\n")[0] for row in author.rows(author.window.overview.problems.grid)]


def test_nothing_is_audited_until_overview_is_looked_at(open_window):
    author = open_window(catalogue_of(SOUND))
    author.settle()
    assert (author.window.view, author.window.overview.check.audit) == (author.window.explorer, None)


def test_saying_which_hosts_are_mine_leads_to_overview(open_window):
    author = open_window(catalogue_of(**DESK))
    QTest.keyClick(author.button("Claude Code"), Qt.Key.Key_Space)
    author.click(author.button("Done"))
    assert summaries(author)[0].startswith("get_ticket is not found by its own name")


def test_a_fault_is_one_click_from_its_cell_and_one_from_its_mend(overview):
    author, view = overview(catalogue_of(SOUND, NO_ITEMS, NO_ITEMS | {"name": "update_firing"}), "openai", "codex")
    assert summaries(author)[0] == "2 tools take the whole request down: an array does not say what it holds"
    author.click(author.button("Show in the Grid"))
    assert author.rows(view.loading.grid) == [
        {"Tool": "The server tools", "OpenAI API": "✖ Request fails", "Codex": ""},
        {"Tool": "create_firing", "OpenAI API": "✖ Request fails", "Codex": "Not known"},
        {"Tool": "update_firing", "OpenAI API": "✖ Request fails", "Codex": "Not known"},
        {"Tool": "list_kilns", "OpenAI API": "Loads", "Codex": "Not known"},
    ]
    assert "“glaze” is an array with no items" in view.loading.about.toPlainText()
    assert "(reported)" in view.loading.about.toPlainText()
    assert view.loading.definition.toPlainText() == ""
    author.click(author.button("Draft the Fix for 2 Tools"))
    author.settle()
    assert {row["OpenAI API"] for row in author.rows(view.loading.grid)} == {"Loads"}
    assert '"items": {}' in view.loading.definition.toPlainText()
    author.menu("Edit", "Undo")
    author.settle()
    assert author.rows(view.loading.grid)[1]["OpenAI API"] == "✖ Request fails"


def test_a_miss_is_reproduced_in_explore_and_goes_when_it_is_mended(overview):
    author, view = overview(catalogue_of(**DESK), "sift", "claude-code")
    audit = view.check.audit
    author.click(author.button("Try the Search"))
    assert (author.project.hosts.viewed.id, author.selected) == ("claude-code", "get_ticket")
    assert author.stage("get_ticket") == "Below the cut"
    author.press("Ctrl+0")
    author.settle()
    assert view.check.audit is audit
    author.press("Ctrl+1")
    author.type(author.draft, "Get a ticket.")
    author.settle()
    assert (
        "Now found: get_ticket · Keep\nfor “get ticket” on Claude Code"
        in author.window.explorer.effects.cases.toPlainText()
    )
    author.press("Ctrl+0")
    assert not any("own name" in each for each in summaries(author))


def test_a_search_is_tried_on_the_host_that_its_sentence_names(overview):
    tools = {f"a_get_ticket_{at}": f"Get a ticket of kind {at}." for at in range(9)}
    tools["get_ticket"] = "Get a ticket. " + "Slow. " * 90
    author, view = overview(catalogue_of(**tools), "codex", "claude-code")
    problem = view.problems.current
    author.project.view_host(problem.hosts[1])
    author.click(author.button("Try the Search"))
    assert f"{author.project.hosts.viewed.title} puts" in problem.example


def test_trying_a_search_clears_a_filter_that_would_hide_the_rivals(overview):
    author, _ = overview(catalogue_of(**DESK), "sift", "claude-code")
    author.press("Ctrl+1")
    author.type(author.filter, "zebra")
    author.press("Ctrl+0")
    author.click(author.button("Try the Search"))
    assert (author.filter.text(), len(author.names())) == ("", len(DESK))


def test_the_searches_that_miss_are_listed_and_one_can_be_kept(overview):
    author, view = overview(catalogue_of(**DESK), "claude-code", "cursor")
    author.click_tab(view.tabs, "Can it be found?")
    first = author.rows(view.misses.grid)[0]
    assert first == {"Tool": "get_ticket", "Search": "get ticket", "Made from": "its name", "Claude Code": "✖ 6th"}
    assert "get_ticket_comments" in view.misses.about.toPlainText()
    author.click(author.button("Keep as a Case"))
    author.settle()
    (case,) = author.project.contents.cases
    assert (case.queries, case.expected, view.misses.keep.isEnabled()) == (("get ticket",), ("get_ticket",), False)


def test_it_follows_a_reload_and_a_host_that_is_ruled_out(overview, tmp_path):
    path = write_json(tmp_path / "pottery.json", [SOUND])
    author, _ = overview(load_catalogue([path]))
    assert summaries(author) == []
    write_json(path, [SOUND, TWINS["an enum of numbers"].faulty])
    author.menu("File", "Reload")
    assert len(summaries(author)) == 1
    author.click(author.button("I don’t ship to Gemini API"))
    assert summaries(author) == []
    assert any(text.startswith("No problem was found") for text in texts_on(author.window))


def test_a_name_with_markup_stays_text(overview):
    author, view = overview(catalogue_of(definition("<b>get</b>\n<img src=x>", "Gets a pot by its number.")), "openai")
    assert "<b>get</b>" in view.problems.about.toPlainText()
    author.press("Return", view.problems.grid)
    assert view.loading.isVisible()
    assert "“<”" in view.loading.about.toPlainText()


def test_an_edit_that_pushes_another_tool_out_says_so_with_no_suite(open_window):
    tools = dict.fromkeys(TRACKER, "Shows a ticket.") | {"get_ticket": "Shows it.", "get_ticket_votes": "Shows."}
    author = open_window(project_of(catalogue_of(**tools), "claude-code"))
    author.pick("get_ticket_votes")
    author.type(author.draft, "Shows who is for")
    author.settle()
    assert author.editor.net.text() == "no tool pushed out"
    author.type(author.draft, " a ticket.", at="end")
    author.settle()
    assert (author.editor.net.text(), author.verdict) == ("get_ticket pushed out", "")
    author.follow(author.window.explorer.effects.cases, "Keep")
    author.settle()
    assert (author.editor.net.text(), author.verdict[:17]) == ("1 tool pushed out", "0 fixed, 1 broken")
    author.click(author.editor.revert)
    author.settle()
    assert author.editor.net.isHidden()


def test_the_cost_page_says_what_each_host_pays(overview):
    author, _ = overview(catalogue_of(SOUND | {"outputSchema": {"type": "object"}}), "codex", "gemini")
    author.press("Ctrl+4")
    page = author.window.findings.cost
    author.click_tab(author.window.findings.tabs, "Cost")
    author.settle()
    (tool,) = author.rows(page.grid)
    paid = [(row["Your tools on"], row["Up front"], row["Per search"]) for row in author.rows(page.hosts.hosts)]
    assert paid == [("Codex", "0", tool["Tokens"]), ("Gemini API", tool["Tokens"], "")]
    assert author.rows(page.hosts.parts)[1]["Tokens"] == tool["Output schema"] != ""


def test_the_cost_page_counts_my_tools_as_the_command_does(open_window):
    catalogue = Catalogue([source_of("mine", SOUND), source_of("others", **TRACKER)])
    author = open_window(project_of(catalogue, neighbours=frozenset({"others"})))
    author.press("Ctrl+4")
    author.click_tab(author.window.findings.tabs, "Cost")
    page = author.window.findings.cost
    assert [row["Tool"] for row in author.rows(page.grid)] == ["list_kilns"]
    assert page.totals.text().startswith(f"≈{catalogue.tools[0].estimated_tokens} tokens")


def test_a_loading_fault_opens_on_its_host(overview):
    author, view = overview(catalogue_of(ping="Pings a host. " * 100), "codex", "openclaw")
    view.show_page(view.loading)
    author.settle()
    author.click(view.loading.edit)
    assert (author.project.hosts.viewed.id, author.project.current.name) == ("openclaw", "ping")
