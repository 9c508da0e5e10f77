from functools import partial
from typing import TYPE_CHECKING

from toolsift.ui.help import Manual, show_about, show_guide, show_shortcuts
from toolsift.ui.widgets.menu import MenuAction, MenuEntry

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def entries(window: "MainWindow") -> list[MenuEntry]:
    pages = {window.suite: "suites", window.findings: "findings", window.live: "live", window.compare: "profiles"}

    def guide() -> None:
        window.show_explorer()
        show_guide(window.notice)

    return [
        MenuAction("&Help for This View", lambda: Manual(window, pages.get(window.view, "explorer")).open(), "F1"),
        MenuAction("&Getting Started", guide),
        MenuAction("&Keyboard Shortcuts", partial(show_shortcuts, window), "Ctrl+/"),
        None,
        MenuAction("&About Toolsift", partial(show_about, window)),
    ]
