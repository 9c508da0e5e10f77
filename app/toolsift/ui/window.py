"""The main window: it holds the parts together, and does none of their work."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QPlainTextEdit, QSplitter, QWidget

from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import ToolKey
from toolsift.io.resources import resource
from toolsift.suite.insights import needing_attention
from toolsift.text.wording import joined, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.editor.commands import DraftCommands
from toolsift.ui.embeddings import EmbeddingWorker
from toolsift.ui.explorer.prompt_bar import PromptBar
from toolsift.ui.explorer.prompt_edit import PromptHistory
from toolsift.ui.explorer.view import Explorer
from toolsift.ui.findings.cause_count import CauseCount
from toolsift.ui.indexes import IndexWorker
from toolsift.ui.navigation import Navigation
from toolsift.ui.project.opening import ProjectCommands
from toolsift.ui.project.profiles import ProfileCommands
from toolsift.ui.project.saving import SaveCommands
from toolsift.ui.review.sharing import choose_report
from toolsift.ui.settings import Settings
from toolsift.ui.shipping.applying import CodeApplier
from toolsift.ui.sidebar.view import Sidebar
from toolsift.ui.sliced_job import SlicedJob, in_a_later_turn
from toolsift.ui.sources.commands import SourceCommands
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.view_stack import ViewStack
from toolsift.ui.watcher import FileWatcher
from toolsift.ui.widgets.dialogs import ask
from toolsift.ui.widgets.layouts import column, fitted_to_screen, panel, splitter
from toolsift.ui.widgets.view import TabbedView, View, ViewEntry

if TYPE_CHECKING:
    from toolsift.ui.compare.view import CompareView
    from toolsift.ui.findings.view import FindingsView
    from toolsift.ui.live.view import LiveView
    from toolsift.ui.overview.view import OverviewView
    from toolsift.ui.start_page import StartPage
    from toolsift.ui.suite.view import SuiteView

V = TypeVar("V", bound=View)


class MainWindow(QMainWindow):
    """Owns the context, the command objects and the views. `application.create_window` adds the menus.

    Each view but Explore is imported and built when it is first asked for, so that a launch does not wait for it.
    """

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(resource("icons", "toolsift.svg"))))
        self.setAcceptDrops(True)
        self._may_close = False
        # Whether the next launch takes its size and place from this window.
        self.keeps_layout = True
        self.context = context = WindowContext(self, settings)

        self.embeddings = EmbeddingWorker(context)
        self.indexes = IndexWorker(context)
        self.drafts = DraftCommands(context, self._highlighted_tool)
        self.sources = SourceCommands(context)
        self.applier = CodeApplier(context, self.sources.connections)
        self.saving = SaveCommands(context)
        self.projects = ProjectCommands(context, self.saving)
        self.cases = SuiteCommands(context)
        self.profiles = ProfileCommands(context)

        self.prompt_bar = PromptBar(context, self.profiles.save)
        self.explorer = Explorer(context, self.prompt_bar, self.drafts, self.cases, self.sources)
        self.entries = (
            ViewEntry("Overview", "dashboard", lambda: self.overview),
            ViewEntry("Explore", "search", lambda: self.explorer),
            ViewEntry("Compare", "arrow-swap", lambda: self.compare),
            ViewEntry("Suite", "checklist", lambda: self.suite),
            ViewEntry("Findings", "warning", lambda: self.findings),
            ViewEntry("Live runs", "play-circle", lambda: self.live),
        )
        self._live: LiveView | None = None
        self._cause_count = CauseCount(context.checks.lint)
        self.work = ViewStack()
        self.sidebar = Sidebar(context, self.sources, self.present, self.ship)
        self.navigation = Navigation(context, self.sidebar.views)
        self.prompt_history = PromptHistory(context, self.prompt_bar.prompt)
        self._lay_out()
        self._connect()

    @cached_property
    def overview(self) -> "OverviewView":
        from toolsift.ui.overview.view import OverviewView

        view = OverviewView(self.context)
        view.badged.connect(self._show_overview_badge)
        view.problems.findings_wanted.connect(self._show_findings_of)
        view.problems.cost_wanted.connect(self._show_cost)
        return self._added(view)

    @cached_property
    def compare(self) -> "CompareView":
        from toolsift.ui.compare.view import CompareView

        return self._added(CompareView(self.context, self.cases))

    @cached_property
    def suite(self) -> "SuiteView":
        from toolsift.ui.suite.view import SuiteView

        return self._added(SuiteView(self.context, self.cases))

    @cached_property
    def findings(self) -> "FindingsView":
        from toolsift.ui.findings.view import FindingsView

        return self._added(FindingsView(self.context, self._cause_count))

    @property
    def live(self) -> "LiveView":
        from toolsift.ui.live.view import LiveView

        self._live = self._live or self._added(LiveView(self.context, self.cases, self.sources.opener))
        return self._live

    @cached_property
    def start_page(self) -> "StartPage":
        from toolsift.ui.start_page import StartPage

        return self._added(StartPage(self.context, self.sources))

    def _added(self, view: V) -> V:
        self.work.addWidget(view)
        for part in _parts_of(view):
            # Otherwise a file dropped on an editor would be typed into it as its address.
            for editor in part.findChildren(QPlainTextEdit):
                editor.setAcceptDrops(False)
            for each in (part, *part.findChildren(View)):
                self.context.appearance.changed.connect(each.invalidate)
            for each_splitter in _named_splitters(part):
                self._restore(each_splitter)
        return view

    def _restore(self, named: QSplitter) -> None:
        named.restoreState(self.context.settings.state(f"layout/{named.objectName()}"))

    def _lay_out(self) -> None:
        work = column(self.work)
        work.setContentsMargins(0, 10, 10, 10)
        whole = splitter("sidebar-and-work", (self.sidebar, 192), (panel(work), 1080))
        whole.setStretchFactor(1, 1)
        whole.setCollapsible(0, True)
        self.setCentralWidget(whole)
        self._added(self.explorer)
        self.sidebar.views.offer(self.entries)
        self.show_explorer()
        self.setMinimumSize(1000, 600)
        self.resize(fitted_to_screen(self, QSize(1280, 720)))
        self.restoreGeometry(self.context.settings.state("layout/window"))
        self._restore(whole)

    def _connect(self) -> None:
        context = self.context
        context.session.contents_changed.connect(self._show_title)
        context.session.saved.connect(self._show_title)
        context.session.sources_changed.connect(self._show_page)
        context.appearance.changing.connect(self.work.set_hidden_aside)
        context.appearance.changed.connect(self.work.take_back_in_turn)
        context.explorer_wanted.connect(self.show_explorer)
        context.arrived.connect(self._leave_empty_explorer)
        context.checks.suite.finished.connect(self._show_suite_badge)
        self._cause_count.changed.connect(self._show_findings_badge)
        context.start_wanted.connect(self._offer_ways_to_add_tools)
        self.sidebar.views.currentRowChanged.connect(self._show_page)
        self.sources.opener.sample_in_the_way.connect(self.projects.leave_sample)
        self.sources.opener.project_found.connect(self.projects.open)
        self.explorer.detail.findings_wanted.connect(self._show_findings_of)
        self.prompt_bar.prompt.edited.connect(self.navigation.note_typing)
        self.prompt_bar.prompt.finished.connect(self._leave_prompt)
        self.prompt_bar.searches.finished.connect(self._leave_prompt)
        context.search_wanted.connect(self.prompt_bar.searches.start_typing)

    def _show_overview_badge(self, badge: str) -> None:
        self.sidebar.views.show_badge("Overview", badge)

    def _show_suite_badge(self) -> None:
        verdict = self.context.checks.suite.verdict
        count = len(needing_attention(verdict)) if verdict else 0
        self.sidebar.views.show_badge("Suite", f"{count:,}" if count else "")

    def _show_findings_badge(self) -> None:
        self.sidebar.views.show_badge("Findings", self._cause_count.badge)

    @property
    def view(self) -> View:
        """The one in front, which may be the start page."""
        view = self.entries[self.sidebar.views.currentRow()].view()
        return self.start_page if view is self.explorer and not self.context.project.contents.sources else view

    def is_on(self, title: str) -> bool:
        return self.entries[self.sidebar.views.currentRow()].title == title

    def _highlighted_tool(self) -> ToolKey | None:
        return self.view.highlighted_tool()

    def show_view(self, shown: View) -> None:
        self.show_titled(shown.title)

    def show_titled(self, title: str) -> None:
        self.sidebar.views.setCurrentRow([entry.title for entry in self.entries].index(title))

    def _leave_empty_explorer(self) -> None:
        if self.view is self.explorer:
            self.show_view(self.overview)

    def show_explorer(self) -> None:
        self.show_view(self.explorer)

    def show_case(self, at: int) -> None:
        """In Suite if that is in front, and else on Explore."""
        cases, verdict = self.context.project.contents.cases, self.context.checks.suite.verdict
        if self.is_on("Suite"):
            self.suite.show_case(at)
        elif verdict and verdict.by_host and verdict.cases is cases:
            self.context.show_case(verdict.worst_host(at), at)
        else:
            # The verdict is a moment behind the cases, or has no host to tell of.
            self.show_explorer()
            self.context.project.open_case(cases[at])

    def _offer_ways_to_add_tools(self) -> None:
        if self.context.project.is_sample:
            self.projects.leave_sample(self.show_explorer)
        elif self.context.project.contents.sources:
            self.sidebar.open_add_menu()
        else:
            self.show_explorer()

    def paste(self) -> None:
        """Whatever the view in front is a list of."""
        if self.is_on("Suite"):
            self.cases.paste()
        else:
            self.sources.opener.paste()

    def reload(self) -> None:
        """The project file if someone has changed it, which reads its files too, and otherwise every source."""
        project = self.context.project
        if project.file_has_changed:
            self.projects.reopen()
        else:
            self.sources.reload(*project.contents.sources)

    def can_reload(self) -> bool:
        project = self.context.project
        return bool(project.path) or any(source.address for source in project.contents.sources)

    def _show_cost(self) -> None:
        self.show_view(self.findings)
        self.findings.show_page(self.findings.cost)

    def _show_findings_of(self, text: str) -> None:
        self.show_view(self.findings)
        self.findings.show_page(self.findings.listing)
        self.findings.listing.show_matching(text)

    def present(self) -> None:
        from toolsift.ui.review.presentation import Presentation

        presentation = Presentation(self, self.context)
        presentation.report_wanted.connect(self.write_report)
        presentation.ship_wanted.connect(self.ship)
        # Building it and painting it each take several repaints.
        presentation.setUpdatesEnabled(False)
        in_a_later_turn(presentation, partial(presentation.setUpdatesEnabled, True))
        presentation.showFullScreen()
        presentation.activateWindow()
        self.sidebar.guide.pass_step("present")

    def write_report(self) -> None:
        prompts = {case.prompt for case in self.cases.cases}
        runs = self._live.transcripts if self._live else []
        choose_report(self.context, [run for run in runs if run.prompt in prompts])

    def ship(self) -> None:
        from toolsift.ui.shipping.dialog import ShipDialog

        ShipDialog(self.context, self.sources.places, self.applier, self.sources.reloader.reload_shipped).open()

    def set_up_ci(self, set_up: str = "") -> None:
        """CI reads the project from its file, so that is saved first."""
        from toolsift.ui.shipping.ci_dialog import CiDialog

        def edit_connection(source: Source, typed: str) -> None:
            self.sources.connections.edit(source, then=partial(self.set_up_ci, typed))

        project = self.context.project
        if project.path is None:
            detail = "CI reads your cases and hosts from the project, so it belongs in your repository."
            ask(self, "Save the project first?", detail, ("Save…", partial(self.saving.save_as, self.set_up_ci)))
        elif project.is_unsaved:
            self.saving.save(partial(self.set_up_ci, set_up))
        else:
            CiDialog(self.context, edit_connection, set_up).open()

    def _show_page(self) -> None:
        view, focused = self.view, self.focusWidget()
        if view.prompt_slot is not None and view.prompt_slot.indexOf(self.prompt_bar) < 0:
            view.prompt_slot.addWidget(self.prompt_bar)
        self.prompt_bar.stand_over_all_hosts(self.is_on("Compare"))
        self.work.show_view(view)
        # Qt would give the focus to the new view's first button, which the next space would press.
        if self.work.isAncestorOf(focused) and not focused.hasFocus():
            (focused if focused.isVisible() else self.sidebar.views).setFocus()

    def _show_title(self) -> None:
        project = self.context.project
        if project.path:
            title = project.path.stem
        else:
            title = shortened(joined((source.name for source in project.contents.sources), most=3), 80)
        # Qt shows a star at [*] while the window is modified, and a doubled one stands for itself.
        self.setWindowTitle(f"{title.replace('[*]', '[*][*]')}[*] – Toolsift" if title else "Toolsift[*]")
        self.setWindowModified(project.is_unsaved)

    def _leave_prompt(self) -> None:
        table = self.compare.grid if self.is_on("Compare") else self.explorer.table.view
        table.setFocus()

    def event(self, event: QEvent) -> bool:
        # The first of these comes while the context is being made.
        if event.type() == QEvent.Type.ApplicationPaletteChange and hasattr(self, "context"):
            self.context.appearance.follow_palette()
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.sources.opener.open_data(event.mimeData())

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def _stop_and_close(self) -> None:
        self.live.stop()
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._live and self._live.is_running and not self._may_close:
            event.ignore()
            detail = "Its finished transcripts are kept. Run it again with the same folder to resume."
            ask(self, "Stop the live run?", detail, ("Stop and Quit", self._stop_and_close))
            return
        if self.context.project.is_unsaved and not self._may_close:
            event.ignore()
            self.saving.once_safe(self.close_without_asking)
            return
        self.work.take_all_back()
        self.indexes.close()
        self.context.tasks.shut_down()
        for job in self.findChildren(SlicedJob):
            job.stop()
        for watcher in self.findChildren(FileWatcher):
            watcher.stop()
        self.projects.close()
        self.embeddings.close()
        if self.keeps_layout:
            self._keep_layout()

    def _keep_layout(self) -> None:
        self.context.settings.keep("layout/window", self.saveGeometry())
        for each in _named_splitters(self):
            self.context.settings.keep(f"layout/{each.objectName()}", each.saveState())


def _parts_of(view: View) -> list[View]:
    """With its pages that are not yet among its children."""
    pages = view.pages if isinstance(view, TabbedView) else ()
    return [view, *(page for page in pages if page.parent() is None)]


def _named_splitters(parent: QWidget) -> list[QSplitter]:
    return [each for each in parent.findChildren(QSplitter) if each.objectName()]


def open_windows() -> list[MainWindow]:
    """More than one while a sample is open beside the author's project."""
    return [each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow) and each.isVisible()]
