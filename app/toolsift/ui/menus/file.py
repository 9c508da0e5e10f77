from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from toolsift.samples import samples
from toolsift.ui.menus.entries import Command, Entry, Keys, Submenu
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
        *window.sources.adding(),
        Submenu("Open &Recent", recent),
        Submenu("Sa&mples", lambda: [Command(each.title, partial(opening.open_sample, each)) for each in samples()]),
        None,
        Command("R&eload Sources", window.sources.reload_all, "Ctrl+R; F5", window.sources.can_reload),
        Submenu("Selected So&urce", window.sidebar.sources.entries),
        None,
        Command("&Load Drafts…", saving.choose_edits, enabled=drafting.has_source),
        Command("&Save Drafts", saving.save, Keys.Save, drafting.has_source),
        Command("Save Drafts &As…", saving.save_as, "Ctrl+Shift+S", drafting.has_source),
        None,
        Command("&Quit", window.close, "Ctrl+Q"),
    ]
