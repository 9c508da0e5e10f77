import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support import catalogue_of, project_of
from toolsift.catalogue.drafts import DraftField
from toolsift.suite.case import Case
from toolsift.ui.review.presentation import Presentation

TOOLS = catalogue_of(find_mail="Finds letters.", get_weather="Gives a forecast.", delete_mail="Deletes letters.")
CASES = (
    *(Case(id=f"calm-{n}", prompt=f"deletes {n}", expected=("delete_mail",)) for n in range(30)),
    Case(id="invoice", prompt="invoice", expected=("find_mail",)),
    Case(id="letters", prompt="my post", queries=("letters",), expected=("find_mail",)),
    Case(id="rain", prompt="rain", expected=("get_weather",)),
)


def drafted_project(cases=CASES):
    """The first draft fixes one case and breaks one, and the second fixes one."""
    project = project_of(TOOLS, "hermes", cases=cases)
    for prompt, name, text in (("invoice", "find_mail", "Finds an invoice."), ("rain", "get_weather", "Rain or sun.")):
        project.set_prompt(prompt)
        project.choose_slot(project.catalogue.find(name))
        project.type_text(DraftField("description"), text)
    return project


class Presenter:
    def __init__(self, author, qtbot):
        self.author, self.project, self._qtbot = author, author.project, qtbot
        self.show = Presentation(author.window, author.window.context)
        self.show.resize(1280, 720)
        with qtbot.waitActive(self.show):
            self.show.show()
            self.show.activateWindow()
        self.settle()

    def settle(self):
        jobs = (self.author.checks.suite.job, self.show.effects.job, self.show.ranks_job)
        self._qtbot.waitUntil(lambda: not any(job.is_busy for job in jobs))

    def press(self, *keys):
        for each in keys:
            self.author.press(each)
            self.settle()

    def click(self, button):
        self.author.click(button)
        self.settle()

    def type(self, text):
        QTest.keyClicks(self.show.focusWidget(), text[0])
        QTest.keyClicks(self.show.focusWidget(), text[1:])
        self.press("Return")

    def tools(self):
        model = self.show.ranking_pane.top.model()
        return [model.index(row, 2).data() for row in range(model.rowCount())]


@pytest.fixture
def present(open_window, qtbot):
    return lambda project: Presenter(open_window(project), qtbot)


def test_each_draft_has_its_prompt_and_own_effect_then_come_the_broken_cases_and_the_tally(present):
    presenter = present(drafted_project())
    show, pane = presenter.show, presenter.show.draft_pane
    assert (show.title.text(), show.prompt.text) == ("Draft 1 of 2 · find_mail", "invoice")
    assert show.ranks.text() == "Hermes 0.16: no score → 1st ✓"
    assert (pane.heading.text(), pane.effect.text()) == (
        "This draft alone · 0 tokens",
        "1 fixed, 1 broken on Hermes 0.16",
    )
    assert [line.text() for line in pane.cases if line.isVisible()] == [
        "Broken: find_mail, for “my post”",
        "Fixed: the prompt that it was made for",
    ]
    assert presenter.tools() == ["★ find_mail"]
    presenter.press("Space")
    assert presenter.tools() == ["★ find_mail (no score)"]

    presenter.click(show.next)
    assert (show.title.text(), show.prompt.text) == ("Draft 2 of 2 · get_weather", "rain")
    assert "1 fixed, 0 broken" in pane.effect.text()
    presenter.press("Alt+A", "Right")
    assert (show.title.text(), show.prompt.text, show.search.text) == ("Case 1 of 1 · broken", "my post", "letters")
    assert pane.heading.text() == "Caused by the draft of find_mail"
    presenter.press("Right")
    assert (show.title.text(), show.next.isEnabled()) == ("Tally", False)
    assert show.tally.decisions.text() == "1 accepted · 0 rejected · 1 undecided"
    assert show.tally.verdict.text() == "2 fixed, 1 broken on Hermes 0.16 · 32 of 33 cases pass"


