from tests.support import INBOX_PROMPT, composio

FETCH = "GMAIL_FETCH_EMAILS"


def test_from_gated_out_to_first_and_back(open_window):
    author = open_window(composio("gmail"), profile="verb-gate-strict")
    assert len(author.names()) == 62
    author.type(author.prompt, INBOX_PROMPT)

    author.show_stage("Gated out 46")
    author.pick(FETCH)
    assert author.cell(FETCH, "Gated out because") == "its name says Read, but the prompt wants to List (“Search”)"
    assert "No description can bring it back" in author.editor.note.text()

    author.show_stage("All")
    author.choose_host("verb-gate")
    assert (author.selected, author.cell(FETCH, "#"), author.cell(FETCH, "Score")) == (FETCH, "3", "5")
    original = author.draft.toPlainText()

    author.type(author.draft, "Search the inbox by sender, subject or date. ", at="start")
    assert author.names()[0] == author.selected == FETCH
    assert author.cell(FETCH, "Move") == "▲2"
    assert author.editor.note.text().startswith("3rd → 1st")

    author.press("Ctrl+Z")
    assert author.names()[2] == author.selected == FETCH
    assert author.draft.toPlainText() == original
    assert not author.window.isWindowModified()
