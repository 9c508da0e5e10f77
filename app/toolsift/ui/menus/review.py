from typing import TYPE_CHECKING

from toolsift.ui.review.presentation import Presentation
from toolsift.ui.review.sharing import choose_report, copy_image, copy_markdown, main_table
from toolsift.ui.widgets.menu import MenuAction, MenuEntry

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def entries(window: "MainWindow") -> list[MenuEntry]:
    context = window.context

    def present() -> None:
        presentation = Presentation(window, window.session, window.runs)
        presentation.showFullScreen()
        presentation.activateWindow()

    def report() -> None:
        prompts = {case.prompt for case in window.cases.cases}
        own_runs = [run for run in window.live.transcripts if run.prompt in prompts]
        choose_report(context, window.saving.path.stem if window.saving.path else "", own_runs)

    return [
        MenuAction("&Present", present, "F11"),
        MenuAction("Write a &Report…", report, "Ctrl+Shift+R", window.drafting.has_source),
        None,
        MenuAction("Copy View as an &Image", lambda: copy_image(context, window.work), "Ctrl+Shift+C"),
        MenuAction(
            "Copy Table as &Markdown",
            lambda: copy_markdown(context, window.view),
            "Ctrl+Shift+M",
            lambda: main_table(window.view) is not None,
        ),
    ]
