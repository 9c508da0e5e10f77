"""What the commands that read the author's code share."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import Tool
from toolsift.cli.output import ProgressLine
from toolsift.code.fields import DESCRIPTION, parameter_field
from toolsift.code.found import ToolInCode
from toolsift.code.locating import locate
from toolsift.code.place import Place
from toolsift.errors import ToolsiftError
from toolsift.lint.rule import Finding
from toolsift.project.code_folders import sources_by_folder
from toolsift.project.project import Project
from toolsift.runtime.steps import run_to_end


def require_code(project: Project, folder: Path | None) -> dict[Path, list[Source]]:
    if by_folder := sources_by_folder(project, folder):
        return by_folder
    raise ToolsiftError("There are no tools of yours." if folder else "Say where the code is, with --code FOLDER.")


def code_progress(folder: Path) -> ProgressLine:
    return ProgressLine(f"Searching {folder}", is_quiet_if_quick=True)


def locate_tools(by_folder: Mapping[Path, Sequence[Source]]) -> dict[Tool, tuple[Path, ToolInCode]]:
    located: dict[Tool, tuple[Path, ToolInCode]] = {}
    for folder, sources in by_folder.items():
        with code_progress(folder) as progress:
            found = run_to_end(locate(folder, sources, progress.show))
        located |= {tool: (folder, in_code) for tool, in_code in found.items()}
    return located


class FindingPlaces:
    """Gives a finding's line: that of the parameter or the name that it is about, or else the description's."""

    def __init__(self, project: Project, by_folder: Mapping[Path, Sequence[Source]]) -> None:
        base, located = project.catalogue.base, locate_tools(by_folder)
        self._located = {base.key(slot): located[tool] for slot, tool in enumerate(base) if tool in located}

    def __call__(self, finding: Finding) -> tuple[Path, int] | None:
        place = self.place(finding)
        return place and (self._of(finding)[0] / place.file, place.line)

    def place(self, finding: Finding) -> Place | None:
        if not self._located or (finding.tool.name and finding.key not in self._located):
            return None
        in_code, path = self._of(finding)[1], f"{finding.violation.path}."
        if in_code.registration is None:
            return None
        if path == "name.":
            return in_code.registration.name.place
        names = (name for name in finding.tool.parameters if path.startswith(f"input_schema.properties.{name}."))
        return in_code.of(next(map(parameter_field, names), DESCRIPTION)).place

    def _of(self, finding: Finding) -> tuple[Path, ToolInCode]:
        """A finding on all tools goes to the first."""
        return self._located.get(finding.key) or next(iter(self._located.values()))
