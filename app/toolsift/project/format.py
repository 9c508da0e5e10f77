"""What a project file holds, and the way from a project to its document. `format_reader.py` has the way back."""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from toolsift import limits
from toolsift.catalogue.drafts import Draft, DraftState
from toolsift.catalogue.snapshot import as_mcp, misshapen_fields
from toolsift.catalogue.source import (
    FileAddress,
    LocalServer,
    Server,
    Source,
)
from toolsift.catalogue.tool import Tool
from toolsift.errors import ReadError
from toolsift.io.files import can_be_path
from toolsift.io.guard import encoded
from toolsift.io.json_text import check_nesting, pretty
from toolsift.io.plain_models import as_data
from toolsift.io.resources import resource
from toolsift.project.contents import Contents, MyHosts
from toolsift.project.hosts import Hosts
from toolsift.text.wording import shortened

FORMAT_VERSION = 2
SUFFIX = ".toolsift"

Document = dict[str, Any]

_FOLDER = "${projectFolder}"
_TOOL_RECORD_FIELDS = ("name", "description", "inputSchema", "title", "annotations")


@dataclass(frozen=True)
class StoredProject:
    """All that a project file holds. As it is read, a file source has no tools and no draft is laid over its source."""

    contents: Contents = field(default_factory=Contents)
    hosts: Hosts = field(default_factory=Hosts)
    prompt: str = ""
    # Those for the prompt, where no case holds them.
    searches: tuple[str, ...] = ()


@dataclass(frozen=True)
class ProjectPaths:
    """Turns paths into what the file holds and back, so that they lead to the same files in another clone."""

    # None keeps paths absolute, for a file that never leaves this machine.
    folder: Path | None = None

    @classmethod
    def beside(cls, project: Path) -> "ProjectPaths":
        return cls(_real(project).parent)

    def stored(self, path: Path) -> str:
        path = path.absolute()
        if self.folder is None:
            return path.as_posix()
        # A link within the project is kept as a link, since another clone's may lead elsewhere.
        if ".." in path.parts or not path.is_relative_to(self.folder):
            path = _real(path) if os.path.isdir(path) else _real(path.parent) / path.name  # noqa: PTH112 (never raises)
        try:
            return Path(os.path.relpath(path, self.folder)).as_posix()
        except ValueError:  # It is on another drive.
            return path.as_posix()

    def resolved(self, stored: str) -> Path:
        if not can_be_path(stored):
            raise ReadError(f"{shortened(stored)!r} is not the name of a file or a folder.")
        return Path(stored) if self.folder is None else Path(os.path.normpath(self.folder / stored))

    def stored_folder(self, folder: str) -> str:
        """A server with no folder runs in the current one, which will be another next time."""
        return folder if folder.startswith(("$", "~")) else self.stored(Path(folder))

    def resolved_folder(self, stored: str) -> str:
        return stored if stored.startswith(("$", "~")) else str(self.resolved(stored))

    def stored_argument(self, argument: str) -> str:
        """An argument cannot simply be made relative: only its program knows what it would be relative to."""
        path = Path(argument)
        is_full_path = path.is_absolute() and can_be_path(argument)
        if self.folder is None or self.folder == self.folder.parent or not is_full_path:
            return argument
        if path.is_relative_to(self.folder) and argument.startswith(str(self.folder)):
            return _FOLDER + argument.removeprefix(str(self.folder)).replace(os.sep, "/")
        # It may spell the folder otherwise: through a link, or on Windows in another case or with other slashes.
        stored = Path(self.stored(path))
        is_inside = not stored.is_absolute() and ".." not in stored.parts
        return "/".join([_FOLDER, *stored.parts]) if is_inside else argument

    def resolved_argument(self, argument: str) -> str:
        return argument if self.folder is None else argument.replace(_FOLDER, str(self.folder))


def _real(path: Path) -> Path:
    """Without links. A mapped drive keeps its letter, since cmd.exe cannot start in a network path."""
    real = Path(os.path.realpath(path))
    return Path(os.path.normpath(path.absolute())) if real.drive.startswith("\\") else real


def is_project(path: str | Path) -> bool:
    path = Path(path)
    try:
        return path.suffix.lower() == SUFFIX and not path.is_dir()
    except OSError:
        return True


def project_bytes(project: StoredProject, paths: ProjectPaths) -> bytes:
    """Raises a ReadError if the file would be past a limit, and so could not be opened again."""
    text = pretty(project_document(project, paths)) + "\n"
    check_nesting(text)
    data = encoded(text)
    if len(data) > limits.FILE_BYTES:
        raise ReadError(f"{limits.FILE_TOO_LARGE}.")
    return data


def snapshot_document(source: Source) -> Document:
    # After its first line, a problem may quote the server's standard error, which is no part of a project.
    problems = tuple(problem.partition("\n")[0] for problem in source.problems)
    about = present(format=source.format, title=source.title, instructions=source.instructions, problems=problems)
    about |= present(stray_entries=source.stray_entries)
    if source.first_page is not None:
        about["first_page"] = source.first_page
    return about | {"tools": [_whole_tool_document(tool) for tool in source.tools]}


