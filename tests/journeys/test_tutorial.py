"""Follows docs/tutorial.md as it is written. Every bold name must be acted on, and every quotation must be seen."""

import re
import shlex
from pathlib import Path

import pytest
from PySide6.QtWidgets import QTabBar

from tests.author import texts_on
from toolsift.cli.application import run
from toolsift.ui.review.presentation import Presentation

TEXT = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")
STEPS, COMMANDS, ENDING = re.split(r"^```(?:sh)?$", TEXT, flags=re.MULTILINE)
INSTRUCTION = re.compile(
    r"[Cc]hoose \*\*(?P<menu>.+?)\*\*(?:, and save as `(?P<file>.+?)`)?"
    r"|[Cc]lick \*\*(?P<clicked>.+?)\*\*"
    r"|[Ss]et \*\*Host\*\* to \*\*(?P<host>.+?)\*\*"
    r"|(?:At the start of|In) \*\*(?P<field>.+?)\*\*[^`]*type `(?P<typed>.+?)`"
    r"|“(?P<seen>.+?)”"
    r"|(?P<unknown>\*\*.+?\*\*)"
)


def front(author):
    return next((each for each in author.window.findChildren(Presentation) if each.isVisible()), author.window)


def click(author, text):
    """A view in the sidebar, a tab or a button."""
    views = author.window.sidebar.views
    titles = [views.item(at).text() for at in range(views.count())]
    for bar in front(author).findChildren(QTabBar):
        if bar.isVisible() and any(re.fullmatch(f"{text} [\\d,]+", bar.tabText(at)) for at in range(bar.count())):
            return author.click_tab(bar, text)
    if text in titles:
        return author.click_cell(views, views.model().index(titles.index(text), 0))
    button = author.button(text, front(author))
    assert button.isEnabled(), text
    return author.click(button)


def type_in(author, field, text):
    editor = {"Description": author.draft, "Search": author.window.prompt_bar.searches.edits[0]}[field]
    assert editor.isVisible()
    assert field in texts_on(author.window)
    author.type(editor, text, at="start")


def follow(author, instruction, choose_file):
    if instruction["menu"]:
        choose_file(Path(instruction["file"] or "unused").absolute())
        author.menu(*instruction["menu"].split(" ▸ "))
    elif instruction["clicked"]:
        click(author, instruction["clicked"])
    elif instruction["host"]:
        picker = author.only("host")
        author.choose_host(picker.itemData(picker.findText(instruction["host"])))
    elif instruction["field"]:
        type_in(author, instruction["field"], instruction["typed"])
    elif instruction["seen"]:
        assert instruction["seen"] in "\n".join(texts_on(front(author)))
    else:
        pytest.fail(f"{instruction['unknown']} is named, and nothing is done with it")


def test_the_tutorial_works_word_for_word(open_window, choose_file, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    author = open_window()
    for instruction in INSTRUCTION.finditer(" ".join(line.strip() for line in STEPS.splitlines())):
        follow(author, instruction, choose_file)
        author.settle()
        assert author.current == "MAIL_FETCH_EMAILS", instruction[0]
        if instruction["field"] == "Search":
            starred, *_ = author.rows(author.window.compare.grid)
            assert [cell[0] for cell in list(starred.values())[2:]] == ["✓"] * (len(starred) - 2), starred

    (draft,), (case,) = author.project.contents.drafts, author.project.contents.cases
    assert (draft.key.name, case.expected) == ("MAIL_FETCH_EMAILS", ("MAIL_FETCH_EMAILS",))
    for line in COMMANDS.strip().splitlines():
        capsys.readouterr()
        assert run(shlex.split(line)[1:], None) == 0, line
    assert INSTRUCTION.search(ENDING)["seen"] in capsys.readouterr().out


def test_the_tour_works_word_for_word_and_no_notice_takes_it_away(open_window):
    author = open_window()
    guide = author.window.sidebar.guide
    assert ("which is 18th" in guide.step_text.text(), author.why.startswith("Below the cut: it is 18th")) == (
        True,
        True,
    )
    while guide.tour.isVisible():
        step = guide.step_text.text()
        author.window.context.notice.say("Something else.")
        if "type at the start" in step:
            type_in(author, "Description", step.split("\n\n")[1] + " ")
        clicked = re.search(r"Click (.+?),", step)
        click(author, clicked[1] if clicked else guide.next.text())
        author.settle()
        if front(author) is not author.window:
            author.press("Escape", front(author))
        assert guide.step_text.text() != step or not guide.tour.isVisible()
    assert author.verdict.startswith("1 fixed, 0 broken")
    assert guide.own_tools.isVisible()
    assert not open_window().window.sidebar.guide.tour.isVisible()
