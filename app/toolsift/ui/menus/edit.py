from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from toolsift.io.json_text import pretty
from toolsift.project.history import Change
from toolsift.ui.preferences import Preferences
from toolsift.ui.widgets.menu import Keys, MenuAction, MenuEntry, Submenu
from toolsift.ui.widgets.table import copy_text

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def entries(window: "MainWindow") -> list[MenuEntry]:
    history, drafting = window.session.history, window.drafting

    def titled(verb: str, changes: list[Change]) -> str:
        return f"{verb} {changes[-1].label}" if changes else verb

    def ask(*, for_prompts: bool) -> None:
        from toolsift.ui.live.assist_dialog import AssistDialog

        AssistDialog(window.context, window.cases, window.session.current_slot or 0, for_prompts=for_prompts).open()

    def asking() -> list[MenuEntry]:
        return [
            MenuAction("For &Prompts…", partial(ask, for_prompts=True), enabled=drafting.has_tool),
            MenuAction("For a &Description…", partial(ask, for_prompts=False), enabled=drafting.has_tool),
        ]

    return [
        MenuAction(
            "&Undo", history.undo, Keys.Undo, lambda: bool(history.done), title=lambda: titled("&Undo", history.done)
        ),
        MenuAction(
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
        MenuAction("&New Tool", drafting.add, "Ctrl+T", drafting.has_source),
        MenuAction("Revert &All Drafts", drafting.revert_all, enabled=drafting.has_drafts),
        None,
        MenuAction("Preference&s…", lambda: Preferences(window.context, window.appearance).open(), "Ctrl+,"),
    ]


def tool_entries(window: "MainWindow") -> list[MenuEntry]:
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
        MenuAction("&Pin Prompt as a Case", window.cases.pin, enabled=window.cases.can_pin),
        MenuAction("&Edit Description", partial(edit, editor.edit_description), "Ctrl+E", drafting.has_tool),
        MenuAction("Rena&me Tool", partial(edit, editor.edit_name), enabled=drafting.has_tool),
        MenuAction("&Duplicate Tool", drafting.duplicate, "Ctrl+D", drafting.has_tool),
        MenuAction("Rem&ove or Restore Tool", drafting.remove_or_restore, enabled=drafting.has_tool),
        MenuAction("Re&vert Tool", drafting.revert, enabled=drafting.has_draft),
        None,
        MenuAction("&Copy Name", copy_name, enabled=drafting.has_tool),
        MenuAction("Copy De&finition", copy_definition, enabled=drafting.has_tool),
    ]
