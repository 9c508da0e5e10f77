"""The table with its filter and its stage tabs."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QModelIndex, QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QLineEdit

from toolsift.project.rankings import ToolFilter
from toolsift.ranking.arrays import Ints
from toolsift.ranking.selection import Stage
from toolsift.text.wording import quoted, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.explorer.columns import COLUMNS, NAME, TableColumn, TableFacts
from toolsift.ui.explorer.table_model import RankingModel
from toolsift.ui.explorer.table_view import RankingView
from toolsift.ui.widgets.layouts import column, row, tabs

STAGES = (None, Stage.SENT, Stage.BELOW_CUT, Stage.NO_SCORE, Stage.GATED)
_SELECT_ROW = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows


class TablePane(QFrame):
    """Shows the project's filtered ranking, in the order of whichever column is sorted.

    On `Session.rows_changed` it gives the slots to its `RankingModel`, and its `RankingView` repaints.
    """

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._context = context
        # True while the pane itself moves the table's current row, which is then no choice of the author's.
        self._is_syncing = False
        # The next change of rows comes from an edit, so the table keeps to the current tool.
        self._contents_changed = False

        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setObjectName("filter")
        self.filter.setAccessibleName("Filter")
        self.filter.setToolTip("Search names, descriptions and inputs. It never changes a rank.")
        self.filter.setMinimumWidth(90)
        titles = ["All" if stage is None else stage.label for stage in STAGES]
        self.stages = tabs("Stage", *titles)
        self.model = RankingModel(context, self)
        self.view = RankingView(self.model)
        # Until this has been called once, a table that gains the focus makes its first row the current one.
        self.view.setCurrentIndex(QModelIndex())
        filters = row((self.filter, 1), self.stages, margin=6)
        self.setLayout(column(filters, (self.view, 1), gap=0, margin=1))

        self.filter.textChanged.connect(self._set_filter)
        self.filter.returnPressed.connect(self._leave_filter)
        self.stages.currentChanged.connect(self._set_filter)
        self.view.horizontalHeader().sortIndicatorChanged.connect(self._show_from_top)
        self.view.selectionModel().currentRowChanged.connect(self._choose)
        self.view.pressed.connect(self._choose)
        context.session.contents_changed.connect(self._note_contents_changed)
        context.session.rows_changed.connect(self._follow_rows)
        context.session.star_changed.connect(self._follow_star)
        context.session.current_changed.connect(self._follow_current)

    def show_stage(self, stage: Stage | None) -> None:
        self.stages.setCurrentIndex(STAGES.index(stage))

    def _set_filter(self) -> None:
        stage = STAGES[self.stages.currentIndex()]
        self._context.project.set_filter(ToolFilter(self.filter.text(), stage))

    def _leave_filter(self) -> None:
        if not self.view.currentIndex().isValid():
            self._choose(self.model.index(0, 0))
        self.view.setFocus()

    def _choose(self, index: QModelIndex) -> None:
        if not self._is_syncing and index.isValid():
            self._is_syncing = True
            self._context.project.choose_slot(self.model.row(index.row()).slot)
            self._is_syncing = False

    def _note_contents_changed(self) -> None:
        self._contents_changed = True

    def _follow_rows(self) -> None:
        if self._contents_changed:
            self._contents_changed = False
            self._show_rows(with_current=True)
            self._scroll_to_current()
        else:
            self._show_from_top()

    def _show_from_top(self) -> None:
        self._show_rows(with_current=False)
        self.view.scrollToTop()

    def _follow_star(self) -> None:
        self._show_rows(with_current=True)

    def _follow_current(self) -> None:
        project = self._context.project
        if self._is_syncing or not project.has_chosen_tool:
            return
        if self.model.row_of(project.current_slot) is None:
            self._show_rows(with_current=True)
        self._select_current()
        self._scroll_to_current()

    def _show_rows(self, *, with_current: bool) -> None:
        """`with_current` gives the current tool a row whatever the filter, so that an edit cannot take it away."""
        project = self._context.project
        selection = project.selection
        filtered = project.filtered
        has_row = filtered.passes
        slots = filtered.best_first
        current = project.current_slot
        if with_current and current is not None and not has_row[current]:
            has_row = has_row.copy()
            has_row[current] = True
            slots = selection.order[has_row[selection.order]]

        facts = TableFacts.of(selection, filtered.stage)
        if sort_column := self._sort_column(facts):
            slots = self._sorted(slots, sort_column)
            self.view.rows_above_cut = 0
        else:
            self.view.rows_above_cut = int(has_row[list({*selection.sent, *selection.up_front})].sum())

        self._show_filter()
        self._is_syncing = True
        self.view.show_columns(facts)
        self.model.show(project.rankings, slots)
        self._is_syncing = False
        self.view.empty.say(self._why_empty())
        self._select_current()

    def _sort_column(self, facts: TableFacts) -> TableColumn | None:
        """None where no column on show is sorted, and the ranking's own order holds."""
        section = self.view.horizontalHeader().sortIndicatorSection()
        if 0 <= section < len(COLUMNS) and COLUMNS[section].is_shown(facts):
            return COLUMNS[section]
        return None

    def _sorted(self, slots: Ints, sort_column: TableColumn) -> Ints:
        key_by_slot = sort_column.sort_key(self._context.project.rankings)
        keys = key_by_slot[slots].astype(np.float64)
        if self.view.horizontalHeader().sortIndicatorOrder() == Qt.SortOrder.DescendingOrder:
            keys = -keys
        return slots[keys.argsort(kind="stable")]

    def _show_filter(self) -> None:
        project = self._context.project
        counts = project.filtered.counts
        is_blank = project.selection.is_blank
        with QSignalBlocker(self.stages), QSignalBlocker(self.filter):
            if self.filter.text() != project.filter.text:
                self.filter.setText(project.filter.text)
            self.stages.setCurrentIndex(STAGES.index(project.filter.stage))
            for at, stage in enumerate(STAGES):
                if stage is None:
                    text = f"All {sum(counts):,}"
                elif is_blank:
                    text = stage.label
                else:
                    text = f"{stage.label} {counts[stage]:,}"
                if self.stages.tabText(at) != text:
                    self.stages.setTabText(at, text)
        self.stages.setEnabled(not is_blank)

    def _why_empty(self) -> str:
        project = self._context.project
        stage = project.filtered.stage
        if not project.contents.sources:
            return "Drop a file or a folder here, paste a tool list, or connect to a server.\nSee the File menu."
        if any(source.is_unlisted for source in project.catalogue.base.sources) and not self.filter.text():
            return "The server has not listed its tools yet."
        if not project.catalogue.slot_count:
            return "No tools to show. Tick a source on the left, or open another."
        where = "" if stage is None else f" under {quoted(stage.label)}"
        text = shortened(self.filter.text(), 40)
        return f"No tool{where} matches {quoted(text)}." if text else f"No tool is{where} for this prompt."

    def _select_current(self) -> None:
        at = self.model.row_of(self._context.project.current_slot)
        index = QModelIndex() if at is None else self.model.index(at, COLUMNS.index(NAME))
        self._is_syncing = True
        self.view.setAutoScroll(False)
        self.view.selectionModel().setCurrentIndex(index, _SELECT_ROW)
        self.view.setAutoScroll(True)
        self._is_syncing = False

    def _scroll_to_current(self) -> None:
        if self.view.currentIndex().isValid():
            self.view.scrollTo(self.view.currentIndex())
