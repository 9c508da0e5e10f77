"""The prompt, the host that ranks it, and a summary of what that host made of it."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QSpinBox, QWidget

from toolsift import limits
from toolsift.errors import ToolsiftError
from toolsift.ranking.fields import unseen
from toolsift.ranking.overrides import tunables_of
from toolsift.ranking.profile import Profile
from toolsift.ranking.query import check_length
from toolsift.text.wording import joined
from toolsift.ui.explorer.prompt_chips import funnel_chips, reading_chips
from toolsift.ui.explorer.prompt_edit import PromptEdit
from toolsift.ui.explorer.what_if_panel import WhatIfPanel
from toolsift.ui.session import Session
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import Chip, ChipLine
from toolsift.ui.widgets.controls import ComboBox, button, flat_button, label, named, set_role, tooltip
from toolsift.ui.widgets.layouts import column, row


class PromptBar(QWidget):
    def __init__(self, session: Session, save_profile: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        self._save_profile = save_profile
        self.prompt = PromptEdit(session)
        self.prompt.setObjectName("prompt")
        self.hosts = ComboBox("Host profile", 13)
        self.top = named(QSpinBox(prefix="Top ", minimum=1, maximum=limits.TOOLS), "Tools sent")
        self.top.setToolTip("How many tools the host sends")
        self.top.setFixedWidth(self.fontMetrics().horizontalAdvance("Top 0000") + 24)
        self.what_if = button("What if…", self.open_what_if, "Try the ranking with the host’s rules changed")
        self.reading = ChipLine("How the prompt was read")
        self.funnel = ChipLine("From all tools to those sent")
        self.fidelity = label(role="muted")
        self.reset = flat_button("Reset", session.reset_departures, "Go back to the host’s own rules")

        controls = row(self.hosts, self.top, self.what_if, gap=6)
        for control in (self.hosts, self.top, self.what_if):
            control.setFixedHeight(self.prompt.sizeHint().height())
        controls.setAlignment(Qt.AlignmentFlag.AlignTop)
        summary = row((self.funnel, 1), self.fidelity, self.reset, gap=6)
        self.reset.setFixedHeight(self.funnel.sizeHint().height())
        self.setLayout(column(row((self.prompt, 1), controls, gap=6), column(self.reading, summary, gap=3), gap=7))

        self.hosts.currentIndexChanged.connect(self._choose_host)
        self.top.valueChanged.connect(self._choose_top)
        session.profile_changed.connect(self._show_profile)
        session.ranked.connect(self._show_summary)
        self._show_profile()

    def open_what_if(self) -> None:
        panel = WhatIfPanel(self._session, self._save_profile, self)
        panel.adjustSize()
        panel.move(self.what_if.mapToGlobal(self.what_if.rect().bottomRight() + QPoint(-panel.width(), 4)))
        panel.show()

    def _choose_host(self) -> None:
        self._session.set_host(self._session.hosts[self.hosts.chosen])

    def _choose_top(self, top: int) -> None:
        self._session.depart("top", top)

    def _show_profile(self) -> None:
        host, departures = self._session.host, self._session.departures
        self.hosts.offer({name: name for name in self._session.hosts}, self._session.host_name)
        for at, each in enumerate(self._session.hosts.values()):
            self.hosts.setItemData(at, tooltip(_about(each)), Qt.ItemDataRole.ToolTipRole)
        with QSignalBlocker(self.top):
            if self.top.value() != self._session.profile.top:
                self.top.setValue(min(self._session.profile.top, limits.TOOLS))
        changes = [each.describe(departures[each.path]) for each in tunables_of(host) if each.path in departures]
        about = _about(host)
        self.hosts.setToolTip(tooltip(about))
        if changes:
            self.fidelity.setText(f"Not the host: {changes[0] if len(changes) == 1 else f'{len(changes)} changes'}")
        else:
            text = "whole prompts" if host.expects == "prompt" else "a model’s keywords"
            self.fidelity.setText(f"{host.fidelity_label[0].upper()}{host.fidelity_label[1:]} · ranks {text}")
        self.fidelity.setToolTip(tooltip(joined(changes, most=20) or about))
        set_role(self.fidelity, "warning" if changes else "muted")
        set_role(self.what_if, "warning" if changes else "")
        self.reset.setVisible(bool(changes))

    def _show_summary(self) -> None:
        self.funnel.show_chips(funnel_chips(self._session.selection))
        try:
            check_length(self._session.prompt)
            self.reading.show_chips(reading_chips(self._session.selection))
        except ToolsiftError as error:
            self.reading.show_chips([Chip(str(error), colours().bad)])


def _about(host: Profile) -> str:
    blind = joined(unseen(host), "or")
    return " ".join([*host.about, f"It cannot see {blind}." if blind else ""])
