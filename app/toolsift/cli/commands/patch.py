"""The command `toolsift patch`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from toolsift.catalogue.source import Server
from toolsift.cli import options
from toolsift.cli.code import code_progress, require_code
from toolsift.cli.output import print_json, say, warn, warn_each
from toolsift.errors import ToolsiftError
from toolsift.project.project import Project
from toolsift.project.shipping_status import shipping_warnings
from toolsift.runtime.steps import run_to_end
from toolsift.shipping.confirmation import Confirmation
from toolsift.shipping.field_edits import FieldEdit, edits_to_copy, field_edits
from toolsift.shipping.file_change import write_all
from toolsift.shipping.patch import CodePatch
from toolsift.shipping.placing import Placing
from toolsift.text.wording import plural, quoted, shortened

PatchFile = Annotated[Path | None, options.option("--output", "FILE", "Where to write the patch.")]
Write = Annotated[bool, options.option("--write", None, "Change the code itself, and ask a started server to confirm.")]
Shared = Annotated[bool, options.option("--shared", None, "Also change texts that other tools share, for them all.")]


def command(
    sources: options.SourceArguments,
    code: options.CodeFolder = None,
    output: PatchFile = None,
    write: Write = False,
    shared: Shared = False,
    as_json: options.AsJson = False,
) -> None:
    """Put drafts into the code that defines the tools: as a patch, or with --write in the files."""
    project = sources.open()
    options.require_drafts(project, sources.edits)
    warn_each(shipping_warnings(project))
    patch = _patch(project, code, changes_shared=shared)
    warn_each(patch.cautions)
    if output:
        project.write_patch(patch, output)
    confirmations = []
    if write:
        write_all(patch.changes)
        if not as_json:
            say(f"Wrote {plural(len(patch.placed), 'edit')} into {plural(len(patch.changes), 'file')}.")
    elif not (output or as_json):
        # As bytes, so that the code's line ends and characters stay whatever the console's are.
        sys.stdout.flush()
        sys.stdout.buffer.write(patch.diff_bytes)
    rest = patch.rest_once_written if write else patch.rest
    if not as_json:
        _warn_of_rest(patch, rest)
    if write:
        confirmations = _confirm(project, patch, sources.timeout)
    if as_json:
        print_json(_patch_json(patch, rest, confirmations) | {"written": write})
    else:
        _print_confirmations(confirmations)


def _patch(project: Project, code: Path | None, *, changes_shared: bool) -> CodePatch:
    drafts = project.catalogue.shipping
    by_folder = require_code(project, code)
    patches = []
    for folder, sources in by_folder.items():
        with code_progress(folder) as progress:
            placing = run_to_end(Placing.find(folder, sources, drafts, progress.show))
            patches.append(run_to_end(placing.patch(lambda _: changes_shared)))
    with_code = {source.name for sources in by_folder.values() for source in sources}
    homeless = field_edits(draft for draft in drafts if draft.key.source not in with_code)
    return CodePatch.joined(patches, [each._replace(reason="its source has no code folder") for each in homeless])


def _warn_of_rest(patch: CodePatch, rest: Sequence[FieldEdit]) -> None:
    for each in patch.shared:
        if each.is_agreed:
            warn(f"{each.edit.label}: {each.edit.reason}, and changes there too.")
    if rest:
        warn(f"{plural(len(rest), 'edit')} to copy by hand:")
        warn("")
        for line in edits_to_copy(rest).split("\n"):
            warn(line)
    if not all(each.is_agreed for each in patch.shared):
        warn("To change a shared text for all who share it, add --shared.")


def _confirm(project: Project, patch: CodePatch, timeout: float) -> list[Confirmation]:
    """Only a server that this command has already started or contacted is asked again."""
    from toolsift.servers.blocking import list_servers

    changed = {each.key.source for each in patch.placed}
    servers = [
        each for each in project.catalogue.base.sources if each.name in changed and isinstance(each.address, Server)
    ]
    for source in servers:
        if source.is_snapshot:
            warn(f"Not confirmed: {source.name} was not started.")
    before = [source for source in servers if not source.is_snapshot]
    try:
        after = list_servers([replace(source, format="", awaits_name=False) for source in before], timeout)
    except ToolsiftError as error:
        raise ToolsiftError(f"The code was changed, but the server did not answer afterwards. {error}") from error
    return [Confirmation.of(*pair, patch) for pair in zip(before, after, strict=True)]


def _print_confirmations(confirmations: Sequence[Confirmation]) -> None:
    for confirmation in confirmations:
        say(confirmation.summary)
        for each in (*confirmation.altered, *confirmation.unexpected):
            say(each.label)
            say(f"    expected {quoted(shortened(each.expected, 400))}")
            say(f"    served   {'nothing' if each.served is None else quoted(shortened(each.served, 400))}")


def _patch_json(patch: CodePatch, rest: Sequence[FieldEdit], confirmations: Sequence[Confirmation]) -> dict[str, Any]:
    return {
        "diff": patch.diff,
        "placed": list(map(_edit_json, patch.placed)),
        "left": [_edit_json(each) | {"reason": each.reason} for each in rest],
        "shared": [_edit_json(each.edit) | {"with": each.sharers} for each in patch.shared],
        "confirmations": [
            {
                "source": each.source.name,
                "confirmed": each.holds,
                "differences": [
                    {"text": label, "expected": expected, "served": served}
                    for label, expected, served, _ in (*each.missed, *each.unexpected)
                ],
            }
            for each in confirmations
        ],
    }


def _edit_json(edit: FieldEdit) -> dict[str, Any]:
    file, line = edit.place or (None, None)
    return {"tool": edit.key.name, "source": edit.key.source, "field": edit.field, "file": file, "line": line}
