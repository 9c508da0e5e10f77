"""Writes drafts into the file that their tools came from, changing only the edited values.

`planning` turns each draft into changes to values, and the syntax's editor turns those into splices of the text.
The result is read again, and refused unless it gives exactly the drafted tools.
"""

import json
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import Draft, DraftedCatalogue, Drafts
from toolsift.catalogue.readers.documents import parse_sources
from toolsift.catalogue.readers.syntax.detection import parse_text
from toolsift.catalogue.source import FileAddress, Source, unused_name
from toolsift.catalogue.tool import EMPTY_SCHEMA, Tool
from toolsift.errors import FileChangedError, ReadError, ToolsiftError
from toolsift.io import files
from toolsift.io.guard import WriteGuard, digest_of, file_digest
from toolsift.shipping.json_editor import JsonEditor
from toolsift.shipping.planning import plan_changes
from toolsift.shipping.splices import ValueChange, WriteError, readable_diff, spliced
from toolsift.shipping.table_editor import TableEditor
from toolsift.shipping.yaml_editor import YamlEditor
from toolsift.text.wording import joined, quoted

log = logging.getLogger(__name__)

_READ_ONLY_SYNTAXES = {"Python": "printed Python", "Markdown": "several blocks of Markdown"}
_DRAFT_NOUNS = {"removed": "removal of", "new": "new tool", "edited": "edit to"}


class UnwritableDraftError(ToolsiftError):
    """The source cannot hold a draft without changing something else."""

    def __init__(self, what: str, where: object, why: object) -> None:
        super().__init__(
            f"Cannot write {what} into {where}: {why}. "
            "A plain tool list will hold it: toolsift export SOURCE --edits FILE --output FILE"
        )


@dataclass(frozen=True)
class Rewrite:
    """A source file as it was read, and as it would be with the drafts. `rewrite` makes it."""

    path: Path
    before: bytes = field(repr=False)
    after: bytes = field(repr=False)

    @cached_property
    def preview(self) -> str:
        """A diff to show. It is slow for a large file, so the window first asks for it on a worker thread."""
        if self.after == self.before:
            return ""
        return readable_diff(self.path.name, files.decode(self.before).text, files.decode(self.after).text)

    def write(self, guard: WriteGuard, to: Path | None = None, role: str = "") -> None:
        """Write over the source, or to `to`. Refuses if the source has changed or gone since it was read."""
        if file_digest(self.path) != digest_of(self.before):
            raise FileChangedError(f"{self.path} has changed since it was read, so nothing was written.")
        guard.write(to or self.path, self.after, role)


def rewrite(sources: Sequence[Source], drafts: Iterable[Draft]) -> Rewrite:
    """`sources` are the open ones of one file. Drafts for any others are left out. Nothing is written yet."""
    names = [source.name for source in sources]
    address = sources[0].address if sources else None
    if not isinstance(address, FileAddress) or any(source.address != address for source in sources):
        raise UnwritableDraftError("drafts", joined(names) or "this source", "it is not one file")
    path = address.path
    own_drafts = [draft for draft in drafts if draft.key.source in names and not draft.changes_nothing]
    with files.reading(path):
        before = files.read_bytes(path)
        if not own_drafts:
            return Rewrite(path, before, before)
        file = _SourceFile(path, before, sources)
    try:
        after = file.with_drafts(own_drafts)
    except WriteError as error:
        at_fault, why = _narrowed(file, _groups_sharing_names(own_drafts), error)
        log.info("Write-back was refused for %d of %d drafts", len(at_fault), len(own_drafts))
        what = joined(f"the {_DRAFT_NOUNS[draft.kind]} {draft.key.name}" for draft in at_fault)
        raise UnwritableDraftError(what, path, why) from error
    return Rewrite(path, before, after)


