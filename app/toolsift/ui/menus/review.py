from typing import TYPE_CHECKING

from toolsift.ui.menus.entries import Command, Entry
from toolsift.ui.review.presentation import Presentation
from toolsift.ui.review.sharing import choose_report, copy_image, copy_markdown, main_table

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def entries(window: "MainWindow") -> list[Entry]:
    shell = window.shell

    def present() -> None:
        presentation = Presentation(window, window.session, window.runs)
        presentation.showFullScreen()
        presentation.activateWindow()

    def report() -> None:
        prompts = {case.prompt for case in window.cases.cases}
        own_runs = [run for run in window.live.transcripts if run.prompt in prompts]
        choose_report(shell, window.saving.path.stem if window.saving.path else "", own_runs)

    return [
        Command("&Present", present, "F11"),
        Command("Write a &Report…", report, "Ctrl+Shift+R", window.drafting.has_source),
        None,
        Command("Copy View as an &Image", lambda: copy_image(shell, window.work), "Ctrl+Shift+C"),
        Command(
            "Copy Table as &Markdown",
            lambda: copy_markdown(shell, window.view),
            "Ctrl+Shift+M",
            lambda: main_table(window.view) is not None,
        ),
    ]
