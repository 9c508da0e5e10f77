"""The prompt, the host that ranks it, and a summary of what that host made of it."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QSpinBox, QWidget

from toolsift import limits
from toolsift.errors import ToolsiftError
from toolsift.ranking.fields import unseen
from toolsift.ranking.profile import Profile
from toolsift.ranking.query import check_length
from toolsift.text.wording import joined
from toolsift.ui.context import WindowContext
from toolsift.ui.explorer.prompt_edit import PromptEdit
from toolsift.ui.explorer.ranking_chips import funnel_chips, query_chips
from toolsift.ui.explorer.what_if_panel import WhatIfPanel
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import Chip, ChipLine
from toolsift.ui.widgets.controls import ComboBox, button, flat_button, label, named, set_role, tooltip_markup
from toolsift.ui.widgets.layouts import column, row


class PromptBar(QWidget):
    """The prompt and the host's controls, above two lines: how the host read it, and how many tools were left."""

    def __init__(self, context: WindowContext, save_profile: Callable[[], None]) -> None:
        super().__init__()
        self._context = context
        self._save_profile = save_profile
        self.prompt = PromptEdit(context)
        self.prompt.setObjectName("prompt")
        self.hosts = ComboBox("Host profile", 13)
        self.top = named(QSpinBox(prefix="Top ", minimum=1, maximum=limits.TOOLS), "Tools sent")
        self.top.setToolTip("How many tools the host sends")
        self.top.setFixedWidth(self.fontMetrics().horizontalAdvance("Top 0000") + 24)
        self.what_if = button("What if…", self.open_what_if, "Try the ranking with the host’s rules changed")
        self.query_summary = ChipLine("How the prompt was read")
        self.funnel = ChipLine("From all tools to those sent")
        self.fidelity = label(role="muted")
        self.reset = flat_button("Reset", self._reset_overrides, "Go back to the host’s own rules")

        controls = row(self.hosts, self.top, self.what_if, gap=6)
        for control in (self.hosts, self.top, self.what_if):
            control.setFixedHeight(self.prompt.sizeHint().height())
        controls.setAlignment(Qt.AlignmentFlag.AlignTop)
        summary = row((self.funnel, 1), self.fidelity, self.reset, gap=6)
        self.reset.setFixedHeight(self.funnel.sizeHint().height())
        upper = row((self.prompt, 1), controls, gap=6)
        lower = column(self.query_summary, summary, gap=3)
        self.setLayout(column(upper, lower, gap=7))

        self.hosts.currentIndexChanged.connect(self._choose_host)
        self.top.valueChanged.connect(self._choose_top)
        context.session.host_changed.connect(self._show_host)
        context.session.ranked.connect(self._show_summary)
        context.appearance.changed.connect(self._show_summary)
        self._show_host()

    def open_what_if(self) -> None:
        panel = WhatIfPanel(self._context, self._save_profile, self)
        panel.adjustSize()
        button_corner = self.what_if.mapToGlobal(self.what_if.rect().bottomRight())
        panel.move(button_corner + QPoint(-panel.width(), 4))
        panel.show()

    def _choose_host(self) -> None:
        host = self._context.project.hosts.by_name[self.hosts.chosen]
        self._context.choose_host(host)
        # The picker goes back if the host cannot be chosen yet.
        self._show_host()

    def _choose_top(self, top: int) -> None:
        self._context.project.override("top", top)

    def _reset_overrides(self) -> None:
        self._context.project.reset_overrides()

    def _show_host(self) -> None:
        project = self._context.project
        hosts = project.hosts
        self.hosts.offer({name: name for name in hosts.by_name}, hosts.name)
        for at, each in enumerate(hosts.by_name.values()):
            self.hosts.setItemData(at, tooltip_markup(_host_tooltip(each)), Qt.ItemDataRole.ToolTipRole)
        self.hosts.setToolTip(tooltip_markup(_host_tooltip(hosts.chosen)))
        with QSignalBlocker(self.top):
            if self.top.value() != hosts.overridden.top:
                self.top.setValue(min(hosts.overridden.top, limits.TOOLS))

        overrides = hosts.describe_overrides()
        lacks_model = project.rankers.lacks_model
        self.fidelity.setText(_fidelity_text(hosts.chosen, overrides, lacks_model=lacks_model))
        self.fidelity.setToolTip(tooltip_markup(joined(overrides, most=20) or _host_tooltip(hosts.chosen)))
        set_role(self.fidelity, "warning" if overrides or lacks_model else "muted")
        set_role(self.what_if, "warning" if overrides else "")
        self.reset.setVisible(bool(overrides))

    def _show_summary(self) -> None:
        project = self._context.project
        self.funnel.show_chips(funnel_chips(project.selection))
        try:
            check_length(project.prompt)
            self.query_summary.show_chips(query_chips(project.selection))
        except ToolsiftError as error:
            self.query_summary.show_chips([Chip(str(error), colours().bad)])


def _fidelity_text(host: Profile, overrides: list[str], *, lacks_model: bool) -> str:
    if lacks_model:
        return "Not the host: words only, without its model"
    if len(overrides) > 1:
        return f"Not the host: {len(overrides)} changes"
    if overrides:
        return f"Not the host: {overrides[0]}"
    expects = "whole prompts" if host.expects == "prompt" else "a model’s keywords"
    return f"{host.fidelity_label[0].upper()}{host.fidelity_label[1:]} · ranks {expects}"


def _host_tooltip(host: Profile) -> str:
    not_seen = joined(unseen(host), "or")
    return " ".join([*host.about, f"It cannot see {not_seen}." if not_seen else ""])
