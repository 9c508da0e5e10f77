"""The prompt and its searches, the host that ranks them, and a summary of what that host made of them."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from toolsift.errors import ToolsiftError
from toolsift.ranking.query import check_length
from toolsift.text.wording import joined, plural
from toolsift.ui.context import WindowContext
from toolsift.ui.explorer.prompt_edit import PromptEdit
from toolsift.ui.explorer.ranking_chips import funnel_chips, query_chips
from toolsift.ui.explorer.search_row import SearchRow
from toolsift.ui.hosts.picker import HostPicker, grouped_hosts, host_tooltip
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import Chip, ChipLine
from toolsift.ui.widgets.controls import button, icon_button, label, set_role, tooltip_markup
from toolsift.ui.widgets.layouts import GAP, column, row
from toolsift.ui.widgets.shortcuts import key_name

_FIDELITIES = {
    "exact": "Ranked exactly as the host does",
    "approximate": "Ranked roughly as the host does",
    "own": "Toolsift’s own ranking",
    "custom": "Ranked by your own profile",
}


class PromptBar(QWidget):
    """The prompt, the searches and the host, above how the host read them, and how many tools were left."""

    def __init__(self, context: WindowContext, save_profile: Callable[[], None]) -> None:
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
        self._host_title = label("Host", "heading")
        self._host_title.setToolTip("The product that loads your tools, and picks which to send to the model")
        self.what_if = icon_button(
            "settings", self.open_what_if, f"What if the host’s rules were different? ({key_name('Ctrl+I')})"
        )
        self.query_summary = ChipLine("How the prompt was read")
        self.funnel = ChipLine("From all tools to those sent")
        self.departure = label(role="warning")
        self.reset = button("Reset", self._reset_overrides, "Go back to the host’s own rules", "discard")
        self._lay_out()

        context.session.host_changed.connect(self._show_host)
        context.session.ranked.connect(self._show_summary)
        context.appearance.changed.connect(self._show_summary)
        self._show_host()

    def _lay_out(self) -> None:
        title = label("Prompt", "heading")
        for each in (title, self._host_title, self.hosts):
            each.setFixedHeight(self.prompt.sizeHint().height())
        self.what_if.setFixedSize(self.prompt.sizeHint().height(), self.prompt.sizeHint().height())
        fields = QGridLayout()
        fields.setSpacing(6)
        fields.setColumnStretch(1, 1)
        fields.addWidget(title, 0, 0, Qt.AlignmentFlag.AlignTop)
        fields.addWidget(self.prompt, 0, 1)
        fields.addLayout(row(self._host_title, self.hosts, self.what_if, gap=6), 0, 2, Qt.AlignmentFlag.AlignTop)
        fields.addWidget(self._search_title, 1, 0)
        fields.addWidget(self.searches, 1, 1, 1, 2)
        reading = row((self.query_summary, 1), self.departure, self.reset, gap=6)
        # Or the table would move as the button comes and goes.
        reading.addStrut(self.reset.sizeHint().height())
        self.setLayout(column(fields, column(reading, self.funnel, gap=0), gap=4))

    def stand_over_all_hosts(self, is_over_all: bool) -> None:
        self._is_over_all_hosts = is_over_all
        self._show_or_hide_searches()

    def open_what_if(self) -> None:
        from toolsift.ui.explorer.what_if_panel import WhatIfPanel

        panel = WhatIfPanel(self._context, self._save_profile, self)
        panel.adjustSize()
        # Against the window's right edge, so that the names in the table can be seen to move.
        window = self.window()
        below_button = self.what_if.mapTo(window, self.what_if.rect().bottomLeft()).y() + 4
        panel.move(window.mapToGlobal(QPoint(window.width() - panel.width() - GAP, below_button)))
        panel.show()

    def _reset_overrides(self) -> None:
        self._context.project.reset_overrides()

    def _show_host(self) -> None:
        project = self._context.project
        hosts = project.hosts
        host = hosts.viewed
        self.hosts.offer(grouped_hosts(project), host)
        self.what_if.setEnabled(host.has_ranker)
        overrides = hosts.describe_overrides()
        self.departure.setText(_departure_text(overrides, lacks_model=project.rankers.lacks_model))
        self.departure.setToolTip(tooltip_markup(joined(overrides, most=20)))
        set_role(self.what_if, "warning" if overrides else "icon")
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
        if not project.is_indexed:
            text = f"Indexing {plural(len(project.catalogue), 'tool')} for {host.title}…"
            self.query_summary.show_chips([Chip(text, colours().warning, colours().warning_tint)])
            self.funnel.show_chips([Chip("Until then, what is shown below is out of date.", colours().muted)])
            return
        chips = funnel_chips(project.selection)
        if host.has_ranker and not (project.selection.is_blank or self.departure.text()):
            fidelity = _FIDELITIES[host.profile.fidelity]
            chips.append(Chip(fidelity, colours().muted, tooltip=host_tooltip(host), indent=12))
        self.funnel.show_chips(chips)
        try:
            check_length(project.working.text_for(host))
        except ToolsiftError as error:
            self.query_summary.show_chips([Chip(str(error), colours().bad)])
            return
        if host.has_ranker:
            self.query_summary.show_chips(query_chips(project.selection))
        else:
            self.query_summary.show_chips([Chip(f"{host.why_unranked} Every tool is listed.", colours().text)])


def _departure_text(overrides: list[str], *, lacks_model: bool) -> str:
    """How the ranking differs from the host's own, if it does."""
    if lacks_model:
        return "By words only, since its model is missing"
    if len(overrides) > 1:
        return f"What if: {len(overrides)} of the host’s rules changed"
    return f"What if: {overrides[0]}" if overrides else ""
