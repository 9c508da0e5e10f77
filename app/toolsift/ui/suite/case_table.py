"""The table of cases, which can be edited in place, and the dialog for every field of one case."""

from collections.abc import Callable, Sequence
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
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.suite.completer import add_completer, tool_names
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ComboBox, ElidedLabel, button, flat_button, named
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.layouts import column, row
from toolsift.ui.widgets.marked_edit import MarkedEdit
from toolsift.ui.widgets.menu import MenuAction, pop_up
from toolsift.ui.widgets.table import CENTRE, Cell, CellDelegate, Grid, Heading, ModelIndex, selected_rows
from toolsift.ui.widgets.view import View

_HEADINGS = (
    Heading("Original", "✗ 000th ", align=CENTRE),
    Heading("With drafts", "▼ broken", align=CENTRE),
    Heading("Prompt", "0" * 24, share=5, editable=True),
    Heading("Expected", "0" * 16, share=3, editable=True, tooltip="Tools that must all be sent"),
    Heading("Tags", "0" * 8, share=1, editable=True),
    Heading("Also", "0" * 12, tooltip="The other fields that the case uses"),
)
_ORIGINAL_COLUMN, _DRAFTS_COLUMN = 0, 1
_FIELD_IN_COLUMN = {2: "prompt", 3: "expected", 4: "tags"}
_OTHER_FIELDS = ("any_of", "never", "outranks", "top", "queries", "core", "results")
_CASE_FILTERS = {"all": "All cases", "failing": "Failing", "fixed": "Fixed", "broken": "Broken", "live": "Live only"}
_HOW_TO_ADD = (
    "A case is a prompt and the tools that it must send.\n"
    "In Explore, select the right tool and choose Pin. Or paste a column of prompts here."
)
_FORM_FIELDS = (
    ("prompt", "Prompt", "What the user says"),
    ("expected", "Expected", "Tools that must all be sent. Leave it empty if none is needed"),
    ("any_of", "Any of", "At least one of these must be sent"),
    ("never", "Never", "None of these may be sent"),
    ("outranks", "Outranks", "winner > loser"),
    ("top", "Top", "How many tools count as sent, if not the host’s own number"),
    ("queries", "Queries", "What a model would search for, one to a line. Search hosts rank these"),
    ("tags", "Tags", ""),
    ("id", "Id", ""),
    ("core", "Core tools", "For live runs: tools that are never deferred"),
    ("results", "Results", 'For live runs: {"tool": "its canned result"}'),
)
_MULTILINE_FIELDS = ("prompt", "queries", "results")
_TOOL_FIELDS = ("expected", "any_of", "never", "outranks", "core")


class _CaseCellDelegate(CellDelegate):
    """Edits a cell in a line that completes tags or the names of tools."""

    def __init__(self, context: WindowContext, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: ModelIndex) -> QWidget:
        project = self._context.project
        field = _FIELD_IN_COLUMN[index.column()]
        line = QLineEdit(parent)
        if field == "tags":
            tags = {tag for case in project.contents.cases for tag in case.tags}
            add_completer(line, sorted(tags))
        elif field == "expected":
            add_completer(line, tool_names(project.catalogue))
        return line


