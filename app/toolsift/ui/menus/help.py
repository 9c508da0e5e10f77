from functools import partial
from typing import TYPE_CHECKING

from toolsift.ui.help.guide import show_guide
from toolsift.ui.help.manual import Manual
from toolsift.ui.help.pages import show_about, show_shortcuts
from toolsift.ui.menus.entries import Command, Entry

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def entries(window: "MainWindow") -> list[Entry]:
    pages = {window.suite: "suites", window.findings: "findings", window.live: "live", window.compare: "profiles"}

    def guide() -> None:
        window.show_explorer()
        show_guide(window.notice)

    return [
        Command("&Help for This View", lambda: Manual(window, pages.get(window.view, "explorer")).open(), "F1"),
        Command("&Getting Started", guide),
        Command("&Keyboard Shortcuts", partial(show_shortcuts, window), "Ctrl+/"),
        None,
        Command("&About Toolsift", partial(show_about, window)),
    ]
