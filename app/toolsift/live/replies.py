"""Reads a chat completion, allowing for the ways in which providers depart from the format."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from toolsift.errors import ToolsiftError
from toolsift.io.json_text import compact
from toolsift.live.transcript import Usage
from toolsift.text.wording import shortened


class ProviderError(ToolsiftError):
    """The endpoint gave no usable reply."""

    def __init__(self, message: str, *, transient: bool = False, wait: float | None = None) -> None:
        super().__init__(message)
        self.transient, self.wait = transient, wait


class ToolCall(NamedTuple):
    id: str
    name: str
    # As the model wrote them, which need not be JSON.
    arguments: str


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    usage: Usage = field(default_factory=Usage)
    # Some reasoning models refuse the next turn unless this comes back to them.
    reasoning_details: Any = None


def is_transient(status: int) -> bool:
    return status in (408, 429) or status >= 500


def complaint_in(body: str) -> str:
    """The provider's own words for an error, or else the start of whatever it sent."""
    try:
        return _described(json.loads(body)["error"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return shortened(body, 300)


def read_reply(body: str) -> Reply:
    try:
        document = _object(json.loads(body))
    except (ValueError, RecursionError):
        raise ProviderError(f"sent a reply that is not JSON: {shortened(body, 200)}", transient=True) from None
    choices = document.get("choices")
    choice = _object(choices[0]) if isinstance(choices, list) and choices else {}
    # OpenRouter has already said 200 by the time that the model behind it fails.
    if (error := document.get("error") or choice.get("error")) or choice.get("finish_reason") == "error":
        code = str(_object(error).get("code"))
        transient = is_transient(int(code)) if code.isdecimal() and len(code) == 3 else True
        raise ProviderError(f"sent an error in its reply: {_described(error)}", transient=transient)
    if "choices" not in document:
        raise ProviderError(f"sent something other than a chat completion: {shortened(body, 200)}")
    message, usage = _object(choice.get("message")), _object(document.get("usage"))
    calls = message.get("tool_calls")
    return Reply(
        _text(message.get("content") or message.get("refusal")),
        tuple(_call(_object(call)) for call in calls) if isinstance(calls, list) else (),
        Usage(**{name: count for name in Usage.model_fields if isinstance(count := usage.get(name), int)}),
        message.get("reasoning_details"),
    )


def _call(call: dict[str, Any]) -> ToolCall:
    function = _object(call.get("function"))
    arguments = function.get("arguments")
    text = arguments if isinstance(arguments, str) else "" if arguments is None else compact(arguments)
    return ToolCall(str(call.get("id") or ""), str(function.get("name") or ""), text)


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(text for part in content if isinstance(text := _object(part).get("text"), str))
    return content if isinstance(content, str) else ""


def _described(error: object) -> str:
    said = _object(error).get("message") or error or "no reason given"
    # OpenRouter's message is often only "Provider returned error".
    detail = _object(_object(error).get("metadata")).get("raw")
    return shortened(f"{said} ({detail})" if detail else str(said), 500)


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
