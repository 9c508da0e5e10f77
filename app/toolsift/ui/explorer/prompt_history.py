"""The prompts that were tried, newest first. Up and Down in the prompt go through them."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from toolsift.ui.explorer.prompt_edit import PromptEdit
from toolsift.ui.shell import Shell

_KEPT = 30
_LONGEST = 2000
_STEPS: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}


class PromptHistory(QObject):
    def __init__(self, shell: Shell, prompt: PromptEdit) -> None:
        super().__init__(prompt)
        self._shell, self._prompt = shell, prompt
        self._is_new = False
        prompt.installEventFilter(self)
        prompt.edited.connect(self._note_typing)

    @property
    def prompts(self) -> list[str]:
        return self._shell.settings.texts("prompts")

    def _note_typing(self) -> None:
        self._is_new = True

    def _keep(self) -> None:
        if self._is_new and 0 < len(self._prompt.text.strip()) <= _LONGEST:
            self._shell.settings.keep_recent("prompts", self._prompt.text, _KEPT)
        self._is_new = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self._keep()
        is_step = event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() in _STEPS
        # In a prompt of several lines, the arrows are needed for the cursor.
        if not (is_step and isinstance(event, QKeyEvent) and self._prompt.document().lineCount() == 1):
            return False
        self._keep()
        prompts, text = self.prompts, self._prompt.text
        at = (prompts.index(text) if text in prompts else -1) + _STEPS[event.key()]
        if 0 <= at < len(prompts):
            self._shell.session.set_prompt(prompts[at])
        return True
