"""What an empty project shows: the ways to add tools, the recent files and the samples."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from toolsift.catalogue.samples import samples
from toolsift.project.format import is_project
from toolsift.ui.context import WindowContext
from toolsift.ui.sources.commands import SourceCommands
from toolsift.ui.widgets.controls import ElidedLabel, button, label, showable, without_mnemonic
from toolsift.ui.widgets.layouts import card, column, panel, row
from toolsift.ui.widgets.view import View

_MOST_RECENT = 5
_BUTTON_WIDTH = "0" * 27
_PAGE_WIDTH = "0" * 92


class StartPage(View):
    """It stands in for Explore while the project has no source."""

    def __init__(self, context: WindowContext, commands: SourceCommands) -> None:
        super().__init__("Start")
        self._context = context
        self._opener = opener = commands.opener
        connect = button(
            "Connect to My Server…", partial(commands.connections.ask_for_server, ""), icon="plug", primary=True
        )
        ways = self._section(
            "Add your tools",
            (connect, "An MCP server, by its command or its URL. No tool is called."),
            (button("Open a File…", opener.choose_files, icon="file"), "A tool list, an OpenAPI spec or a project"),
            (button("Open a Folder…", opener.choose_folder, icon="folder-opened"), "Every tool list in it"),
            (button("Paste Tools", opener.paste, icon="clippy"), "JSON or YAML from the clipboard"),
        )
        to_try = [
            (button(each.title, partial(opener.open_sample, each), icon="beaker"), each.summary) for each in samples()
        ]
        self._recent = column()
        title = label("Toolsift", "display")
        about = label(
            "See which of your tools an agent’s host sends to the model, and fix the ones that lose.", "muted"
        )
        page = panel(
            column(column(title, about, gap=4), ways, self._recent, self._section("Or try a sample", *to_try), gap=18)
        )
        page.setFixedWidth(self.fontMetrics().horizontalAdvance(_PAGE_WIDTH))
        self.setLayout(column(card(column(None, row(None, page, None), None, None))))
        context.session.opened.connect(self.invalidate)
        context.session.sources_changed.connect(self.invalidate)

    def _section(self, title: str, *entries: tuple[QPushButton, str]) -> QWidget:
        lines = []
        for each, text in entries:
            each.setFixedWidth(self.fontMetrics().horizontalAdvance(_BUTTON_WIDTH))
            each.setProperty("listed", True)
            about = ElidedLabel("muted")
            about.say(text)
            lines.append(row(each, (about, 1), gap=12))
        return panel(column(label(title, "heading"), *lines, gap=5))

    def refresh(self) -> None:
        while (item := self._recent.takeAt(0)) and (earlier := item.widget()):
            earlier.hide()
            earlier.deleteLater()
        paths = [Path(name) for name in self._context.settings.texts("recent")[:_MOST_RECENT]]
        if paths:
            self._recent.addWidget(self._section("Recent", *map(self._recent_entry, paths)))

    def _recent_entry(self, path: Path) -> tuple[QPushButton, str]:
        metrics = self.fontMetrics()
        room = metrics.horizontalAdvance(_BUTTON_WIDTH[6:])
        name = without_mnemonic(metrics.elidedText(showable(path.name), Qt.TextElideMode.ElideMiddle, room))
        kind = "project" if is_project(path) else "file"
        return button(name, partial(self._opener.open_paths, [path]), str(path), kind), str(path.parent)
