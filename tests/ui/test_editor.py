import json

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.author import marked_words
from tests.support import catalogue_of, definition, sent
from toolsift.ui.editor.indenting import fitted
from toolsift.ui.theme import colours

TOOLS = catalogue_of(
    definition("refund", "Returns a payment.", amount="In cents"),
    cancel="Gives the money back, and ends an order.",
    balance="Shows money held.",
)


def drafted(author):
    return {draft.key.name: draft.tool for draft in author.project.contents.drafts}


def test_the_cursor_and_the_selection_stay_while_rows_move(open_window, qtbot):
    author = open_window(TOOLS, "customer money back")
    author.show_stage("No score")
    author.pick("refund")
    author.type(author.draft, "Customer money back. ", at="start")
    assert author.draft.toPlainText() == "Customer money back. Returns a payment."
    assert (author.selected, author.cell("refund", "#"), author.cell("refund", "Move")) == ("refund", "1", "▲")
    qtbot.wait(1)
    assert [author.window.explorer.effects.chart.slots_shown(side) for side in (0, 1)] == [[1, 2, 0], [0, 1, 2]]


def test_the_word_diff_marks_both_sides(open_window):
    author = open_window(TOOLS)
    author.type(author.draft, "Reverses a payment fully.")
    assert marked_words(author.editor.description.original) == ["Returns"]
    assert marked_words(author.draft) == ["Reverses", "fully"]


def test_what_was_not_typed_over_is_kept_exactly(open_window):
    text = "\ufeffOne\r\ntwo\u00a0🙂\u2028three \ud83d\r\nend"
    author = open_window(catalogue_of(odd=text))
    author.type(author.draft, "!", at="end")
    author.type(author.draft, ">", at="start")
    assert drafted(author)["odd"].description == f">{text}!"


def test_typing_back_the_original_leaves_no_draft(open_window):
    author = open_window(TOOLS)
    author.type(author.draft, "x", at="end")
    author.press("Backspace")
    assert not drafted(author)


def test_undo_and_redo_cross_tools(open_window):
    author = open_window(TOOLS)
    author.type(author.draft, " First.", at="end")
    author.pick("cancel")
    author.type(author.draft, " Second.", at="end")
    author.press("Ctrl+Z")
    assert list(drafted(author)) == ["refund"]
    author.table.setFocus()
    author.press("Ctrl+Z")
    assert (drafted(author), author.selected) == ({}, "refund")
    author.press("Ctrl+Shift+Z")
    assert author.draft.toPlainText() == "Returns a payment. First."


def test_a_rename_changes_the_verb_and_is_warned_of(open_window):
    author = open_window(TOOLS, "list money")
    author.pick("balance")
    author.type(author.editor.name, "get_balance")
    assert (author.selected, author.cell("get_balance", "Verb")) == ("get_balance", "Read +1")
    assert "breaks callers" in author.editor.note.text()
    author.type(author.editor.name, "")
    assert "needs a name" in author.editor.note.text()
    author.press("Ctrl+Z")
    assert author.editor.name.text() == author.selected == "balance"


def test_an_input_can_be_described(open_window):
    author = open_window(TOOLS)
    author.click_tab(author.editor.tabs, "Inputs")
    author.type(author.editor.input.draft, ", as a whole number", at="end")
    assert drafted(author)["refund"].parameters == {"amount": "In cents, as a whole number"}


def test_a_schema_applies_once_it_is_valid_and_is_kept_until_then(open_window):
    author = open_window(TOOLS)
    schema = author.editor.schema.draft
    author.click_tab(author.editor.tabs, "Schema")
    author.type(schema, '{"properties": {"id": {}}')
    assert author.editor.note.text().startswith("Not applied yet: line 1")
    author.pick("cancel")
    author.pick("refund")
    author.type(schema, "}", at="end")
    assert drafted(author)["refund"].input_schema == {"properties": {"id": {}}}
    assert schema.toPlainText() == '{"properties": {"id": {}}}'


