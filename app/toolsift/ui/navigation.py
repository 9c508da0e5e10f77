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
        self._context = context
        self._views = views
        self._earlier: list[Location] = []
        self._last_location: Location | None = None
        self._was_typed = False
        # A jump sets several things in turn, so a location is noted only in the event loop's next turn.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._record_location)
        for signal in (views.currentRowChanged, context.session.current_or_ranking_changed):
            signal.connect(self._record_location_soon)
        context.session.opened.connect(self._forget)

    @property
    def _here(self) -> Location:
        project = self._context.project
        return Location(self._views.currentRow(), project.prompt, project.current, project.hosts.viewed.id)

    def note_typing(self) -> None:
        self._was_typed = True

    def _forget(self) -> None:
        self._earlier = []
        self._last_location = None

    def _record_location_soon(self) -> None:
        self._timer.start()

    def _record_location(self) -> None:
        here = self._here
        last = self._last_location
        if last:
            prompt_jumped = here.prompt != last.prompt and not self._was_typed
            if here.view != last.view or prompt_jumped:
                self._earlier = [*self._earlier[-_LOCATIONS_KEPT:], last]
        self._last_location = here
        self._was_typed = False

    def can_go_back(self) -> bool:
        self._record_location()
        return bool(self._earlier)

    def go_back(self) -> None:
        location = self._earlier.pop()
        project = self._context.project
        if host := project.hosts.by_id.get(location.host):
            self._context.view_host(host)
        project.set_prompt(location.prompt)
        if location.tool:
            project.choose(location.tool)
        self._views.setCurrentRow(location.view)
        self._last_location = self._here
