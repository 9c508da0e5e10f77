"""The dialog that says what is known of each host, and takes which hosts and which sources are the author's."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from toolsift.hosts.host import GROUPS, Host
from toolsift.project.hosts import is_ready_to_rank
from toolsift.text.wording import plural
from toolsift.ui.context import WindowContext
from toolsift.ui.theme import bold, colours
from toolsift.ui.widgets.controls import CheckboxList, escaped, label, named, showable
from toolsift.ui.widgets.dialogs import Dialog
from toolsift.ui.widgets.layouts import card, column, row
from toolsift.ui.widgets.rich_pane import RichPane, heading, muted, paragraph, strong

# The setting that holds the hosts last chosen, which the next project starts from.
LAST_HOSTS = "my-hosts"
_CHECKED = Qt.CheckState.Checked


def keep_my_hosts(context: WindowContext, hosts: Sequence[Host], neighbours: Collection[str]) -> None:
    context.project.set_my_hosts(hosts, neighbours)
    if hosts:
        context.settings.keep(LAST_HOSTS, [host.id for host in hosts])
    if lacking := [host for host in hosts if host.has_ranker and not is_ready_to_rank(host)]:
        context.offer_model(lacking[0])


def host_facts_markup(host: Host) -> str:
    parts = [paragraph(f"{strong(host.title)}&nbsp; {muted(host.id)}"), paragraph(escaped(host.summary))]
    parts += [heading(title) + paragraph(escaped(text)) for title, text in host.facts]
    return "".join(parts)


class MyHostsDialog(Dialog):
    """The hosts in groups, each with a checkbox, beside the facts of the current one and the list of sources."""

    def __init__(
        self, context: WindowContext, ticked: Sequence[str] | None = None, neighbours: Collection[str] | None = None
    ) -> None:
        """It starts from the project's own choices, unless it is given others."""
        super().__init__(context.window, "My Hosts and Tools", "Keep")
        self._context = context
        contents = context.project.contents
        self._ticked_before = contents.my_hosts.ids if ticked is None else ticked
        self._hosts: dict[QTreeWidgetItem, Host] = {}
        self.hosts = named(QTreeWidget(), "Hosts")
        self.hosts.setHeaderHidden(True)
        self.hosts.setRootIsDecorated(False)
        self.hosts.setItemsExpandable(False)
        self.hosts.setIndentation(6)
        self.about = RichPane("About the host")
        self.sources = named(CheckboxList(), "My tools")
        for source in contents.sources:
            is_mine = source.name not in (contents.neighbours if neighbours is None else neighbours)
            self.sources.add(source.name, showable(source.name), plural(len(source.tools), "tool"), ticked=is_mine)
        self._lay_out()
        self.hosts.currentItemChanged.connect(self._describe)
        self._fill_hosts()

    def _lay_out(self) -> None:
        hosts = column(label("Hosts that my users run", "heading"), (card(column(self.hosts, margin=4)), 1), gap=4)
        about = column(label("What is known", "heading"), (card(column(self.about, margin=8)), 1), gap=4)
        sources = column(label("My tools", "heading"), (card(column(self.sources, margin=4)), 1), gap=4)
        note = "The verdict is over the ticked hosts. A source that is not ticked is a neighbour: it only competes."
        self.hold(
            (row((hosts, 5), (about, 9), (sources, 4)), 1), label(note, "muted", wrap=True), width=940, height=560
        )

    def _fill_hosts(self) -> None:
        offered = self._context.project.hosts
        groups: dict[str, QTreeWidgetItem] = {}
        for host in offered.by_id.values():
            if host.group not in groups:
                groups[host.group] = self._add_group(GROUPS[host.group])
            item = QTreeWidgetItem(groups[host.group], [showable(host.title)])
            item.setCheckState(0, _CHECKED if host.id in self._ticked_before else Qt.CheckState.Unchecked)
            self._hosts[item] = host
        self.hosts.expandAll()
        self.hosts.setCurrentItem(self.item_of(offered.viewed.id))

    def _add_group(self, title: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.hosts, [title])
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        item.setFont(0, bold(self.font()))
        item.setForeground(0, colours().muted)
        return item

    def item_of(self, host_id: str) -> QTreeWidgetItem:
        return next(item for item, host in self._hosts.items() if host.id == host_id)

    def _describe(self, item: QTreeWidgetItem) -> None:
        if host := self._hosts.get(item):
            self.about.show_markup(host_facts_markup(host))

    def submit(self) -> None:
        ticked = [host for item, host in self._hosts.items() if item.checkState(0) == _CHECKED]
        # The earlier ones keep their order, since `check` gives the first a place of its own.
        order = {host_id: at for at, host_id in enumerate(self._ticked_before)}
        ticked.sort(key=lambda host: order.get(host.id, len(order)))
        keep_my_hosts(self._context, ticked, self.sources.keys(Qt.CheckState.Unchecked))