def test_a_broad_tool_can_be_split(open_window):
    author = open_window(TOOLS, "money")
    author.pick("cancel")
    author.menu("Edit", "Duplicate")
    QTest.keyClicks(author.editor.name, "return_money")
    assert author.names()[0] == author.selected == "return_money"
    author.pick("cancel")
    author.menu("Edit", "Remove")
    assert (author.names()[-1], author.stage("cancel")) == ("cancel", "Removed")
    assert author.draft.isReadOnly()
    author.click(author.editor.revert)
    assert author.stage("cancel") == "Sent"
    author.menu("Edit", "Revert All")
    assert "return_money" not in author.names()


def test_drafts_are_saved_and_loaded(open_window, choose_file, tmp_path):
    author = open_window(TOOLS)
    author.type(author.draft, "Money back.")
    assert author.window.isWindowModified()
    choose_file(tmp_path / "edits.json")
    author.menu("File", "Export Drafts")
    saved = json.loads((tmp_path / "edits.json").read_text())
    assert saved == {"edits": [{"tool": "refund", "description": "Money back."}]}
    assert not author.window.isWindowModified()

    other = open_window(TOOLS)
    other.menu("File", "Import Drafts")
    assert other.draft.toPlainText() == "Money back."


def test_closing_with_unsaved_drafts_asks_first(open_window, choose_file, tmp_path):
    author = open_window(TOOLS)
    author.type(author.draft, "Changed.")
    author.window.close()
    author.answer("Cancel")
    assert author.window.isVisible()

    choose_file(tmp_path / "missing" / "work.toolsift")
    author.window.close()
    author.answer("Save")
    assert author.window.isVisible()
    assert author.notice.startswith("Cannot write")

    author.window.close()
    author.answer("Discard")
    assert not author.window.isVisible()


def test_a_search_hint_is_drafted_and_undone_apart_from_the_description(open_window):
    author = open_window(TOOLS)
    hint = author.editor.hint.draft
    author.click_tab(author.editor.tabs, "Search hint")
    assert author.editor.about_hint.isVisible()
    author.type(hint, "money back")
    assert (drafted(author)["refund"].search_hint, author.editor.hint.original.toPlainText()) == ("money back", "")
    author.click_tab(author.editor.tabs, "Description")
    author.type(author.draft, " Fully.", at="end")
    author.click_tab(author.editor.tabs, "Search hint")
    author.press("Ctrl+Z", hint)
    tool = drafted(author)["refund"]
    assert (tool.search_hint, tool.description) == ("", "Returns a payment. Fully.")


def test_a_search_hint_moves_its_tool_and_is_marked_only_on_a_host_that_reads_it(open_window):
    author = open_window(TOOLS, "chargeback", "claude-code")
    hint = author.editor.hint.draft
    author.project.choose_slot(2)
    author.click_tab(author.editor.tabs, "Search hint")
    author.type(hint, "a chargeback")
    assert sent(author.project.selection) == [("balance", 4)]
    assert "chargeback" in marked_words(hint)
    author.choose_host("verb-gate")
    assert (sent(author.project.selection), marked_words(hint)) == ([], ["a chargeback"])


def test_a_word_that_matches_in_a_not_for_sentence_is_red_in_the_draft(open_window):
    author = open_window(catalogue_of(get_invoice="Gets an invoice. Not for drafts."), "invoice drafts", "sift")
    red = [each for each in author.draft.extraSelections() if each.format.foreground().color() == colours().bad]
    assert [each.cursor.selectedText() for each in red] == ["drafts"]


def test_a_new_line_is_indented_like_the_last(open_window):
    author = open_window(catalogue_of(ping="Pings.\n    Twice."))
    author.type(author.draft, " Fast.", at="end")
    author.press("Return", author.draft)
    QTest.keyClicks(author.draft, "Once.")
    assert drafted(author)["ping"].description == "Pings.\n    Twice. Fast.\n    Once."