class _SourceFile:
    """A file as it is on disk now, parsed once, with its sources under the names that they were opened as."""

    def __init__(self, path: Path, data: bytes, opened: Sequence[Source]) -> None:
        self._stem = path.stem
        self._decoded = files.decode(data)
        self._parsed = parse_text(self._decoded.text)
        names = {source.part: source.name for source in opened}
        sources = []
        for source in parse_sources(self._decoded.text, self._stem).sources:
            name = names.get(source.part) or unused_name(f"{source.name} (not open)", names.values())
            sources.append(source.renamed(name))
        self._catalogue = Catalogue(sources)

    def with_drafts(self, drafts: list[Draft]) -> bytes:
        """The file's bytes with all the drafts made at once. Raises WriteError."""
        editor = self._editor()
        text = self._decoded.text
        if "\ufffd" in text and self._decoded.encoding == "cp1252":
            raise WriteError("the file's encoding is not known")
        changes: list[ValueChange] = []
        for draft in map(self._with_current_original, drafts):
            source = self._catalogue.source(draft.key.source)
            if source is None:
                raise WriteError("the file no longer has its source")
            changes += plan_changes(self._parsed, source, draft)
        data = self._encoded(spliced(text, editor.splices(changes)))
        self._verify(data, drafts)
        log.debug("%d drafts changed %d values in %s", len(drafts), len(changes), self._parsed.syntax)
        return data

    def _editor(self) -> JsonEditor | TableEditor:
        match self._parsed.syntax:
            case "JSON" | "JSON Lines":
                return JsonEditor(self._decoded.text, self._parsed, self._decoded.encoding)
            case "YAML":
                return YamlEditor(self._decoded.text, self._parsed, self._decoded.encoding)
            case "CSV" | "TSV":
                return TableEditor(self._decoded.text, self._parsed)
            case syntax:
                raise WriteError(f"the file is {_READ_ONLY_SYNTAXES.get(syntax, syntax)}, which Toolsift only reads")

    def _encoded(self, text: str) -> bytes:
        try:
            return self._decoded.mark + text.encode(self._decoded.encoding)
        except UnicodeEncodeError as error:
            raise WriteError(f"its encoding, {self._decoded.encoding}, has no {quoted(text[error.start])}") from error

    def _with_current_original(self, draft: Draft) -> Draft:
        """The draft, with its original where the file has it now."""
        if draft.original is None:
            return draft
        slot = self._catalogue.slot(draft.key)
        if slot is None or not self._catalogue.tools[slot].reads_as(draft.original):
            raise WriteError("the tool has changed in the file since it was loaded")
        return replace(draft, original=self._catalogue.tools[slot])

    def _verify(self, data: bytes, drafts: list[Draft]) -> None:
        wanted = DraftedCatalogue(self._catalogue, Drafts(drafts)).applied.tools
        try:
            sources = parse_sources(files.decode(data).text, self._stem).sources
        except ReadError as error:
            raise WriteError(f"the file could not be read afterwards ({error.cause.removesuffix('.')})") from error
        found = [tool for source in sources for tool in source.tools]
        if len(found) != len(wanted):
            raise WriteError(f"the file would have {len(found):,} tools, and not {len(wanted):,}")
        differing = [tool for tool, read in zip(wanted, found, strict=True) if not _is_equivalent(tool, read)]
        drafted = {draft.tool for draft in drafts}
        if others := [tool.name for tool in differing if tool not in drafted]:
            raise WriteError(f"it would also change {joined(others, most=4)}, since the text is shared")
        if differing:
            raise WriteError("the format would not read it back as it was drafted")


def _is_equivalent(wanted: Tool, found: Tool) -> bool:
    return wanted.reads_as(found) or _canonical(wanted) == _canonical(found)


def _canonical(tool: Tool) -> str:
    # The order of inputs matters, but not that of a schema's keywords.
    schema = tool.input_schema or EMPTY_SCHEMA
    return json.dumps([tool.name, tool.description, tool.search_hint, list(tool.parameters), schema], sort_keys=True)


def _groups_sharing_names(drafts: list[Draft]) -> list[list[Draft]]:
    """Drafts that swap a name, or hand it on, may be writable only together, so they form one group."""
    groups: list[list[Draft]] = []
    group_by_name: dict[tuple[str, str], list[Draft]] = {}
    for draft in drafts:
        linked = {id(group): group for name in _names_of(draft) if (group := group_by_name.get(name))}
        group = [*chain.from_iterable(linked.values()), draft]
        for absorbed in linked.values():
            absorbed.clear()
        for member in group:
            group_by_name.update(dict.fromkeys(_names_of(member), group))
        groups.append(group)
    return [group for group in groups if group]


def _names_of(draft: Draft) -> list[tuple[str, str]]:
    return [(draft.key.source, draft.key.name), (draft.key.source, draft.tool.name)]


def _narrowed(file: _SourceFile, groups: list[list[Draft]], error: WriteError) -> tuple[list[Draft], WriteError]:
    """The drafts that cause the error, found by halving the groups for as long as a half fails by itself."""
    if len(groups) > 1:
        middle = len(groups) // 2
        for half in (groups[:middle], groups[middle:]):
            try:
                file.with_drafts(list(chain.from_iterable(half)))
            except WriteError as narrower:
                return _narrowed(file, half, narrower)
    return list(chain.from_iterable(groups)), error
