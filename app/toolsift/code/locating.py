"""Ties each tool, and each of its texts, to one place in the code, or says why it cannot."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import SEARCH_HINT_KEY, Tool
from toolsift.code.additions import room_for_description
from toolsift.code.codebase import Codebase, Progress
from toolsift.code.descriptions import CandidateText, DescriptionFinder, Standing, best_matches
from toolsift.code.evaluation import Evaluator
from toolsift.code.fields import DESCRIPTION, HINT, parameter_field
from toolsift.code.file import Code, folded
from toolsift.code.languages.registry import TITLES
from toolsift.code.names import Names
from toolsift.code.parameters import ParameterSearch
from toolsift.code.place import Place, may_be_built
from toolsift.code.registrations import RegistrationFinder, ToolRegistration
from toolsift.code.text import UNKNOWN, Text
from toolsift.runtime.steps import Steps, run_to_end
from toolsift.text.english import name_words
from toolsift.text.wording import joined

# Of the time that locating takes, about this much goes to reading the files.
_READING = 0.6
_MOST_PREFIXES = 5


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


class _Option(NamedTuple):
    """A registration that may be the tool's."""

    registration: ToolRegistration
    candidates: Sequence[CandidateText]
    matches: Sequence[CandidateText]

    @property
    def has_description(self) -> bool:
        return any(each.standing is not Standing.BY_POSITION for each in self.candidates)

    @property
    def strength(self) -> tuple[bool, bool, bool]:
        is_plain = self.matches[0].standing is Standing.NAMED if self.matches else self.has_description
        is_source = not may_be_built(self.registration.name.file.name)
        return is_source, self.registration.is_marked, is_plain or self.registration.is_marked


_Described = tuple[ToolRegistration, list[CandidateText]]


def _no_progress(tools_done: float) -> None:
    pass


