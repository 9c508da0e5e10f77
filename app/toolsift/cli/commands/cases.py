"""The command `toolsift cases`."""

import itertools
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from toolsift.assistant.requests import PROMPTS_PER_TOOL, RequestKind
from toolsift.catalogue.edits import edits_text
from toolsift.cli import options
from toolsift.cli.output import ProgressLine, print_json, say, warn, warn_each, warn_of
from toolsift.errors import ToolsiftError
from toolsift.importing.files import ANSWER, CaseReader
from toolsift.importing.found import FieldMapping, FoundCases
from toolsift.importing.proposals import ImportPreview, Proposal, propose
from toolsift.importing.tool_names import ToolFinder
from toolsift.io import files
from toolsift.io.csv_text import heading_letters
from toolsift.io.guard import encoded
from toolsift.project import assisting
from toolsift.project.project import SUITE_FILE, Project
from toolsift.runtime.steps import run_to_end
from toolsift.suite.case import NEEDS_TOOL, PROPOSED
from toolsift.suite.evaluation import reference_to, slot_of, why_not_found
from toolsift.suite.fields import FIELDS, field_for, record_of
from toolsift.suite.files import suite_text
from toolsift.text.wording import joined, plural, printable, quoted, shortened

_BYTES_WORTH_PROGRESS = 2**24
_MOST_LISTED = 10

FromFiles = Annotated[
    list[Path] | None,
    options.option("--from", "FILE", "A log, an evaluation file, a table or an assistant's answer, or -. Repeat it."),
]
CasesOutput = Annotated[
    Path | None, options.option("--output", "FILE", "The suite to write. For a rewording, an edits file: NAME.json.")
]
FieldChoices = Annotated[
    list[str] | None,
    options.option("--field", "FIELD=NAME", "Which field of the records is which, as in prompt=question. Repeat it."),
]
AllTurns = Annotated[bool, options.option("--all", None, "Also take a log's turns that used none of these tools.")]
ByModel = Annotated[bool, options.option("--model-written", None, "A model wrote the files, whatever they look like.")]
WantsRequest = Annotated[bool, options.option("--request", None, "Print the text to give an assistant.")]
Ask = Annotated[
    RequestKind | None,
    options.option("--ask", "KIND", "prompts, searches or rewording. The default is searches if a case lacks them."),
]
ToolNames = Annotated[
    list[str] | None, options.option("--tool", "NAME", "Ask only about this tool. Repeat it, or use * in the name.")
]
PromptCount = Annotated[int, options.option("--count", "N", "How many prompts to ask for, for each tool: 3.", min=1)]


def command(
    sources: options.SourceArguments,
    suite: options.SuiteFile = None,
    paths: FromFiles = None,
    output: CasesOutput = None,
    fields: FieldChoices = None,
    all_turns: AllTurns = False,
    by_model: ByModel = False,
    request: WantsRequest = False,
    ask: Ask = None,
    tools: ToolNames = None,
    count: PromptCount = PROMPTS_PER_TOOL,
    mine: options.MySources = None,
    hosts: options.HostNames = None,
    as_json: options.AsJson = False,
) -> None:
    """Write a suite of the given cases and those of each --from. Or, with --request, ask an assistant for more."""
    paths = paths or []
    if request and (paths or output):
        raise ToolsiftError("--request only prints. Give the assistant's answer to a second run, with --from.")
    if not request and output is None:
        raise ToolsiftError("Give --output FILE to write a suite, or --request to ask an assistant for cases.")
    if [*map(str, paths), *(sources.sources or ())].count("-") > 1:
        raise ToolsiftError("Standard input can be read only once.")
    mapping = _mapping(fields or ())
    project = sources.open(suite, hosts=hosts, mine=mine)
    warn_of(project.catalogue.base.problems)
    if output is None:
        _print_request(project, ask, tools or (), count, as_json=as_json)
        return
    for path in paths:
        project.guard.add_input(path, assisting.IMPORTED_FILE)
    if ask is RequestKind.REWORDING or (paths and output.suffix.lower() == ".json"):
        _write_rewordings(project, paths, output, tools or (), as_json=as_json)
        return
    role = _role_of_output(project, suite, output)
    project.guard.check(output, role)
    finder = ToolFinder(project.catalogue)
    reader = CaseReader(finder, project.contents.cases, mapping)
    found = [_read(project, reader, path, mapping, _only_tool(project, tools or ())) for path in paths]
    if by_model:
        found = [each if each.origin == "log" else replace(each, kind=ANSWER, origin="model") for each in found]
    preview = propose(found, project.contents.cases, finder)
    taken = [each for each in preview.proposals if all_turns or each.is_offered]
    assisting.take_cases(project, taken)
    if not (project.contents.cases or preview.proposals):
        raise ToolsiftError(
            " ".join([*preview.notes, "There are no cases to write. Give --suite FILE or --from FILE."])
        )
    text = suite_text(output, project.contents.cases)
    if not role:
        _keep_what_is_replaced(project, output, text)
    project.guard.write(output, text, role)
    _report(project, found, preview, taken, output, as_json=as_json)


