"""The choice of a model's endpoint, as a form and as a dialog."""

import re
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from toolsift.catalogue.source import RemoteServer
from toolsift.errors import ToolsiftError
from toolsift.live.endpoints import PRESETS, Endpoint, endpoint_for, key_for
from toolsift.ui.key_dialog import KeyDialog
from toolsift.ui.settings import Settings
from toolsift.ui.widgets.controls import ComboBox, button, label, named
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.layouts import panel, row

_CUSTOM = "custom"


class EndpointForm(QWidget):
    """Which model to ask, where, and with which key. The choice is remembered, but of the key only its name."""

    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.preset = ComboBox("Provider")
        self.url = QLineEdit(placeholderText="http://localhost:8080/v1")
        self.model = QLineEdit()
        self.key_name = named(QLineEdit(placeholderText="None. Or the name of a variable that holds it"), "Key’s name")
        key = panel(row((self.key_name, 1), button("Store…", self._store_key, "Put the key in the system keyring")))
        rows = ("Provider", self.preset), ("Endpoint", self.url), ("Model", self.model), ("Key’s name", key)
        self.setLayout(form(*rows))
        self._fields = (self.url, self.model, self.key_name)
        preset, *texts = settings.texts("model") or [next(iter(PRESETS))]
        titles = {name: each.title for name, each in PRESETS.items()}
        self.preset.offer({**titles, _CUSTOM: "Another endpoint"}, preset)
        self._fill_from_preset()
        for field, text in zip(self._fields, texts, strict=False):
            field.setText(text)
        self.preset.currentIndexChanged.connect(self._fill_from_preset)
        # A key belongs to its endpoint, so it does not follow an edit of the address.
        self.url.textEdited.connect(self.key_name.clear)
        self.url.textChanged.connect(self.changed)

    def _fill_from_preset(self) -> None:
        preset = PRESETS.get(self.preset.chosen)
        self.url.setText(preset.base_url if preset else "")
        self.model.setText(preset.model if preset else "")
        self.key_name.setText(preset.key_name if preset else "")

    def _store_key(self) -> None:
        KeyDialog(self, self.key_name.text()).open()

    def endpoint(self) -> Endpoint:
        url, model, key_name = (field.text().strip() for field in self._fields)
        if not url:
            raise ToolsiftError("Give the endpoint’s address.")
        if key_name and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", key_name):
            raise ToolsiftError("Key takes the name of a variable, such as MY_API_KEY, and not the key itself.")
        return endpoint_for(url, model or None, key_name or None)

    def remember(self) -> None:
        url, model, key_name = (field.text().strip() for field in self._fields)
        self._settings.keep("model", [self.preset.chosen, str(RemoteServer(url)), model, key_name])


def remembered_endpoint(settings: Settings) -> Endpoint | None:
    """None until the author has chosen one."""
    try:
        _, url, model, key_name = settings.texts("model")
        return endpoint_for(url, model or None, key_name or None)
    except (ValueError, ToolsiftError):
        return None


class EndpointDialog(Dialog):
    """Remembers an endpoint, and then calls `chosen`. It sends nothing."""

    def __init__(self, parent: QWidget, settings: Settings, chosen: Callable[[], object]) -> None:
        super().__init__(parent, "Choose an Endpoint", "Use This Endpoint")
        self._chosen = chosen
        self.endpoint = EndpointForm(settings)
        self.hold(
            label("Any endpoint that speaks OpenAI’s protocol will do. A local one needs no key."),
            self.endpoint,
            width=620,
        )

    def submit(self) -> None:
        key_for(self.endpoint.endpoint())
        self.endpoint.remember()
        self._chosen()
