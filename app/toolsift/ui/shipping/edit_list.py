"""The edits that Apply will not make by itself: those to a shared text, and those to copy by hand."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from toolsift.shipping.field_edits import FieldEdit
from toolsift.shipping.patch import SharedEdit
from toolsift.text.wording import joined, plural, shortened
from toolsift.ui.widgets.controls import (
    LinkButton,
    button,
    label,
    named,
    set_icon,
    showable,
    tooltip_markup,
)
from toolsift.ui.widgets.layouts import column, panel, row
from toolsift.ui.widgets.table import copy_text

_MOST_ROWS = 60
_LONGEST_TITLE = 64
_MOST_SHARERS = 200


class EditRow(QWidget):
    """One edit: its name, its place and its Copy button, over the reason why it is here."""

    # Each with the `FieldEdit`, and the second with whether the author agrees.
    place_wanted = Signal(object)
    agreed = Signal(object, bool)

    def __init__(self, edit: FieldEdit, shared: SharedEdit | None = None) -> None:
        super().__init__()
        self.edit = edit
        self.title = label(showable(shortened(edit.label, _LONGEST_TITLE)), "title")
        self.link = LinkButton()
        self.link.say(str(edit.place or ""), f"Open {edit.place} in your editor", keeps_end=True)
        self.link.clicked.connect(self._open)
        self.copy = named(button("Copy", self._copy, f"Copy the draft:\n{edit.draft}", "copy"), f"Copy {edit.label}")
        self.copy.setEnabled(bool(edit.draft))
        reason = f"Shared with {joined(shared.sharers, most=_MOST_SHARERS)}" if shared else edit.reason
        self.reason = label(showable(shortened(f"{reason[:1].upper()}{reason[1:]}.", 8000)), "muted", wrap=True)
        self.reason.setMinimumWidth(1)
        self.agree = QCheckBox("Change for all")
        self.agree.setToolTip(tooltip_markup("Put this draft into the code, for everything that shares the text"))
        self.agree.setChecked(bool(shared and shared.is_agreed))
        self.agree.toggled.connect(self._agree)
        texts = column(row(self.title, (self.link, 1), gap=12), self.reason, gap=0)
        layout = row((texts, 1), self.agree, self.copy)
        for each in (self.agree, self.copy):
            layout.setAlignment(each, Qt.AlignmentFlag.AlignTop)
        self.agree.setMinimumHeight(self.copy.sizeHint().height())
        self.setLayout(layout)
        self.agree.setVisible(shared is not None)

    def _open(self) -> None:
        self.place_wanted.emit(self.edit)

    def _copy(self) -> None:
        copy_text(self.edit.draft)
        set_icon(self.copy, "check")

    def _agree(self, agrees: bool) -> None:
        self.agreed.emit(self.edit, agrees)


class EditList(QScrollArea):
    """It passes on its rows' signals."""

    place_wanted = Signal(object)
    agreed = Signal(object, bool)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Edits that need you")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows: list[EditRow] = []
        self._shown: object = None

    def show_edits(self, shared: Sequence[SharedEdit], by_hand: Sequence[FieldEdit]) -> None:
        # The same rows stay when a box is ticked, and with them the focus and the scrolling.
        shown = [each[:2] for each in shared], list(by_hand)
        if shown == self._shown:
            return
        self._shown = shown
        shared_rows = [EditRow(each.edit, each) for each in shared]
        rows_by_hand = [EditRow(each) for each in by_hand[:_MOST_ROWS]]
        self.rows = [*shared_rows, *rows_by_hand]
        parts: list[QWidget] = []
        if shared:
            parts += [
                label(plural(len(shared), "edit is to a shared text", "edits are to shared texts"), "heading"),
                *shared_rows,
            ]
        if by_hand:
            parts += [label(f"{plural(len(by_hand), 'edit')} to make by hand", "heading"), *rows_by_hand]
        if len(by_hand) > _MOST_ROWS:
            parts.append(label(f"… and {len(by_hand) - _MOST_ROWS:,} more, which Copy the List includes.", "muted"))
        for each in self.rows:
            each.place_wanted.connect(self.place_wanted)
            each.agreed.connect(self.agreed)
        contents = panel(column(*parts, None, margin=10))
        self.setWidget(contents)
        contents.setAutoFillBackground(False)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        contents = self.widget()
        return QSize(0, contents.heightForWidth(self.window().width() - 60) if contents else 0)
