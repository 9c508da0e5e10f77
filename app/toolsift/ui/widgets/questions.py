"""Questions that need an answer before the work goes on."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMessageBox, QWidget

from toolsift.ui.widgets.plain import showable

Answer = tuple[str, Callable[[], object]]


def ask(parent: QWidget, question: str, detail: str, accept: Answer, decline: Answer | None = None) -> None:
    """Returns at once, and calls the answer that is chosen. Cancel is always offered, and does nothing."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Toolsift", "", parent=parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    # Not as informative text, which guesses at markup whatever the format.
    box.setText(showable(f"{question}\n\n{detail}"))
    roles = QMessageBox.ButtonRole
    for answer, role in ((accept, roles.AcceptRole), (decline, roles.DestructiveRole)):
        if answer:
            choice = box.addButton(answer[0], role)
            choice.clicked.connect(answer[1])
            if answer is accept:
                box.setDefaultButton(choice)
    box.addButton(QMessageBox.StandardButton.Cancel).setIcon(QIcon())
    box.open()
