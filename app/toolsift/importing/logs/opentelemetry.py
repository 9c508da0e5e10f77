"""OpenTelemetry traces that follow the conventions for generative AI, or the older attributes that are still common."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from toolsift.importing.found import object_in, objects_in, text_in
from toolsift.importing.logs.turns import Turn, typed_text
from toolsift.importing.messages import calls_in, decoded, last_user_message, texts_of

# The keys of the lists that hold spans and events, wherever an export nests them.
LIST_KEYS = ("spans", "logRecords", "log_records")
_OPENING = re.compile(r"(?<![^\r\n])(?:\[\s*+)?\{.{0,200}", re.DOTALL)
_EXPORT = re.compile(
    r'\A[^:]*"(?:resource_?(?:spans|logs)|batches)"|"spans"\s*:\s*\[\s*\{\s*"trace_?id"', re.IGNORECASE
)
_ERROR_CODES = (2, "STATUS_CODE_ERROR", "ERROR")
_NUMBERED_MESSAGE = re.compile(r"(?:gen_ai\.prompt|llm\.input_messages)\.(\d{1,6})\.(?:message\.)?(role|content)")


@dataclass(slots=True)
class _Trace:
    """The prompts and the calls of one trace, each with its time, since spans are exported in any order."""

    turns: dict[str, tuple[float, Turn]] = field(default_factory=dict)
    calls: list[tuple[float, Turn]] = field(default_factory=list)


def is_export(start: str) -> bool:
    """Only the opening of an object counts, since an agent's log may hold a trace that the agent has read."""
    return any(_EXPORT.search(opening[0]) for opening in _OPENING.finditer(start))


def is_line(line: dict[str, Any]) -> bool:
    """A span by itself, as a console exporter prints it."""
    return "attributes" in line and bool(_trace_id(line))


def turns(spans: Iterable[dict[str, Any]]) -> Iterator[tuple[Turn, bool]]:
    traces: defaultdict[str, _Trace] = defaultdict(_Trace)
    for position, span in enumerate(spans):
        time = _start_time(span) or position
        for event in (span, *objects_in(span.get("events"))):
            attributes = _attributes(event)
            if messages := _messages(event, attributes):
                _take_messages(traces[_trace_id(span)], time, messages, attributes)
        if (call := _executed(span)).searches or call.calls:
            traces[_trace_id(span)].calls.append((time, call))
    for trace in traces.values():
        yield from ((turn, False) for turn in _joined(trace))


def _take_messages(trace: _Trace, time: float, messages: list[dict[str, Any]], attributes: dict[str, Any]) -> None:
    at, text = last_user_message(messages)
    if not (prompt := typed_text([text])):
        return
    earliest, turn = trace.turns.get(prompt) or (time, Turn(prompt))
    trace.turns[prompt] = min(earliest, time), turn
    # What comes before the last prompt belongs to earlier turns.
    for message in messages[at + 1 :] + objects_in(decoded(attributes.get("gen_ai.output.messages"))):
        for name, arguments in calls_in(message):
            turn.call(name, arguments)


def _joined(trace: _Trace) -> list[Turn]:
    """A call belongs to the last prompt before it."""
    started = sorted(trace.turns.values(), key=lambda timed: timed[0]) or [(0, Turn())]
    at = 0
    for time, call in sorted(trace.calls, key=lambda timed: timed[0]):
        while at + 1 < len(started) and started[at + 1][0] <= time:
            at += 1
        turn = started[at][1]
        turn.search({"queries": call.searches})
        for name in call.calls:
            turn.call(name)
        turn.failed |= call.failed
    return [turn for _, turn in started]


def _executed(span: dict[str, Any]) -> Turn:
    """The search or the call that the span is of, if it is of either."""
    attributes = _attributes(span)
    operation, _, named = text_in(span.get("name")).partition(" ")
    call = Turn()
    if attributes.get("gen_ai.operation.name", operation) == "execute_tool" or operation == "tools/call":
        call.call(text_in(attributes.get("gen_ai.tool.name")) or named, attributes.get("gen_ai.tool.call.arguments"))
    elif attributes.get("openinference.span.kind") == "TOOL":
        call.call(text_in(attributes.get("tool.name")), attributes.get("input.value"))
    elif name := text_in(attributes.get("ai.toolCall.name")):
        call.call(name, attributes.get("ai.toolCall.args"))
    status = object_in(span.get("status"))
    if "error.type" in attributes or (status.get("code") or status.get("status_code")) in _ERROR_CODES:
        call.failed.update(call.calls)
    return call


def _messages(event: dict[str, Any], attributes: dict[str, Any]) -> list[dict[str, Any]]:
    for key in ("gen_ai.input.messages", "ai.prompt.messages", "gen_ai.prompt"):
        if value := decoded(attributes.get(key)):
            is_plain_text = isinstance(value, str) and not value.lstrip().startswith(("[", "{"))
            return [{"role": "user", "content": value}] if is_plain_text else objects_in(value)
    if "gen_ai.user.message" in (event.get("name"), event.get("eventName"), attributes.get("event.name")):
        body = object_in(_plain(event.get("body"))) or attributes
        # An event's content may be parts in a string.
        return [{"role": "user", "content": texts_of({"content": decoded(body.get("content"))})}]
    numbered: defaultdict[int, dict[str, Any]] = defaultdict(dict)
    for key, value in attributes.items():
        if match := _NUMBERED_MESSAGE.fullmatch(key):
            numbered[int(match[1])][match[2]] = value
    return [numbered[number] for number in sorted(numbered)]


def _attributes(holder: dict[str, Any]) -> dict[str, Any]:
    given = holder.get("attributes") or holder.get("tags")
    return given if isinstance(given, dict) else _pairs(given)


def _pairs(pairs: object) -> dict[str, Any]:
    return {text_in(pair.get("key")): _plain(pair.get("value")) for pair in objects_in(pairs)}


def _plain(value: object) -> Any:
    """OTLP wraps each value in an object whose one key says its type."""
    if not (isinstance(value, dict) and len(value) == 1):
        return value
    ((kind, inner),) = value.items()
    if kind.startswith("array"):
        return list(map(_plain, objects_in(object_in(inner).get("values"))))
    if kind.startswith("kvlist"):
        return _pairs(object_in(inner).get("values"))
    return inner if kind.lower().endswith("value") else value


def _trace_id(span: dict[str, Any]) -> str:
    ids = (
        span.get("traceId"),
        span.get("trace_id"),
        span.get("traceID"),
        object_in(span.get("context")).get("trace_id"),
    )
    return next(filter(None, map(text_in, ids)), "")


def _start_time(span: dict[str, Any]) -> float:
    """A number that orders the spans of one file, whether they give a count or an ISO date."""
    keys = ("startTimeUnixNano", "start_time_unix_nano", "timeUnixNano", "time_unix_nano", "start_time", "startTime")
    digits = re.sub(r"[^0-9]", "", str(next(filter(None, map(span.get, keys)), "")))
    return int(digits[:30] or 0)
