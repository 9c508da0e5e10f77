"""The table with its filter and its stages. It decides which rows are shown, and keeps the current tool."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QModelIndex, QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QLineEdit

from toolsift.catalogue.text_filter import TextFilter
from toolsift.ranking.arrays import Ints
from toolsift.ranking.selection import Stage
from toolsift.text.wording import quoted, shortened
from toolsift.ui.explorer.columns import COLUMNS, NAME, ColumnNeeds
from toolsift.ui.explorer.table_model import RankingModel
from toolsift.ui.explorer.table_view import RankingView
from toolsift.ui.session import Session
from toolsift.ui.widgets.layouts import column, row, tabs

STAGES = (None, Stage.SENT, Stage.BELOW_CUT, Stage.NO_SCORE, Stage.GATED)
_SELECT_ROW = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows


class TablePane(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session = session
        self._text_filter = TextFilter()
        self._syncing = False
        self._drafts_changed = False
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setObjectName("filter")
        self.filter.setAccessibleName("Filter")
        self.filter.setToolTip("Search names, descriptions and inputs. It never changes a rank.")
        self.filter.setMinimumWidth(90)
        self.stages = tabs("Stage", *(stage.label if stage is not None else "All" for stage in STAGES))
        self.model = RankingModel(session, self)
        self.view = RankingView(self.model)
        self.setLayout(column(row((self.filter, 1), self.stages, margin=6), (self.view, 1), gap=0, margin=1))

        self.filter.textChanged.connect(self._show_from_top)
        self.filter.returnPressed.connect(self.view.setFocus)
        self.stages.currentChanged.connect(self._show_from_top)
        self.view.horizontalHeader().sortIndicatorChanged.connect(self._show_from_top)
        self.view.selectionModel().currentRowChanged.connect(self._choose)
        self.view.pressed.connect(self._choose)
        session.workspace_changed.connect(self._note_drafts_changed)
        session.ranked.connect(self._follow_ranking)
        session.current_changed.connect(self._follow_current)

    @property
    def stage(self) -> Stage | None:
        return None if self._session.selection.is_blank else STAGES[self.stages.currentIndex()]

    def show_stage(self, stage: Stage | None) -> None:
        self.stages.setCurrentIndex(STAGES.index(stage))

    def _note_drafts_changed(self) -> None:
        self._drafts_changed = True

    def _follow_ranking(self) -> None:
        if self._drafts_changed:
            self._drafts_changed = False
            self._show(keep_current=self._session.current_is_chosen)
            self._scroll_to_current()
        else:
            self._show_from_top()

    def _show_from_top(self) -> None:
        self._show(keep_current=False)
        self.view.scrollToTop()

    def _follow_current(self) -> None:
        if self._syncing:
            return
        if self.model.row_of(self._session.current_slot) is None:
            self._show(keep_current=True)
        self._select_current()
        self._scroll_to_current()

    def _show(self, *, keep_current: bool) -> None:
        """With `keep_current`, an edit cannot take the tool being edited out of the table."""
        session, selection = self._session, self._session.selection
        matched = self._text_filter.matches(session.catalogue, self.filter.text())
        self._show_counts(np.bincount(selection.stages[matched], minlength=len(Stage)).tolist())
        if self.stage is not None:
            matched &= selection.stages == int(self.stage)
        if keep_current and session.current_slot is not None:
            matched[session.current_slot] = True
        slots, is_sorted = self._order()
        slots = slots[matched[slots]]
        self._syncing = True
        self.model.show(session.outcome, slots)
        self.view.show_columns(ColumnNeeds.of(selection, self.stage))
        self.view.rows_above_cut = 0 if is_sorted else int(matched[selection.sent].sum())
        self.view.placeholder = self._why_empty()
        if not session.current_is_chosen or self.model.row_of(session.current_slot) is None:
            session.set_current(session.catalogue.key(int(slots[0])) if len(slots) else None, chosen=False)
        self._select_current()
        self.view.viewport().update()

    def _order(self) -> tuple[Ints, bool]:
        outcome, header = self._session.outcome, self.view.horizontalHeader()
        order, section = outcome.after.order, header.sortIndicatorSection()
        if not 0 <= section < len(COLUMNS) or not COLUMNS[section].shown(ColumnNeeds.of(outcome.after, self.stage)):
            return order, False
        keys = COLUMNS[section].sort_key(outcome)[order].astype(np.float64)
        ascending = header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
        return order[(keys if ascending else -keys).argsort(kind="stable")], True

    def _show_counts(self, counts: list[int]) -> None:
        is_blank = self._session.selection.is_blank
        with QSignalBlocker(self.stages):
            for at, stage in enumerate(STAGES):
                text = f"All {sum(counts):,}" if stage is None else stage.label
                text += "" if stage is None or is_blank else f" {counts[stage]:,}"
                if self.stages.tabText(at) != text:
                    self.stages.setTabText(at, text)
        self.stages.setEnabled(not is_blank)

    def _why_empty(self) -> str:
        if not self._session.workspace.sources:
            return "Drop a file or a folder here, paste a tool list, or connect to a server.\nSee the File menu."
        if any(source.is_unlisted for source in self._session.catalogue.base.sources) and not self.filter.text():
            return "The server has not listed its tools yet."
        if not self._session.catalogue.slots:
            return "No tools to show. Tick a source on the left, or open another."
        where = "" if self.stage is None else f" under {quoted(self.stage.label)}"
        text = shortened(self.filter.text(), 40)
        return f"No tool{where} matches {quoted(text)}." if text else f"No tool is{where} for this prompt."

    def _select_current(self) -> None:
        at = self.model.row_of(self._session.current_slot)
        index = QModelIndex() if at is None else self.model.index(at, COLUMNS.index(NAME))
        self._syncing = True
        self.view.setAutoScroll(False)
        self.view.selectionModel().setCurrentIndex(index, _SELECT_ROW)
        self.view.setAutoScroll(True)
        self._syncing = False

    def _scroll_to_current(self) -> None:
        if self.view.currentIndex().isValid():
            self.view.scrollTo(self.view.currentIndex())

    def _choose(self, index: QModelIndex) -> None:
        if not self._syncing and index.isValid():
            self._syncing = True
            self._session.set_current(self._session.catalogue.key(self.model.row(index.row()).slot))
            self._syncing = False
