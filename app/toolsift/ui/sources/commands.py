"""All that can be done with sources, in one place for the menus and the sidebar."""

from functools import partial

from toolsift.catalogue.source import FileAddress, Server, Source
from toolsift.ui.context import WindowContext
from toolsift.ui.sources.connections import Connections
from toolsift.ui.sources.opening import Opening
from toolsift.ui.sources.pages import choose_older_version, show_about
from toolsift.ui.sources.reloading import Reloading
from toolsift.ui.widgets.menu import Keys, MenuAction, MenuEntry


class SourceCommands:
    def __init__(self, context: WindowContext) -> None:
        self._context = context
        self.opening = Opening(context)
        self.reloading = Reloading(context)
        self.connections = Connections(context, self.opening, self.reloading)

    def reload_all(self) -> None:
        self.reload(*self._context.session.workspace.sources)

    def reload(self, *sources: Source) -> None:
        self.reloading.begin_report()
        for address in dict.fromkeys(source.address for source in sources):
            if isinstance(address, FileAddress):
                self.reloading.reload_file(address)
            elif address is not None:
                self.connections.connect_to(address)

    def can_reload(self) -> bool:
        return any(source.address for source in self._context.session.workspace.sources)

    def show_problems(self) -> None:
        session = self._context.session
        show_about(self._context, [each for each in session.workspace.sources if session.problems_of(each)], "Problems")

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
