"""A project from its document. Files are read again, and no server is started or contacted."""

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

from toolsift.catalogue.drafts import Draft, Drafts
from toolsift.catalogue.edits import Edit, edited
from toolsift.catalogue.loading import load_file
from toolsift.catalogue.source import FileAddress, LocalServer, RemoteServer, Server, Source
from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.errors import ReadError, ToolsiftError
from toolsift.io import files
from toolsift.io.validation import validated
from toolsift.project.format import FORMAT_VERSION, DraftRecord, ProjectRecord, SourceRecord, ToolRecord
from toolsift.project.places import Places
from toolsift.project.project import Project
from toolsift.project.versions import carried_over
from toolsift.project.workspace import Workspace
from toolsift.ranking.overrides import overridden
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import builtin_ids, load_profile
from toolsift.servers.secrecy import location_of


def project_from(document: object, places: Places) -> tuple[Project, dict[str, str]]:
    """Also the cause for each source, by name, whose file could not be read."""
    record = _record(document)
    host = _host(record)
    try:
        overridden(host, record.departures)
    except (ReadError, TypeError) as error:
        raise ReadError(f"departures do not fit the host: {error}") from error
    workspace = Workspace(
        tuple(_source(each, places) for each in record.sources),
        frozenset(each.name for each in record.sources if not each.checked),
        Drafts(map(_draft, record.drafts)),
        record.cases,
        "\n".join(record.notes),
        record.lint,
    )
    workspace, unreadable = _with_files_read(workspace, record.drafts)
    return Project(workspace, host, record.departures, record.profiles, record.prompt), unreadable


def _record(document: object) -> ProjectRecord:
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise ReadError('it is not a Toolsift project, which has a "format" number.')
    if version > FORMAT_VERSION:
        raise ReadError(
            f"a newer Toolsift saved it, in format {version}, and this one reads up to format {FORMAT_VERSION}. "
            "Update Toolsift to open it."
        )
    record = validated(ProjectRecord, document)
    # A merge can leave these, and dropping one of the two would lose somebody's work.
    for name, count in Counter(source.name for source in record.sources).items():
        if count > 1:
            raise ReadError(f"{count} sources are called {name}. Rename or remove all but one.")
    for key, count in Counter(ToolKey(each.source, each.tool, each.occurrence) for each in record.drafts).items():
        if count > 1:
            raise ReadError(f"{key} has {count} drafts. Remove all but one.")
    return record


def _host(record: ProjectRecord) -> Profile:
    if isinstance(record.host, Profile):
        return record.host
    if record.host in builtin_ids():
        return load_profile(record.host)
    for profile in record.profiles:
        if profile.id == record.host:
            return profile
    raise ReadError(f"its host, {record.host}, is neither one of its profiles nor one of {', '.join(builtin_ids())}.")


def _source(record: SourceRecord, places: Places) -> Source:
    if record.file is not None:
        if "\0" in record.file:
            raise ReadError(f"the file of {record.name} is not a path.")
        path = places.found(record.file)
        return Source(record.name, (), str(path), FileAddress(path), record.part)
    server = _server(record, places)
    location = location_of(server) if server else record.origin
    source = Source(record.name, (), location, server, record.part, awaits_name=record.awaits_name)
    if (kept := record.snapshot) is None:
        return source
    return replace(
        source,
        tools=tuple(_tool(each, record.name) for each in kept.tools),
        # A server with no format counts as unlisted, and is started.
        format=kept.format or ("Snapshot" if server else ""),
        title=kept.title,
        instructions=kept.instructions,
        problems=kept.problems,
    )


def _server(record: SourceRecord, places: Places) -> Server | None:
    if local := record.local:
        return LocalServer(
            places.found_word(local.command),
            tuple(map(places.found_word, local.arguments)),
            places.found_folder(local.folder),
            tuple((name, places.found_word(value)) for name, value in local.environment),
        )
    remote = record.remote
    return RemoteServer(remote.url, remote.transport, remote.headers) if remote else None


def _tool(record: ToolRecord, source: str) -> Tool:
    tool = Tool(record.name, record.description, record.input_schema, source, record.title, record.annotations)
    more = {key: value for key, value in (("title", tool.title), ("annotations", tool.annotations)) if value}
    return replace(tool, raw=tool.definition | more | record.extras, problems=record.problems)


def _draft(record: DraftRecord) -> Draft:
    beginning = record.original or record.new
    assert beginning is not None
    began = replace(_tool(beginning, record.source), raw=None)
    changes = {field: getattr(record, field) for field in ("name", "description", "parameters", "input_schema")}
    try:
        tool = edited(began, Edit.model_construct(tool=record.tool, **changes))
    except ToolsiftError as error:
        raise ReadError(f"a draft does not fit its original: {error}") from error
    key = ToolKey(record.source, record.tool, record.occurrence)
    return Draft(
        key, began if record.original else None, tool, record.remove, record.conflict, record.decision, record.note
    )


def _with_files_read(workspace: Workspace, records: tuple[DraftRecord, ...]) -> tuple[Workspace, dict[str, str]]:
    sources_in = cache(_sources_in)
    saved = list(zip(workspace.drafts, records, strict=True))
    sources, unreadable = [], {}
    for source in workspace.sources:
        current = source
        if isinstance(source.address, FileAddress):
            try:
                current = _part(sources_in(source.address.path), source)
            except ToolsiftError as error:
                unreadable[source.name] = str(error)
                sources.append(replace(source, problems=(str(error),)))
                continue
        sources.append(current)
        if own := [(draft, record) for draft, record in saved if draft.key.source == source.name]:
            # All that rebasing asks of the old version is which names it had.
            had = tuple(draft.tool for draft, record in own if record.name_taken)
            had += tuple(draft.original for draft, _ in own if draft.original)
            workspace = carried_over(workspace, replace(source, tools=had), current)
    return replace(workspace, sources=tuple(sources)), unreadable


def _sources_in(path: Path) -> list[Source]:
    with files.reading(path):
        # Reading a pipe or a device might never end.
        if path.exists() and not path.is_file():
            raise ReadError("it is not a file.")
    return load_file(path).sources


def _part(found: list[Source], wanted: Source) -> Source:
    for source in found:
        if source.part == wanted.part:
            return source.renamed(wanted.name)
    raise ToolsiftError(f"{wanted.location} no longer holds the tools of {wanted.part or wanted.name}.")
