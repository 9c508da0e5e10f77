"""Shows the servers of a client's configuration, each with exactly what starting it would do."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QScrollArea, QWidget

from toolsift.catalogue.address import ConfiguredServer, Server
from toolsift.servers.consent import describe
from toolsift.ui.theme import code_font
from toolsift.ui.widgets.dialogs import Dialog
from toolsift.ui.widgets.layouts import card, column, panel, row
from toolsift.ui.widgets.plain import label, named, showable, without_mnemonic
from toolsift.wording import plural, shortened

_CHARACTERS_IN_A_LINE = 80


class ServerPicker(Dialog):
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
