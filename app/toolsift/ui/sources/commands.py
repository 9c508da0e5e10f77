"""All that can be done with sources, in one place for the menus and the sidebar."""

from functools import partial

from toolsift.catalogue.source import FileAddress, Server, Source
from toolsift.ui.context import WindowContext
from toolsift.ui.sources.connections import ServerConnections
from toolsift.ui.sources.opening import SourceOpener
from toolsift.ui.sources.pages import choose_older_version, show_about
from toolsift.ui.sources.reloading import SourceReloader
from toolsift.ui.widgets.menu import Keys, MenuAction, MenuEntry


class SourceCommands:
    def __init__(self, context: WindowContext) -> None:
        self._context = context
        self.opening = SourceOpener(context)
        self.reloading = SourceReloader(context)
        self.connections = ServerConnections(context, self.opening, self.reloading)

    def reload(self, *sources: Source) -> None:
        self.reloading.begin_report()
        for address in dict.fromkeys(source.address for source in sources):
            if isinstance(address, FileAddress):
                self.reloading.reload_file(address)
            elif address is not None:
                self.connections.connect_to(address)

    def show_problems(self) -> None:
        project = self._context.project
        show_about(
            self._context,
            [each for each in project.contents.sources if self._context.checks.problems_of(each)],
            "Problems",
        )

    def adding(self) -> list[MenuEntry]:
        return [
            MenuAction("&Open…", self.opening.choose_files, Keys.Open),
            MenuAction("Open &Folder…", self.opening.choose_folder),
            MenuAction("&Paste Tools", self.opening.paste, Keys.Paste),
            MenuAction("&Connect to a Server…", self.connections.ask_for_server, "Ctrl+K"),
        ]

    def about(self, source: Source) -> list[MenuEntry]:
        editing: list[MenuEntry] = [MenuAction("Edit &Connection…", partial(self.connections.edit, source))]
        return [
            MenuAction("&Details and Problems…", partial(show_about, self._context, [source], source.name)),
            MenuAction("Re&load", partial(self.reload, source), enabled=lambda: source.address is not None),
            *(editing if isinstance(source.address, Server) else []),
            MenuAction("Changes Since Another &Version…", partial(choose_older_version, self._context, source)),
            MenuAction("&Export as MCP Snapshot…", partial(self.opening.export, source)),
        ]
