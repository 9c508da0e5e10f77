"""Chat messages, in the shapes that the providers and the tracing conventions give them."""

import json
from collections.abc import Iterator
from typing import Any

from toolsift.importing.found import object_in, objects_in, text_in

_TEXT_PARTS = (None, "text", "input_text")
_CALL_PARTS = ("tool_call", "tool_use", "server_tool_use", "function_call")


def decoded(value: Any) -> Any:
    """Lists and objects are often JSON in a string. Any other value comes back as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def parts_of(message: dict[str, Any]) -> list[dict[str, Any]]:
    content = message.get("parts") or message.get("content")
    items = content if isinstance(content, list) else [content]
    return [{"text": item} if isinstance(item, str) else object_in(item) for item in items]


def texts_of(message: dict[str, Any]) -> list[str]:
    """Empty for a message that holds a tool's result, which some providers send in the user's name."""
    parts = parts_of(message)
    if any(part.get("type") in ("tool_result", "tool_call_response") for part in parts):
        return []
    texts = (text_in(part.get("text") or part.get("content")) for part in parts if part.get("type") in _TEXT_PARTS)
    return [text for text in texts if text.strip()]


def last_user_message(messages: list[dict[str, Any]]) -> tuple[int, str]:
    """Its position and its text, which is empty if there is none."""
    for at in reversed(range(len(messages))):
        if messages[at].get("role") in ("user", "human") and (texts := texts_of(messages[at])):
            return at, "\n".join(texts)
    return len(messages), ""


def calls_in(message: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The name and the arguments of each call that the model asks for."""
    calls = [part for part in parts_of(message) if part.get("type") in _CALL_PARTS]
    for call in calls + objects_in(decoded(message.get("tool_calls"))):
        function = object_in(call.get("function")) or call
        if name := text_in(function.get("name")):
            yield name, function.get("arguments") or function.get("input")
