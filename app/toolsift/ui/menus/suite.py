from typing import TYPE_CHECKING

from toolsift.ui.menus.entries import Command, Entry

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def entries(window: "MainWindow") -> list[Entry]:
    cases = window.cases

    def run_live() -> None:
        window.show_view(window.live)
        window.live.set_up()

    return [
        Command("&Pin Prompt as a Case", cases.pin, "Ctrl+P", cases.can_pin),
        Command("&New Case…", window.suite.cases.new),
        Command("P&aste Cases", cases.paste),
        None,
        Command("&Import Cases…", cases.choose_file),
        Command("&Export Cases…", cases.export, enabled=lambda: bool(cases.cases)),
        None,
        Command("&Run on a Model…", run_live),
    ]
