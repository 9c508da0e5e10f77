"""The table of cases, which can be edited in place, and the dialog for every field of one case."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit, QStyleOptionViewItem, QWidget

from toolsift.suite.case import Case, unused_id
from toolsift.suite.evaluation import Status
from toolsift.suite.fields import cell_text, text_of, with_texts
from toolsift.suite.verdict import HostVerdict, Verdict
from toolsift.ui.context import WindowContext
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.suite.completer import add_completer, tool_names
from toolsift.ui.suite.results import EFFECT_SIGNS, result_cell
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ComboBox, ElidedLabel, button, flat_button, named
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.layouts import column, row
from toolsift.ui.widgets.marked_edit import MarkedEdit
from toolsift.ui.widgets.menu import MenuAction, pop_up
from toolsift.ui.widgets.table import CENTRE, Cell, CellDelegate, Grid, Heading, ModelIndex, selected_rows
from toolsift.ui.widgets.view import View

_HEADINGS = (
    Heading("Original", "unconfirmed", align=CENTRE, tooltip="On the host where it does worst"),
    Heading("With drafts", "↓ unconfirmed", align=CENTRE, tooltip="On the host where it does worst"),
    Heading("Prompt", "0" * 20, share=5, editable=True, tooltip="What the user says"),
    Heading("Searches", "0" * 12, share=3, editable=True, tooltip="What the model would write, with ; between"),
    Heading("Expected", "0" * 14, share=3, editable=True, tooltip="Tools that must all be sent"),
    Heading("Tags", "0" * 6, share=1, editable=True),
    Heading("Also", "0" * 12, tooltip="The other fields that the case uses"),
)
_ORIGINAL_COLUMN, _DRAFTS_COLUMN, _SEARCHES_COLUMN = 0, 1, 3
_FIELD_IN_COLUMN = {2: "prompt", _SEARCHES_COLUMN: "queries", 4: "expected", 5: "tags"}
_OTHER_FIELDS = ("any_of", "never", "outranks", "must_be_first", "top", "core", "results")
_CASE_FILTERS = {
    "all": "All cases",
    "failing": "Failing",
    "unconfirmed": "Unconfirmed",
    "thin": "Thin passes",
    "fixed": "Fixed",
    "broken": "Broken",
    "up": "Moved up",
    "down": "Moved down",
    "live": "Live only",
}
_HOW_TO_ADD = (
    "A case is a prompt and the tools that it must send.\n"
    "In Explore, select the right tool and choose Pin. Or paste a column of prompts here."
)
_FORM_FIELDS = (
    ("prompt", "Prompt", "What the user says"),
    ("queries", "Searches", "What the model would search for, one to a line"),
    ("expected", "Expected", "Tools that must all be sent. Leave it empty if none is needed"),
    ("any_of", "Any of", "At least one of these must be sent"),
    ("never", "Never", "None of these may be sent"),
    ("outranks", "Outranks", "winner > loser"),
    ("must_be_first", "Must be first", "An expected tool must rank first"),
    ("top", "Top", "How many tools count as sent, if not the host’s own number"),
    ("tags", "Tags", ""),
    ("id", "Id", ""),
    ("core", "Core tools", "For live runs: tools that are never deferred"),
    ("results", "Results", 'For live runs: {"tool": "its canned result"}'),
)
_MULTILINE_FIELDS = ("prompt", "queries", "results")
_TOOL_FIELDS = ("expected", "any_of", "never", "outranks", "core")
_FieldEditor = QLineEdit | MarkedEdit | QCheckBox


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
        self.shown = ComboBox("Which cases", 11)
        self.shown.offer(_CASE_FILTERS)
        self.grid = Grid("Cases")
        self.grid.setItemDelegate(_CaseCellDelegate(context, self.grid))
        self.reason = ElidedLabel()
        self.add_search = button("Add Search", self._add_search, "Type what the model would search for")
        self.explain = button("Explain", self._explain, "Open this case in the explorer")
        self.edit = button("Edit…", self._edit, "Every field of this case")
        actions = (
            flat_button("New…", self.new),
            flat_button("Paste", commands.paste, "A column of prompts, with the expected tools beside it if you like"),
            flat_button("Import…", commands.choose_file),
            flat_button("Export…", commands.export),
        )
        footer = row((self.reason, 1), self.add_search, self.explain, self.edit, margin=6)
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
        self.grid.empty.say("No case matches." if verdict else _HOW_TO_ADD)
        current_row = 0 if self._positions else None
        if current in self._positions:
            current_row = self._positions.index(current)
        self.grid.show_cells(_HEADINGS, len(self._positions), partial(self._cell, verdict), current_row)
        self._show_reason()

    def _matching(self, verdict: Verdict) -> list[int]:
        words = self.filter.text().casefold().split()

        def matches(case: Case) -> bool:
            tools = (*case.expected, *case.any_of, *case.never)
            text = " ".join([case.id, case.prompt, *case.queries, *tools, *case.tags]).casefold()
            return all(word in text for word in words)

        return [at for at in _positions_of(self.shown.chosen, verdict) if matches(verdict.cases[at])]

    def _cell(self, verdict: Verdict | None, row: int, column: int) -> Cell:
        assert verdict is not None
        position = self._positions[row]
        if column in (_ORIGINAL_COLUMN, _DRAFTS_COLUMN) and not verdict.by_host:
            return Cell("–", colours().muted, tooltip=verdict.summary)
        if column == _ORIGINAL_COLUMN:
            return result_cell(verdict.before[position])
        if column == _DRAFTS_COLUMN:
            return _drafted_cell(verdict, position)
        case = verdict.cases[position]
        if column == _SEARCHES_COLUMN:
            return Cell(cell_text(case, "queries"))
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
        self.edit.setEnabled(position is not None)
        if verdict is None or position is None or not verdict.by_host:
            self.reason.say("")
            self.explain.setEnabled(False)
            self.add_search.hide()
            return
        telling = _host_to_explain(verdict, position)
        where = f"{telling.host.title}: " if len(verdict.by_host) > 1 else ""
        self.reason.say(where + telling.after.by_case[position].reason, tooltip=_reasons(verdict, position))
        self.explain.setEnabled(True)
        self.add_search.setVisible(any(each.after.by_case[position].unconfirmed for each in verdict.by_host))

    def _add_search(self) -> None:
        index = self.grid.currentIndex().siblingAtColumn(_SEARCHES_COLUMN)
        self.grid.setCurrentIndex(index)
        self.grid.edit(index)

    def _enter(self, row: int, column: int, text: str) -> None:
        position = self._positions[row]

        def put() -> None:
            texts = {_FIELD_IN_COLUMN[column]: text}
            edited = with_texts(self._commands.cases[position], texts, as_cells=column == _SEARCHES_COLUMN)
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
        position = self._current_position
        if verdict and verdict.by_host and position is not None:
            self._context.show_case(_host_to_explain(verdict, position), position)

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
    results = enumerate(verdict.after)
    match case_filter:
        case "all":
            return range(len(verdict.cases))
        case "failing":
            return [at for at, result in results if result.label in ("failed", "fallback")]
        case "unconfirmed":
            return [at for at, result in results if result.unconfirmed]
        case "thin":
            return [at for at, result in results if result.thinness]
        case "live":
            return [at for at, result in results if result.status is Status.LIVE_ONLY]
    return [at for at, effect in verdict.effects.items() if effect == case_filter]


def _drafted_cell(verdict: Verdict, position: int) -> Cell:
    worst = verdict.after[position]
    cell = result_cell(worst)
    effect = verdict.effects.get(position)
    if effect is None:
        return cell
    if effect in ("up", "down"):
        return cell._replace(text=f"{EFFECT_SIGNS[effect]} {cell.text}")
    is_in_part = effect == "fixed" and not worst.passed
    return cell._replace(text=f"{EFFECT_SIGNS[effect]} {'fixed in part' if is_in_part else effect}")


def _host_to_explain(verdict: Verdict, position: int) -> HostVerdict:
    """Where the drafts break the case, or else where it does not pass, or else where they move it."""
    if verdict.after[position].passed or verdict.effects.get(position) == "broken":
        return verdict.telling_host(position)
    return verdict.worst_host(position)


def _reasons(verdict: Verdict, position: int) -> str:
    return "\n\n".join(f"{each.host.title}: {each.after.by_case[position].reason}" for each in verdict.by_host)


class CaseDialog(Dialog):
    """Edits every field of one case, and hands the edited case to `keep`."""

    def __init__(self, parent: QWidget, case: Case, tools: Sequence[str], keep: Callable[[Case], object]) -> None:
        super().__init__(parent, "Case", "Keep")
        self._case = case
        self._keep = keep
        self.fields: dict[str, _FieldEditor] = {}
        rows = []
        for field, title, hint in _FORM_FIELDS:
            editor = self._editor_for(field, title, hint, tools)
            self.fields[field] = editor
            rows.append((title, editor))
        self.hold(form(*rows), width=640, height=560)

    def _editor_for(self, field: str, title: str, hint: str, tools: Sequence[str]) -> _FieldEditor:
        text = text_of(self._case, field)
        if field == "must_be_first":
            box = QCheckBox(hint)
            box.setChecked(self._case.must_be_first)
            return box
        if field in _MULTILINE_FIELDS:
            editor = MarkedEdit(title)
            editor.setPlaceholderText(hint)
            editor.show_text(text)
            lines = 4 if field == "prompt" else 2
            editor.setMaximumHeight(self.fontMetrics().lineSpacing() * lines + 16)
            return editor
        line = QLineEdit(text, placeholderText=hint)
        if field in _TOOL_FIELDS:
            add_completer(line, tools)
        return line

    def submit(self) -> None:
        self._keep(with_texts(self._case, {field: _text_in(editor) for field, editor in self.fields.items()}))


def _text_in(editor: _FieldEditor) -> str:
    if isinstance(editor, QCheckBox):
        return "yes" if editor.isChecked() else ""
    return editor.text if isinstance(editor, MarkedEdit) else editor.text()
