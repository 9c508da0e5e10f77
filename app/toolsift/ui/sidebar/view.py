"""Lays the sidebar out."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from toolsift.ui.menus.entries import pop_up
from toolsift.ui.shell import Shell
from toolsift.ui.sidebar.draft_list import DraftList
from toolsift.ui.sidebar.sample_prompts import SamplePrompts
from toolsift.ui.sidebar.source_list import SourceList
from toolsift.ui.sidebar.task_list import TaskList
from toolsift.ui.sidebar.view_list import ViewList
from toolsift.ui.sources.commands import SourceCommands
from toolsift.ui.widgets.layouts import column, panel, row
from toolsift.ui.widgets.plain import flat_button, label, set_role
from toolsift.wording import plural


class Sidebar(QWidget):
    def __init__(self, shell: Shell, commands: SourceCommands, ship: Callable[[], object]) -> None:
        super().__init__()
        self.setMinimumWidth(140)
        self._session = session = shell.session
        self._commands = commands
        self.views = ViewList()
        self.sources = SourceList(session, commands.about)
        self.problems = flat_button("Problems", commands.show_problems, "Show what is wrong with the sources")
        set_role(self.problems, "warning")
        self.drafts = DraftList(session)
        self.samples = SamplePrompts(session)
        self.tasks = TaskList(shell.tasks)
        self._drafts_title = label(role="heading")
        self._add = flat_button("Add…", self._open_add_menu, "Add a file, a folder, pasted tools or a server")
        way_out = flat_button("Ship…", ship, "Write the drafts back, or take them out as a patch")
        self._drafts_section = panel(column(row(self._drafts_title, None, way_out), self.drafts, gap=2))
        sources = column(row(label("Sources", "heading"), None, self._add), self.sources, self.problems, gap=2)
        self.setLayout(
            column(self.views, (sources, 2), (self._drafts_section, 2), (self.samples, 3), self.tasks, margin=8)
        )
        self.sources.refused.connect(shell.notice.fail)
        self.samples.noted.connect(shell.notice.say)
        session.workspace_changed.connect(self._count_drafts)
        session.problems_changed.connect(self._count_problems)
        self._count_drafts()
        self._count_problems()

    def _open_add_menu(self) -> None:
        pop_up(self._add, self._add.rect().bottomLeft(), self._commands.adding())

    def _count_drafts(self) -> None:
        count = len(self._session.workspace.drafts)
        self._drafts_title.setText(f"Drafts {count:,}")
        self._drafts_section.setVisible(count > 0)

    def _count_problems(self) -> None:
        self.problems.setText(f"⚠ {plural(self.sources.problem_count, 'problem')}")
        self.problems.setVisible(self.sources.problem_count > 0)
