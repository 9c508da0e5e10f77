"""The main window: it holds the parts together, and does none of their work."""

from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QMenu, QPlainTextEdit, QSplitter

from toolsift.launch import Launch
from toolsift.project.workspace import Workspace
from toolsift.resources import resource
from toolsift.samples import samples
from toolsift.ui.appearance import Appearance
from toolsift.ui.editor.drafting import Drafting
from toolsift.ui.explorer.prompt_bar import PromptBar
from toolsift.ui.explorer.view import Explorer
from toolsift.ui.menus import edit, file, view
from toolsift.ui.menus.entries import MenuFiller
from toolsift.ui.opening import Opening
from toolsift.ui.saving import Saving
from toolsift.ui.session import Session
from toolsift.ui.settings import Settings
from toolsift.ui.sidebar.view import Sidebar
from toolsift.ui.widgets.layouts import column, panel, splitter
from toolsift.ui.widgets.notice import Notice
from toolsift.wording import joined, shortened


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
        self.opening = Opening(self, self.session, settings, self.notice)
        self.saving = Saving(self, self.session, self.notice)
        self.prompt_bar = PromptBar(self.session)
        self.explorer = Explorer(self.session, self.drafting)
        self.sidebar = Sidebar(self.session, self.opening.choose_files, self.saving.save)
        self._lay_out()
        self._connect()
        self._start(launch)

    def _lay_out(self) -> None:
        work = column(self.notice, self.prompt_bar, (self.explorer, 1), gap=6)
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
        self.saving.saved.connect(self._show_title)
        self.sidebar.sources.refused.connect(self.notice.fail)
        self.sidebar.samples.noted.connect(self.notice.say)
        self.prompt_bar.prompt.finished.connect(self.explorer.table.view.setFocus)
        self.explorer.table.view.customContextMenuRequested.connect(self._open_tool_menu)

    def _start(self, launch: Launch) -> None:
        if launch.catalogue is None:
            self.opening.open_sample(samples()[0])
            self.session.history.clear()
        else:
            self.session.start(Workspace(launch.catalogue.base.sources, drafts=launch.catalogue.drafts))
        if launch.top is not None:
            self.session.depart("top", launch.top)
        if launch.prompt is not None:
            self.session.set_prompt(launch.prompt)
        self.saving.mark_saved(launch.edits_file)
        self.prompt_bar.prompt.setFocus()

    def _show_title(self) -> None:
        names = shortened(joined((source.name for source in self.session.workspace.sources), most=3), 80)
        self.setWindowTitle(f"{names.replace('[*]', '[*][*]')}[*] – Toolsift" if names else "Toolsift[*]")
        self.setWindowModified(self.saving.has_unsaved())

    def _open_tool_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        MenuFiller(menu, edit.tool_entries(self))
        menu.popup(self.explorer.table.view.viewport().mapToGlobal(point))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange and hasattr(self, "appearance"):
            self.appearance.follow_palette()
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.opening.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.saving.has_unsaved() and not self._may_close:
            event.ignore()
            self.saving.ask_to_save(then=self.close_without_asking)
            return
        self.settings.keep("layout/window", self.saveGeometry())
        for each in self.findChildren(QSplitter):
            self.settings.keep(f"layout/{each.objectName()}", each.saveState())
