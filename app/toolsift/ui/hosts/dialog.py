"""The dialog that says what is known of each host, and takes which hosts and which sources are the author's."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from toolsift.hosts.host import GROUPS, Host
from toolsift.lint.settings import checked_hosts
from toolsift.project.contents import Contents
from toolsift.project.hosts import is_ready_to_rank
from toolsift.text.wording import joined, plural
from toolsift.ui.context import WindowContext
from toolsift.ui.theme import bold, colours
from toolsift.ui.widgets.controls import CheckboxList, escaped, label, named, showable
from toolsift.ui.widgets.dialogs import Dialog
from toolsift.ui.widgets.layouts import card, column, row
from toolsift.ui.widgets.rich_pane import RichPane, heading, muted, paragraph, strong

# The setting that holds the hosts last chosen, which the next project starts from.
LAST_HOSTS = "my-hosts"
_CHECKED = Qt.CheckState.Checked
_EXPLANATION = (
    "A host is a product that loads your tools. Your cases and findings are checked on the hosts that you tick. "
    "Tools that you leave unticked are neighbours: they compete with yours, and you cannot edit them."
)


def keep_my_hosts(context: WindowContext, hosts: Sequence[Host], neighbours: Collection[str]) -> None:
    is_new = context.project.should_ask_for_hosts and context.project.working.is_blank
    context.project.set_my_hosts(hosts, neighbours)
    if is_new and hosts:
        context.arrived.emit()
    if hosts:
        context.settings.keep(LAST_HOSTS, [host.id for host in hosts])
    if lacking := [host for host in hosts if host.has_ranker and not is_ready_to_rank(host)]:
        context.offer_model(lacking[0])


def drop_host(context: WindowContext, host: Host) -> None:
    """Stop judging and checking on a host, in one step that can be undone, and say so."""
    project = context.project
    old = project.contents
    if host.id not in (*old.my_hosts.ids, *checked_hosts(old.lint_on_my_hosts)):
        return
    new = old.without_host(host.id)
    message = f"{host.title} is no longer one of your hosts."
    if not new.my_hosts.ids and new.lint.targets != old.lint.targets:
        titles = [project.hosts.by_id[each].title for each in checked_hosts(new.lint) if each in project.hosts.by_id]
        message = f"{host.title} is no longer checked."
        if titles:
            message += f" Findings are now for {joined(titles)}."
    project.change(f"Remove {host.title}", new)
    context.notice.say(message, offer=("Undo", partial(_undo_if_last, context, new)))


def _undo_if_last(context: WindowContext, contents: Contents) -> None:
    if context.project.contents is contents:
        context.project.undo()
    else:
        context.notice.say("The project has changed since. Edit ▸ Undo goes back one step at a time.", passing=True)


def host_facts_markup(host: Host) -> str:
    parts = [paragraph(strong(host.title)), paragraph(escaped(host.summary))]
    parts += [heading(title) + paragraph(escaped(text)) for title, text in host.facts]
    parts.append(paragraph(muted(f"On the command line: --host {host.id}"), above=10))
    return "".join(parts)


class MyHostsDialog(Dialog):
    """The hosts in groups, each with a checkbox, beside the facts of the current one and the list of sources."""

    def __init__(
        self, context: WindowContext, ticked: Sequence[str] | None = None, neighbours: Collection[str] | None = None
    ) -> None:
        """It starts from the project's own choices, unless it is given others."""
        super().__init__(context.window, "My Hosts and Tools", "Use These Hosts and Tools")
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
        about = column(label("About the selected host", "heading"), (card(column(self.about, margin=8)), 1), gap=4)
        sources = column(label("Tools that I can change", "heading"), (card(column(self.sources, margin=4)), 1), gap=4)
        lists = row((hosts, 5), (about, 9), (sources, 4))
        self.hold(label(_EXPLANATION, wrap=True), (lists, 1), width=940, height=560)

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
