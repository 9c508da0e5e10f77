"""The line in a tool's pane that says where the tool is in the code, and opens it."""

from toolsift.catalogue.source import Server, Source
from toolsift.ui.code.places import CodePlaces
from toolsift.ui.context import WindowContext
from toolsift.ui.widgets.controls import LinkButton


class PlaceLink(LinkButton):
    """It is there for every tool or for none, so that the pane does not jump as the selection moves."""

    def __init__(self, context: WindowContext, places: CodePlaces) -> None:
        super().__init__()
        self._context = context
        self._places = places
        self.clicked.connect(self._follow)
        places.changed.connect(self._refresh)
        context.session.current_changed.connect(self._refresh)
        context.session.problems_changed.connect(self._refresh)
        self.hide()

    @property
    def _source(self) -> Source | None:
        project = self._context.project
        key = project.current
        mine = (each for each in project.contents.sources if key and each.name == key.source and project.is_mine(key))
        return next(mine, None)

    def _refresh(self) -> None:
        contents, key, source = self._context.project.contents, self._context.project.current, self._source
        has_server = any(
            isinstance(each.address, Server) and each.name not in contents.neighbours for each in contents.sources
        )
        self.setVisible(has_server or bool(self._places.folders))
        found = key and self._places.of(key)
        if source is None:
            self.say("")
        elif source.name not in self._places.folders:
            self.say("Find it in your code…", "Choose the folder of its code")
        elif found and found.place:
            self.say(str(found.place), f"Open {found.place} in your editor", keeps_end=True)
        elif self._places.percent is not None:
            self.say(f"Searching the code… {self._places.percent}%", is_live=False)
        elif found:
            why = f"Not found in {self._places.folders[source.name]}: {found.why_not}."
            self.say("Not found in the code…", f"{why}\nChoose another folder.")
        else:
            # The search was cancelled, or the tool is only a draft.
            self.say("Search the code", "Look for it in the folder of its code")

    def _follow(self) -> None:
        key, source = self._context.project.current, self._source
        found = key and self._places.of(key)
        if key and found and found.place:
            self._places.open_tool(key)
        elif source and source.name in self._places.folders and not found:
            self._places.search_again()
        elif source:
            self._places.choose_folder(source)
