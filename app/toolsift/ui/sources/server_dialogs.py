"""Dialogs that ask how to reach a server, and which of a file's servers to start."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QTextOption
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QScrollArea,
    QSpinBox,
    QStackedWidget,
    QWidget,
)

from toolsift.catalogue.source import (
    AllowedTools,
    ConfiguredServer,
    LocalServer,
    OAuthClient,
    RemoteServer,
    Server,
    Source,
)
from toolsift.project.arguments import parse_command, parse_url, parse_variables
from toolsift.servers.consent import describe
from toolsift.text.wording import plural, shortened
from toolsift.ui.key_dialog import KeyDialog
from toolsift.ui.theme import code_font
from toolsift.ui.widgets.controls import button, label, named, set_role, showable, without_mnemonic
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.layouts import card, column, panel, row, tabs

_TRANSPORTS: dict[Literal["auto", "http", "sse"], str] = {
    "auto": "Detect automatically",
    "http": "Streamable HTTP",
    "sse": "Server-sent events (legacy)",
}
_PURPOSE = "Toolsift asks your MCP server for its list of tools. It never calls one."
_KEYS = "Write a key as ${NAME}, and it is read from your environment or from the keys that you store."
_CLIENT = "Only if the server has you register a client: its id, secret, redirect address and scopes."
_CHARACTERS_IN_A_LINE = 80


class ServerDialog(Dialog):
    """Asks for a server's command or URL. Given a source, it edits that one's connection."""

    # With the server and the seconds to wait for it.
    chosen = Signal(object, float)

    def __init__(self, parent: QWidget, timeout: float, *, url: str = "", source: Source | None = None) -> None:
        super().__init__(parent, "Edit Connection" if source else "Connect to a Server", "Connect")
        self.kind = tabs("Kind of server", "Start It with a Command", "Reach It at a URL")
        self.command = named(QLineEdit(placeholderText="python server.py"), "Command")
        self.folder = named(QLineEdit(placeholderText="Optional: the folder to run it in"), "Folder")
        self.environment = self._lines("Variables", "Optional, one on each line: API_KEY=${MY_KEY}", 6)
        self.url = named(QLineEdit(url, placeholderText="https://example.com/mcp"), "URL")
        self.transport = QComboBox()
        self.transport.addItems(list(_TRANSPORTS.values()))
        self.headers = self._lines("Headers", "Optional, one on each line: Authorization: Bearer ${MY_TOKEN}", 2)
        self.environment_file = named(
            QLineEdit(placeholderText="Optional: a file with more of them, such as .env"), "File of variables"
        )
        self.client_id = named(QLineEdit(placeholderText="Optional: its id"), "Client id")
        self.client_secret = named(QLineEdit(placeholderText="Its secret, as ${NAME}"), "Client secret")
        self.redirect = named(QLineEdit(placeholderText="http://127.0.0.1/callback"), "Redirect address")
        self.scopes = named(QLineEdit(placeholderText="Scopes, if not the server’s own"), "Scopes")
        self._allowed = source.address.allowed if source and isinstance(source.address, Server) else AllowedTools()
        self.keeps_filter = QCheckBox("Leave out the tools that its configuration does")
        self.keeps_filter.setChecked(True)
        self.name = QLineEdit(source.name if source else "", placeholderText="Optional: the server’s own name is used")
        self.name.setEnabled(source is None)
        self.timeout = named(QSpinBox(minimum=1, maximum=3600, suffix=" s", value=round(timeout)), "Wait up to")
        choose_folder = button("Choose…", self._choose_folder, icon="folder-opened")
        local_form = form(
            ("Command", _explained(self.command, "What you type in a terminal to start the server.")),
            ("Folder", panel(row((self.folder, 1), choose_folder))),
            ("Variables", _explained(self.environment, _KEYS)),
            ("Variables file", self.environment_file),
        )
        client = column(row(self.client_id, self.client_secret), row(self.redirect, self.scopes))
        remote_form = form(
            ("URL", _explained(self.url, "If the server needs you to sign in, your browser opens.")),
            ("Transport", self.transport),
            ("Headers", _explained(self.headers, _KEYS)),
            ("OAuth client", _explained(panel(client), _CLIENT)),
        )
        wait = panel(row(self.timeout, label("for the server to answer", "muted"), None))
        tool_filter = [("Tools", self.keeps_filter)] if self._allowed != AllowedTools() else []
        shared_form = form(("Name", self.name), ("Wait up to", wait), *tool_filter)
        self._pages = QStackedWidget()
        self._pages.addWidget(panel(column(local_form, None)))
        self._pages.addWidget(panel(column(remote_form, None)))
        self.kind.currentChanged.connect(self._pages.setCurrentIndex)
        store_key = button("Store a Key…", self._store_key, icon="key")
        self.buttons.addButton(store_key, QDialogButtonBox.ButtonRole.ResetRole)
        self.hold(label(_PURPOSE, wrap=True), row(self.kind, None), self._pages, shared_form, None, width=620)
        if source:
            self._show(source.address)
        elif url:
            self._show(RemoteServer(url))
        first_field = self.url if self.kind.currentIndex() else self.command
        first_field.setFocus()

    def _lines(self, name: str, example: str, lines: int) -> QPlainTextEdit:
        editor = named(QPlainTextEdit(placeholderText=example, tabChangesFocus=True), name)
        editor.setFixedHeight(editor.fontMetrics().lineSpacing() * lines + 14)
        return editor

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "The Server’s Folder", self.folder.text()):
            self.folder.setText(name)

    def _show(self, address: object) -> None:
        if isinstance(address, LocalServer):
            self.command.setText(str(address))
            self.folder.setText(address.folder)
            self.environment_file.setText(address.environment_file)
            self.environment.setPlainText("\n".join(f"{name}={value}" for name, value in address.environment))
        elif isinstance(address, RemoteServer):
            self.kind.setCurrentIndex(1)
            self.url.setText(address.url)
            self.client_id.setText(address.oauth.client_id)
            self.client_secret.setText(address.oauth.secret)
            self.redirect.setText(address.oauth.redirect_uri)
            self.scopes.setText(" ".join(address.oauth.scopes))
            self.transport.setCurrentText(_TRANSPORTS[address.transport])
            self.headers.setPlainText("\n".join(f"{name}: {value}" for name, value in address.headers))

    def submit(self) -> None:
        server: Server
        if self.kind.currentIndex() == 0:
            environment = parse_variables(self.environment.toPlainText().splitlines(), "=")
            name, server = parse_command(self.command.text(), self.folder.text().strip(), environment)
            server = replace(server, environment_file=self._environment_file_in(server.folder))
        else:
            name = ""
            headers = parse_variables(self.headers.toPlainText().splitlines(), ":")
            transport = list(_TRANSPORTS)[self.transport.currentIndex()]
            server = replace(parse_url(self.url.text().strip(), headers), transport=transport, oauth=self._client())
        if self.keeps_filter.isChecked():
            server = replace(server, allowed=self._allowed)
        self.chosen.emit(ConfiguredServer(self.name.text().strip() or name, server), self.timeout.value())

    def _environment_file_in(self, folder: str) -> str:
        typed = self.environment_file.text().strip()
        if not typed or typed.startswith(("$", "~")):
            return typed
        return Path(folder, typed).as_posix() if folder.startswith(("$", "~")) else str(Path(folder, typed).absolute())

    def _client(self) -> OAuthClient:
        client_id, secret, redirect = (
            each.text().strip() for each in (self.client_id, self.client_secret, self.redirect)
        )
        return OAuthClient(client_id, secret, tuple(self.scopes.text().replace(",", " ").split()), redirect)

    def _store_key(self) -> None:
        KeyDialog(self).open()


def _explained(field: QWidget, hint: str) -> QWidget:
    """A form's field over a muted line."""
    return panel(column(field, label(hint, "muted", wrap=True), gap=3))


class ConsentQuestion(QMessageBox):
    """Shows what listing one server would run or contact, and asks whether to."""

    def __init__(self, parent: QWidget, name: str, server: Server) -> None:
        super().__init__(QMessageBox.Icon.NoIcon, "Toolsift", "", parent=parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setTextFormat(Qt.TextFormat.PlainText)
        is_local = isinstance(server, LocalServer)
        deed = "run this command" if is_local else "connect to this address"
        question = f"To list the tools of {name}, Toolsift would {deed}. Agree only if you trust where it came from."
        self.setText(showable(f"{question}\n\n{describe(server)}"))
        self.agree = self.addButton("Run" if is_local else "Connect", QMessageBox.ButtonRole.AcceptRole)
        set_role(self.agree, "primary")
        cancel = self.addButton(QMessageBox.StandardButton.Cancel)
        cancel.setIcon(QIcon())
        # Another server's question may follow, and a second press of Enter must not agree to it unread.
        self.setDefaultButton(cancel)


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
            f"The file names {plural(len(servers), 'server')}, and none has been started. "
            "Tick those whose tools you want. A command can do anything that you can, so read it first."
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
