"""Back: remembers where the author was before each jump to another view, prompt or host."""

from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QListWidget

from toolsift.catalogue.tool import ToolKey
from toolsift.ui.session import Session

_PLACES_KEPT = 50


class Place(NamedTuple):
    view: int
    prompt: str
    tool: ToolKey | None
    host: str


class Navigation(QObject):
    def __init__(self, session: Session, views: QListWidget) -> None:
        super().__init__(session)
        self._session, self._views = session, views
        self._earlier: list[Place] = []
        self._settled: Place | None = None
        self._was_typed = False
        # A jump sets several things in turn, so a place is noted only once they have all settled.
        self._settling = QTimer(self, singleShot=True, interval=0)
        self._settling.timeout.connect(self._settle)
        for signal in (views.currentRowChanged, session.ranked, session.current_changed):
            signal.connect(self._unsettle)

    @property
    def _here(self) -> Place:
        return Place(self._views.currentRow(), self._session.prompt, self._session.current, self._session.host_name)

    def note_typing(self) -> None:
        self._was_typed = True

    def _unsettle(self) -> None:
        self._settling.start()

    def _settle(self) -> None:
        here, was = self._here, self._settled
        if was and (here.view != was.view or (here.prompt != was.prompt and not self._was_typed)):
            self._earlier = [*self._earlier[-_PLACES_KEPT:], was]
        self._settled, self._was_typed = here, False

    def can_go_back(self) -> bool:
        self._settle()
        return bool(self._earlier)

    def go_back(self) -> None:
        session, place = self._session, self._earlier.pop()
        if place.host != session.host_name:
            session.set_host(session.hosts[place.host])
        session.set_prompt(place.prompt)
        if place.tool and session.catalogue.slot(place.tool) is not None:
            session.set_current(place.tool)
        self._views.setCurrentRow(place.view)
        self._settled = self._here
