"""Asks once, in the sidebar and without stopping the work, which hosts and which sources are the author's."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QSizePolicy

from toolsift.hosts.registry import SPECIFICATION, builtin_hosts
from toolsift.text.wording import joined, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.hosts.dialog import LAST_HOSTS, MyHostsDialog, keep_my_hosts
from toolsift.ui.hosts.picker import host_tooltip
from toolsift.ui.widgets.controls import (
    button,
    icon_button,
    label,
    set_role,
    showable,
    tooltip_markup,
    without_mnemonic,
)
from toolsift.ui.widgets.layouts import column, panel, row
from toolsift.ui.widgets.menu import MenuAction, pop_up


class HostsQuestion(QFrame):
    """A checkbox for each client, and with several sources, a menu of those. It shows while the project should ask."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self.setProperty("role", "tinted")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._context = context
        # Empty for all of them.
        self._my_sources: list[str] = []
        self.boxes: dict[str, QCheckBox] = {}
        for host in builtin_hosts().values():
            if host.group == "clients" and host.is_product:
                self.boxes[host.id] = QCheckBox(host.title if host.has_ranker else f"{host.title} (no ranking)")
                self.boxes[host.id].setToolTip(tooltip_markup(host_tooltip(host)))
                self.boxes[host.id].toggled.connect(self._refresh)
        self.more = button("More…", self._open_dialog, "APIs, frameworks, and what is known of each host")
        self.done = button("Done", self._answer, "Judge my cases and findings on the ticked hosts", primary=True)
        self.skip = icon_button("close", self._skip, "Do not ask again. The pencil beside My hosts has the same choice")
        set_role(self.skip, "bare")
        self.sources = button("", self._open_sources, "The other sources only compete with yours", "chevron-down")
        self.sources.setAccessibleName("My sources")
        self._sources_row = panel(column(label("Which tools are yours?", "title"), self.sources, gap=4))
        title = row((label("Which hosts do your users run?", "title", wrap=True), 1), self.skip, gap=0)
        title.setAlignment(self.skip, Qt.AlignmentFlag.AlignTop)
        boxes = column(*self.boxes.values(), gap=2)
        self.setLayout(column(title, boxes, self._sources_row, row(self.more, self.done, gap=4), gap=6, margin=8))
        context.session.contents_changed.connect(self._refresh)
        context.session.opened.connect(self._start_afresh)
        self.hide()

    def _start_afresh(self) -> None:
        self._my_sources = []
        last = self._context.settings.texts(LAST_HOSTS)
        for host_id, box in self.boxes.items():
            box.setChecked(host_id in last)
        self._refresh()

    @property
    def _source_names(self) -> list[str]:
        return [source.name for source in self._context.project.contents.sources]

    def _refresh(self) -> None:
        self.setVisible(self._context.project.should_ask_for_hosts)
        if self.isHidden():
            return
        names = self._source_names
        self._my_sources = [name for name in self._my_sources if name in names]
        self._sources_row.setVisible(len(names) > 1)
        mine = shortened(joined(self._my_sources, most=1), 18) or f"All {len(names):,} sources"
        self.sources.setText(without_mnemonic(showable(mine)))
        self.done.setEnabled(any(box.isChecked() for box in self.boxes.values()))

    def _open_sources(self) -> None:
        entries = [
            MenuAction(
                without_mnemonic(showable(shortened(name))),
                partial(self._toggle_source, name),
                checked=partial(self._my_sources.__contains__, name),
            )
            for name in self._source_names
        ]
        pop_up(self.sources, self.sources.rect().bottomLeft(), entries)

    def _toggle_source(self, name: str) -> None:
        if name in self._my_sources:
            self._my_sources.remove(name)
        else:
            self._my_sources.append(name)
        self._refresh()

    @property
    def _ticked(self) -> list[str]:
        """Every one of these clients holds a server to the specification."""
        return [*(host_id for host_id, box in self.boxes.items() if box.isChecked()), SPECIFICATION]

    @property
    def _neighbours(self) -> frozenset[str]:
        if self._my_sources:
            return frozenset(self._source_names).difference(self._my_sources)
        return self._context.project.contents.neighbours

    def _answer(self) -> None:
        keep_my_hosts(self._context, [builtin_hosts()[host_id] for host_id in self._ticked], self._neighbours)

    def _skip(self) -> None:
        keep_my_hosts(self._context, [], self._neighbours)

    def _open_dialog(self) -> None:
        MyHostsDialog(self._context, self._ticked, self._neighbours).open()