DOCSTRING = "Pings.\n\n    Args:\n        host: Which.\n    "


@pytest.mark.parametrize(
    ("original", "keys", "expected"),
    [
        (DOCSTRING, "End Return Return x", "Pings.\n\n    x\n\n    Args:\n        host: Which.\n    "),
        (DOCSTRING, "Down Return x Return", "Pings.\n\n    x\n\n    Args:\n        host: Which.\n    "),
        (DOCSTRING, "Down Down Down End Return x", "Pings.\n\n    Args:\n        host: Which.\n        x\n    "),
        (DOCSTRING, "Ctrl+End Return x", "Pings.\n\n    Args:\n        host: Which.\n\n    x\n    "),
        ("\n    Pings.\n    ", "Ctrl+End x", "\n    Pings.\n    x\n    "),
        ("\n    Pings.\n    ", "Ctrl+A Ctrl+V", "\n    a\n\n    b\n    "),
        ("\n    Pings.\n    ", "Ctrl+End Space x", "\n    Pings. x\n    "),
        ("\n    Pings.\n    ", "Ctrl+A Ctrl+C Ctrl+V End x", "\n    Pings.\n    x\n    "),
        ("\n    Pings.\n    ", "Ctrl+A x", "\n    x\n    "),
        ("\n    Pings.\n    ", "Down End Space Return x", "\n    Pings.\n    x\n    "),
        (DOCSTRING, "Right Return", "P\n    ings.\n\n    Args:\n        host: Which.\n    "),
        (DOCSTRING, "Down Ctrl+V", "Pings.\n    a\n\n    b\n    Args:\n        host: Which.\n    "),
        ("\n    Pings.\n    ", "Down End Return Return x", "\n    Pings.\n\n    x\n    "),
        ("Pings:\n  - a", "Ctrl+End Return Return x", "Pings:\n  - a\n\nx"),
        ("Pings:", "End Return Space Space Space Space x Return Return x", "Pings:\n    x\n\nx"),
        ("Pings.\n    Twice.\n", "Ctrl+A x", "x"),
        ("Pings.", "End Ctrl+V", "Pings.a\n\nb"),
        ("\n    a:\n    ", "Down End Return Space Space x", "\n    a:\n      x\n    "),
        ("\n    a b\n    ", "Down End Left Return", "\n    a\n    b\n    "),
        ("\n    a b\n    ", "Down End Left Left Return", "\n    a\n    b\n    "),
        ("\n    a\n    b\n    ", "Down Down Return", "\n    a\n\n    b\n    "),
        ("\n    a\n    b\n    ", "Down Down End Left Return", "\n    a\n\n    b\n    "),
    ],
)
def test_new_lines_keep_a_docstrings_margin_and_have_no_trailing_spaces(open_window, original, keys, expected):
    assert after_keys(open_window, original, keys, "a\n\nb") == expected


