from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from toolsift.ranking.selection import Stage
from toolsift.text.wording import shortened
from toolsift.ui.appearance import CHOICES
from toolsift.ui.widgets.controls import without_mnemonic
from toolsift.ui.widgets.menu import Keys, MenuAction, MenuEntry, Submenu

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def entries(window: "MainWindow") -> list[MenuEntry]:
    table, session, appearance = window.explorer.table, window.session, window.appearance

    def toggle_gated() -> None:
        window.show_explorer()
        table.show_stage(None if table.stage is Stage.GATED else Stage.GATED)

    def is_chosen(choice: str) -> bool:
        return appearance.choice == choice

    def appearances() -> list[MenuEntry]:
        return [
            MenuAction(each.capitalize(), partial(appearance.choose, each), checked=partial(is_chosen, each))
            for each in CHOICES
        ]

    def earlier_prompts() -> list[MenuEntry]:
        prompts = window.history.prompts
        commands: list[MenuEntry] = [
            MenuAction(without_mnemonic(shortened(each, 80)), partial(session.set_prompt, each)) for each in prompts
        ]
        return commands or [MenuAction("None yet", list, enabled=bool)]

    def start_typing(field: QLineEdit | QPlainTextEdit) -> None:
        if not field.isVisible():
            window.show_explorer()
        field.setFocus()
        field.selectAll()

    return [
        *(
            MenuAction(each.title, partial(window.show_view, each), f"Ctrl+{number}", checked=each.isVisible)
            for number, each in enumerate(window.views, 1)
        ),
        MenuAction("&Back", window.navigation.go_back, "Alt+Left", window.navigation.can_go_back),
        None,
        Submenu("&Earlier Prompts", earlier_prompts),
        MenuAction("Go to &Prompt", partial(start_typing, window.prompt_bar.prompt), "Ctrl+L"),
        MenuAction("&Filter Tools", partial(start_typing, table.filter), Keys.Find),
        MenuAction("&Gated-out Tools", toggle_gated, "Ctrl+G", checked=lambda: table.stage is Stage.GATED),
        None,
        MenuAction("&What If…", window.prompt_bar.open_what_if, "Ctrl+I"),
        MenuAction("&Reset to the Host", session.reset_departures, enabled=lambda: bool(session.departures)),
        MenuAction("&Open Profile…", window.profiles.choose),
        MenuAction("&Save as Profile…", window.profiles.save),
        None,
        Submenu("&Appearance", appearances),
    ]
