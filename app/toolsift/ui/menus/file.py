from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from toolsift.samples import samples
from toolsift.ui.menus.entries import Command, Entry, Keys, Submenu
from toolsift.ui.project.notes_dialog import NotesDialog
from toolsift.ui.widgets.plain import without_mnemonic

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def entries(window: "MainWindow") -> list[Entry]:
    opening, saving, drafting = window.sources.opening, window.saving, window.drafting

    def recent() -> list[Entry]:
        names = window.settings.texts("recent")
        commands: list[Entry] = [
            Command(without_mnemonic(name), partial(opening.open_paths, [Path(name)])) for name in names
        ]
        return commands or [Command("Nothing yet", list, enabled=bool)]

    return [
        Command("&New Project", window.projects.new, Keys.New),
        *window.sources.adding(),
        Submenu("Open &Recent", recent),
        Submenu("Sa&mples", lambda: [Command(each.title, partial(opening.open_sample, each)) for each in samples()]),
        None,
        Command("R&eload Sources", window.sources.reload_all, "Ctrl+R; F5", window.sources.can_reload),
        Submenu("Selected So&urce", window.sidebar.sources.entries),
        None,
        Command("&Save Project", saving.save, Keys.Save),
        Command("Save Project &As…", saving.save_as, "Ctrl+Shift+S"),
        Command("Project No&tes…", lambda: NotesDialog(window.shell).open()),
        None,
        Command("S&hip Drafts…", window.ship, "Ctrl+Shift+E", drafting.has_drafts),
        Command("&Load Drafts…", saving.choose_edits, enabled=drafting.has_source),
        Command("Save &Drafts As…", saving.export_edits, enabled=drafting.has_drafts),
        None,
        Command("&Quit", window.close, "Ctrl+Q"),
    ]
