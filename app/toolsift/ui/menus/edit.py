from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from toolsift.jsontext import pretty
from toolsift.project.history import Change
from toolsift.ui.help.preferences import Preferences
from toolsift.ui.menus.entries import Command, Entry, Keys, Submenu
from toolsift.ui.widgets.copying import copy_text

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def entries(window: "MainWindow") -> list[Entry]:
    history, drafting = window.session.history, window.drafting

    def titled(verb: str, changes: list[Change]) -> str:
        return f"{verb} {changes[-1].label}" if changes else verb

    def ask(*, for_prompts: bool) -> None:
        from toolsift.ui.live.assist_dialog import AssistDialog

        AssistDialog(window.shell, window.cases, window.session.current_slot or 0, for_prompts=for_prompts).open()

    def asking() -> list[Entry]:
        return [
            Command("For &Prompts…", partial(ask, for_prompts=True), enabled=drafting.has_tool),
            Command("For a &Description…", partial(ask, for_prompts=False), enabled=drafting.has_tool),
        ]

    return [
        Command(
            "&Undo", history.undo, Keys.Undo, lambda: bool(history.done), title=lambda: titled("&Undo", history.done)
        ),
        Command(
            "&Redo",
            history.redo,
            Keys.Redo,
            lambda: bool(history.undone),
            title=lambda: titled("&Redo", history.undone),
        ),
        None,
        *tool_entries(window),
        None,
        Submenu("Ask the Mode&l", asking),
        Command("&New Tool", drafting.add, "Ctrl+T", drafting.has_source),
        Command("Revert &All Drafts", drafting.revert_all, enabled=drafting.has_drafts),
        None,
        Command("Preference&s…", lambda: Preferences(window.shell, window.appearance).open(), "Ctrl+,"),
    ]


def tool_entries(window: "MainWindow") -> list[Entry]:
    """Also the table's context menu."""
    drafting, editor = window.drafting, window.explorer.editor

    def edit(start: Callable[[], None]) -> None:
        window.show_explorer()
        start()

    def copy_name() -> None:
        copy_text(drafting.current.tool.name if drafting.current else "")

    def copy_definition() -> None:
        copy_text(pretty(drafting.current.tool.definition) if drafting.current else "")

    return [
        Command("&Pin Prompt as a Case", window.cases.pin, enabled=window.cases.can_pin),
        Command("&Edit Description", partial(edit, editor.edit_description), "Ctrl+E", drafting.has_tool),
        Command("Rena&me Tool", partial(edit, editor.edit_name), enabled=drafting.has_tool),
        Command("&Duplicate Tool", drafting.duplicate, "Ctrl+D", drafting.has_tool),
        Command("Rem&ove or Restore Tool", drafting.remove_or_restore, enabled=drafting.has_tool),
        Command("Re&vert Tool", drafting.revert, enabled=drafting.has_draft),
        None,
        Command("&Copy Name", copy_name, enabled=drafting.has_tool),
        Command("Copy De&finition", copy_definition, enabled=drafting.has_tool),
    ]
