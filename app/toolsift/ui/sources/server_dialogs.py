"""Dialogs that ask how to reach a server, which of a file's servers to start, and for a key."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QSpinBox,
    QStackedWidget,
    QWidget,
)

from toolsift.catalogue.source import ConfiguredServer, LocalServer, RemoteServer, Server, Source
from toolsift.errors import ToolsiftError
from toolsift.project.arguments import parse_command, parse_url, parse_variables
from toolsift.secrets import storage
from toolsift.servers.consent import describe
from toolsift.text.wording import plural, shortened
from toolsift.ui.theme import code_font
from toolsift.ui.widgets.controls import button, label, named, showable, without_mnemonic
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.layouts import card, column, panel, row, tabs

_TRANSPORTS: dict[Literal["auto", "http", "sse"], str] = {
    "auto": "Find out",
    "http": "Streamable HTTP",
    "sse": "Server-sent events (legacy)",
}
_NOTE = (
    "Toolsift only lists tools, and never calls one. Write a key as ${NAME}: it is read from the environment or "
    "the system keyring when connecting. A server that needs a sign-in opens your browser."
)
_CHARACTERS_IN_A_LINE = 80


class ServerDialog(Dialog):
    """Asks for a server's command or URL. Given a source, it edits that one's connection."""

    # With the server and the seconds to wait for it.
    chosen = Signal(object, float)

    def __init__(self, parent: QWidget, timeout: float, *, url: str = "", source: Source | None = None) -> None:
        super().__init__(parent, "Edit Connection" if source else "Connect to a Server", "Connect")
        self.kind = tabs("Kind of server", "Local command", "URL")
        self.command = QLineEdit(placeholderText="python server.py")
        self.folder = QLineEdit(placeholderText="The current folder")
        self.environment = QPlainTextEdit(placeholderText="API_KEY=${MY_KEY}", tabChangesFocus=True)
        self.url = QLineEdit(url, placeholderText="https://example.com/mcp")
        self.transport = QComboBox()
        self.transport.addItems(list(_TRANSPORTS.values()))
        self.headers = QPlainTextEdit(placeholderText="Authorization: Bearer ${MY_TOKEN}", tabChangesFocus=True)
        self.name = QLineEdit(source.name if source else "", placeholderText="As the server reports it")
        self.name.setEnabled(source is None)
        self.timeout = QSpinBox(minimum=1, maximum=3600, suffix=" s", value=round(timeout))
        local_form = form(("Command", self.command), ("Folder", self.folder), ("Variables", self.environment))
        remote_form = form(("URL", self.url), ("Transport", self.transport), ("Headers", self.headers))
        shared_form = form(("Name", self.name), ("Wait up to", self.timeout))
        self._pages = QStackedWidget()
        self._pages.addWidget(panel(local_form))
        self._pages.addWidget(panel(remote_form))
        self.kind.currentChanged.connect(self._pages.setCurrentIndex)
        self.buttons.addButton(button("Store a Key…", self._store_key), QDialogButtonBox.ButtonRole.ResetRole)
        self.hold(row(self.kind, None), (self._pages, 1), shared_form, label(_NOTE, "muted", wrap=True), height=390)
        if source:
            self._show(source.address)
        elif url:
            self._show(RemoteServer(url))
        first_field = self.url if self.kind.currentIndex() else self.command
        first_field.setFocus()

    def _show(self, address: object) -> None:
        if isinstance(address, LocalServer):
            self.command.setText(str(address))
            self.folder.setText(address.folder)
            self.environment.setPlainText("\n".join(f"{name}={value}" for name, value in address.environment))
        elif isinstance(address, RemoteServer):
            self.kind.setCurrentIndex(1)
            self.url.setText(address.url)
            self.transport.setCurrentText(_TRANSPORTS[address.transport])
            self.headers.setPlainText("\n".join(f"{name}: {value}" for name, value in address.headers))

    def submit(self) -> None:
        server: Server
        if self.kind.currentIndex() == 0:
            environment = parse_variables(self.environment.toPlainText().splitlines(), "=")
            name, server = parse_command(self.command.text(), self.folder.text().strip(), environment)
        else:
            name = ""
            headers = parse_variables(self.headers.toPlainText().splitlines(), ":")
            transport = list(_TRANSPORTS)[self.transport.currentIndex()]
            server = replace(parse_url(self.url.text().strip(), headers), transport=transport)
        self.chosen.emit(ConfiguredServer(self.name.text().strip() or name, server), self.timeout.value())

    def _store_key(self) -> None:
        KeyDialog(self).open()


class KeyDialog(Dialog):
    """Stores a key under a name in the system keyring."""

    def __init__(self, parent: QWidget, name: str = "") -> None:
        super().__init__(parent, "Store a Key", "Store")
        self.name = QLineEdit(name, placeholderText="MY_TOKEN")
        self.value = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        note = label("It goes into the system keyring, and never into a file of Toolsift’s.", "muted", wrap=True)
        self.hold(form(("Name", self.name), ("Value", self.value)), note, width=440)

    def submit(self) -> None:
        name = self.name.text().strip()
        value = self.value.text().strip()
        if not (name and value):
            raise ToolsiftError("Give the key a name and a value.")
        storage.store(name, value)


class ServerPicker(Dialog):
    """Shows what each server of a client's configuration would run, and asks which to start."""

    # With the list of servers that were ticked.
    chosen = Signal(object)

    def __init__(
        self, parent: QWidget, servers: Sequence[ConfiguredServer], is_agreed: Callable[[Server], bool]
    ) -> None:
        super().__init__(parent, "Servers in the File", "Start and List")
        self._servers = servers
        self.ticks = [QCheckBox(without_mnemonic(showable(shortened(each.name)))) for each in servers]
        entries = []
        for each, tick in zip(servers, self.ticks, strict=True):
            tick.toggled.connect(self._enable)
            seen = label("agreed to before" if is_agreed(each.server) else "new or changed", "muted")
            entries.append(column(row(tick, None, seen), self._what_runs(each), gap=4))
        listing = named(QScrollArea(widgetResizable=True), "Servers")
        listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        listing.setWidget(panel(column(*entries, None, gap=12, margin=10)))
        note = (
            f"The file names {plural(len(servers), 'server')}, and none has been started. Tick those to list. "
            "A command runs with your rights, so read it first."
        )
        self.hold(label(note, wrap=True), (card(column(listing, margin=1)), 1), width=720, height=460)
        self._enable()

    def _what_runs(self, configured: ConfiguredServer) -> QWidget:
        text = showable(describe(configured.server))
        view = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), f"What {configured.name} does")
        view.setPlainText(text)
        view.setFont(code_font(self.font()))
        view.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        lines = sum(len(line) // _CHARACTERS_IN_A_LINE + 1 for line in text.split("\n"))
        view.setFixedHeight(view.fontMetrics().lineSpacing() * min(lines, 40) + 14)
        return view

    def _enable(self) -> None:
        self.action.setEnabled(any(tick.isChecked() for tick in self.ticks))

    def submit(self) -> None:
        self.chosen.emit([each for each, tick in zip(self._servers, self.ticks, strict=True) if tick.isChecked()])
