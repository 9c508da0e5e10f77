"""The cases as a table that can be edited in place."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QStyleOptionViewItem, QWidget

from toolsift.suite.case import Case, unused_id
from toolsift.suite.evaluation import CaseResult, Status
from toolsift.suite.fields import text_of, with_texts
from toolsift.suite.verdict import Verdict
from toolsift.text.wording import ordinal
from toolsift.ui.context import WindowContext
from toolsift.ui.suite.case_dialog import CaseDialog
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.suite.completer import completing, tool_names
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ComboBox, ElidedLabel, button, flat_button, named
from toolsift.ui.widgets.grid import CENTRE, Cell, CellDelegate, Grid, Heading, Index
from toolsift.ui.widgets.layouts import column, row
from toolsift.ui.widgets.menu import MenuAction, pop_up
from toolsift.ui.widgets.table import selected_rows
from toolsift.ui.widgets.view import View

_HEADINGS = (
    Heading("Original", "✗ 000th ", align=CENTRE),
    Heading("With drafts", "▼ broken", align=CENTRE),
    Heading("Prompt", "0" * 24, share=5, editable=True),
    Heading("Expected", "0" * 16, share=3, editable=True, explanation="Tools that must all be sent"),
    Heading("Tags", "0" * 8, share=1, editable=True),
    Heading("Also", "0" * 12, explanation="The other fields that the case uses"),
)
_FIELD_AT = {2: "prompt", 3: "expected", 4: "tags"}
_OTHERS = ("any_of", "never", "outranks", "top", "queries", "core", "results")
_SHOWN = {"all": "All cases", "failing": "Failing", "fixed": "Fixed", "broken": "Broken", "live": "Live only"}


class _Completing(CellDelegate):
    def __init__(self, context: WindowContext, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field, line = _FIELD_AT[index.column()], QLineEdit(parent)
        if field == "tags":
            return completing(line, sorted({tag for case in self._context.project.contents.cases for tag in case.tags}))
        return completing(line, tool_names(self._context.project.catalogue)) if field == "expected" else line


class CaseTable(View):
    def __init__(self, context: WindowContext, commands: SuiteCommands) -> None:
        super().__init__("Cases")
        self._context, self._commands = context, commands
        self._numbers: list[int] = []
        self.filter = named(
            QLineEdit(placeholderText="Filter by prompt, tool or tag", clearButtonEnabled=True), "Filter cases"
        )
        self.shown = ComboBox("Which cases", 9)
        self.shown.offer(_SHOWN)
        self.grid = Grid("Cases")
        self.grid.setItemDelegate(_Completing(context, self.grid))
        self.reason = ElidedLabel()
        self.explain = button("Explain", self._explain, "Open this case in the explorer")
        self.edit = button("Edit…", self._edit, "Every field of this case")
        actions = (
            flat_button("New…", self.new),
            flat_button("Paste", commands.paste, "A column of prompts, with the expected tools beside it if you like"),
            flat_button("Import…", commands.choose_file),
            flat_button("Export…", commands.export),
        )
        footer = row((self.reason, 1), self.explain, self.edit, margin=6)
        self.setLayout(
            column(row((self.filter, 1), self.shown, *actions, gap=4, margin=6), (self.grid, 1), footer, gap=0)
        )

        self.filter.textChanged.connect(self.refresh)
        self.shown.currentIndexChanged.connect(self.refresh)
        self.grid.picked.connect(self._show_reason)
        self.grid.activated.connect(self._activate)
        self.grid.contents.entered.connect(self._enter)
        self.grid.customContextMenuRequested.connect(self._open_menu)
        for keys, action in (
            (QKeySequence.StandardKey.Delete, self._remove),
            (QKeySequence.StandardKey.Paste, commands.paste),
        ):
            self.grid.keys[keys] = action
        context.checks.suite.finished.connect(self.invalidate)

    def refresh(self) -> None:
        verdict, current = self._context.checks.suite.verdict, self._current
        self._numbers = self._matching(verdict) if verdict else []
        self.grid.placeholder = (
            "No case matches."
            if verdict
            else (
                "A case is a prompt and the tools that it must send.\n"
                "In Explore, select the right tool and choose Pin. Or paste a column of prompts here."
            )
        )
        at = self._numbers.index(current) if current in self._numbers else 0 if self._numbers else None
        self.grid.show_cells(_HEADINGS, len(self._numbers), partial(self._cell, verdict), at)
        self._show_reason()

    def _matching(self, verdict: Verdict) -> list[int]:
        words, by_case = self.filter.text().casefold().split(), verdict.after.by_case
        statuses = {"failing": (Status.FAILED, Status.FALLBACK), "live": (Status.LIVE_ONLY,)}.get(
            self.shown.chosen, tuple(Status)
        )
        numbers = {"fixed": verdict.fixed, "broken": verdict.broken}.get(self.shown.chosen, range(len(by_case)))

        def matches(case: Case) -> bool:
            text = " ".join([case.id, case.prompt, *case.expected, *case.any_of, *case.never, *case.tags]).casefold()
            return all(word in text for word in words)

        return [at for at in numbers if by_case[at].status in statuses and matches(verdict.after.cases[at])]

    def _cell(self, verdict: Verdict | None, at: int, column: int) -> Cell:
        assert verdict is not None
        number = self._numbers[at]
        case = verdict.after.cases[number]
        if column < 2:
            cell = result_cell((verdict.before, verdict.after)[column].by_case[number])
            change = "▲ fixed" if number in verdict.fixed else "▼ broken" if number in verdict.broken else ""
            return cell._replace(text=change) if column and change else cell
        if column in _FIELD_AT:
            return Cell(text_of(case, _FIELD_AT[column]))
        return Cell(", ".join(field.replace("_", " ") for field in _OTHERS if getattr(case, field)), colours().muted)

    @property
    def _current(self) -> int | None:
        at = self.grid.current_row
        number = None if at is None or at >= len(self._numbers) else self._numbers[at]
        # The table lags the suite by a moment after each change.
        return number if number is not None and number < len(self._commands.cases) else None

    def _show_reason(self) -> None:
        verdict, number = self._context.checks.suite.verdict, self._current
        self.reason.say(verdict.after.by_case[number].reason if verdict and number is not None else "")
        for each in (self.explain, self.edit):
            each.setEnabled(number is not None)

    def _enter(self, at: int, column: int, text: str) -> None:
        number, commands = self._numbers[at], self._commands
        self._context.attempt(
            lambda: commands.put(number, with_texts(commands.cases[number], {_FIELD_AT[column]: text}))
        )

    def _activate(self, index: Index) -> None:
        if index.column() < 2:
            self._explain()
        elif index.column() in _FIELD_AT:
            self.grid.edit(index)
        else:
            self._edit()

    def _explain(self) -> None:
        verdict = self._context.checks.suite.verdict
        if verdict and self._current is not None:
            self._context.show_case(verdict.after, self._current)

    def _edit(self) -> None:
        if (number := self._current) is not None:
            tools = tool_names(self._context.project.catalogue)
            CaseDialog(self, self._commands.cases[number], tools, partial(self._commands.put, number)).open()

    def new(self) -> None:
        case, tools = Case(id=unused_id(self._commands.cases), prompt=""), tool_names(self._context.project.catalogue)
        CaseDialog(self, case, tools, lambda typed: self._commands.add([typed], "Add Case")).open()

    def _remove(self) -> None:
        if not self._context.checks.suite.job.is_busy:
            self._commands.remove(self._numbers[at] for at in selected_rows(self.grid))

    def _open_menu(self, point: QPoint) -> None:
        entries = [
            MenuAction("E&xplain", self._explain),
            MenuAction("&Edit…", self._edit),
            MenuAction("&Delete", self._remove),
        ]
        if self._current is not None:
            pop_up(self.grid.viewport(), point, entries)


def result_cell(result: CaseResult, *, brief: bool = False) -> Cell:
    scheme = colours()
    place = "" if result.rank is None else f" {result.rank if brief else ordinal(result.rank)}"
    text, ink, ground = {
        Status.PASSED: (f"✓{place}", scheme.good, scheme.good_tint),
        Status.FAILED: (f"✗{place}", scheme.bad, scheme.bad_tint),
        Status.FALLBACK: ("all" if brief else "all sent", scheme.warning, scheme.warning_tint),
        Status.LIVE_ONLY: ("live" if brief else "live only", scheme.muted, None),
    }[result.status]
    return Cell(text, ink, ground, result.reason)
