"""A project as the document that `format` describes. What has its default value is left out."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.edits import edit_for
from toolsift.catalogue.snapshot import as_mcp
from toolsift.catalogue.source import FileAddress, LocalServer, Server, Source
from toolsift.catalogue.tool import Tool
from toolsift.io.resources import resource
from toolsift.project.format import FORMAT_VERSION
from toolsift.project.places import Places
from toolsift.project.project import Project
from toolsift.project.workspace import Workspace
from toolsift.ranking.profile_files import builtin_ids, is_builtin
from toolsift.servers.saved_address import without_secrets

Document = dict[str, Any]
_OWN_FIELDS = ("name", "description", "inputSchema", "title", "annotations")


def snapshot_of(source: Source) -> Document:
    about = _present(format=source.format, title=source.title, instructions=source.instructions)
    return about | _present(problems=source.problems) | {"tools": [_whole_tool(tool) for tool in source.tools]}


def document_of(project: Project, places: Places, snapshot: Callable[[Source], object] = snapshot_of) -> Document:
    workspace = project.workspace
    # Sources come last, since their snapshots are long and seldom read.
    return _present(
        format=FORMAT_VERSION,
        host=_host(project),
        departures=dict(project.departures),
        prompt=project.prompt,
        lint=workspace.lint.model_dump(mode="json", exclude_defaults=True),
        notes=workspace.notes.split("\n") if workspace.notes else [],
        cases=[case.model_dump(exclude_defaults=True) for case in workspace.cases],
        drafts=_drafts(workspace),
        profiles=[profile.model_dump(mode="json") for profile in project.profiles],
        sources=[_source(each, each.name not in workspace.unchecked, places, snapshot) for each in workspace.sources],
    )


def _present(**fields: Any) -> Document:
    return {name: value for name, value in fields.items() if value}


def _host(project: Project) -> str | Document:
    host = project.host
    namesakes = [profile for profile in project.profiles if profile.id == host.id]
    if is_builtin(host) or (namesakes == [host] and host.id not in builtin_ids()):
        return host.id
    return host.model_dump(mode="json")


def _source(source: Source, checked: bool, places: Places, snapshot: Callable[[Source], object]) -> Document:
    address = source.address
    record: Document = {"name": source.name} | ({} if checked else {"checked": False}) | _present(part=source.part)
    if isinstance(address, Server):
        record |= _server(without_secrets(address, source.name), places) | _present(awaits_name=source.awaits_name)
        return record if source.is_unlisted else record | {"snapshot": snapshot(source)}
    if not isinstance(address, FileAddress):
        origin = source.location
    elif address.path.parent == resource("samples"):
        origin = "a sample"
    elif _is_stream(address.path):
        origin = "a pipe"
    else:
        return record | {"file": places.stored(address.path)}
    return record | _present(origin=origin) | {"snapshot": snapshot(source)}


def _is_stream(path: Path) -> bool:
    """As from the shell's `<(command)`, which cannot be read twice."""
    try:
        return path.is_fifo() or path.is_char_device()
    except OSError:
        return False


def _server(server: Server, places: Places) -> Document:
    if isinstance(server, LocalServer):
        rest = _present(
            arguments=[places.stored_word(word) for word in server.arguments],
            folder=places.stored_folder(server.folder),
            environment=[(name, places.stored_word(value)) for name, value in server.environment],
        )
        return {"local": {"command": places.stored_word(server.command), **rest}}
    transport = "" if server.transport == "auto" else server.transport
    return {"remote": {"url": server.url, **_present(transport=transport, headers=server.headers)}}


def _tool(tool: Tool) -> Document:
    return {"name": tool.name} | _present(
        description=tool.description, input_schema=tool.input_schema, title=tool.title, annotations=tool.annotations
    )


def _whole_tool(tool: Tool) -> Document:
    extras = {key: value for key, value in as_mcp(tool).items() if key not in _OWN_FIELDS}
    return _tool(tool) | _present(extras=extras, problems=tool.problems)


def _drafts(workspace: Workspace) -> list[Document]:
    named = {draft.key.source for draft in workspace.drafts if _gives_a_name(draft)}
    taken = {(each.name, tool.name) for each in workspace.sources if each.name in named for tool in each.tools}
    return [
        _draft(draft, _gives_a_name(draft) and (draft.key.source, draft.tool.name) in taken)
        for draft in workspace.drafts
    ]


def _gives_a_name(draft: Draft) -> bool:
    return draft.original is None or draft.tool.name != draft.original.name


def _draft(draft: Draft, name_taken: bool) -> Document:
    key = draft.key
    record: Document = {"source": key.source, "tool": key.name}
    if key.occurrence != 1:
        record["occurrence"] = key.occurrence
    marks = _present(
        remove=draft.removed, conflict=draft.conflict, name_taken=name_taken, decision=draft.decision, note=draft.note
    )
    if draft.original is None:
        return record | marks | {"new": _tool(draft.tool)}
    return record | edit_for(draft).to_json() | marks | {"original": _tool(draft.original)}
