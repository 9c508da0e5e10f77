"""The prompt and its searches, the host that ranks them, and a summary of what that host made of them."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QSpinBox, QWidget

from toolsift import limits
from toolsift.errors import ToolsiftError
from toolsift.hosts.host import Host
from toolsift.ranking.query import check_length
from toolsift.text.wording import joined
from toolsift.ui.context import WindowContext
from toolsift.ui.explorer.prompt_edit import PromptEdit
from toolsift.ui.explorer.ranking_chips import funnel_chips, query_chips
from toolsift.ui.explorer.search_row import SearchRow
from toolsift.ui.explorer.star_line import StarLine
from toolsift.ui.explorer.what_if_panel import WhatIfPanel
from toolsift.ui.hosts.picker import HostPicker, grouped_hosts, host_tooltip
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import Chip, ChipLine
from toolsift.ui.widgets.controls import button, flat_button, label, named, set_role, tooltip_markup
from toolsift.ui.widgets.layouts import column, row


class PromptBar(QWidget):
    """The prompt, the searches and the host, above how the host read them, what was left, and the starred tool."""

    def __init__(self, context: WindowContext, cases: SuiteCommands, save_profile: Callable[[], None]) -> None:
        super().__init__()
        self._context = context
        self._save_profile = save_profile
        # Whether the view below shows hosts of every kind, so that the searches matter whatever the viewed one is.
        self._is_over_all_hosts = False
        self.prompt = PromptEdit(context)
        self.prompt.setObjectName("prompt")
        self.searches = SearchRow(context)
        self._search_title = label("Search", "heading")
        self.hosts = HostPicker(context, "Host")
        self.hosts.setObjectName("host")
        self.top = named(QSpinBox(prefix="Top ", minimum=1, maximum=limits.TOOLS), "Tools sent")
        self.top.setToolTip("How many tools the host sends")
        self.top.setFixedWidth(self.fontMetrics().horizontalAdvance("Top 0000") + 24)
        self.what_if = button("What if…", self.open_what_if, "Try the ranking with the host’s rules changed")
        self.query_summary = ChipLine("How the prompt was read")
        self.funnel = ChipLine("From all tools to those sent")
        self.first_sight = label(role="muted")
        self.fidelity = label(role="muted")
        self.reset = flat_button("Reset", self._reset_overrides, "Go back to the host’s own rules")
        self.star = StarLine(context, cases)
        self._lay_out()

        self.top.valueChanged.connect(self._choose_top)
        context.session.host_changed.connect(self._show_host)
        context.session.ranked.connect(self._show_summary)
        context.appearance.changed.connect(self._show_summary)
        self._show_host()

    def _lay_out(self) -> None:
        title = label("Prompt", "heading")
        for each in (title, self.hosts, self.top, self.what_if):
            each.setFixedHeight(self.prompt.sizeHint().height())
        self.reset.setFixedHeight(self.funnel.sizeHint().height())
        fields = QGridLayout()
        fields.setSpacing(6)
        fields.setColumnStretch(1, 1)
        fields.addWidget(title, 0, 0, Qt.AlignmentFlag.AlignTop)
        fields.addWidget(self.prompt, 0, 1)
        fields.addLayout(row(self.hosts, self.top, self.what_if, gap=6), 0, 2, Qt.AlignmentFlag.AlignTop)
        fields.addWidget(self._search_title, 1, 0)
        fields.addWidget(self.searches, 1, 1, 1, 2)
        reading = row((self.query_summary, 1), self.fidelity, self.reset, gap=6)
        counts = row((self.funnel, 1), self.first_sight, gap=6)
        self.setLayout(column(fields, column(reading, counts, self.star, gap=3), gap=6))

    def stand_over_all_hosts(self, is_over_all: bool) -> None:
        self._is_over_all_hosts = is_over_all
        self._show_or_hide_searches()

    def open_what_if(self) -> None:
        panel = WhatIfPanel(self._context, self._save_profile, self)
        panel.adjustSize()
        button_corner = self.what_if.mapToGlobal(self.what_if.rect().bottomRight())
        panel.move(button_corner + QPoint(-panel.width(), 4))
        panel.show()

    def _choose_top(self, top: int) -> None:
        self._context.project.override("top", top)

    def _reset_overrides(self) -> None:
        self._context.project.reset_overrides()

    def _show_host(self) -> None:
        project = self._context.project
        hosts = project.hosts
        host = hosts.viewed
        self.hosts.offer(grouped_hosts(project), host)
        self.top.setVisible(host.has_ranker)
        self.what_if.setVisible(host.has_ranker)
        with QSignalBlocker(self.top):
            if host.has_ranker and self.top.value() != hosts.overridden.top:
                self.top.setValue(min(hosts.overridden.top, limits.TOOLS))

        overrides = hosts.describe_overrides()
        lacks_model = project.rankers.lacks_model
        self.fidelity.setText(_fidelity_text(host, overrides, lacks_model=lacks_model))
        self.fidelity.setToolTip(tooltip_markup(joined(overrides, most=20) or host_tooltip(host)))
        self.first_sight.setText(host.first_sight)
        self.first_sight.setToolTip(tooltip_markup(host_tooltip(host)))
        set_role(self.fidelity, "warning" if overrides or lacks_model else "muted")
        set_role(self.what_if, "warning" if overrides else "")
        self.reset.setVisible(bool(overrides))
        self._show_or_hide_searches()

    def _show_or_hide_searches(self) -> None:
        hosts = self._context.project.hosts_in_sight
        is_shown = self._is_over_all_hosts or any(host.ranks_searches for host in hosts)
        self._search_title.setVisible(is_shown)
        self.searches.setVisible(is_shown)

    def _show_summary(self) -> None:
        project = self._context.project
        host = project.hosts.viewed
        self.funnel.show_chips(funnel_chips(project.selection))
        try:
            check_length(project.working.text_for(host))
        except ToolsiftError as error:
            self.query_summary.show_chips([Chip(str(error), colours().bad)])
            return
        if host.has_ranker:
            self.query_summary.show_chips(query_chips(project.selection))
        else:
            self.query_summary.show_chips([Chip(host.summary, colours().text)])


def _fidelity_text(host: Host, overrides: list[str], *, lacks_model: bool) -> str:
    if lacks_model:
        return "Not the host: words only, without its model"
    if len(overrides) > 1:
        return f"Not the host: {len(overrides)} changes"
    if overrides:
        return f"Not the host: {overrides[0]}"
    if not host.has_ranker:
        return "Ranking is not modelled, so the table shows every tool"
    ranked = "the search" if host.ranks_searches else "the prompt"
    return f"{host.fidelity[0].upper()}{host.fidelity[1:]} · ranks {ranked}"
