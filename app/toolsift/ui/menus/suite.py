from typing import TYPE_CHECKING

from toolsift.ui.widgets.menu import MenuAction, MenuEntry

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def entries(window: "MainWindow") -> list[MenuEntry]:
    cases = window.cases

    def run_live() -> None:
        window.show_view(window.live)
        window.live.set_up()

    return [
        MenuAction("&Pin Prompt as a Case", cases.pin, "Ctrl+P", cases.can_pin),
        MenuAction("&New Case…", window.suite.cases.new),
        MenuAction("P&aste Cases", cases.paste),
        None,
        MenuAction("&Import Cases…", cases.choose_file),
        MenuAction("&Export Cases…", cases.export, enabled=lambda: bool(cases.cases)),
        None,
        MenuAction("&Run on a Model…", run_live),
    ]