class Locator:
    """A text is placed only if code that has the tool's name leads to it, and it says what the tool's source says."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self.names = Names(codebase)
        self._evaluator = Evaluator(self.names)
        self._descriptions = DescriptionFinder(self.names, self._evaluator)
        self._registrations = RegistrationFinder(self.names, self._evaluator)
        self._found: dict[tuple[str, bool, bool], list[_Described]] = {}

    @classmethod
    def of_folder(cls, folder: Path, progress: Progress) -> Steps["Locator"]:
        return cls((yield from Codebase.read(folder, lambda share: progress(share * _READING))))

    def locate_all(self, sources: Sequence[Source], progress: Progress) -> Steps[dict[Tool, ToolInCode]]:
        located: dict[Tool, ToolInCode] = {}
        total = sum(len(source.tools) for source in sources)

        def report(tools_done: float) -> None:
            progress(_READING + (1 - _READING) * (len(located) + tools_done) / total)

        for source in sources:
            located |= yield from self.locate(source.tools, report)
        return located

    def locate(
        self, tools: Sequence[Tool], report: Callable[[float], None] = _no_progress
    ) -> Steps[dict[Tool, ToolInCode]]:
        chosen: dict[Tool, _Option | Found] = {}
        for done, tool in enumerate(tools):
            report(done / 2)
            chosen[tool] = yield from self._choose(tool)
        registrations = [each.registration for each in chosen.values() if isinstance(each, _Option)]
        located = {}
        for done, (tool, option) in enumerate(chosen.items(), len(tools)):
            report(done / 2)
            if isinstance(option, _Option):
                located[tool] = yield from self._in_code(tool, option, registrations)
            else:
                located[tool] = ToolInCode(option)
            yield
        return located

    # Which registration is the tool's.

    def _choose(self, tool: Tool) -> Steps[_Option | Found]:
        unmatched: list[_Option] = []
        for name in _names_in_code(tool.name):
            options = yield from self._options(tool, name, follows_far=False)
            if not any(each.matches and each.registration.is_marked for each in options):
                options = yield from self._options(tool, name, follows_far=True)
            # Many tools end in "list", so a part of the name needs the text, or the rest of the name, beside it.
            prefix = tool.name.removesuffix(name)
            options = [each for each in options if each.matches or _is_in_path(prefix, each)]
            if matched := _best_matched([each for each in options if not each.registration.is_unregistered]):
                return self._only_one(tool, prefix, matched)
            unmatched += (each for each in options if each.matches or each.registration.is_marked or not prefix)
            if any(each.registration.is_marked and each.has_description for each in unmatched):
                break
        return self._without_match(tool, unmatched)

    def _options(self, tool: Tool, name: str, *, follows_far: bool) -> Steps[list[_Option]]:
        key = name, name != tool.name, follows_far
        if key not in self._found:
            self._found[key] = yield from self._find(*key)
        is_own_name = partial(_is_own_name, tool.name)
        options = []
        for registration, candidates in self._found[key]:
            if not self._descriptions.has_other_name(registration.roots[0], is_own_name):
                options.append(_Option(registration, candidates, best_matches(candidates, tool.description)))
            yield
        return options

    def _find(self, name: str, is_part: bool, follows_far: bool) -> Steps[list[_Described]]:
        def is_own_name(text: Text) -> bool:
            return _is_own_name(name, text) or (is_part and folded(text.value).endswith(folded(name)))

        found = []
        for word in dict.fromkeys((re.split(r"[^\w-]+", name.strip())[-1], name, f"{name}Async", f"{name}Tool")):
            for file in self.codebase.files_with(word, about_tools=is_part):
                yield from file.parse_in_steps()
                for each in self._registrations.in_file(file, name, word, follows_far=follows_far):
                    found.append((each, self._descriptions.candidates(each.roots, is_own_name)))
                    yield
                yield
        return found

    def _only_one(self, tool: Tool, prefix: str, options: list[_Option]) -> _Option | Found:
        if len(_distinct(options)) > 1:
            scores = [
                (self._parameters_found(tool, each), _is_in_path(prefix, each), _is_typed(each)) for each in options
            ]
            options = [each for each, score in zip(options, scores, strict=True) if score == max(scores)]
        places = _distinct(options)
        if len(places) > 1:
            why = f"it is defined in the same way at {joined(map(str, places), most=4)}"
            return Found(places[0], why_not=why, written=[each.matches[0].text for each in options])
        return max(options, key=partial(self._parameters_found, tool)) if len(options) > 1 else options[0]

    def _parameters_found(self, tool: Tool, option: _Option) -> int:
        search = run_to_end(self._search(tool, option.registration, ()))
        return sum(bool(search.matches(name)) for name in tool.parameters)

    def _without_match(self, tool: Tool, options: Sequence[_Option]) -> _Option | Found:
        """The tool may be plain to see although its description is not."""
        likely = [each for each in options if each.registration.is_marked and not each.registration.is_unregistered]
        likely = [each for each in likely if each.has_description] or [each for each in likely if _may_be_bare(each)]
        strongest = max((each.strength for each in likely), default=None)
        # A decorator's name and its function's are one registration.
        distinct = list({each.registration.roots[-1]: each for each in likely if each.strength == strongest}.values())
        if len(distinct) == 1:
            return distinct[0]
        if distinct:
            places = [each.registration.name.place for each in distinct]
            return Found(places[0], why_not=f"its name is at {joined(map(str, places), most=4)}, never with this text")
        if lookalike := next((each for each in options if each.matches), None):
            why = "a function there has its name and its text, but nothing is seen to register it as a tool"
            return Found(lookalike.matches[0].text.place, why_not=why)
        if options:
            return Found(options[0].registration.name.place, why_not="its name is there, but not with a description")
        return Found(None, why_not=self._why_absent())

    def _why_absent(self) -> str:
        unsearched = joined((f"{each.name} {each.why}" for each in self.codebase.unsearched), most=3)
        note = f" (not searched: {unsearched})" if unsearched else ""
        if not self.codebase.files:
            return f"the folder has no code in {joined(TITLES, 'or')}{note}"
        return f"the code has no tool of this name, which may be made at run time or in a dependency{note}"

    # Where its texts are.

    def _in_code(self, tool: Tool, option: _Option, registrations: Sequence[ToolRegistration]) -> Steps[ToolInCode]:
        registration = option.registration
        search = yield from self._search(
            tool, registration, [each for each in registrations if each is not registration]
        )
        description = _found(option.matches, option.candidates, registration.name, tool.description)
        if not (tool.description or any(each.standing is not Standing.BY_POSITION for each in option.candidates)):
            description = _with_room(description, registration.roots, "name")
        others = {
            HINT if name == SEARCH_HINT_KEY else parameter_field(name): _found_by(search, name, text, description.place)
            for name, text in _wanted(tool).items()
        }
        return ToolInCode(description, others, registration)

    def _search(
        self, tool: Tool, registration: ToolRegistration, others: Sequence[ToolRegistration]
    ) -> Steps[ParameterSearch]:
        search = ParameterSearch(self.names, self._evaluator, self._descriptions, _wanted(tool))
        if _wanted(tool):
            yield from search.run(registration, others)
        return search


def locate(folder: Path, sources: Sequence[Source], progress: Progress) -> Steps[dict[Tool, ToolInCode]]:
    locator = yield from Locator.of_folder(folder, progress)
    located = yield from locator.locate_all(sources, progress)
    codebase = locator.codebase
    del locator
    yield from codebase.release()
    return located


def _wanted(tool: Tool) -> dict[str, str]:
    return tool.parameters | ({SEARCH_HINT_KEY: tool.search_hint} if tool.search_hint else {})


def _names_in_code(name: str) -> Iterator[str]:
    """The name, and then what is left of it without a prefix, such as mounting one server on another adds."""
    if folded(name):
        yield name
    for separator in list(re.finditer(r"[\W_]+", name))[:_MOST_PREFIXES]:
        rest = name[separator.end() :]
        if folded(rest):
            yield rest


def _is_own_name(name: str, text: Text) -> bool:
    return bool(folded(text.value)) and folded(name).endswith(folded(text.value))


def _best_matched(options: Sequence[_Option]) -> list[_Option]:
    """None, if a plainer registration says something else: the others are then only copies of an older text."""
    best = max((each.strength for each in options if each.matches), default=None)
    for each in options:
        says_something = any(c.standing is not Standing.BY_POSITION and c.text.has_words for c in each.candidates)
        if best and each.strength[:2] > best[:2] and each.registration.is_marked and says_something:
            return []
    return [each for each in options if each.matches and each.strength == best]


def _distinct(options: Sequence[_Option]) -> list[Place]:
    return list({match.text.runs: match.text.place for each in options for match in each.matches[:1]}.values())


def _is_in_path(prefix: str, option: _Option) -> bool:
    """Whether the file's path has the prefix's words."""
    words = name_words(option.registration.name.file.name)
    runs = {"".join(words[at:end]) for at in range(len(words)) for end in range(at + 1, at + 4)}
    return all(folded(word) in runs for word in re.findall(r"[^\W_]+", prefix))


def _is_typed(option: _Option) -> bool:
    """JavaScript beside the same TypeScript was compiled from it."""
    return option.registration.name.file.language.title != "JavaScript"


def _may_be_bare(option: _Option) -> bool:
    """Whether a registration with no description can be the tool's, and not just a call to it."""
    roots = [root.node.text or b"" for root in option.registration.roots]
    return not any(re.match(rb"[^(]*(?i:call|get_?tool|remove|disable|enable)", each) for each in roots)


def _found_by(search: ParameterSearch, name: str, served: str, near: Place | None) -> Found:
    matches, sites = search.matches(name), sorted(search.sites[name], key=lambda site: site.distance)
    if not sites:
        return Found(near, why_not="the tool is there, but this is not written with it")
    nearest = matches[0][0] if matches else sites[0]
    found = _found([each for _, each in matches], nearest.candidates, nearest.code, served)
    is_only = all(site.distance > nearest.distance for site in sites[1:])
    if (
        not (served or matches)
        and is_only
        and all(each.standing is Standing.BY_POSITION for each in nearest.candidates)
    ):
        found = _with_room(found, [nearest.code], "type")
    return found._replace(is_outside=nearest.is_outside)


def _with_room(found: Found, codes: Sequence[Code], beside: str) -> Found:
    room = room_for_description(codes, beside)
    return Found(room.place, room) if room else found


def _found(matches: Sequence[CandidateText], candidates: Sequence[CandidateText], near: Code, served: str) -> Found:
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
