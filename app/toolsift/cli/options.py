"""Arguments that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from toolsift import limits
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.edits import load_edits
from toolsift.errors import ToolsiftError
from toolsift.project.arguments import Reach, catalogue_from, variables
from toolsift.project.gathering import Gathered, gather
from toolsift.project.work import Work, chosen_profile


def option(flag: str, metavar: str | None, explanation: str, **more: Any) -> Any:
    return typer.Option(flag, metavar=metavar, help=explanation, show_default=False, **more)


Prompt = Annotated[str | None, option("--prompt", "TEXT", "The text to rank the tools for.")]
ProfileName = Annotated[
    str | None, option("--profile", "ID", "The host to rank as, or a profile's file. The default is verb-gate.")
]
Top = Annotated[int | None, option("--top", "K", "How many tools are sent. The default is the profile's.", min=1)]
SuiteFile = Annotated[Path | None, option("--suite", "FILE", "Cases, as JSON Lines, YAML or CSV.")]
AsJson = Annotated[bool, option("--json", None, "Print JSON, for scripts.")]
Output = Annotated[Path, option("--output", "FILE", "The file to write.")]

_SOURCE = "A file, a folder, a project, - for standard input, or a server's URL. Write NAME=SOURCE to name it."


@dataclass(frozen=True)
class Sources:
    """All that says which catalogue a command works on. `spread` makes each field an argument."""

    sources: Annotated[list[str] | None, typer.Argument(metavar="SOURCE", help=_SOURCE, show_default=False)] = None
    edits: Annotated[Path | None, option("--edits", "FILE", "Drafts to lay over the catalogue.")] = None
    stdio: Annotated[list[str] | None, option("--stdio", "COMMAND", "Start a local MCP server and list it.")] = None
    cwd: Annotated[str, option("--cwd", "FOLDER", "The working folder of --stdio servers.")] = ""
    env: Annotated[list[str] | None, option("--env", "NAME[=VALUE]", "A variable for --stdio servers.")] = None
    header: Annotated[
        list[str] | None,
        option("--header", "'NAME: VALUE'", "A header for URLs. ${KEY} comes from the environment or the keyring."),
    ] = None
    timeout: Annotated[float, option("--timeout", "SECONDS", "How long to wait for a server: 30.", min=0.01)] = (
        limits.SERVER_SECONDS
    )
    allow_server: Annotated[
        list[str] | None, option("--allow-server", "NAME", "Start this one of the servers that a file names.")
    ] = None
    allow_servers: Annotated[bool, option("--allow-servers", None, "Start every server that a file names.")] = False

    @property
    def are_given(self) -> bool:
        return bool(self.sources or self.stdio or self.edits)

    @property
    def reach(self) -> Reach:
        environment, headers = variables(self.env or (), "="), variables(self.header or (), ":")
        return Reach(self.stdio or (), self.cwd, environment, headers, self.allow_servers, self.allow_server or ())

    def read(self) -> Gathered:
        if not (self.sources or self.stdio):
            raise ToolsiftError("Name at least one SOURCE.")
        return gather(self.sources or (), self.reach, self.timeout)

    def open(self, loaded: Gathered | None = None, drafts: bool = True) -> DraftedCatalogue:
        """`drafts=False` leaves out a project's drafts, but not those of --edits."""
        loaded = loaded or self.read()
        own = loaded.project.workspace.drafts if drafts and loaded.project else None
        catalogue = DraftedCatalogue(catalogue_from(loaded, self.timeout), own)
        return DraftedCatalogue(catalogue.base, load_edits(self.edits, catalogue)) if self.edits else catalogue

    def work(
        self, suite_file: Path | None = None, profile: str | None = None, top: int | None = None, drafts: bool = True
    ) -> Work:
        """A flag wins over what a project says. Both are checked before the wait for servers."""
        loaded = self.read()
        host = chosen_profile(profile, loaded.project)
        cases = loaded.project.workspace.cases if loaded.project else ()
        if suite_file is not None:
            from toolsift.suite.files import load_suite

            cases = tuple(load_suite(suite_file))
        return Work(self.open(loaded, drafts), cases, host, top, loaded.project)


def spread(command: Callable[..., None]) -> Callable[..., None]:
    """Typer has no groups of options, so show it the fields of `sources: Sources` in that parameter's place."""
    own = dict(inspect.signature(command).parameters)
    if own.pop("sources", None) is None:
        return command
    shared = inspect.signature(Sources).parameters

    @wraps(command)
    def gathered(**arguments: Any) -> None:
        sources = Sources(**{name: arguments.pop(name) for name in shared})
        command(sources=sources, **arguments)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own.values(), *shared.values())]
    gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {each.name: each.annotation for each in parameters}
    return gathered
