import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.author import LEFT
from tests.live.scripted import says, scripted_model
from tests.servers.fixtures import use_memory_keyring
from tests.support import catalogue_of
from toolsift.ui.live.model_dialogs import AssistDialog, RunDialog

SLOW = 30_000


@pytest.fixture
def author(open_window, monkeypatch, tmp_path):
    use_memory_keyring(monkeypatch)
    monkeypatch.delenv("OPENROUTER_API_KEY", raising=False)
    monkeypatch.chdir(tmp_path)
    return open_window(catalogue_of(refund="Reverses a charge.", ping="Pings."), profile="hermes")


def point_at(author, form, server):
    author.choose(form.preset, "Another endpoint")
    QTest.keyClicks(form.url, server.url)
    QTest.keyClicks(form.model, "scripted")


def test_a_missing_key_is_explained_before_anything_runs(author):
    author.menu("Suite", "Run on a Model")
    dialog = author.window.findChild(RunDialog)
    assert dialog.estimate.text().startswith("10 runs")
    author.click(dialog.action)
    assert "OPENROUTER_API_KEY" in dialog.error.text()
    assert not author.window.context.tasks.subjects


def test_a_key_does_not_follow_an_edited_address(author):
    author.menu("Suite", "Run on a Model")
    form = author.window.findChild(RunDialog).endpoint
    author.type(form.url, "http://127.0.0.1:1/v1")
    assert form.endpoint().key_name == ""


def test_a_run_is_shown_and_its_searches_lead_to_the_explorer_and_the_suite(author, qtbot, tmp_path):
    live = author.window.live
    with scripted_model() as server:
        author.menu("Suite", "Run on a Model")
        dialog = author.window.findChild(RunDialog)
        point_at(author, dialog.endpoint, server)
        author.type(dialog.folder, str(tmp_path / "run"))
        author.click(dialog.action)
        qtbot.waitUntil(lambda: not author.window.context.tasks.subjects, timeout=SLOW)
    assert {(row["Search on"], row["Search off"]) for row in author.rows(live.grid)} == {("✓ Passed", "✓ Passed")}
    assert (tmp_path / "run" / "_summary.json").exists()

    left = live.timelines[0].pane
    author.follow(left, "Keep its searches")
    (case,) = author.project.contents.cases
    author.follow(left, case.queries[0])
    search = author.window.prompt_bar.searches.edits[0].toPlainText()
    assert (author.prompt.toPlainText(), search, author.selected) == (case.prompt, case.queries[0], case.expected[0])
    assert author.table.isVisible()


def test_the_example_opens_without_a_key(author):
    author.press("Ctrl+5")
    author.click(author.window.live.example)
    assert len(author.rows(author.window.live.grid)) == 5
    assert "SmolLM2" in author.window.live.about.text()


def asked(author, qtbot, what, answer):
    with scripted_model(lambda request: says(answer)) as server:
        author.menu("Edit", "Ask the Model", what)
        dialog = author.window.findChild(AssistDialog)
        point_at(author, dialog.endpoint, server)
        author.click(dialog.ask)
        qtbot.waitUntil(dialog.action.isEnabled, timeout=SLOW)
    return dialog


def test_a_models_prompts_become_tagged_cases_only_when_kept(author, qtbot):
    dialog = asked(author, qtbot, "For Prompts", "1. Give me my money back\n2. Undo that charge please")
    assert not author.project.contents.cases
    dialog.prompts.item(1).setCheckState(Qt.CheckState.Unchecked)
    author.click(dialog.action)
    (case,) = author.project.contents.cases
    assert (case.prompt, case.expected, case.tags) == ("Give me my money back", ("refund",), ("model-written",))


def test_a_models_description_shows_what_it_fixes_before_it_is_a_draft(author, qtbot):
    author.type(author.prompt, "money back")
    author.pick("refund")
    author.press("Ctrl+P")
    dialog = asked(author, qtbot, "For a Description", "Gives a customer their money back.")
    assert "1 fixed, 0 broken" in dialog.answer.toPlainText()
    assert not author.project.contents.drafts
    author.click(dialog.action)
    assert author.draft.toPlainText() == "Gives a customer their money back."


def test_an_expected_tool_in_a_transcript_leads_to_the_explorer(open_window):
    author = open_window()
    live = author.window.live
    author.window.show_view(live)
    author.click(live.example)
    pane = live.timelines[0].pane
    cursor = pane.document().find("Expected ")
    cursor.setPosition(cursor.selectionEnd() + 2)
    pane.setTextCursor(cursor)
    QTest.mouseClick(pane.viewport(), LEFT, pos=pane.cursorRect(cursor).center())
    assert author.window.explorer.isVisible()
    assert author.selected == "github_create_issue"
