"""All that can be done with sources, in one place for the menus and the sidebar."""

from functools import partial

from toolsift.catalogue.address import FileAddress, Server
from toolsift.catalogue.source import Source
from toolsift.ui.menus.entries import Command, Entry, Keys
from toolsift.ui.shell import Shell
from toolsift.ui.sources.about import show_about
from toolsift.ui.sources.connections import Connections
from toolsift.ui.sources.opening import Opening
from toolsift.ui.sources.reloading import Reloading
from toolsift.ui.sources.versions import choose_older_version


class SourceCommands:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.opening = Opening(shell)
        self.reloading = Reloading(shell)
        self.connections = Connections(shell, self.opening, self.reloading)

    def reload_all(self) -> None:
        self.reload(*self._shell.session.workspace.sources)

    def reload(self, *sources: Source) -> None:
        self.reloading.begin_report()
        for address in dict.fromkeys(source.address for source in sources):
            if isinstance(address, FileAddress):
                self.reloading.reload_file(address)
            elif address is not None:
                self.connections.connect_to(address)

    def can_reload(self) -> bool:
        return any(source.address for source in self._shell.session.workspace.sources)

    def show_problems(self) -> None:
        session = self._shell.session
        show_about(self._shell, [each for each in session.workspace.sources if session.problems_of(each)], "Problems")

    def adding(self) -> list[Entry]:
        return [
            Command("&Open…", self.opening.choose_files, Keys.Open),
            Command("Open &Folder…", self.opening.choose_folder),
            Command("&Paste Tools", self.opening.paste, Keys.Paste),
            Command("&Connect to a Server…", self.connections.ask_for_server, "Ctrl+K"),
        ]

    def about(self, source: Source) -> list[Entry]:
        editing: list[Entry] = [Command("Edit &Connection…", partial(self.connections.edit, source))]
        return [
            Command("&Details and Problems…", partial(show_about, self._shell, [source], source.name)),
            Command("Re&load", partial(self.reload, source), enabled=lambda: source.address is not None),
            *(editing if isinstance(source.address, Server) else []),
            Command("Changes Since Another &Version…", partial(choose_older_version, self._shell, source)),
            Command("&Export as MCP Snapshot…", partial(self.opening.export, source)),
        ]