class CaseTable(View):
    """The cases with their results before and after the drafts. Prompt, tools and tags are edited in place."""

    def __init__(self, context: WindowContext, commands: SuiteCommands) -> None:
        super().__init__("Cases")
        self._context = context
        self._commands = commands
        # For each row, its case's position in the suite.
        self._positions: list[int] = []
        self.filter = named(
            QLineEdit(placeholderText="Filter by prompt, tool or tag", clearButtonEnabled=True), "Filter cases"
        )
        self.shown = ComboBox("Which cases", 9)
        self.shown.offer(_CASE_FILTERS)
        self.grid = Grid("Cases")
        self.grid.setItemDelegate(_CaseCellDelegate(context, self.grid))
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
        toolbar = row((self.filter, 1), self.shown, *actions, gap=4, margin=6)
        self.setLayout(column(toolbar, (self.grid, 1), footer, gap=0))

        self.filter.textChanged.connect(self.refresh)
        self.shown.currentIndexChanged.connect(self.refresh)
        self.grid.picked.connect(self._show_reason)
        self.grid.activated.connect(self._activate)
        self.grid.contents.entered.connect(self._enter)
        self.grid.customContextMenuRequested.connect(self._open_menu)
        self.grid.keys[QKeySequence.StandardKey.Delete] = self._remove
        self.grid.keys[QKeySequence.StandardKey.Paste] = commands.paste
        context.checks.suite.finished.connect(self.invalidate)

    def refresh(self) -> None:
        verdict = self._context.checks.suite.verdict
        current = self._current_position
        self._positions = self._matching(verdict) if verdict else []
        self.grid.placeholder = "No case matches." if verdict else _HOW_TO_ADD
        current_row = 0 if self._positions else None
        if current in self._positions:
            current_row = self._positions.index(current)
        self.grid.show_cells(_HEADINGS, len(self._positions), partial(self._cell, verdict), current_row)
        self._show_reason()

    def _matching(self, verdict: Verdict) -> list[int]:
        words = self.filter.text().casefold().split()

        def matches(case: Case) -> bool:
            text = " ".join([case.id, case.prompt, *case.expected, *case.any_of, *case.never, *case.tags]).casefold()
            return all(word in text for word in words)

        return [at for at in _positions_of(self.shown.chosen, verdict) if matches(verdict.after.cases[at])]

    def _cell(self, verdict: Verdict | None, row: int, column: int) -> Cell:
        assert verdict is not None
        position = self._positions[row]
        if column == _ORIGINAL_COLUMN:
            return result_cell(verdict.before.by_case[position])
        if column == _DRAFTS_COLUMN:
            cell = result_cell(verdict.after.by_case[position])
            if position in verdict.fixed:
                return cell._replace(text="▲ fixed")
            if position in verdict.broken:
                return cell._replace(text="▼ broken")
            return cell
        case = verdict.after.cases[position]
        if column in _FIELD_IN_COLUMN:
            return Cell(text_of(case, _FIELD_IN_COLUMN[column]))
        used = [field.replace("_", " ") for field in _OTHER_FIELDS if getattr(case, field)]
        return Cell(", ".join(used), colours().muted)

    @property
    def _current_position(self) -> int | None:
        current_row = self.grid.current_row
        if current_row is None or current_row >= len(self._positions):
            return None
        position = self._positions[current_row]
        # The table lags the suite by a moment after each change.
        return position if position < len(self._commands.cases) else None

    def _show_reason(self) -> None:
        verdict = self._context.checks.suite.verdict
        position = self._current_position
        self.reason.say(verdict.after.by_case[position].reason if verdict and position is not None else "")
        for each in (self.explain, self.edit):
            each.setEnabled(position is not None)

    def _enter(self, row: int, column: int, text: str) -> None:
        position = self._positions[row]

        def put() -> None:
            edited = with_texts(self._commands.cases[position], {_FIELD_IN_COLUMN[column]: text})
            self._commands.put(position, edited)

        self._context.attempt(put)

    def _activate(self, index: ModelIndex) -> None:
        if index.column() in (_ORIGINAL_COLUMN, _DRAFTS_COLUMN):
            self._explain()
        elif index.column() in _FIELD_IN_COLUMN:
            self.grid.edit(index)
        else:
            self._edit()

    def _explain(self) -> None:
        verdict = self._context.checks.suite.verdict
        if verdict and self._current_position is not None:
            self._context.show_case(verdict.after, self._current_position)

    def _edit(self) -> None:
        position = self._current_position
        if position is not None:
            tools = tool_names(self._context.project.catalogue)
            CaseDialog(self, self._commands.cases[position], tools, partial(self._commands.put, position)).open()

    def new(self) -> None:
        case = Case(id=unused_id(self._commands.cases), prompt="")
        tools = tool_names(self._context.project.catalogue)
        CaseDialog(self, case, tools, lambda typed: self._commands.add([typed], "Add Case")).open()

    def _remove(self) -> None:
        if not self._context.checks.suite.job.is_busy:
            self._commands.remove(self._positions[at] for at in selected_rows(self.grid))

    def _open_menu(self, point: QPoint) -> None:
        entries = [
            MenuAction("E&xplain", self._explain),
            MenuAction("&Edit…", self._edit),
            MenuAction("&Delete", self._remove),
        ]
        if self._current_position is not None:
            pop_up(self.grid.viewport(), point, entries)


def _positions_of(case_filter: str, verdict: Verdict) -> Sequence[int]:
    results = verdict.after.by_case
    match case_filter:
        case "fixed":
            return verdict.fixed
        case "broken":
            return verdict.broken
        case "failing":
            return [at for at, result in enumerate(results) if result.status in (Status.FAILED, Status.FALLBACK)]
        case "live":
            return [at for at, result in enumerate(results) if result.status is Status.LIVE_ONLY]
    return range(len(results))


def result_cell(result: CaseResult, *, brief: bool = False) -> Cell:
    scheme = colours()
    place = ""
    if result.rank is not None:
        place = f" {result.rank if brief else ordinal(result.rank)}"
    match result.status:
        case Status.PASSED:
            return Cell(f"✓{place}", scheme.good, scheme.good_tint, result.reason)
        case Status.FAILED:
            return Cell(f"✗{place}", scheme.bad, scheme.bad_tint, result.reason)
        case Status.FALLBACK:
            return Cell("all" if brief else "all sent", scheme.warning, scheme.warning_tint, result.reason)
        case Status.LIVE_ONLY:
            return Cell("live" if brief else "live only", scheme.muted, None, result.reason)


class CaseDialog(Dialog):
    """Edits every field of one case, and hands the edited case to `keep`."""

    def __init__(self, parent: QWidget, case: Case, tools: Sequence[str], keep: Callable[[Case], object]) -> None:
        super().__init__(parent, "Case", "Keep")
        self._case = case
        self._keep = keep
        self.fields: dict[str, QLineEdit | MarkedEdit] = {}
        rows = []
        for field, title, hint in _FORM_FIELDS:
            editor = self._editor_for(field, title, tools)
            editor.setPlaceholderText(hint)
            self.fields[field] = editor
            rows.append((title, editor))
        self.hold(form(*rows), width=640, height=520)

    def _editor_for(self, field: str, title: str, tools: Sequence[str]) -> QLineEdit | MarkedEdit:
        text = text_of(self._case, field)
        if field in _MULTILINE_FIELDS:
            editor = MarkedEdit(title)
            editor.show_text(text)
            lines = 4 if field == "prompt" else 2
            editor.setMaximumHeight(self.fontMetrics().lineSpacing() * lines + 16)
            return editor
        line = QLineEdit(text)
        if field in _TOOL_FIELDS:
            add_completer(line, tools)
        return line

    def submit(self) -> None:
        texts = {}
        for field, editor in self.fields.items():
            texts[field] = editor.text if isinstance(editor, MarkedEdit) else editor.text()
        self._keep(with_texts(self._case, texts))
