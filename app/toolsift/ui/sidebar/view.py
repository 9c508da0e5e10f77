"""The sidebar, and its short lists: the views, the sample prompts and the running tasks."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QProgressBar, QWidget

from toolsift.catalogue.samples import SamplePrompt, sample_at
from toolsift.text.wording import joined, plural, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.hosts.dialog import MyHostsDialog
from toolsift.ui.sidebar.draft_list import DraftList
from toolsift.ui.sidebar.source_list import SourceList
from toolsift.ui.sources.commands import SourceCommands
from toolsift.ui.tasks import Tasks
from toolsift.ui.theme import bold
from toolsift.ui.widgets.controls import flat_button, label, named, set_role, showable, tooltip_markup
from toolsift.ui.widgets.layouts import column, panel, row
from toolsift.ui.widgets.menu import pop_up
from toolsift.ui.widgets.view import View


class ViewList(QListWidget):
    """A row for each of the window's views, with its badge. The current row is the view on show."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Views")
        self.setFont(bold(self.font()))
        self.setProperty("role", "views")
        self._views: Sequence[View] = ()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def offer(self, views: Sequence[View]) -> None:
        height = self.fontMetrics().height() + 9
        self._views = views
        for view in views:
            item = QListWidgetItem(view.title, self)
            item.setSizeHint(QSize(1, height))
            view.badged.connect(self._show_badge)
        self.setCurrentRow(0)
        self.setFixedHeight(height * len(views) + 2)

    def _show_badge(self, badge: str) -> None:
        for at, view in enumerate(self._views):
            if view is self.sender():
                self.item(at).setText(f"{view.title}  ·  {badge}" if badge else view.title)


class SamplePrompts(QWidget):
    """The prompts that come with whichever samples are open."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        self._prompts: list[SamplePrompt] = []
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setAccessibleName("Prompts to try")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setSpacing(1)
        self.setLayout(column(label("Prompts to try", "heading"), self.list, gap=4))
        self.list.itemClicked.connect(self._try)
        self.list.itemActivated.connect(self._try)
        context.session.sources_changed.connect(self._refresh)
        context.session.prompt_changed.connect(self._mark_current)
        self.hide()

    def _refresh(self) -> None:
        self._prompts = []
        for source in self._context.project.contents.included_sources:
            if sample := sample_at(source.location):
                self._prompts += sample.prompts
        self.list.clear()
        for prompt in self._prompts:
            item = QListWidgetItem(prompt.text, self.list)
            item.setToolTip(tooltip_markup(prompt.note))
        self.setVisible(bool(self._prompts))
        self._mark_current()

    def _mark_current(self) -> None:
        current = self._context.project.prompt
        texts = [prompt.text for prompt in self._prompts]
        self.list.setCurrentRow(texts.index(current) if current in texts else -1)

    def _try(self, item: QListWidgetItem) -> None:
        prompt = self._prompts[self.list.row(item)]
        project = self._context.project
        project.choose(None)
        project.set_prompt(prompt.text)
        self._context.explorer_wanted.emit()
        self._context.notice.say(prompt.note)


class TaskList(QWidget):
    """The status of the first running task, with a button that cancels it. It is hidden while none runs."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self.status = label(role="muted", wrap=True)
        self.status.setMinimumWidth(1)
        self.cancel = flat_button("Cancel", self._cancel, "Stop this")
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
    """The column on the left: views, my hosts, sources, drafts, sample prompts and running tasks."""

    def __init__(self, context: WindowContext, commands: SourceCommands, ship: Callable[[], object]) -> None:
        super().__init__()
        self.setMinimumWidth(140)
        self._context = context
        self._commands = commands
        self.views = ViewList()
        self.sources = SourceList(context, commands.entries_for)
        self.problems = flat_button("Problems", commands.show_problems, "Show what is wrong with the sources")
        set_role(self.problems, "warning")
        self.drafts = DraftList(context)
        self.samples = SamplePrompts(context)
        self.tasks = TaskList(context.tasks)
        self._drafts_title = label(role="heading")
        self._add = flat_button("Add…", self._open_add_menu, "Add a file, a folder, pasted tools or a server")
        ship_button = flat_button("Ship…", ship, "Write the drafts back, or take them out as a patch")
        self._drafts_section = panel(column(row(self._drafts_title, None, ship_button), self.drafts, gap=2))
        self.my_hosts = label(role="muted", wrap=True)
        self.my_hosts.setMinimumWidth(1)
        self.choose_hosts = flat_button("Edit…", self._choose_hosts, "Choose your hosts, and which sources are yours")
        hosts = column(row(label("My hosts", "heading"), None, self.choose_hosts), self.my_hosts, gap=0)
        sources = column(row(label("Sources", "heading"), None, self._add), self.sources, self.problems, gap=2)
        self.setLayout(
            column(self.views, hosts, (sources, 2), (self._drafts_section, 2), (self.samples, 3), self.tasks, margin=8)
        )
        self.sources.refused.connect(context.notice.fail)
        context.session.contents_changed.connect(self._count_drafts)
        context.checks.problems_changed.connect(self._count_problems)
        context.session.host_changed.connect(self._show_hosts)
        self._count_drafts()
        self._count_problems()
        self._show_hosts()

    def _choose_hosts(self) -> None:
        MyHostsDialog(self._context).open()

    def _show_hosts(self) -> None:
        project = self._context.project
        titles = [host.title for host in project.my_hosts if host.is_product] or [project.my_hosts[0].title]
        text = joined((shortened(title, 24) for title in titles), most=4)
        self.my_hosts.setText(showable(text) if project.contents.my_hosts.ids else "Not chosen")

    def _open_add_menu(self) -> None:
        pop_up(self._add, self._add.rect().bottomLeft(), self._commands.entries_to_add())

    def _count_drafts(self) -> None:
        count = len(self._context.project.contents.drafts)
        self._drafts_title.setText(f"Drafts {count:,}")
        self._drafts_section.setVisible(count > 0)

    def _count_problems(self) -> None:
        self.problems.setText(f"⚠ {plural(self.sources.problem_count, 'problem')}")
        self.problems.setVisible(self.sources.problem_count > 0)
