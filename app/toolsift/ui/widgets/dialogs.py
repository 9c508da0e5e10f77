"""Dialogs: the frame that they share, a page to read, and a question."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QMessageBox, QPushButton, QWidget

from toolsift.errors import ToolsiftError
from toolsift.ui.widgets.controls import label, set_role, showable
from toolsift.ui.widgets.layouts import LayoutItem, card, column, fitted_to_screen, row
from toolsift.ui.widgets.rich_pane import RichPane

# A button's text, and what it calls.
DialogAnswer = tuple[str, Callable[[], object]]


class Dialog(QDialog):
    """The base of every dialog. It is shown with `open`, never `exec`. If `submit` raises, it stays and says why."""

    def __init__(self, parent: QWidget, title: str, action: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(showable(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.error = label(role="error", wrap=True)
        self.error.hide()
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Cancel if action else standard.Close)
        for each in self.buttons.buttons():
            each.setIcon(QIcon())
        self.action = QPushButton(action)
        self.action.setProperty("role", "primary")
        if action:
            self.buttons.addButton(self.action, QDialogButtonBox.ButtonRole.AcceptRole)
            self.action.setDefault(True)
        self.buttons.accepted.connect(self._submit_and_close)
        self.buttons.rejected.connect(self.reject)

    def hold(self, *parts: LayoutItem, width: int = 560, height: int = 0, also: Sequence[QWidget] = ()) -> None:
        """Lay out these parts above the error line and the buttons. Those of `also` stand at the left of them."""
        self.setLayout(column(*parts, self.error, row(*also, (self.buttons, 1)), gap=10, margin=14))
        self.resize(fitted_to_screen(self, QSize(width, height or self.heightForWidth(width))))

    def submit(self) -> None:
        """Do what the dialog is for."""

    def fail(self, error: ToolsiftError) -> None:
        self.error.setText(showable(str(error)))
        self.error.show()

    def _submit_and_close(self) -> None:
        try:
            self.submit()
        except ToolsiftError as error:
            self.fail(error)
        else:
            self.accept()


def form(*rows: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows:
        field.setAccessibleName(field.accessibleName() or title)
        caption = label(title)
        # The same in every form, so that forms above each other line up.
        caption.setMinimumWidth(caption.fontMetrics().horizontalAdvance("0" * 11))
        layout.addRow(caption, field)
    return layout


class TextDialog(Dialog):
    """A page of markup to read. Following a link closes it, and passes the link's target to `followed`."""

    def __init__(self, parent: QWidget, title: str, markup: str, followed: Callable[[str], object] | None) -> None:
        super().__init__(parent, title)
        self._followed = followed
        self.pane = RichPane(title)
        self.pane.show_markup(markup)
        self.pane.anchorClicked.connect(self._follow)
        self.hold((card(column(self.pane, margin=10)), 1), width=720, height=480)

    def _follow(self, target: QUrl) -> None:
        self.accept()
        if self._followed:
            self._followed(target.toString())


def show_page(parent: QWidget, title: str, markup: str, followed: Callable[[str], object] | None = None) -> None:
    TextDialog(parent, title, markup, followed).open()


def ask(
    parent: QWidget, question: str, detail: str, accept: DialogAnswer | None, decline: DialogAnswer | None = None
) -> None:
    """Returns at once, and calls the answer that is chosen. Cancel is always offered, and does nothing."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Toolsift", "", parent=parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    # Not as informative text, which guesses at markup whatever the format.
    box.setText(showable(f"{question}\n\n{detail}"))
    roles = QMessageBox.ButtonRole
    if accept:
        box.setDefaultButton(_add_answer(box, accept, roles.AcceptRole))
        set_role(box.defaultButton(), "primary")
    if decline:
        _add_answer(box, decline, roles.DestructiveRole)
    cancel = box.addButton(QMessageBox.StandardButton.Cancel)
    cancel.setIcon(QIcon())
    if accept is None:
        box.setDefaultButton(cancel)
    box.open()


def _add_answer(box: QMessageBox, answer: DialogAnswer, role: QMessageBox.ButtonRole) -> QPushButton:
    text, action = answer
    button = box.addButton(text, role)
    button.clicked.connect(action)
    return button
