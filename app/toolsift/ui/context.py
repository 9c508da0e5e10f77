"""What a part of the window needs in order to act, and to say how it went."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from toolsift.errors import ToolsiftError
from toolsift.ui.session import Session
from toolsift.ui.settings import Settings
from toolsift.ui.tasks import Tasks
from toolsift.ui.widgets.notice import Notice


@dataclass(frozen=True)
class WindowContext:
    window: QWidget
    session: Session
    settings: Settings
    notice: Notice
    tasks: Tasks

    def attempt(self, action: Callable[[], object], done: str = "") -> bool:
        try:
            action()
        except ToolsiftError as error:
            self.notice.fail(error)
            return False
        if done:
            self.notice.say(done, passing=True)
        return True
