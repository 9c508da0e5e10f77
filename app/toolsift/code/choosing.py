"""Decides which of the registrations that have a tool's name is the tool's own, or says why none is."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from toolsift.catalogue.tool import Tool
from toolsift.code.descriptions import CandidateText, DescriptionFinder, Standing, best_matches
from toolsift.code.evaluation import Evaluator
from toolsift.code.file import folded
from toolsift.code.found import Found
from toolsift.code.languages.registry import TITLES
from toolsift.code.names import Names
from toolsift.code.parameters import ParameterSearch
from toolsift.code.place import Place, may_be_built
from toolsift.code.registrations import RegistrationFinder, ToolRegistration
from toolsift.code.text import Text
from toolsift.runtime.steps import Steps, run_to_end
from toolsift.text.english import name_words
from toolsift.text.wording import joined

_MOST_PREFIXES = 5


class RegistrationOption(NamedTuple):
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


class RegistrationChooser:
    """Takes the plainest of those that say what is served, and none if two are as plain."""

    def __init__(self, names: Names, evaluator: Evaluator, descriptions: DescriptionFinder) -> None:
        self._names = names
        self._evaluator = evaluator
        self._descriptions = descriptions
        self._registrations = RegistrationFinder(names, evaluator)
        self._found: dict[tuple[str, bool, bool], list[_Described]] = {}

    def choose(self, tool: Tool) -> Steps[RegistrationOption | Found]:
        unmatched: list[RegistrationOption] = []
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

    def _options(self, tool: Tool, name: str, *, follows_far: bool) -> Steps[list[RegistrationOption]]:
        key = name, name != tool.name, follows_far
        if key not in self._found:
            self._found[key] = yield from self._find(*key)
        is_own_name = partial(_is_own_name, tool.name)
        options = []
        for registration, candidates in self._found[key]:
            if not self._descriptions.has_other_name(registration.roots[0], is_own_name):
                options.append(RegistrationOption(registration, candidates, best_matches(candidates, tool.description)))
            yield
        return options

    def _find(self, name: str, is_part: bool, follows_far: bool) -> Steps[list[_Described]]:
        def is_own_name(text: Text) -> bool:
            return _is_own_name(name, text) or (is_part and folded(text.value).endswith(folded(name)))

        found = []
        for word in dict.fromkeys((re.split(r"[^\w-]+", name.strip())[-1], name, f"{name}Async", f"{name}Tool")):
            for file in self._names.codebase.files_with(word, about_tools=is_part):
                yield from file.parse_in_steps()
                for each in self._registrations.in_file(file, name, word, follows_far=follows_far):
                    found.append((each, self._descriptions.candidates(each.roots, is_own_name)))
                    yield
                yield
        return found

    def _only_one(self, tool: Tool, prefix: str, options: list[RegistrationOption]) -> RegistrationOption | Found:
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

    def _parameters_found(self, tool: Tool, option: RegistrationOption) -> int:
        search = ParameterSearch(self._names, self._evaluator, self._descriptions, tool.parameters)
        run_to_end(search.run(option.registration, ()))
        return sum(bool(search.matches(name)) for name in tool.parameters)

    def _without_match(self, tool: Tool, options: Sequence[RegistrationOption]) -> RegistrationOption | Found:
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
        unsearched = joined((f"{each.name} {each.why}" for each in self._names.codebase.unsearched), most=3)
        note = f" (not searched: {unsearched})" if unsearched else ""
        if not self._names.codebase.files:
            return f"the folder has no code in {joined(TITLES, 'or')}{note}"
        return f"the code has no tool of this name, which may be made at run time or in a dependency{note}"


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


def _best_matched(options: Sequence[RegistrationOption]) -> list[RegistrationOption]:
    """None, if a plainer registration says something else: the others are then only copies of an older text."""
    best = max((each.strength for each in options if each.matches), default=None)
    for each in options:
        says_something = any(c.standing is not Standing.BY_POSITION and c.text.has_words for c in each.candidates)
        if best and each.strength[:2] > best[:2] and each.registration.is_marked and says_something:
            return []
    return [each for each in options if each.matches and each.strength == best]


def _distinct(options: Sequence[RegistrationOption]) -> list[Place]:
    return list({match.text.runs: match.text.place for each in options for match in each.matches[:1]}.values())


def _is_in_path(prefix: str, option: RegistrationOption) -> bool:
    """Whether the file's path has the prefix's words."""
    words = name_words(option.registration.name.file.name)
    runs = {"".join(words[at:end]) for at in range(len(words)) for end in range(at + 1, at + 4)}
    return all(folded(word) in runs for word in re.findall(r"[^\W_]+", prefix))


def _is_typed(option: RegistrationOption) -> bool:
    """JavaScript beside the same TypeScript was compiled from it."""
    language = option.registration.name.file.language
    return language.title != language.family


def _may_be_bare(option: RegistrationOption) -> bool:
    """Whether a registration with no description can be the tool's, and not just a call to it."""
    roots = [root.node.text or b"" for root in option.registration.roots]
    return not any(re.match(rb"[^(]*(?i:call|get_?tool|remove|disable|enable)", each) for each in roots)
