"""Tells whose log a file is, and reads it as a stream."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, BinaryIO, NamedTuple

from toolsift import limits
from toolsift.importing.found import FoundCases
from toolsift.importing.logs import claude_code, codex, opentelemetry
from toolsift.importing.logs.turns import Turn, Turns
from toolsift.io.files import as_text
from toolsift.io.json_stream import JsonStream
from toolsift.suite.case import MODEL_WRITTEN
from toolsift.text.wording import plural

_CHARACTERS_LOOKED_AT = 2**16
# A log may open with many lines of bookkeeping.
_LINES_LOOKED_AT = 2000


class _LogFormat(NamedTuple):
    kind: str
    is_line: Callable[[dict[str, Any]], bool]
    turns: Callable[[Iterable[dict[str, Any]]], Iterator[tuple[Turn, bool]]]


_TRACES = _LogFormat("OpenTelemetry traces", opentelemetry.is_line, opentelemetry.turns)
_FORMATS = (
    _LogFormat("a Claude Code log", claude_code.is_line, claude_code.turns),
    _LogFormat("a Codex log", codex.is_line, codex.turns),
    _TRACES,
)


def read_log(stream: BinaryIO, on_chunk: Callable[[], object]) -> FoundCases | None:
    """None if it is not a log. The stream must be one that can be read again from its start."""
    with as_text(stream) as text:
        is_export = opentelemetry.is_export(text.read(_CHARACTERS_LOOKED_AT))
    log_format = _TRACES if is_export else _format_of(stream, on_chunk)
    if log_format is None:
        return None
    own, delegated = Turns(), Turns()
    with as_text(stream) as text:
        objects = JsonStream(text, on_chunk)
        lines = objects.items_under(*opentelemetry.LIST_KEYS) if is_export else objects.objects()
        for turn, is_task in log_format.turns(lines):
            (delegated if is_task else own).add(turn)
    found = FoundCases(log_format.kind, "log", own.cases() + [case.tagged(MODEL_WRITTEN) for case in delegated.cases()])
    if objects.damaged:
        places = plural(objects.damaged, "record")
        found.notes.append(
            f"Skipped {places} that had been cut off or damaged, from line {objects.first_damaged_line}."
        )
    if count := own.without_prompt + delegated.without_prompt:
        why = " Traces hold prompts only if the capture of messages is on." if log_format is _TRACES else ""
        found.notes.append(f"Skipped {plural(count, 'turn')} that used tools but had no typed prompt.{why}")
    if count := own.too_long + delegated.too_long:
        limit = f"the limit of {limits.PROMPT_CHARACTERS:,} characters"
        found.notes.append(f"Skipped {plural(count, 'turn')} with a prompt over {limit}.")
    return found


def _format_of(stream: BinaryIO, on_chunk: Callable[[], object]) -> _LogFormat | None:
    with as_text(stream) as text:
        for line in islice(JsonStream(text, on_chunk).objects(), _LINES_LOOKED_AT):
            for log_format in _FORMATS:
                if log_format.is_line(line):
                    return log_format
    return None
