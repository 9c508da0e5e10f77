"""Back: remembers where the author was before each jump to another view, prompt or host."""

from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QListWidget

from toolsift.catalogue.tool import ToolKey
from toolsift.ui.context import WindowContext

_LOCATIONS_KEPT = 50


class Location(NamedTuple):
    """Where the author was: enough to take them back."""

    view: int
    prompt: str
    tool: ToolKey | None
    host: str


class Navigation(QObject):
    """The history behind View ▸ Back."""

    def __init__(self, context: WindowContext, views: QListWidget) -> None:
        super().__init__(context)
        self._context, self._views = context, views
        self._earlier: list[Location] = []
        self._settled: Location | None = None
        self._was_typed = False
        # A jump sets several things in turn, so a location is noted only once they have all settled.
        self._settling = QTimer(self, singleShot=True, interval=0)
        self._settling.timeout.connect(self._settle)
        for signal in (views.currentRowChanged, context.session.current_or_ranking_changed):
            signal.connect(self._unsettle)

    @property
    def _here(self) -> Location:
        project = self._context.project
        return Location(self._views.currentRow(), project.prompt, project.current, project.hosts.name)

    def note_typing(self) -> None:
        self._was_typed = True

    def _unsettle(self) -> None:
        self._settling.start()

    def _settle(self) -> None:
        here, was = self._here, self._settled
        if was and (here.view != was.view or (here.prompt != was.prompt and not self._was_typed)):
            self._earlier = [*self._earlier[-_LOCATIONS_KEPT:], was]
        self._settled, self._was_typed = here, False

    def can_go_back(self) -> bool:
        self._settle()
        return bool(self._earlier)

    def go_back(self) -> None:
        project, location = self._context.project, self._earlier.pop()
        if location.host != project.hosts.name and location.host in project.hosts.by_name:
            self._context.choose_host(project.hosts.by_name[location.host])
        project.set_prompt(location.prompt)
        if location.tool:
            project.choose(location.tool)
        self._views.setCurrentRow(location.view)
        self._settled = self._here
