"""The main window: it holds the parts together, and does none of their work."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QPlainTextEdit, QSplitter, QStackedWidget

from toolsift.catalogue.tool import ToolKey
from toolsift.io.resources import resource
from toolsift.project.launch import Launch
from toolsift.ranking.profile_files import DEFAULT_PROFILE, load_profile
from toolsift.text.wording import joined, shortened
from toolsift.ui.appearance import Appearance
from toolsift.ui.compare.view import CompareView
from toolsift.ui.context import WindowContext
from toolsift.ui.editor.drafting import Drafting
from toolsift.ui.embeddings import EmbeddingWorker
from toolsift.ui.explorer.prompt_bar import PromptBar
from toolsift.ui.explorer.prompt_edit import PromptHistory
from toolsift.ui.explorer.view import Explorer
from toolsift.ui.findings.view import FindingsView
from toolsift.ui.hosts import OwnProfiles
from toolsift.ui.live.view import LiveView
from toolsift.ui.navigation import Navigation
from toolsift.ui.project.projects import Projects
from toolsift.ui.project.saving import Saving
from toolsift.ui.project.ship_dialog import ShipDialog
from toolsift.ui.session import Session
from toolsift.ui.settings import Settings
from toolsift.ui.sidebar.view import Sidebar
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.sources.commands import SourceCommands
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.suite.runs import SuiteRuns
from toolsift.ui.suite.view import SuiteView
from toolsift.ui.tasks import Tasks
from toolsift.ui.widgets.dialogs import ask
from toolsift.ui.widgets.layouts import column, panel, splitter
from toolsift.ui.widgets.notice import Notice
from toolsift.ui.widgets.view import View


class MainWindow(QMainWindow):
    def __init__(self, launch: Launch, settings: Settings) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(resource("icons", "toolsift.svg"))))
        self.setAcceptDrops(True)
        self.settings = settings
        self._may_close = False
        self.appearance = Appearance(self, settings)
        self.session = Session(
            launch.profile if launch.profile and not launch.profile.meaning else load_profile(DEFAULT_PROFILE), self
        )
        self.notice = Notice()
        self.drafting = Drafting(self.session)
        self.context = WindowContext(self, self.session, settings, self.notice, Tasks(self))
        self.embeddings = EmbeddingWorker(self.context)
        self.sources = SourceCommands(self.context)
        self.saving = Saving(self.context)
        self.projects = Projects(self.context, self.saving)
        self.cases = SuiteCommands(self.context)
        self.runs = SuiteRuns(self.session)
        self.profiles = OwnProfiles(self.context)
        self.prompt_bar = PromptBar(self.session, self.profiles.save)
        self.explorer = Explorer(self.session, self.drafting, self.runs, self.cases.pin)
        self.compare = CompareView(self.session)
        self.suite = SuiteView(self.context, self.runs, self.cases, self.go_to)
        self.findings = FindingsView(self.session, self.go_to)
        self.live = LiveView(self.context, self.cases, self.sources.opening, self.show_explorer)
        self.views: list[View] = [self.explorer, self.compare, self.suite, self.findings, self.live]
        self._pages = QStackedWidget()
        self.sidebar = Sidebar(self.context, self.sources, self.ship)
        self.navigation = Navigation(self.session, self.sidebar.views)
        self.history = PromptHistory(self.context, self.prompt_bar.prompt)
        self.work = panel(column(self.prompt_bar, (self._pages, 1), gap=6))
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        for each_view in self.views:
            self._pages.addWidget(each_view)
        self.sidebar.views.offer(self.views)
        work = column(self.notice, (self.work, 1), gap=6)
        work.setContentsMargins(2, 10, 10, 10)
        whole = splitter("sidebar-and-work", (self.sidebar, 184), (panel(work), 1088))
        whole.setStretchFactor(1, 1)
        whole.setCollapsible(0, True)
        self.setCentralWidget(whole)
        # Otherwise a file dropped on an editor would be typed into it as its address.
        for editor in self.findChildren(QPlainTextEdit):
            editor.setAcceptDrops(False)
        self.setMinimumSize(1000, 600)
        self.resize(1280, 720)
        self.restoreGeometry(self.settings.state("layout/window"))
        for each in self.findChildren(QSplitter):
            each.restoreState(self.settings.state(f"layout/{each.objectName()}"))

    def _connect(self) -> None:
        self.appearance.changed.connect(self.sidebar.sources.refresh)
        self.appearance.changed.connect(self.session.ranked)
        self.session.workspace_changed.connect(self._show_title)
        self.sidebar.views.currentRowChanged.connect(self._show_page)
        self.runs.explained.connect(self.show_explorer)
        self.appearance.changed.connect(self.runs.finished)
        self.sources.opening.project_found.connect(self.projects.open)
        self.explorer.detail.findings_wanted.connect(self._show_findings_of)
        self.appearance.changed.connect(self.session.linting.finished)
        self.appearance.changed.connect(self.live.invalidate)
        self.prompt_bar.prompt.edited.connect(self.navigation.note_typing)
        self.sidebar.drafts.opened.connect(self.show_explorer)
        self.sidebar.samples.noted.connect(self.show_explorer)
        self.compare.explain.connect(self.show_explorer)
        self.saving.saved.connect(self._show_title)
        self.prompt_bar.prompt.finished.connect(self._leave_prompt)
        self.drafting.tool_added.connect(self.show_explorer)

    @property
    def view(self) -> View:
        return self.views[self._pages.currentIndex()]

    def show_view(self, shown: View) -> None:
        self.sidebar.views.setCurrentRow(self.views.index(shown))

    def show_explorer(self) -> None:
        self.show_view(self.explorer)

    def go_to(self, key: ToolKey) -> None:
        self.show_explorer()
        if self.session.catalogue.slot(key) is not None:
            self.session.set_current(key)

    def _show_findings_of(self, name: str) -> None:
        self.show_view(self.findings)
        self.findings.show_page(self.findings.listing)
        self.findings.listing.show_tool(name)

    def ship(self) -> None:
        ShipDialog(self.context).open()

    def _show_page(self, at: int) -> None:
        self.prompt_bar.setVisible(self.views[at].shows_prompt)
        self._pages.setCurrentIndex(at)

    def _show_title(self) -> None:
        names = shortened(joined((source.name for source in self.session.workspace.sources), most=3), 80)
        names = self.saving.path.stem if self.saving.path else names
        self.setWindowTitle(f"{names.replace('[*]', '[*][*]')}[*] – Toolsift" if names else "Toolsift[*]")
        self.setWindowModified(self.saving.has_unsaved())

    def _leave_prompt(self) -> None:
        (self.compare.grid if self.compare.isVisible() else self.explorer.table.view).setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange and hasattr(self, "appearance"):
            self.appearance.follow_palette()
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.sources.opening.open_data(event.mimeData())

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def _stop_and_close(self) -> None:
        self.context.tasks.cancel(LiveView)
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.live.is_running and not self._may_close:
            event.ignore()
            detail = "Its finished transcripts are kept. Run it again with the same folder to resume."
            ask(self, "Stop the live run?", detail, ("Stop and Quit", self._stop_and_close))
            return
        if self.saving.has_unsaved() and not self._may_close:
            event.ignore()
            self.saving.once_safe(self.close_without_asking)
            return
        self.context.tasks.shut_down()
        for work in self.findChildren(SlicedJob):
            work.stop()
        self.projects.close()
        self.embeddings.close()
        self.settings.keep("layout/window", self.saveGeometry())
        for each in self.findChildren(QSplitter):
            self.settings.keep(f"layout/{each.objectName()}", each.saveState())
