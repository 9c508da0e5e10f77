"""Writes drafts into the file that their tools came from, changing only the edited values."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import Draft, DraftedCatalogue, Drafts
from toolsift.catalogue.edits import EMPTY_SCHEMA
from toolsift.catalogue.readers.openapi import is_openapi
from toolsift.catalogue.readers.reading import read_text
from toolsift.catalogue.readers.syntax.detection import parse_text
from toolsift.catalogue.source import FileAddress, Source, unused_name
from toolsift.catalogue.tool import Tool
from toolsift.errors import FileChangedError, ReadError, ToolsiftError
from toolsift.io import files
from toolsift.io.guard import WriteGuard, digest_of, file_digest
from toolsift.shipping import diffs
from toolsift.shipping.changes import Change, Obstacle, spliced
from toolsift.shipping.json_splices import JsonText
from toolsift.shipping.openapi_planning import operation_changes
from toolsift.shipping.planning import tool_changes
from toolsift.shipping.table_splices import TableText
from toolsift.shipping.yaml_splices import YamlText
from toolsift.text.wording import joined, quoted

_EDITORS: dict[str, type[JsonText | TableText]] = {
    "JSON": JsonText,
    "JSON Lines": JsonText,
    "YAML": YamlText,
    "CSV": TableText,
    "TSV": TableText,
}
_UNWRITABLE = {"Python": "printed Python", "Markdown": "several blocks of Markdown"}


class Unfaithful(ToolsiftError):
    """The source cannot hold an edit without changing something else."""

    def __init__(self, what: str, where: object, why: object) -> None:
        super().__init__(
            f"Cannot write {what} into {where}: {why}. "
            "A snapshot will hold it: toolsift export SOURCE --edits FILE --output FILE"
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
        return diffs.preview(self.path.name, files.decode(self.before).text, files.decode(self.after).text)

    def write(self, guard: WriteGuard | Path | None = None, to: Path | None = None, role: str = "") -> None:
        """Write over the source, or to `to`. Refuses if the source has changed or gone since it was read."""
        if not isinstance(guard, WriteGuard):
            guard, to = WriteGuard(), guard if isinstance(guard, Path) else to
        if file_digest(self.path) != digest_of(self.before):
            raise FileChangedError(f"{self.path} has changed since it was read, so nothing was written.")
        guard.write(to or self.path, self.after, role)


def rewrite(sources: Sequence[Source], drafts: Iterable[Draft]) -> Rewrite:
    """`sources` are the open ones of one file. Drafts for any others are left out."""
    address = sources[0].address if sources else None
    if not isinstance(address, FileAddress) or any(source.address != address for source in sources):
        raise Unfaithful("drafts", joined(source.name for source in sources) or "this source", "it is not one file")
    path, names = address.path, {source.name for source in sources}
    own = [draft for draft in drafts if draft.key.source in names and not draft.changes_nothing]
    with files.reading(path):
        before = files.read_bytes(path)
        if not own:
            return Rewrite(path, before, before)
        file = _File(path, before, sources)
    try:
        text = file.with_drafts(own)
    except Obstacle as obstacle:
        culprits, why = file.blame(own, obstacle)
        what = joined(f"the {_noun(draft)} {draft.key.name}" for draft in culprits)
        raise Unfaithful(what, path, why) from obstacle
    return Rewrite(path, before, file.encoded(text))


def _noun(draft: Draft) -> str:
    return {"removed": "removal of", "new": "new tool", "edited": "edit to"}[draft.kind]


class _File:
    def __init__(self, path: Path, data: bytes, opened: Sequence[Source]) -> None:
        self.path, self.data, self.decoded = path, data, files.decode(data)
        self.parsed = parse_text(self.decoded.text)
        names = {source.part: source.name for source in opened}
        self.catalogue = Catalogue(
            source.renamed(names.get(source.part) or unused_name(f"{source.name} (not open)", names.values()))
            for source in read_text(self.decoded.text, path.stem).sources
        )

    def with_drafts(self, drafts: list[Draft]) -> str:
        text, syntax = self.decoded.text, self.parsed.syntax
        if syntax not in _EDITORS:
            raise Obstacle(f"the file is {_UNWRITABLE.get(syntax, syntax)}, which Toolsift only reads")
        if "\ufffd" in text and self.decoded.encoding == "cp1252":
            raise Obstacle("the file's encoding is not known")
        changes: list[Change] = []
        for number, draft in enumerate(map(self._current, drafts)):
            source = self.catalogue.source(draft.key.source)
            if source is None:
                raise Obstacle("the file no longer has its source")
            if is_openapi(self.parsed.document):
                changes += operation_changes(self.parsed.document, draft)
            else:
                changes += tool_changes(self.parsed, source, draft, number)
        text = spliced(text, _EDITORS[syntax](text, self.parsed, self.decoded.encoding).splices(changes))
        self._verify(self.encoded(text), drafts)
        return text

    def blame(self, drafts: list[Draft], obstacle: Obstacle) -> tuple[list[Draft], Obstacle]:
        """Halve the drafts until the one that fails is left."""
        middle = len(drafts) // 2
        for half in (drafts[:middle], drafts[middle:]) if middle else ():
            try:
                self.with_drafts(half)
            except Obstacle as narrower:
                return self.blame(half, narrower)
        return drafts, obstacle

    def encoded(self, text: str) -> bytes:
        try:
            return self.decoded.mark + text.encode(self.decoded.encoding)
        except UnicodeEncodeError as error:
            raise Obstacle(f"its encoding, {self.decoded.encoding}, has no {quoted(text[error.start])}") from error

    def _current(self, draft: Draft) -> Draft:
        """The draft, with its original where the file has it now."""
        if draft.original is None:
            return draft
        slot = self.catalogue.slot(draft.key)
        if slot is None or not self.catalogue.tools[slot].reads_as(draft.original):
            raise Obstacle("the tool has changed in the file since the draft was begun")
        return replace(draft, original=self.catalogue.tools[slot])

    def _verify(self, data: bytes, drafts: list[Draft]) -> None:
        wanted = DraftedCatalogue(self.catalogue, Drafts(drafts)).applied.tools
        try:
            found = [tool for each in read_text(files.decode(data).text, self.path.stem).sources for tool in each.tools]
        except ReadError as error:
            raise Obstacle(f"the file could not be read afterwards ({error.cause.removesuffix('.')})") from error
        if len(found) != len(wanted):
            raise Obstacle(f"the file would have {len(found):,} tools, and not {len(wanted):,}")
        edited = {draft.tool for draft in drafts}
        differing = [want for want, got in zip(wanted, found, strict=True) if not _alike(want, got)]
        if others := [tool.name for tool in differing if tool not in edited]:
            raise Obstacle(f"it would also change {joined(others, most=4)}, since the text is shared")
        if differing:
            raise Obstacle("the format would not read it back as it was drafted")


def _alike(wanted: Tool, found: Tool) -> bool:
    def essence(tool: Tool) -> str:
        # The order of inputs matters, but not that of a schema's keywords.
        schema = tool.input_schema or EMPTY_SCHEMA
        return json.dumps([tool.name, tool.description, list(tool.parameters), schema], sort_keys=True)

    return wanted.reads_as(found) or essence(wanted) == essence(found)
