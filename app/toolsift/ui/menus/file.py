from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from toolsift.catalogue.samples import samples
from toolsift.ui.project.notes_dialog import NotesDialog
from toolsift.ui.widgets.controls import without_mnemonic
from toolsift.ui.widgets.menu import Keys, MenuAction, MenuEntry, Submenu

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def entries(window: "MainWindow") -> list[MenuEntry]:
    opening, saving, drafting = window.sources.opening, window.saving, window.drafting

    def recent() -> list[MenuEntry]:
        names = window.settings.texts("recent")
        commands: list[MenuEntry] = [
            MenuAction(without_mnemonic(name), partial(opening.open_paths, [Path(name)])) for name in names
        ]
        return commands or [MenuAction("Nothing yet", list, enabled=bool)]

    return [
        MenuAction("&New Project", window.projects.new, Keys.New),
        *window.sources.adding(),
        Submenu("Open &Recent", recent),
        Submenu("Sa&mples", lambda: [MenuAction(each.title, partial(opening.open_sample, each)) for each in samples()]),
        None,
        MenuAction("R&eload Sources", window.sources.reload_all, "Ctrl+R; F5", window.sources.can_reload),
        Submenu("Selected So&urce", window.sidebar.sources.entries),
        None,
        MenuAction("&Save Project", saving.save, Keys.Save),
        MenuAction("Save Project &As…", saving.save_as, "Ctrl+Shift+S"),
        MenuAction("Project No&tes…", lambda: NotesDialog(window.context).open()),
        None,
        MenuAction("S&hip Drafts…", window.ship, "Ctrl+Shift+E", drafting.has_drafts),
        MenuAction("&Load Drafts…", saving.choose_edits, enabled=drafting.has_source),
        MenuAction("Save &Drafts As…", saving.export_edits, enabled=drafting.has_drafts),
        None,
        MenuAction("&Quit", window.close, "Ctrl+Q"),
    ]
