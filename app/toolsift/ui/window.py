"""The main window: it holds the parts together, and does none of their work."""

from functools import partial

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QPlainTextEdit, QSplitter, QStackedWidget

from toolsift.catalogue.address import Server
from toolsift.catalogue.catalogue import Catalogue
from toolsift.launch import Launch
from toolsift.project.workspace import Workspace
from toolsift.resources import resource
from toolsift.samples import samples
from toolsift.ui.appearance import Appearance
from toolsift.ui.compare.view import CompareView
from toolsift.ui.editor.drafting import Drafting
from toolsift.ui.explorer.prompt_bar import PromptBar
from toolsift.ui.explorer.view import Explorer
from toolsift.ui.hosts import OwnProfiles
from toolsift.ui.menus import edit, file, view
from toolsift.ui.menus.entries import MenuFiller, pop_up
from toolsift.ui.saving import Saving
from toolsift.ui.session import Session
from toolsift.ui.settings import Settings
from toolsift.ui.shell import Shell
from toolsift.ui.sidebar.view import Sidebar
from toolsift.ui.sources.commands import SourceCommands
from toolsift.ui.tasks import Tasks
from toolsift.ui.widgets.layouts import column, panel, splitter
from toolsift.ui.widgets.notice import Notice
from toolsift.ui.widgets.view import View
from toolsift.wording import joined, plural, shortened


class MainWindow(QMainWindow):
    def __init__(self, launch: Launch, settings: Settings) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(resource("icons", "toolsift.svg"))))
        self.setAcceptDrops(True)
        self.settings = settings
        self._may_close = False
        self.appearance = Appearance(self, settings)
        self.session = Session(launch.profile, self)
        self.notice = Notice()
        self.drafting = Drafting(self.session)
        self.shell = Shell(self, self.session, settings, self.notice, Tasks(self))
        self.sources = SourceCommands(self.shell)
        self.saving = Saving(self, self.session, self.notice)
        self.profiles = OwnProfiles(self.shell)
        self.prompt_bar = PromptBar(self.session, self.profiles.save)
        self.explorer = Explorer(self.session, self.drafting)
        self.compare = CompareView(self.session)
        self.views: list[View] = [self.explorer, self.compare]
        self._pages = QStackedWidget()
        self.sidebar = Sidebar(self.shell, self.sources, self.saving.save)
        self._lay_out()
        self._connect()
        self._start(launch)

    def _lay_out(self) -> None:
        for each_view in self.views:
            self._pages.addWidget(each_view)
        self.sidebar.views.offer([each.title for each in self.views])
        work = column(self.notice, self.prompt_bar, (self._pages, 1), gap=6)
        work.setContentsMargins(2, 10, 10, 10)
        whole = splitter("sidebar-and-work", (self.sidebar, 184), (panel(work), 1088))
        whole.setStretchFactor(1, 1)
        whole.setCollapsible(0, True)
        self.setCentralWidget(whole)
        for title, menu in (("&File", file), ("&Edit", edit), ("&View", view)):
            MenuFiller(self.menuBar().addMenu(title), menu.entries(self))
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
        self.compare.explain.connect(self.show_explorer)
        self.saving.saved.connect(self._show_title)
        self.prompt_bar.prompt.finished.connect(self._leave_prompt)
        self.drafting.tool_added.connect(self.show_explorer)
        self.explorer.table.view.customContextMenuRequested.connect(self._open_tool_menu)

    def _start(self, launch: Launch) -> None:
        if launch.catalogue is None:
            self.sources.opening.open_sample(samples()[0])
            self.session.history.clear()
        else:
            self.session.start(Workspace(launch.catalogue.base.sources, drafts=launch.catalogue.drafts))
            self._start_servers(launch, launch.catalogue.base)
        if launch.top is not None:
            self.session.depart("top", launch.top)
        if launch.prompt is not None:
            self.session.set_prompt(launch.prompt)
        self.saving.mark_saved(launch.edits_file)
        self.prompt_bar.prompt.setFocus()

    def _start_servers(self, launch: Launch, catalogue: Catalogue) -> None:
        connections = self.sources.connections
        connections.timeout = launch.timeout
        for source in catalogue.sources:
            if source.is_unlisted and isinstance(source.address, Server):
                connections.agree_and_connect(source.address)
        notes = [problem.message for problem in catalogue.skipped]
        if launch.offered:
            self.notice.say(f"{plural(len(launch.offered), 'server')} in the configuration: not started.")
            self.notice.offer("Pick Servers…", partial(connections.offer, launch.offered))
        elif notes:
            self.notice.say("\n".join(notes), "warning")

    def show_view(self, shown: View) -> None:
        self.sidebar.views.setCurrentRow(self.views.index(shown))

    def show_explorer(self) -> None:
        self.show_view(self.explorer)

    def _show_page(self, at: int) -> None:
        self.prompt_bar.setVisible(self.views[at].shows_prompt)
        self._pages.setCurrentIndex(at)

    def _show_title(self) -> None:
        names = shortened(joined((source.name for source in self.session.workspace.sources), most=3), 80)
        self.setWindowTitle(f"{names.replace('[*]', '[*][*]')}[*] – Toolsift" if names else "Toolsift[*]")
        self.setWindowModified(self.saving.has_unsaved())

    def _leave_prompt(self) -> None:
        (self.compare.grid if self.compare.isVisible() else self.explorer.table.view).setFocus()

    def _open_tool_menu(self, point: QPoint) -> None:
        pop_up(self.explorer.table.view.viewport(), point, edit.tool_entries(self))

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

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.saving.has_unsaved() and not self._may_close:
            event.ignore()
            self.saving.ask_to_save(then=self.close_without_asking)
            return
        self.shell.tasks.shut_down()
        self.settings.keep("layout/window", self.saveGeometry())
        for each in self.findChildren(QSplitter):
            self.settings.keep(f"layout/{each.objectName()}", each.saveState())
