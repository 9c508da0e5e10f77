from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from toolsift.ranking.selection import Stage
from toolsift.ui.appearance import CHOICES
from toolsift.ui.menus.entries import Command, Entry, Keys, Submenu

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def entries(window: "MainWindow") -> list[Entry]:
    table, session, appearance = window.explorer.table, window.session, window.appearance

    def toggle_gated() -> None:
        table.show_stage(None if table.stage is Stage.GATED else Stage.GATED)

    def is_chosen(choice: str) -> bool:
        return appearance.choice == choice

    def appearances() -> list[Entry]:
        return [
            Command(each.capitalize(), partial(appearance.choose, each), checked=partial(is_chosen, each))
            for each in CHOICES
        ]

    return [
        Command("Go to &Prompt", partial(_start_typing, window.prompt_bar.prompt), "Ctrl+L"),
        Command("&Filter Tools", partial(_start_typing, table.filter), Keys.Find),
        Command("&Gated-out Tools", toggle_gated, "Ctrl+G", checked=lambda: table.stage is Stage.GATED),
        None,
        Command("&What If…", window.prompt_bar.open_what_if, "Ctrl+I"),
        Command("&Reset to the Host", session.reset_departures, enabled=lambda: bool(session.departures)),
        None,
        Submenu("&Appearance", appearances),
    ]


def _start_typing(field: QLineEdit | QPlainTextEdit) -> None:
    field.setFocus()
    field.selectAll()