def _mapping(choices: Sequence[str]) -> FieldMapping:
    mapping = {}
    for choice in choices:
        key, sign, name = choice.partition("=")
        field = "expected" if key in ("tool", "tools") else field_for(key)
        if not (sign and field):
            raise ToolsiftError(f"--field takes FIELD=NAME, where FIELD is {joined(FIELDS, 'or', most=20)}.")
        mapping[field] = name
    return mapping


def _slots(project: Project, names: Sequence[str]) -> list[int]:
    slots = []
    for given in names:
        matches = ToolFinder(project.catalogue).references_like(given) if "*" in given else []
        for name in matches or [given]:
            if (slot := slot_of(project.catalogue, name)) is None:
                raise ToolsiftError(why_not_found(project.catalogue, name))
            slots.append(slot)
    return list(dict.fromkeys(slots))


def _only_tool(project: Project, names: Sequence[str]) -> str:
    slots = _slots(project, names)
    return reference_to(project.catalogue, slots[0]) if len(slots) == 1 else ""


def _print_request(
    project: Project, ask: RequestKind | None, tools: Sequence[str], count: int, *, as_json: bool
) -> None:
    kind = ask or (RequestKind.PROMPTS if tools else assisting.most_useful_kind(project))
    request = assisting.request_for(project, kind, _slots(project, tools) or assisting.my_slots(project), count)
    if as_json:
        print_json({"kind": kind.value, "request": request.text})
    else:
        print(printable(request.text, keep_lines=True), end="")
    others = joined((each for each in RequestKind if each is not kind), "or")
    warn(f"This asks for {kind} for {request.subject}. Give the answer to --from. --ask also takes {others}.")
    if kind is RequestKind.SEARCHES:
        warn("Ask in a new chat, which has not seen your tools.")
    elif request.is_long:
        warn("That is more than a chat will answer at once. Narrow it with --mine, or with --tool 'get_*'.")


def _role_of_output(project: Project, suite: Path | None, output: Path) -> str:
    """A suite may grow in place if it holds nothing, such as a comment, that writing it again would lose."""
    text = suite_text(output, project.contents.cases)
    with files.reading(suite):
        is_as_written = suite and suite.is_file() and _with_lf(suite.read_bytes()) == _with_lf(encoded(text))
    return SUITE_FILE if is_as_written else ""


def _with_lf(data: bytes) -> bytes:
    """Git for Windows changes the line ends of what it checks out."""
    return data.replace(b"\r\n", b"\n")


def _keep_what_is_replaced(project: Project, output: Path, text: str) -> None:
    """To forget --suite is easy, and a suite is hours of work."""
    with files.reading(output):
        earlier = files.read_bytes(output) if output.is_file() else b""
    if earlier.strip() and earlier != encoded(text):
        endings = itertools.chain([".old"], (f".old-{number}" for number in itertools.count(2)))
        backup = next(path for ending in endings if not (path := output.with_stem(output.stem + ending)).exists())
        project.guard.write(backup, earlier)
        warn(f"What {output} held is kept as {backup}. To add to a suite, give it as --suite too.")


def _read(project: Project, reader: CaseReader, path: Path, mapping: FieldMapping, only_tool: str) -> FoundCases:
    if only_tool:
        found = reader.read_answer(_text_of(path), only_tool)
    elif str(path) == "-":
        found = reader.read_stream(sys.stdin.buffer, "standard input")
    elif files.exists(path) and path.stat().st_size > _BYTES_WORTH_PROGRESS:
        with ProgressLine(f"Reading {printable(path.name)}") as progress:
            found = reader.read_file(path, progress.show)
    else:
        found = reader.read_file(path)
    for each in found.files:
        project.guard.add_input(each, assisting.IMPORTED_FILE)
    known = f"Its fields are {joined(found.fields, most=30)}."
    for name in mapping.values():
        if name and found.fields and heading_letters(name) not in map(heading_letters, found.fields):
            raise ToolsiftError(f"Cannot read {path}: it has no field called {name}. {known}")
    if found.cases:
        return found
    if {"tool", "description"} <= set(found.fields):
        raise ToolsiftError(f"{path} holds descriptions, not cases. To draft them, give --output edits.json.")
    if not found.fields:
        raise ToolsiftError(f"Cannot read {path}: found no prompts in it.")
    advice = "Say which is which, with --field prompt=NAME and --field expected=NAME."
    raise ToolsiftError(f"Cannot read {path}: found no prompts in its records. {known} {advice}")


