"""Shows a sample apart from the author's project."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QMargins, QObject

from toolsift.project.project import Project
from toolsift.ui.window import MainWindow

# From the author's window, so that both can be seen to be there.
_INSET = QMargins(24, 32, 0, 0)


class SampleShower(QObject):
    """A sample takes the place of nothing, or of another sample. Beside a project, it gets a window of its own."""

    # Those made here. Qt frees a window with no parent as soon as Python forgets it.
    _windows: ClassVar[list[MainWindow]] = []

    def __init__(self, window: MainWindow, make_window: Callable[[], MainWindow]) -> None:
        super().__init__(window)
        self._window = window
        self._make_window = make_window
        window.context.sample_wanted.connect(self._show)

    def _show(self, sample: Project) -> None:
        free = (each for each in (self._window, *self._windows) if each.isVisible() and _has_no_project(each))
        window = next(free, None) or self._new_window()
        window.raise_()
        window.activateWindow()
        window.saving.once_safe(partial(_show_in, window, sample))

    def _new_window(self) -> MainWindow:
        window = self._make_window()
        self._windows[:] = [*filter(MainWindow.isVisible, self._windows), window]
        window.keeps_layout = False
        # Inside the author's window, and so on the screen.
        window.setGeometry(self._window.geometry().marginsRemoved(_INSET))
        window.show()
        return window


def _has_no_project(window: MainWindow) -> bool:
    project = window.context.project
    return project.is_sample or not (project.contents.sources or project.path or project.is_unsaved)


def _show_in(window: MainWindow, sample: Project) -> None:
    window.projects.show(sample)
    window.show_explorer()
