"""The table of findings: a line for each cause, which unfolds to its findings."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QPushButton, QStyleOptionViewItem

from toolsift.catalogue.tool import ToolKey
from toolsift.hosts.host import Host
from toolsift.lint.causes import Cause, FindingGroup, fault_and_limit
from toolsift.lint.rule import Finding
from toolsift.text.wording import plural
from toolsift.ui.findings.styles import severity_cell
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import button, without_mnemonic
from toolsift.ui.widgets.icons import ICON_SIZE, icon
from toolsift.ui.widgets.layouts import panel, row
from toolsift.ui.widgets.table import Cell, CellDelegate, Grid, Heading, ModelIndex

_FOLD_COLUMN, _KIND_COLUMN, _TOOLS_COLUMN, _TEXT_COLUMN, _BUTTON_COLUMN = range(5)
_HEADINGS = (
    Heading("", "0"),
    Heading("Kind", "⚠ Warning"),
    Heading("Tools", "0" * 14, share=2),
    Heading("What is wrong", "0" * 30, share=7),
)


class FindingRow(NamedTuple):
    """A row of a `CauseTable`: a cause's line, or one finding under it."""

    group: FindingGroup
    is_waived: bool
    # None on a cause's line.
    member: Finding | None = None

    @property
    def fold(self) -> tuple[Cause, bool]:
        """What the row folds with. It outlasts a new report."""
        return self.group.cause, self.is_waived

    @property
    def can_unfold(self) -> bool:
        return self.member is None and len(self.group.findings) > 1

    @property
    def finding(self) -> Finding | None:
        """The one finding that the row stands for. A cause with only one has no row under it."""
        return None if self.can_unfold else self.member or self.group.findings[0]

    @property
    def tool(self) -> ToolKey | None:
        """None where the row is about several."""
        if self.group.cause.is_about_all_tools:
            return None
        if self.member:
            return self.member.key
        return self.group.tools[0] if len(self.group.tools) == 1 else None

    @property
    def identity(self) -> object:
        return self.fold, self.member and (self.member.key, self.member.violation.path)

    @property
    def host_to_drop(self) -> Host | None:
        """A product that the author might not ship to. Every client holds them to the specification."""
        host = self.group.cause.host
        return host if host and host.is_product and self.member is None and not self.is_waived else None


class _FoldDelegate(CellDelegate):
    """Paints the chevron of a line that can be unfolded."""

    def __init__(self, table: "CauseTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        super().paint(painter, option, index)
        shown = self._table.rows[index.row()]
        if shown.can_unfold:
            area = QRect(0, 0, ICON_SIZE, ICON_SIZE)
            area.moveCenter(option.rect.center())
            icon("chevron-down" if self._table.is_unfolded(shown) else "chevron-right").paint(painter, area)


class CauseTable(Grid):
    """The causes, each on one line. A host's cause has a button beside it, to say that the host is not mine."""

    # With the host whose button was clicked.
    host_dropped = Signal(object)
    # The rows have changed, by folding or by new lines.
    rows_changed = Signal()

    def __init__(self) -> None:
        super().__init__("Findings by cause")
        self.rows: list[FindingRow] = []
        # By row.
        self.host_buttons: dict[int, QPushButton] = {}
        self._lines: Sequence[FindingRow] = ()
        self._unfolded: set[tuple[Cause, bool]] = set()
        self.setItemDelegateForColumn(_FOLD_COLUMN, _FoldDelegate(self))

    @property
    def current(self) -> FindingRow | None:
        return None if self.current_row is None else self.rows[self.current_row]

    def is_unfolded(self, shown: FindingRow) -> bool:
        return shown.fold in self._unfolded

    def show_lines(self, lines: Sequence[FindingRow]) -> None:
        self._lines = lines
        self._show_rows(self.current)

    def fold_all(self) -> None:
        self._unfolded.clear()

    def toggle_fold(self) -> None:
        if current := self.current:
            self._set_unfolded(current, unfolded=not self.is_unfolded(current))

    def _set_unfolded(self, shown: FindingRow, *, unfolded: bool) -> None:
        if unfolded:
            self._unfolded.add(shown.fold)
        else:
            self._unfolded.discard(shown.fold)
        self._show_rows(shown if unfolded else shown._replace(member=None))

    def _show_rows(self, current: FindingRow | None) -> None:
        """If `current` has gone, as after a fix, the row that took its place is current."""
        earlier_row = self.current_row or 0
        self._clear_lines()
        self.rows = []
        for line in self._lines:
            self.rows.append(line)
            if line.can_unfold and self.is_unfolded(line):
                self.rows += [line._replace(member=finding) for finding in line.group.findings]
        matches = [at for at, each in enumerate(self.rows) if current and each.identity == current.identity]
        current_row = min(matches or range(len(self.rows)), key=lambda at: abs(at - earlier_row), default=None)

        hosts = {at: host for at, each in enumerate(self.rows) if (host := each.host_to_drop)}
        self.host_buttons = {at: self._button_for(host) for at, host in hosts.items()}
        headings = list(_HEADINGS)
        if self.host_buttons:
            longest = max((each.text() for each in self.host_buttons.values()), key=len)
            headings.append(Heading("", f"000{longest}"))
        self.show_cells(headings, len(self.rows), partial(_cell, self.rows), current_row)
        for at, shown in enumerate(self.rows):
            if shown.member is None:
                # Tall enough for a button.
                self.setRowHeight(at, max(self.fontMetrics().height(), ICON_SIZE) + 14)
        for at, each in self.host_buttons.items():
            self.setIndexWidget(self.contents.index(at, _BUTTON_COLUMN), panel(row(each, margin=2)))
        self.rows_changed.emit()

    def _clear_lines(self) -> None:
        """A row's height and its button would outlast new cells."""
        for at, shown in enumerate(self.rows):
            if shown.member is None:
                self.setRowHeight(at, self.verticalHeader().defaultSectionSize())
        for at in self.host_buttons:
            self.setIndexWidget(self.contents.index(at, _BUTTON_COLUMN), None)  # type: ignore[arg-type]

    def _button_for(self, host: Host) -> QPushButton:
        text = without_mnemonic(f"I don’t ship to {host.title}")
        return button(text, partial(self.host_dropped.emit, host), "Stop checking your tools against this host")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and (current := self.current):
            self._set_unfolded(current, unfolded=event.key() == Qt.Key.Key_Right)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self._is_on_chevron(event):
            self.toggle_fold()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # Its first click has already folded or unfolded the line.
        if not self._is_on_chevron(event):
            super().mouseDoubleClickEvent(event)

    def _is_on_chevron(self, event: QMouseEvent) -> bool:
        index = self.indexAt(event.position().toPoint())
        return index.column() == _FOLD_COLUMN and self.rows[index.row()].can_unfold


def _cell(rows: list[FindingRow], at: int, column: int) -> Cell:
    shown = rows[at]
    cause = shown.group.cause
    if column == _TOOLS_COLUMN and cause.is_about_all_tools:
        return Cell("All tools")
    if column == _TOOLS_COLUMN:
        finding = shown.member or shown.group.findings[0]
        return Cell(finding.tool.name if shown.tool else plural(len(shown.group.tools), "tool"))
    if column == _TEXT_COLUMN:
        return Cell(fault_and_limit(shown.member)[0]) if shown.member else Cell(cause.title)
    if column != _KIND_COLUMN or shown.member:
        return Cell("")
    if shown.is_waived:
        return Cell("Waived", colours().muted)
    return severity_cell(cause.severity)
