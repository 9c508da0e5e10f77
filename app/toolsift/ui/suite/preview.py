"""The table in which cases are ticked and corrected before they join the suite."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyleOptionViewItem, QWidget

from toolsift.errors import ToolsiftError
from toolsift.importing.proposals import ImportPreview, Proposal, corrected, needing_no_tool
from toolsift.suite.case import MODEL_WRITTEN, PROPOSED
from toolsift.suite.fields import cell_text, text_of
from toolsift.text.wording import joined, plural, quoted, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.suite.completer import add_completer, tool_names
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ElidedLabel, button, label, showable, tooltip_markup
from toolsift.ui.widgets.filter_edit import FilterEdit
from toolsift.ui.widgets.layouts import card, column, row
from toolsift.ui.widgets.table import Cell, CellDelegate, Grid, Heading, ModelIndex, selected_rows

# By what the column shows. An editable one is known by its field of the case.
_HEADINGS = {
    "tick": Heading("Take", tooltip="Space ticks or unticks the selected rows"),
    "prompt": Heading("Prompt", share=8, editable=True, tooltip="What the user says"),
    "queries": Heading("Searches", share=4, editable=True, tooltip="What the model searched for, with ; between"),
    "expected": Heading("Tool", share=5, editable=True, tooltip="The tools that must be sent"),
    "remark": Heading("Remark", share=4),
}
_COLUMNS = list(_HEADINGS)
_TICK_SIZE = 14
_MOST_NOTES = 3


class _ProposalDelegate(CellDelegate):
    """Paints the tick, and completes the names of tools."""

    def __init__(self, context: WindowContext, grid: Grid) -> None:
        super().__init__(grid)
        self._context = context
        self._grid = grid

    def paint_text(self, painter: QPainter, option: QStyleOptionViewItem, cell: Cell, heading: Heading) -> None:
        if heading is not _HEADINGS["tick"]:
            # Only painted, so that it is not what an editor starts with.
            cell = cell._replace(text="Choose a tool…") if cell.background else cell
            super().paint_text(painter, option, cell, heading)
            return
        box = QStyleOptionViewItem(option)
        box.rect = QRect(0, 0, _TICK_SIZE, _TICK_SIZE)
        box.rect.moveCenter(option.rect.center())
        box.state |= QStyle.StateFlag.State_On if cell.text == "yes" else QStyle.StateFlag.State_Off
        indicator = QStyle.PrimitiveElement.PE_IndicatorItemViewItemCheck
        self._grid.style().drawPrimitive(indicator, box, painter, self._grid)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: ModelIndex) -> QWidget:
        line = QLineEdit(parent)
        if _COLUMNS[index.column()] == "expected":
            add_completer(line, tool_names(self._context.project.catalogue))
        return line


class _ProposalGrid(Grid):
    """A grid in which a click on the first column, or Space, asks for rows to be ticked or unticked."""

    # With the rows.
    toggled = Signal(object)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        super().mousePressEvent(event)
        if index.isValid() and index.column() == 0 and event.button() == Qt.MouseButton.LeftButton:
            self.toggled.emit([index.row()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.toggled.emit(selected_rows(self))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # Or it would go on to the dialog, and import in the middle of a correction.
            if self.state() != Grid.State.EditingState and self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable:
                self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class PreviewPanel(QWidget):
    """The proposals of an import, with what was skipped. It changes nothing in the project."""

    # What is ticked, or what it says, has changed.
    changed = Signal()
    # With the `ToolsiftError` that a correction gave.
    refused = Signal(object)

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        self._proposals: list[Proposal] = []
        self._ticked: set[int] = set()
        self._already_there = 0
        # For each row, its proposal's position.
        self._positions: list[int] = []
        self.filter = FilterEdit("Filter the cases found", "Filter")
        self.grid = _ProposalGrid("Cases found")
        self.grid.setItemDelegate(_ProposalDelegate(context, self.grid))
        self.detail = ElidedLabel()
        self.summary = ElidedLabel()
        self.notes = label(role="muted", wrap=True)
        self._row_buttons = (
            button("Choose Tool", self._choose_tool, "For the selected rows", "edit"),
            button("No Tool Is Needed", self._need_no_tool, "For the selected rows. Only a live run checks that"),
        )
        self._list_buttons = (button("Tick All", self._tick_all), button("Untick All", self._untick_all))
        actions = row((self.filter, 1), *self._list_buttons, *self._row_buttons)
        table = card(column((self.grid, 1), row(self.detail, margin=6), gap=0, margin=1))
        self.setLayout(column(actions, (table, 1), self.summary, self.notes, gap=6))
        self.filter.textChanged.connect(self._list)
        self.grid.toggled.connect(self._toggle)
        self.grid.contents.entered.connect(self._enter)
        self.grid.selectionModel().selectionChanged.connect(self._follow_selection)
        self.show_preview(ImportPreview(), "")

    @property
    def ticked(self) -> list[Proposal]:
        return [self._proposals[at] for at in sorted(self._ticked)]

    @property
    def done_text(self) -> str:
        """For the notice, once the ticked ones have been taken."""
        filled = sum(each.fills_in for each in self.ticked)
        new = len(self._ticked) - filled
        parts = [f"added {plural(new, 'case')}"] * bool(new) + [f"filled in {plural(filled, 'case')}"] * bool(filled)
        return f"{joined(parts).capitalize()}."

    def show_preview(self, preview: ImportPreview, why_empty: str) -> None:
        self._proposals = list(preview.proposals)
        self._ticked = {at for at, each in enumerate(self._proposals) if each.is_offered}
        self._already_there = preview.already_there
        self._why_empty = "The suite has all of these already." if preview.already_there else why_empty
        more = [f"… and {len(preview.notes) - _MOST_NOTES:,} more."] if len(preview.notes) > _MOST_NOTES + 1 else []
        self.notes.setText(showable("\n".join(preview.notes[:_MOST_NOTES] + more if more else preview.notes)))
        self.notes.setToolTip(tooltip_markup("\n".join(preview.notes) if more else ""))
        self.notes.setVisible(bool(preview.notes))
        self._list()

    def _list(self) -> None:
        self._positions = [at for at, each in enumerate(self._proposals) if self._passes_filter(each)]
        self.grid.empty.say("Nothing matches the filter." if self._proposals else self._why_empty)
        current = 0 if self._positions else None
        self.grid.show_cells(list(_HEADINGS.values()), len(self._positions), self._cell, current)
        self._show_changes()

    def _passes_filter(self, proposal: Proposal) -> bool:
        case = proposal.case
        return self.filter.passes(case.prompt, *case.queries, *case.expected, proposal.remark, *proposal.unknown)

    def _cell(self, row: int, column: int) -> Cell:
        position = self._positions[row]
        proposal = self._proposals[position]
        is_ticked = position in self._ticked
        scheme = colours()
        colour = None if is_ticked else scheme.muted
        match _COLUMNS[column]:
            case "tick":
                return Cell("yes" if is_ticked else "no")
            case "remark":
                return Cell(_remark(proposal), scheme.muted)
            case "expected" if proposal.case.needs_tool:
                return Cell("", scheme.warning, scheme.warning_tint if is_ticked else None, "No tool is chosen yet")
            case "queries":
                return Cell(cell_text(proposal.case, "queries"), colour)
            case field:
                return Cell(text_of(proposal.case, field), colour)

    def _show_changes(self) -> None:
        ticked = self.ticked
        sentences = [f"{len(ticked):,} of {len(self._proposals):,} ticked."] if self._proposals else []
        if self._already_there and self._proposals:
            sentences.append(f"The suite has {self._already_there:,} more already.")
        if waiting := sum(each.case.needs_tool for each in ticked):
            sentences.append(f"{waiting:,} without a tool: choose one now, or later under “No tool yet”.")
        if any(PROPOSED in each.case.tags and not each.fills_in for each in ticked):
            sentences.append("A logged call need not be the right one.")
        self.summary.say(" ".join(sentences))
        self._follow_selection()
        self.grid.viewport().update()
        self.changed.emit()

    def _follow_selection(self) -> None:
        current = self.grid.current_row
        is_listed = current is not None and current < len(self._positions)
        self.detail.say(_in_full(self._proposals[self._positions[current or 0]]) if is_listed else "", "muted")
        self.filter.setEnabled(bool(self._proposals))
        for each in self._list_buttons:
            each.setEnabled(bool(self._positions))
        for each in self._row_buttons:
            each.setEnabled(self.grid.selectionModel().hasSelection())

    def _toggle(self, rows: Sequence[int]) -> None:
        positions = {self._positions[each] for each in rows}
        self._ticked = self._ticked - positions if positions <= self._ticked else self._ticked | positions
        self._show_changes()

    def _tick_all(self) -> None:
        self._ticked.update(self._positions)
        self._show_changes()

    def _untick_all(self) -> None:
        self._ticked.difference_update(self._positions)
        self._show_changes()

    def _choose_tool(self) -> None:
        self.grid.edit(self.grid.contents.index(selected_rows(self.grid)[0], _COLUMNS.index("expected")))

    def _need_no_tool(self) -> None:
        self._correct(selected_rows(self.grid), needing_no_tool)

    def _enter(self, row: int, column: int, text: str) -> None:
        field, selected = _COLUMNS[column], selected_rows(self.grid)
        rows = selected if field == "expected" and row in selected else [row]
        self._correct(rows, lambda proposal: corrected(proposal, field, text, self._context.project.catalogue))

    def _correct(self, rows: Sequence[int], change: Callable[[Proposal], Proposal]) -> None:
        """A row that the author troubles to correct is one that they want."""
        try:
            for position in map(self._positions.__getitem__, rows):
                self._proposals[position] = change(self._proposals[position])
                self._ticked.add(position)
        except ToolsiftError as error:
            self.refused.emit(error)
        else:
            self._show_changes()


def _in_full(proposal: Proposal) -> str:
    """What a row's cells may be too narrow for."""
    case = proposal.case
    parts = quoted(shortened(case.prompt, 120)), "; ".join(case.queries), text_of(case, "expected"), _remark(proposal)
    return " · ".join(filter(None, parts))


def _remark(proposal: Proposal) -> str:
    case = proposal.case
    remarks = ["" if case.names_a_tool or case.needs_tool else "No tool is needed", proposal.remark]
    if proposal.unknown:
        remarks.append(f"Not in the catalogue: {joined(proposal.unknown)}")
    for field, words in (("any_of", "Any of"), ("never", "Never")):
        remarks += [f"{words}: {text_of(case, field)}"] if getattr(case, field) else []
    remarks += ["Called in the log"] if PROPOSED in case.tags and not proposal.remark else []
    remarks += ["Written by a model"] if MODEL_WRITTEN in case.tags else []
    return ". ".join(filter(None, remarks))