def project_document(
    project: StoredProject, paths: ProjectPaths, snapshot: Callable[[Source], object] = snapshot_document
) -> Document:
    contents, hosts = project.contents, project.hosts
    sources = [_source_document(each, contents, paths, snapshot) for each in contents.sources]
    head: Document = {"format": FORMAT_VERSION}
    if contents.my_hosts != MyHosts():
        head |= {"my_hosts": contents.my_hosts.ids, **present(my_hosts_assumed=not contents.my_hosts.is_answered)}
    return head | present(
        host=_host_document(hosts),
        departures=dict(hosts.overrides),
        prompt=project.prompt,
        searches=project.searches,
        lint=as_data(contents.lint, with_defaults=False),
        notes=contents.notes.split("\n") if contents.notes else [],
        cases=[as_data(case, with_defaults=False) for case in contents.cases],
        drafts=[_draft_document(draft) for draft in contents.drafts],
        profiles=[as_data(profile) for profile in hosts.own],
        # Last, since their snapshots are long and seldom read.
        sources=sources,
    )


def present(**fields: Any) -> Document:
    """What has its default value is left out."""
    return {name: value for name, value in fields.items() if value}


def _host_document(hosts: Hosts) -> str | Document:
    profile = hosts.viewed.own_profile
    return hosts.viewed.id if profile is None or profile in hosts.own else as_data(profile)


def _source_document(
    source: Source, contents: Contents, paths: ProjectPaths, snapshot: Callable[[Source], object]
) -> Document:
    from toolsift.servers.address import without_secrets

    document: Document = {"name": source.name}
    if source.name in contents.excluded:
        document["checked"] = False
    document |= present(neighbour=source.name in contents.neighbours)
    document |= present(part=source.part)
    if folder := contents.code_folders.get(source.name):
        document["code"] = paths.stored(folder)
    address = source.address
    if isinstance(address, Server):
        document |= _server_document(without_secrets(address, source.name), paths)
        document |= present(awaits_name=source.awaits_name, always_load=source.always_load)
        document |= present(listed_at=source.listed_at and source.listed_at.isoformat())
        return document if source.is_unlisted else document | {"snapshot": snapshot(source)}
    if not isinstance(address, FileAddress):
        origin = source.location
    elif _is_in_installation(address.path):
        origin = "a sample"
    elif _is_stream(address.path):
        origin = "a pipe"
    else:
        naming = "" if address.naming == "ids" else address.naming
        found_in = address.found_in and paths.stored(address.found_in)
        return document | {"file": paths.stored(address.path)} | present(naming=naming, found_in=found_in)
    return document | present(origin=origin) | {"snapshot": snapshot(source)}


def _is_in_installation(path: Path) -> bool:
    """Whether it is a file of this installation, by whatever link or detour it was opened."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(resource()))


def _is_stream(path: Path) -> bool:
    """As from the shell's `<(command)`, which cannot be read twice."""
    try:
        return path.is_fifo() or path.is_char_device()
    except OSError:
        return False


def _server_document(server: Server, paths: ProjectPaths) -> Document:
    allowed = present(excluded_tools=server.allowed.excluded)
    if server.allowed.only is not None:
        allowed["only_tools"] = server.allowed.only
    if isinstance(server, LocalServer):
        rest = present(
            arguments=[paths.stored_argument(each) for each in server.arguments],
            folder=paths.stored_folder(server.folder),
            environment=[(name, paths.stored_argument(value)) for name, value in server.environment],
            environment_file=server.environment_file and paths.stored_folder(server.environment_file),
        )
        return {"local": {"command": paths.stored_argument(server.command), **rest, **allowed}}
    transport = "" if server.transport == "auto" else server.transport
    rest = present(transport=transport, headers=server.headers, oauth=present(**asdict(server.oauth)))
    return {"remote": {"url": server.url, **rest, **allowed}}


def _tool_document(tool: Tool) -> Document:
    return {"name": tool.name} | present(
        description=tool.description,
        input_schema=tool.input_schema,
        title=tool.title,
        annotations=tool.annotations,
        meta=tool.meta,
    )


def _whole_tool_document(tool: Tool) -> Document:
    extras = {key: value for key, value in as_mcp(tool).items() if key not in _TOOL_RECORD_FIELDS}
    return _tool_document(tool) | present(extras=misshapen_fields(tool) | extras, problems=tool.problems)


def _draft_document(draft: Draft) -> Document:
    key, delta, made_for = draft.key, draft.delta, draft.made_for
    document: Document = {"source": key.source, "tool": key.name}
    if key.occurrence != 1:
        document["occurrence"] = key.occurrence
    if not delta.is_new:
        changed = {
            "name": delta.name,
            "description": delta.description,
            "search_hint": delta.search_hint,
            "parameters": dict(delta.parameters) or None,
            "input_schema": delta.input_schema,
        }
        document |= {name: value for name, value in changed.items() if value is not None}
    document |= present(
        remove=draft.removed,
        made_for=made_for and present(prompt=made_for.prompt, searches=made_for.searches, host=made_for.host_id),
        conflict=delta.conflict,
        name_taken=0 if delta.name is None else draft.namesake_count,
        state="" if draft.state is DraftState.APPLIED else draft.state.value,
        decision=draft.decision,
        note=draft.note,
        invalid_text=dict(draft.invalid_text),
    )
    if delta.is_new:
        return document | {"new": _tool_document(delta.original)}
    # The rest of `_meta` follows the source, and may hold what should not be copied out of it.
    original = replace(delta.original, meta=None).with_search_hint(delta.original.search_hint)
    return document | {"original": _tool_document(original)}
