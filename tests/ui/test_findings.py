import pytest
from PySide6.QtTest import QTest

from tests.author import marked_words
from tests.support import catalogue_of, definition
from toolsift.project.project import Project
from toolsift.ui.findings.dialogs import WaiverDialog

GOOD = "Lists the open invoices of one vendor. Returns their numbers and totals."
COUNT = {
    "type": "object",
    "properties": {"limit": {"type": "integer", "description": "How many"}},
    "required": ["limit"],
}
TOOLS = catalogue_of(
    {"name": "list_invoices", "description": GOOD, "inputSchema": COUNT},
    definition("get_vendor", "Gets one vendor's address\u200b and payment terms."),
    definition("get.order", "Gets one purchase order with its lines and status."),
)


@pytest.fixture
def author(open_window, qtbot):
    author = open_window(TOOLS)
    author.settle = lambda: qtbot.waitUntil(lambda: not author.checks.lint.job.is_busy)
    author.listing = author.window.findings.listing
    author.settle()
    return author


def shown(author):
    author.settle()
    return [row["Group"] for row in author.rows(author.listing.groups)]


def test_a_finding_is_marked_in_the_draft_and_fixed_in_one_click(author):
    author.pick("get_vendor")
    assert marked_words(author.draft) == ["s\u200b "]
    (finding,) = [each for each in author.checks.lint.of(1) if each.severity == "warning"]
    author.follow(author.window.explorer.detail.why, finding.violation.fix.label)
    author.settle()
    assert author.draft.toPlainText() == "Gets one vendor's address and payment terms."
    assert marked_words(author.draft) != ["s\u200b "]


def test_a_cut_is_drawn_where_the_client_makes_it(author):
    author.draft.setPlainText("Lists invoices. " * 256 + "Never for drafts.")
    author.settle()
    assert "Never for drafts." in marked_words(author.draft)


def test_the_checklist_follows_the_typing_and_marks_each_answer(author):
    checklist = author.editor.checklist
    assert checklist.buttons[2].text().startswith("○")
    author.type(author.draft, " Do not use it for paid ones.", at="end")
    assert checklist.buttons[2].text().startswith("✓")
    checklist.buttons[2].setFocus()
    assert marked_words(author.draft)[-1] == "Do not use it for paid ones."


def test_waivers_and_hosts_are_kept_in_the_project(author, choose_file, tmp_path):
    author.press("Ctrl+4")
    author.choose(author.listing.grouping, "By tool")
    assert shown(author) == ["get.order", "get_vendor"]
    author.click(author.listing.waive)
    dialog = author.window.findChild(WaiverDialog)
    QTest.keyClicks(dialog.reason, "Only used over MCP")
    author.click(dialog.action)
    assert shown(author) == ["get_vendor", "Waived"]

    author.choose_my_hosts("mcp")
    assert shown(author) == ["get_vendor"]
    choose_file(tmp_path / "p.toolsift")
    author.menu("File", "Save Project")
    settings = Project.open(tmp_path / "p.toolsift").contents.lint_on_my_hosts
    assert (settings.targets, settings.waivers[0].reason) == (("mcp",), "Only used over MCP")


def test_cost_puts_the_heaviest_first_and_shows_what_a_draft_adds(author):
    author.type(author.draft, " More words that cost.", at="end")
    author.press("Ctrl+4")
    author.click_tab(author.window.findings.tabs, "Cost")
    first = author.rows(author.window.findings.cost.grid)[0]
    assert (first["Tool"], first["Drafts"][0]) == ("list_invoices", "+")
    assert int(first["Tokens"]) == sum(int(first[part]) for part in ("Name", "Description", "Schema"))


def test_the_playground_shows_each_error_at_its_place(author):
    author.press("Ctrl+4")
    author.click_tab(author.window.findings.tabs, "Playground")
    playground = author.window.findings.playground
    assert playground.errors.toPlainText().startswith("✓")
    author.type(playground.arguments, '{"limit": "ten"}')
    assert "limit" in playground.errors.toPlainText()
    assert marked_words(playground.arguments) == ['"ten"']
    author.choose(playground.provider, "Anthropic")
    assert '"input_schema"' in playground.definition.text
