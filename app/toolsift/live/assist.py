"""Asks a model for prompts or for a description. What it writes is only ever a proposal."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from toolsift.catalogue.tool import Tool
from toolsift.errors import ReadError, ToolsiftError
from toolsift.io.json_text import fences, parse_json

if TYPE_CHECKING:
    from toolsift.live.client import ChatClient

_THINKING = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_LIST_MARKER = re.compile(r"\**(?:\(?\d+[.):]|[-*•]|(?:prompt|request|user) ?\d*:)\**\s+", re.IGNORECASE)
_LABEL = re.compile(r"\A[*#\s]*+(?:(?:new|better|improved|revised|rewritten|tool) )*description\**:\**", re.IGNORECASE)
_PREAMBLE = re.compile(
    r"\A(?:(?:sure|certainly|of course|okay|ok)[!,.]\s*+)?"
    r"(?:here(?: is| are| it is| they are| you go|['’]s)\b[^:\n]*+(?::|$))?",
    re.IGNORECASE | re.MULTILINE,
)
_SIGN_OFF = re.compile(r"^(?:let me know if|(?:i )?hope (?:this|these|that) help).*\Z", re.IGNORECASE | re.MULTILINE)
_QUOTES = (("**", "**"), ('"', '"'), ("“", "”"), ("'", "'"), ("`", "`"))


async def paraphrases(model: "ChatClient", tool: Tool, count: int = 5) -> list[str]:
    """At most `count` things that a user who needs the tool might say."""
    answer = await _ask(
        model,
        f"{_tool_summary(tool)}\n\n"
        f"Write {count} different requests that a person might type to an assistant when they need "
        "this tool. Use everyday words and concrete details. Do not name the tool or copy its description. "
        "Answer with one request on each line, and nothing else.",
    )
    prompts: dict[str, str] = {}
    for text in _items(answer):
        if any(map(str.isalpha, text)):
            prompts.setdefault(text.casefold(), text)
    if not prompts:
        raise ToolsiftError("The model's answer held no prompts. Ask again, or try another model.")
    return list(prompts.values())[:count]


async def rewritten(model: "ChatClient", tool: Tool, prompts: Sequence[str] = ()) -> str:
    """A new description, written so that these prompts find the tool."""
    wanted = "".join(f"\nA request that should find it: {prompt}" for prompt in prompts)
    answer = await _ask(
        model,
        f"{_tool_summary(tool)}{wanted}\n\n"
        "Write a better description of this tool, in one to three sentences. Say what it does and when to use it, "
        "in the words that a person would use. Claim nothing that its name, description and inputs do not support. "
        "Answer with the description, and nothing else.",
    )
    document = _json_or_none(answer)
    if isinstance(document, dict) and isinstance(document.get("description"), str):
        answer = document["description"]
    text = _LABEL.sub("", answer).strip()
    # What follows a quoted paragraph is the model's commentary on it.
    first = text.partition("\n\n")[0].strip()
    is_quoted = _unquoted(first) != first and not first.startswith("*")
    text = _unquoted(first if is_quoted else text)
    if not any(map(str.isalpha, text)):
        raise ToolsiftError("The model's answer held no description. Ask again, or try another model.")
    return text


def _tool_summary(tool: Tool) -> str:
    inputs = [f"Input {name}: {text}".removesuffix(": ") for name, text in tool.parameters.items()]
    return "\n".join([f"Tool: {tool.name}", f"Description: {tool.description or '(none)'}", *inputs])


async def _ask(model: "ChatClient", request: str) -> str:
    """The answer, without what a model says around it."""
    reply = await model.reply([{"role": "user", "content": request}])
    text = _THINKING.sub("", reply.text or "").replace("\r\n", "\n").strip()
    text = "\n".join(text[fence.start : fence.end] for fence in fences(text)) or text
    text = _PREAMBLE.sub("", text.strip(), count=1)
    return _SIGN_OFF.sub("", text).strip()


def _items(answer: str) -> list[str]:
    document = _json_or_none(answer)
    if isinstance(document, dict):
        document = next((value for value in document.values() if isinstance(value, list)), [])
    if isinstance(document, list):
        return [item.strip() for item in document if isinstance(item, str)]
    lines = [line for line in map(str.strip, answer.splitlines()) if not line.rstrip("*").endswith(":")]
    # Where there is a list, the rest is talk about it.
    listed = [_LIST_MARKER.sub("", line, count=1) for line in lines if _LIST_MARKER.match(line)]
    return [_unquoted(line) for line in listed or lines]


def _json_or_none(answer: str) -> Any:
    with suppress(ReadError):
        return parse_json(answer)
    return None


def _unquoted(text: str) -> str:
    for opening, closing in _QUOTES:
        inner = text[len(opening) : -len(closing)]
        if text.startswith(opening) and text.endswith(closing) and closing not in inner:
            text = inner.strip()
    return text
