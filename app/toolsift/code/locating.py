"""Ties each tool, and each of its texts, to one place in the code, or says why it cannot."""

from collections.abc import Callable, Sequence
from pathlib import Path

from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import SEARCH_HINT_KEY, Tool
from toolsift.code.choosing import RegistrationChooser, RegistrationOption
from toolsift.code.codebase import Codebase, Progress
from toolsift.code.descriptions import DescriptionFinder
from toolsift.code.evaluation import Evaluator
from toolsift.code.fields import HINT, parameter_field
from toolsift.code.found import Found, ToolInCode, description_found, parameter_found
from toolsift.code.names import Names
from toolsift.code.parameters import ParameterSearch
from toolsift.code.registrations import ToolRegistration
from toolsift.runtime.steps import Steps

# Of the time that locating takes, about this much goes to reading the files.
_READING = 0.6


def _no_progress(tools_done: float) -> None:
    pass


class Locator:
    """A text is placed only if code that has the tool's name leads to it, and it says what the tool's source says."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self.names = Names(codebase)
        self._evaluator = Evaluator(self.names)
        self._descriptions = DescriptionFinder(self.names, self._evaluator)
        self._chooser = RegistrationChooser(self.names, self._evaluator, self._descriptions)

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
        chosen: dict[Tool, RegistrationOption | Found] = {}
        for done, tool in enumerate(tools):
            report(done / 2)
            chosen[tool] = yield from self._chooser.choose(tool)
        registrations = [each.registration for each in chosen.values() if isinstance(each, RegistrationOption)]
        located = {}
        for done, (tool, option) in enumerate(chosen.items(), len(tools)):
            report(done / 2)
            if isinstance(option, RegistrationOption):
                located[tool] = yield from self._in_code(tool, option, registrations)
            else:
                located[tool] = ToolInCode(option)
            yield
        return located

    def _in_code(
        self, tool: Tool, option: RegistrationOption, registrations: Sequence[ToolRegistration]
    ) -> Steps[ToolInCode]:
        registration = option.registration
        served = tool.parameters | ({SEARCH_HINT_KEY: tool.search_hint} if tool.search_hint else {})
        search = ParameterSearch(self.names, self._evaluator, self._descriptions, served)
        if served:
            yield from search.run(registration, registrations)
        description = description_found(registration, option.candidates, tool.description)
        others = {}
        for name, text in served.items():
            field = HINT if name == SEARCH_HINT_KEY else parameter_field(name)
            others[field] = parameter_found(search, name, text, description.place)
        return ToolInCode(description, others, registration)


def locate(folder: Path, sources: Sequence[Source], progress: Progress) -> Steps[dict[Tool, ToolInCode]]:
    locator = yield from Locator.of_folder(folder, progress)
    located = yield from locator.locate_all(sources, progress)
    codebase = locator.codebase
    del locator
    yield from codebase.release()
    return located