@pytest.mark.parametrize(
    ("original", "keys", "copied", "expected"),
    [
        (DOCSTRING, "Ctrl+A", "a\n\nArgs:\n    b: c\n", "a\n\n    Args:\n        b: c\n    "),
        (DOCSTRING, "Ctrl+A", "a\r\nb\r\n\r\n", "a\n    b\n    "),
        (DOCSTRING, "Shift+End", "a\n", DOCSTRING.replace("Pings.", "a")),
        (DOCSTRING, "Down", "a\n", DOCSTRING.replace("Pings.", "Pings.\n    a")),
        (DOCSTRING, "Down Down", "a\n\n", DOCSTRING.replace("Args", "a\n\n    Args")),
        (DOCSTRING, "Down Down Down", "b: c\n", DOCSTRING.replace("host", "b: c\n        host")),
        (DOCSTRING, "Down Down Shift+Down Shift+Down", "a\n", "Pings.\n\n    a\n    "),
        (DOCSTRING, "Down Down Shift+Down", "Inputs:\n", DOCSTRING.replace("Args", "Inputs")),
        (DOCSTRING, "Ctrl+End", "Returns:\n    a\n", f"{DOCSTRING}Returns:\n        a\n    "),
        ("\n    Pings.\n    ", "Ctrl+A", "    a\n    b\n", "\n    a\n    b\n    "),
        (DOCSTRING, "Ctrl+End", "a: b\nc: d\n", f"{DOCSTRING}    a: b\n        c: d\n    "),
        ("Pings.", "Ctrl+A", "a\n", "a"),
        ("Pings.\n", "Ctrl+A", "a\n\n", "a\n"),
        ("Pings.", "Home", "a\n", "a\nPings."),
        ("Pings.", "End", "\n", "Pings.\n"),
    ],
)
def test_whole_lines_are_pasted_with_no_spare_line_or_indentation(open_window, original, keys, copied, expected):
    assert after_keys(open_window, original, f"{keys} Ctrl+V", copied) == expected


WORDS = "seven letters " * 6


@pytest.mark.parametrize(
    ("keys", "start", "first_line", "indent"),
    [
        ("End Return", "", f"    {WORDS[:75]}", 4),
        ("End Return", "- ", f"    - {WORDS[:69]}", 6),
        ("Down Down Down End Return", "port: ", f"        port: {WORDS[:61]}", 12),
    ],
)
@pytest.mark.parametrize("is_typed", [True, False])
def test_a_long_line_of_a_docstring_is_wrapped(open_window, keys, start, first_line, indent, is_typed):
    text = f"{start}{WORDS}end"
    description = after_keys(open_window, DOCSTRING, f"{keys} {'Text' if is_typed else 'Ctrl+V'}", text)
    rest = text.removeprefix(first_line.strip()).strip()
    assert f"\n{first_line}\n{' ' * indent}{rest}\n" in description


@pytest.mark.parametrize("original", ["Pings.", f"Pings.\n    {WORDS * 2}\n    "])
def test_a_text_that_is_not_wrapped_stays_so(open_window, original):
    assert f"Pings.{WORDS * 2}" in after_keys(open_window, original, "End Ctrl+V", WORDS * 2)


def after_keys(open_window, original, keys, copied):
    author = open_window(catalogue_of(ping=original))
    QApplication.clipboard().setText(copied)
    author.draft.setFocus()
    for key in ("Ctrl+Home", *keys.split()):
        if key in ("x", "Text"):
            QTest.keyClicks(author.draft, copied if key == "Text" else key)
        else:
            author.press(key, author.draft)
    return drafted(author)["ping"].description


def test_what_the_host_cuts_is_shaded_and_counted(open_window):
    author = open_window(catalogue_of(ping="Pings. ".ljust(1200, ".") + "Unread"), "ping", "openclaw")
    assert author.editor.note.text() == "OpenClaw cuts the last 6 characters: see the shading."
    author.type(author.draft, "!", at="end")
    assert author.editor.note.text().endswith("OpenClaw cuts the last 7 characters")
    selections = author.draft.extraSelections()
    shaded = [each for each in selections if each.format.background().color() == colours().warning_tint]
    assert [each.cursor.selectedText() for each in shaded] == ["Unread!"]


def test_another_tab_puts_the_cursor_in_its_draft(open_window):
    author = open_window(TOOLS, "money")
    author.type(author.draft, "More. ", at="start")
    author.click_tab(author.editor.tabs, "Search hint")
    assert author.editor.hint.draft.hasFocus()


def test_a_pasted_tab_becomes_spaces_only_in_a_docstring_that_is_indented_with_them():
    pasted = [fitted("a\n\tb\nc", "", "", original) for original in (DOCSTRING, "Pings.")]
    assert pasted == ["a\n        b\n    c", "a\n\tb\nc"]
