"""The sidebar, and its line for the running tasks."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from toolsift.catalogue.source import Source
from toolsift.project.snapshots import snapshot_date, snapshot_sentences, snapshots_in
from toolsift.text.wording import joined, plural, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.hosts.dialog import MyHostsDialog
from toolsift.ui.hosts.question import HostsQuestion
from toolsift.ui.sidebar.draft_list import DraftList
from toolsift.ui.sidebar.sample_guide import SampleGuide
from toolsift.ui.sidebar.source_list import SourceList
from toolsift.ui.sidebar.view_list import ViewList
from toolsift.ui.sources.commands import SourceCommands
from toolsift.ui.tasks import Tasks
from toolsift.ui.widgets.controls import button, icon_button, label, named, set_role, showable, tooltip_markup
from toolsift.ui.widgets.layouts import column, panel, row
from toolsift.ui.widgets.menu import MenuEntry, pop_up
from toolsift.ui.widgets.shortcuts import PRESENT_KEYS, key_name


class TaskList(QWidget):
    """The status of the first running task, with a button that cancels it. It is hidden while none runs."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self.status = label(role="muted", wrap=True)
        self.status.setMinimumWidth(1)
        self.cancel = button("Cancel", self._cancel, "Stop this")
        bar = named(QProgressBar(maximum=0, textVisible=False), "Working")
        self.setLayout(column(self.status, row((bar, 1), self.cancel), gap=2))
        tasks.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        visible = self._tasks.visible
        self.setVisible(bool(visible))
        if visible:
            more = f"\n… and {len(visible) - 1} more" if len(visible) > 1 else ""
            self.status.setText(showable(shortened(visible[0].status, 90)) + more)

    def _cancel(self) -> None:
        if visible := self._tasks.visible:
            self._tasks.cancel(visible[0].subject)


class Sidebar(QWidget):
    """The column on the left: views, my hosts, my tools, neighbours, drafts, a sample's guide and running tasks."""

    def __init__(
        self,
        context: WindowContext,
        commands: SourceCommands,
        present: Callable[[], object],
        ship: Callable[[], object],
    ) -> None:
        super().__init__()
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 25))
        self._context = context
        self._commands = commands
        self.views = ViewList()
        self.hosts_question = HostsQuestion(context)
        self.my_hosts = label(role="muted", wrap=True)
        self.my_hosts.setMinimumWidth(1)
        self.choose_hosts = icon_button("edit", self._choose_hosts, "Choose my hosts, and which sources are mine")
        self.sources = SourceList(context, commands.entries_for, of_neighbours=False)
        self.neighbours = SourceList(context, commands.entries_for, of_neighbours=True)
        self.snapshot = label(role="warning", wrap=True)
        self.snapshot.setMinimumWidth(1)
        self.connect_now = icon_button("refresh", self._reload_snapshots, "Ask the server for its tools (F5)")
        self._add = icon_button("add", self.open_add_menu, "Add a server, a file, a folder or pasted tools")
        self.problems = button("Problems", commands.show_problems, "Show what is wrong with the sources", "warning")
        set_role(self.problems, "warning")
        self.drafts = DraftList(context)
        self.present = button(
            "Present", present, f"Show each draft on the whole screen, for a review ({key_name(PRESENT_KEYS)})", "play"
        )
        self.ship = button("Ship…", ship, "Put the drafts into your files or your code", "rocket")
        self.guide = SampleGuide(context)
        self.tasks = TaskList(context.tasks)
        set_role(self.choose_hosts, "small")
        set_role(self._add, "small")
        set_role(self.connect_now, "small")
        self._lay_out()
        for each in (self.sources, self.neighbours):
            each.refused.connect(context.notice.fail)
        context.session.contents_changed.connect(self._show_sections)
        context.checks.problems_changed.connect(self._count_problems)
        context.session.host_changed.connect(self._show_hosts)
        self._show_sections()
        self._count_problems()
        self._show_hosts()

    def _lay_out(self) -> None:
        self._hosts_section = panel(
            column(row(label("My hosts", "heading"), None, self.choose_hosts), self.my_hosts, gap=0)
        )
        self._tools_title = label(role="heading")
        self._snapshot_section = panel(row((self.snapshot, 1), self.connect_now, gap=0))
        tools = column(row(self._tools_title, None, self._add), self.sources, self._snapshot_section, gap=2)
        self._tools_section = panel(tools)
        about_neighbours = label("Neighbours", "heading")
        self._neighbours_section = panel(
            column(about_neighbours, label("They compete with yours", "muted"), self.neighbours, gap=2)
        )
        self._drafts_title = label(role="heading")
        self._drafts_section = panel(
            column(self._drafts_title, self.drafts, row(self.present, self.ship, gap=4), gap=4)
        )
        layout = column(
            self.views,
            self.hosts_question,
            self._hosts_section,
            self._tools_section,
            self._neighbours_section,
            self.problems,
            self._drafts_section,
            (self.guide, 1000),
            None,
            self.tasks,
            gap=12,
        )
        layout.setContentsMargins(8, 10, 0, 10)
        self.setLayout(layout)

    def source_entries(self) -> list[MenuEntry]:
        """What can be done with the source that was last clicked."""
        return (self.neighbours if self.neighbours.hasFocus() else self.sources).entries()

    def open_add_menu(self) -> None:
        pop_up(self._add, self._add.rect().bottomLeft(), self._commands.entries_to_add())

    def _choose_hosts(self) -> None:
        MyHostsDialog(self._context).open()

    def _show_hosts(self) -> None:
        project = self._context.project
        titles = [host.title for host in project.my_hosts if host.is_product] or [project.my_hosts[0].title]
        text = joined((shortened(title, 24) for title in titles), most=4)
        self.my_hosts.setText(showable(text) if project.contents.my_hosts.ids else "None chosen")

    def _show_sections(self) -> None:
        project = self._context.project
        contents = project.contents
        self._hosts_section.setVisible(bool(contents.sources) and not project.should_ask_for_hosts)
        self._tools_section.setVisible(bool(contents.sources))
        self._tools_title.setText("Sample" if project.is_sample else "My tools")
        self._neighbours_section.setVisible(any(source.name in contents.neighbours for source in contents.sources))
        snapshots = self._my_snapshots
        if snapshots:
            one = f"Snapshot\n{snapshot_date(snapshots[0])}"
            self.snapshot.setText(one if len(snapshots) == 1 else f"{len(snapshots)} are snapshots")
            self.snapshot.setToolTip(tooltip_markup("\n".join(snapshot_sentences(snapshots))))
        self._snapshot_section.setVisible(bool(snapshots))
        self._drafts_title.setText(plural(len(contents.drafts), "draft"))
        self._drafts_section.setVisible(bool(contents.drafts))

    @property
    def _my_snapshots(self) -> list[Source]:
        project = self._context.project
        return [source for source in snapshots_in(project) if source.name not in project.contents.neighbours]

    def _reload_snapshots(self) -> None:
        self._commands.reload(*self._my_snapshots)

    def _count_problems(self) -> None:
        count = self.sources.problem_count + self.neighbours.problem_count
        self.problems.setText(plural(count, "Problem"))
        self.problems.setVisible(count > 0)
