"""Places drafts in the code of one folder, and makes the patch, which is parsed and searched again before it counts."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tree_sitter import Node

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import SEARCH_HINT_KEY, Tool
from toolsift.code.additions import room_for_hint
from toolsift.code.annotating import NewCode, room_in_annotation
from toolsift.code.codebase import Progress
from toolsift.code.fields import DESCRIPTION, HINT, parameter_field
from toolsift.code.file import CodeFile
from toolsift.code.found import Found, ToolInCode
from toolsift.code.locating import Locator
from toolsift.code.strings import Run
from toolsift.runtime.steps import Steps
from toolsift.shipping import field_edits as fields
from toolsift.shipping.field_edits import FieldEdit, field_edits
from toolsift.shipping.file_change import FileChange
from toolsift.shipping.patch import CodePatch, SharedEdit
from toolsift.shipping.sharing import Sharer, Sharing
from toolsift.shipping.splices import Splice, WriteError, spliced
from toolsift.shipping.string_editor import run_splices
from toolsift.shipping.text_edits import RunEdit, run_edits
from toolsift.text.wording import joined

log = logging.getLogger(__name__)

_NOT_A_TEXT = {
    fields.NAME: "other code may call the tool by its name, so a name is not changed for you",
    fields.SCHEMA: "only the descriptions in a schema are changed for you",
    fields.NEW_TOOL: "a new tool needs code of its own",
    fields.REMOVED_TOOL: "a tool’s code is not removed for you",
}


@dataclass(frozen=True, eq=False)
class _Placed:
    """An edit that has a place."""

    edit: FieldEdit
    tool: Tool
    run_edits: Sequence[RunEdit]
    sharers: Sequence[Sharer]
    new_code: Sequence[NewCode]


class Placing:
    """Where each edit goes. That takes a search of the folder, after which each patch is quick to make."""

    def __init__(self, locator: Locator, sources: Sequence[Source]) -> None:
        self._locator = locator
        catalogue = Catalogue(sources)
        self._keys = {tool: catalogue.key(slot) for slot, tool in enumerate(catalogue)}
        self._tools = {key: tool for tool, key in self._keys.items()}
        self._placed: list[_Placed] = []
        self._unplaced: list[FieldEdit] = []

    @classmethod
    def find(
        cls, folder: Path, sources: Sequence[Source], drafts: Sequence[Draft], progress: Progress
    ) -> Steps["Placing"]:
        """`sources` are all whose code is in the folder, with or without drafts, since they may share texts."""
        locator = yield from Locator.of_folder(folder, progress)
        located = yield from locator.locate_all(sources, progress)
        placing = cls(locator, sources)
        sharing = Sharing(locator.names, located)
        for edit in field_edits(draft for draft in drafts if any(draft.key.source == each.name for each in sources)):
            placing._place(edit, located, sharing)
            yield
        return placing

    def _place(self, edit: FieldEdit, located: Mapping[Tool, ToolInCode], sharing: Sharing) -> None:
        tool = self._tools.get(edit.key) if edit.field != fields.NEW_TOOL else None
        registration = tool and located[tool].registration
        if tool is None or edit.field in _NOT_A_TEXT:
            place = registration.name.place if registration else None
            self._unplaced.append(edit._replace(place=place, reason=_NOT_A_TEXT[edit.field]))
            return
        found = located[tool].of(edit.field)
        is_first_hint = edit.field == HINT and not edit.original
        if is_first_hint and registration and (room := room_for_hint(registration.roots, self._locator.codebase)):
            found = Found(room.place, room)
        new_code: Sequence[NewCode] = ()
        if found.declaration and (annotation := room_in_annotation(found.declaration, self._locator.codebase)):
            text, new_code = annotation
            found = found._replace(place=text.place, text=text)
        edit = edit._replace(place=found.place)
        if found.text is None:
            self._unplaced.append(self._with_why_not(edit, found))
            return
        try:
            edits = run_edits(found.text, edit.original, edit.draft)
            for run in found.text.runs:
                # Only to learn now, and of this edit alone, whether its strings can hold it.
                run_splices(run, [each for each in edits if each.run == run])
            sharers = [] if is_first_hint else sharing.sharers(tool, edit.field, found, edits)
            self._placed.append(_Placed(edit, tool, edits, sharers, new_code))
        except WriteError as error:
            self._unplaced.append(edit._replace(reason=str(error)))

    def _with_why_not(self, edit: FieldEdit, found: Found) -> FieldEdit:
        if edit.field == HINT and not edit.original:
            return edit._replace(reason=f"add {SEARCH_HINT_KEY} to the tool’s _meta, which Python’s SDKs call meta")
        if found.says(edit.draft):
            return edit._replace(reason="the code says this already, so the server has yet to be built or restarted")
        words_at = self._locator.codebase.place_of_words(edit.original)
        clue = f"; the same words are at {words_at}" if words_at not in (None, found.place) else ""
        return edit._replace(place=found.place or words_at, reason=found.why_not + clue)

    def patch(self, agrees: Callable[[FieldEdit], bool]) -> Steps[CodePatch]:
        """`agrees` says whether an edit may change those who share its text."""
        refused: dict[_Placed, str] = {}
        while True:
            candidates = [each for each in self._placed if each not in refused]
            shared = _shared(candidates, agrees)
            chosen = [each for each in candidates if each not in shared or shared[each].is_agreed]
            texts, failed = yield from _patched_texts(chosen)
            failed = dict(_at_odds(candidates)) or failed or (yield from self._misread(chosen, texts))
            if not failed:
                break
            refused |= failed
        changes = [
            FileChange.of(file.path, file.decoded, texts[file]) for file in sorted(texts, key=lambda each: each.name)
        ]
        unplaced = [*self._unplaced, *(each.edit._replace(reason=reason) for each, reason in refused.items())]
        log.debug("Placed %d edits in %d files, and not %d", len(chosen), len(changes), len(unplaced))
        codebase = self._locator.codebase
        placed, searched = [each.edit for each in chosen], [each.path for each in codebase.files]
        sharers = [(self._keys[sharer.tool], sharer.part) for each in chosen for sharer in each.sharers if sharer.tool]
        return CodePatch(changes, placed, list(shared.values()), unplaced, sharers, searched, codebase.folder)

    def _misread(self, chosen: Sequence[_Placed], texts: Mapping[CodeFile, str]) -> Steps[dict[_Placed, str]]:
        """The edits whose file no longer parses, or whose text is not found again as drafted."""
        codebase = self._locator.codebase.with_texts(texts)
        broken = set()
        for old, new in zip(self._locator.codebase.files, codebase.files, strict=True):
            if new is not old:
                yield from new.parse_in_steps()
                if not _parses_as_well(new, old):
                    broken.add(old)
        if broken:
            failed = (each for each in chosen if any(edit.run.file in broken for edit in each.run_edits))
            return dict.fromkeys(failed, "the file would not parse after the change")
        drafted: dict[Tool, Tool] = {}
        for each in chosen:
            drafted[each.tool] = _with_edit(drafted.get(each.tool, each.tool), each.edit)
        located = yield from Locator(codebase).locate(list(drafted.values()))
        failed = (
            each
            for each in chosen
            if each.edit.draft and not located[drafted[each.tool]].of(each.edit.field).says(each.edit.draft)
        )
        return dict.fromkeys(failed, "the changed code would not read as the draft")


def _shared(candidates: Sequence[_Placed], agrees: Callable[[FieldEdit], bool]) -> dict[_Placed, SharedEdit]:
    """A sharer whose own draft makes the same change needs no asking, so long as that one is made."""
    made = {(each.tool, each.edit.field): each for each in candidates}
    shared: dict[_Placed, SharedEdit] = {}
    while True:
        for each in candidates:
            if others := [
                sharer.label(each.edit.field) for sharer in each.sharers if (sharer.tool, sharer.part) not in made
            ]:
                reason = f"the text is shared with {joined(others, most=len(others))}"
                shared[each] = SharedEdit(each.edit._replace(reason=reason), others, agrees(each.edit))
        still = {key: each for key, each in made.items() if each not in shared or shared[each].is_agreed}
        if still == made:
            return shared
        made = still


def _at_odds(candidates: Sequence[_Placed]) -> Iterator[tuple[_Placed, str]]:
    by_field: dict[tuple[Tool | None, str], _Placed] = {(each.tool, each.edit.field): each for each in candidates}
    for each in candidates:
        for sharer in each.sharers:
            other = by_field.get((sharer.tool, sharer.part))
            if other and _differ(each, other):
                yield each, f"the text is shared with {sharer.label(each.edit.field)}, whose draft words it differently"
                break


def _differ(first: _Placed, second: _Placed) -> bool:
    common = {each.run for each in first.run_edits} & {each.run for each in second.run_edits}
    return not common or any(each.run in common for each in set(first.run_edits) ^ set(second.run_edits))


def _patched_texts(chosen: Sequence[_Placed]) -> Steps[tuple[dict[CodeFile, str], dict[_Placed, str]]]:
    by_file: dict[CodeFile, dict[Run, dict[RunEdit, _Placed]]] = defaultdict(lambda: defaultdict(dict))
    for each in chosen:
        for edit in each.run_edits:
            by_file[edit.run.file][edit.run][edit] = each
    texts: dict[CodeFile, str] = {}
    failed: dict[_Placed, str] = {}
    for file, by_run in by_file.items():
        new_code = dict.fromkeys(code for each in chosen for code in each.new_code if code.file is file)
        splices = list(map(_splice_of, new_code))
        try:
            for run, edits in by_run.items():
                splices += run_splices(run, list(edits))
                yield
            texts[file] = spliced(file.decoded.text, splices)
            texts[file].encode(file.decoded.encoding)
        except (WriteError, UnicodeError) as error:
            is_encoding = isinstance(error, UnicodeError)
            reason = f"the file’s encoding, {file.decoded.encoding}, lacks a character" if is_encoding else str(error)
            owners = [each for edits in by_run.values() for each in edits.values()]
            failed |= dict.fromkeys(
                [each for each in owners if is_encoding and not each.edit.draft.isascii()] or owners, reason
            )
    return texts, failed


def _splice_of(code: NewCode) -> Splice:
    at = len(code.file.text(0, code.at))
    return Splice(at, at, code.text)


def _parses_as_well(new: CodeFile, old: CodeFile) -> bool:
    """A grammar may not know all that the old file has, and that is no reason to refuse."""
    if _errors(new.tree.root_node) > _errors(old.tree.root_node):
        return False
    return new.language.accepts(new.decoded.text) or not old.language.accepts(old.decoded.text)


def _errors(root: Node) -> int:
    count, pending = 0, [root]
    while pending:
        node = pending.pop()
        count += node.is_error or node.is_missing
        pending += [each for each in node.children if each.has_error]
    return count


def _with_edit(tool: Tool, edit: FieldEdit) -> Tool:
    if edit.field == DESCRIPTION:
        return replace(tool, description=edit.draft)
    if edit.field == HINT:
        return tool.with_search_hint(edit.draft)
    return tool.with_parameter_descriptions(
        {name: edit.draft for name in tool.parameters if parameter_field(name) == edit.field}
    )