def test_rejecting_a_draft_keeps_its_slide_and_drops_the_case_that_it_broke(present):
    presenter = present(drafted_project())
    show = presenter.show
    presenter.click(show.draft_pane.decisions["rejected"])
    assert show.ranks.text() == "Hermes 0.16: no score → 1st ✓"
    presenter.press("Right", "Right")
    assert show.tally.verdict.text().startswith("1 fixed, 0 broken")
    presenter.author.click_cell(show.tally.drafts, show.tally.drafts.model().index(1, 0))
    assert show.title.text() == "Draft 2 of 2 · get_weather"


def test_presenting_changes_nothing_but_decisions_and_notes(present):
    project = drafted_project()
    project.set_my_hosts([project.find_host("hermes"), project.find_host("codex")])
    project.view_host(project.find_host("verb-gate"))
    project.override("verbs.gate", False)
    project.set_prompt("throw it away")
    project.set_searches(["delete"])
    project.set_star(project.catalogue.key(1))
    project.choose_slot(2)
    presenter = present(project)
    as_it_was = project.working, project.hosts, project.current
    presenter.press("Alt+R", "Alt+N")
    presenter.type("Too narrow")
    presenter.press("Alt+H")
    assert presenter.show.ranking_pane.host.text() == "Codex"
    presenter.type("forecast")
    assert presenter.tools()[0] == "get_weather"
    presenter.press("Right", "End", "Home")
    presenter.author.click(presenter.show.leave)
    assert (project.working, project.hosts, project.current) == as_it_was
    draft = next(iter(project.contents.drafts))
    assert (draft.decision, draft.note, draft.made_for.prompt) == ("rejected", "Too narrow", "invoice")


def test_a_typed_prompt_can_be_kept_for_the_draft(present):
    presenter = present(drafted_project(cases=()))
    show = presenter.show
    assert not show.keep_prompt.isVisible()
    presenter.type("my bills")
    presenter.click(show.keep_prompt)
    presenter.press("Right", "Left")
    assert (show.prompt.text, show.keep_prompt.isVisible()) == ("my bills", False)
    assert "No case tests it" in show.draft_pane.effect.text()


@pytest.mark.parametrize("name", ["report", "ship"])
def test_the_tally_asks_for_a_report_or_to_ship_once_it_has_closed(present, name):
    presenter = present(drafted_project(cases=()))
    show, seen = presenter.show, []
    getattr(show, f"{name}_wanted").connect(lambda: seen.append(show.isVisible()))
    presenter.click(show.to_tally)
    presenter.author.click(getattr(show.tally, name))
    assert seen == [False]


def test_with_no_drafts_and_no_cases_it_says_what_to_do(present):
    presenter = present(project_of(TOOLS, "hermes", "forecast"))
    show, window = presenter.show, presenter.author.window
    window.show_view(window.suite)
    assert (show.empty.isVisible(), show.next.isEnabled(), presenter.tools()) == (True, False, ["get_weather"])
    QTest.mouseClick(show.empty.buttons[0], Qt.MouseButton.LeftButton)
    assert window.view is window.explorer


def test_a_new_tool_a_removal_and_a_hint_each_have_a_slide(present):
    project = project_of(TOOLS, "claude-code", "forecast")
    project.add_tool("Add", TOOLS.tools[1])
    project.remove_or_restore(project.catalogue.draft(1))
    project.choose_slot(0)
    project.type_text(DraftField("search_hint"), "forecast")
    presenter = present(project)
    moves = []
    for _ in range(3):
        moves.append(presenter.show.ranks.text().removeprefix("Claude Code: "))
        texts = presenter.show.draft_pane.texts.draft.text
        presenter.press("Space", "Right")
    assert moves == ["absent → 2nd ✓", "1st → removed ✗", "no score → 1st ✓"]
    assert texts == "Search hint: forecast\n\nDescription: Finds letters."


def test_the_original_is_shown_at_the_place_where_the_draft_adds_words(present, qtbot):
    long = "Finds letters.\n" * 60
    project = project_of(catalogue_of(find_mail=long), "hermes", "invoice")
    project.choose_slot(0)
    project.type_text(DraftField("description"), f"{long}And an invoice.")
    texts = present(project).show.draft_pane.texts
    original, draft = texts.original.verticalScrollBar(), texts.draft.verticalScrollBar()
    qtbot.waitUntil(lambda: draft.value() > 40)
    assert original.value() == draft.value()
