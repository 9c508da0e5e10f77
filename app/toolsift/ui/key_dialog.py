"""The dialog that asks for a key."""

from PySide6.QtWidgets import QLineEdit, QWidget

from toolsift.errors import ToolsiftError
from toolsift.secrets import storage
from toolsift.ui.widgets.controls import label
from toolsift.ui.widgets.dialogs import Dialog, form


class KeyDialog(Dialog):
    """Stores a key under a name in the system keyring."""

    def __init__(self, parent: QWidget, name: str = "") -> None:
        super().__init__(parent, "Store a Key", "Store")
        self.name = QLineEdit(name, placeholderText="MY_TOKEN")
        self.value = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        note = label(
            "It goes into your system’s keyring, and never into a file of Toolsift’s.",
            "muted",
            wrap=True,
        )
        self.hold(form(("Name", self.name), ("Value", self.value)), note, width=440)

    def submit(self) -> None:
        name = self.name.text().strip()
        value = self.value.text().strip()
        if not (name and value):
            raise ToolsiftError("Give the key a name and a value.")
        storage.store(name, value)
