"""What is going on in the background, with a way to stop it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from toolsift.ui.tasks import Tasks
from toolsift.ui.widgets.layouts import column, row
from toolsift.ui.widgets.plain import flat_button, label, named, showable
from toolsift.wording import shortened


class TaskList(QWidget):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self.status = label(role="muted", wrap=True)
        self.status.setMinimumWidth(1)
        self.cancel = flat_button("Cancel", self._cancel, "Stop this")
        bar = named(QProgressBar(maximum=0, textVisible=False), "Working")
        self.setLayout(column(self.status, row((bar, 1), self.cancel), gap=2))
        tasks.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        visible = self._tasks.visible
        self.setVisible(bool(visible))
        if visible:
            more = f"\n… and {len(visible) - 1} more" if len(visible) > 1 else ""
            self.status.setText(showable(shortened(visible[0].status, 90)) + more)

    def _cancel(self) -> None:
        for task in self._tasks.visible[:1]:
            self._tasks.cancel(task.subject)