def _text_of(path: Path) -> str:
    with files.reading(path):
        return files.sure_text(files.read_stream(sys.stdin.buffer) if str(path) == "-" else files.read_bytes(path))


def _report(
    project: Project,
    found: Sequence[FoundCases],
    preview: ImportPreview,
    taken: Sequence[Proposal],
    output: Path,
    *,
    as_json: bool,
) -> None:
    cases = project.contents.cases
    filled = sum(each.fills_in for each in taken)
    new = cases[len(cases) - (len(taken) - filled) :]
    left_out = len(preview.proposals) - len(taken)
    notes = list(preview.notes)
    if left_out:
        turns = plural(left_out, "turn")
        notes.append(f"Left out {turns} that neither searched nor called one of these tools. --all takes them too.")
    if count := sum(not case.names_a_tool and not case.needs_tool for case in new):
        notes.append(f"Taken to need no tool, since `expected` is empty: {plural(count, 'case')}.")
    if waiting := [case for case in cases if case.needs_tool]:
        notes.append(
            f"No tool is known for {plural(len(waiting), 'case')}, tagged {NEEDS_TOOL}. "
            "Choose each one's tool in `expected`, or it is not judged:"
        )
        notes += [f"  {case.id}  {quoted(shortened(case.prompt))}" for case in waiting[:_MOST_LISTED]]
        notes += [f"  … and {len(waiting) - _MOST_LISTED:,} more."] if len(waiting) > _MOST_LISTED else []
    counts = {"added": len(new), "filled_in": filled, "already_there": preview.already_there, "left_out": left_out}
    if as_json:
        read = [_file_json(each) for each in found]
        listed = {"needs_tool": [case.id for case in waiting], "cases": list(map(record_of, new)), "notes": notes}
        print_json({"total": len(cases), **counts, "files": read, **listed})
    else:
        for each in found:
            say(f"Read {each.label} as {each.kind}{_mapping_text(each)}.")
        words = {"added": "new", "filled_in": "filled in", "already_there": "there already"}
        parts = [f"{counts[key]:,} {word}" for key, word in words.items() if counts[key] or key == "added"]
        say(f"Wrote {plural(len(cases), 'case')} to {output}: {', '.join(parts)}.")
        if count := sum(PROPOSED in case.tags for case in new):
            say(f"Tagged {PROPOSED}: {plural(count, 'case')}. A logged call need not be the right one.")
    for note in notes:
        warn(note)


def _mapping_text(found: FoundCases) -> str:
    if found.origin == "model" or not found.fields:
        return ""
    text = ", with " + joined(f"{field}={name}" for field, name in found.mapping.items())
    return text if "expected" in found.mapping else f"{text}. If a field names the tool, give --field expected=NAME"


def _file_json(found: FoundCases) -> dict[str, Any]:
    return {"file": found.label, "kind": found.kind, "found": len(found.cases), "fields": found.mapping}


def _write_rewordings(
    project: Project, paths: Sequence[Path], output: Path, tools: Sequence[str], *, as_json: bool
) -> None:
    descriptions: dict[int, str] = {}
    notes = []
    for path in paths:
        with files.reading(path):
            usable, left_out = assisting.rewordings_in(project, _text_of(path), _only_tool(project, tools))
        if not usable:
            advice = left_out or ["To write cases, name an --output that ends in .jsonl, .yaml, .yml or .csv."]
            raise ToolsiftError(" ".join([f"Found no new description in {path}.", *advice]))
        descriptions |= usable
        notes += left_out
    if output.suffix.lower() != ".json" or not descriptions:
        raise ToolsiftError("A rewording is read with --from FILE, and written to an edits file: --output edits.json.")
    assisting.take_rewordings(project, descriptions)
    project.guard.write(output, edits_text(project.catalogue.shipping, project.contents.sources))
    verdict = run_to_end(project.verdict_steps()).summary if project.contents.cases else None
    warn_each(notes)
    if as_json:
        print_json({"reworded": [project.catalogue.tool(slot).name for slot in descriptions], "verdict": verdict})
        return
    say(
        f"Wrote {plural(len(descriptions), 'description')} by a model to {output}. Check that each is true of its tool."
    )
    say(f"Verdict: {verdict}." if verdict else "Judge them with `toolsift check --suite FILE --edits FILE`.")
