"""What was found of a tool's texts in the code: each one's place, or the reason why it has none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from toolsift.code.additions import room_for_description
from toolsift.code.descriptions import CandidateText, Standing, best_matches
from toolsift.code.fields import DESCRIPTION
from toolsift.code.file import Code
from toolsift.code.parameters import ParameterSearch, is_function
from toolsift.code.place import Place
from toolsift.code.registrations import ToolRegistration
from toolsift.code.text import UNKNOWN, Text
from toolsift.text.wording import joined


class Found(NamedTuple):
    """Where one text is. With no `text` it cannot be changed, and `place` is the nearest that is known."""

    place: Place | None
    text: Text | None = None
    why_not: str = ""
    # The expression that gives it.
    code: Code | None = None
    # Whether it is outside the tool's registration, as in a helper or a loop.
    is_outside: bool = False
    # Where there is no `text`: what the code says instead, or in several places.
    written: Sequence[Text] = ()
    # Of a parameter with no description, and no place that is ready for one.
    declaration: Code | None = None

    def says(self, wanted: str) -> bool:
        return any(each.says(wanted) for each in ([self.text] if self.text else self.written))


@dataclass(frozen=True)
class ToolInCode:
    """What was found of one tool."""

    description: Found
    # By field.
    others: Mapping[str, Found] = field(default_factory=dict)
    registration: ToolRegistration | None = None

    @property
    def place(self) -> Place | None:
        """Where its description starts, or else where it is registered. None if it was not found."""
        return self.description.place if self.registration else None

    def of(self, field: str) -> Found:
        if field in self.others:
            return self.others[field]
        return self.description if field == DESCRIPTION or not self.registration else Found(self.place)


def description_found(registration: ToolRegistration, candidates: Sequence[CandidateText], served: str) -> Found:
    found = _text_found(best_matches(candidates, served), candidates, registration.name, served)
    has_none = not served and all(each.standing is Standing.BY_POSITION for each in candidates)
    return _with_room(found, registration.roots, "name") if has_none else found


def parameter_found(search: ParameterSearch, name: str, served: str, near: Place | None) -> Found:
    matches, sites = search.matches(name), sorted(search.sites[name], key=lambda site: site.distance)
    if not served:
        # If a function's doc has words on it, then the framework does not serve them.
        sites = [site for site in sites if not is_function(site.code)]
    if not sites:
        return Found(near, why_not="the tool is there, but this is not written with it")
    nearest = matches[0][0] if matches else sites[0]
    found = _text_found([each for _, each in matches], nearest.candidates, nearest.code, served)
    is_only = all(site.distance > nearest.distance for site in sites[1:])
    if (
        not (served or matches)
        and is_only
        and all(each.standing is Standing.BY_POSITION for each in nearest.candidates)
    ):
        found = _with_room(found._replace(declaration=nearest.code), [nearest.code], "type")
    return found._replace(is_outside=nearest.is_outside)


def _with_room(found: Found, codes: Sequence[Code], beside: str) -> Found:
    room = room_for_description(codes, beside)
    return Found(room.place, room) if room else found


def _text_found(
    matches: Sequence[CandidateText], candidates: Sequence[CandidateText], near: Code, served: str
) -> Found:
    if len(matches) == 1:
        text, _, _, code = matches[0]
        return Found(text.place, text, code=code)
    if matches:
        places = [each.text.place for each in matches]
        return Found(places[0], why_not=f"the same text is at {joined(map(str, places), most=4)}")
    plain = sorted(
        (each for each in candidates if each.standing is not Standing.BY_POSITION), key=lambda each: each[1:3]
    )
    if not plain and not served:
        return Found(near.place, why_not="it has no description yet, and where one goes depends on your framework")
    if not plain:
        why = "the code there does not have this text: it has changed, or is made at run time"
        return Found(near.place, why_not=why, written=[each.text for each in candidates if " " in each.text.value])
    written = [
        each.text for each in plain if each.text.has_words and each.text.runs and each.standing is plain[0].standing
    ]
    if not written:
        return Found(plain[0].code.place, why_not="the text is made at run time")
    why = "the code says something else there: it has changed, or the text is altered at run time"
    if any(each.text is UNKNOWN and each.code == plain[0].code for each in plain):
        # What is written there is only what a call is given, such as the name of a file to read.
        why = "the text is made at run time, or has changed since it was listed"
    return Found(written[0].place, why_not=why, written=written)
