"""Claude Code's session logs."""

from collections.abc import Iterable, Iterator
from typing import Any

from toolsift.importing.found import object_in, text_in
from toolsift.importing.logs.turns import Turn, is_search_tool, typed_text
from toolsift.importing.messages import calls_in, parts_of, texts_of

_NOT_TYPED = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isSynthetic")


def is_line(line: dict[str, Any]) -> bool:
    is_message = line.get("type") in ("user", "assistant") and "content" in object_in(line.get("message"))
    return is_message or (line.get("type") == "summary" and "leafUuid" in line)


def turns(lines: Iterable[dict[str, Any]]) -> Iterator[tuple[Turn, bool]]:
    """Each with whether it is a delegated task, whose prompt a model wrote."""
    open_turns: dict[tuple[str, str], Turn] = {}
    # Where tasks run side by side and have no id, only a line's parent tells whose it is.
    task_of_line: dict[str, str] = {}
    # By its id, the tool of each call that has no result yet.
    awaited: dict[str, str] = {}
    for line in lines:
        task = _task_of(line, task_of_line)
        # Lines of other types repeat these.
        if line.get("type") not in ("user", "assistant"):
            continue
        thread = text_in(line.get("sessionId") or line.get("session_id")), task
        message = object_in(line.get("message"))
        for name in _failed_calls(message, awaited):
            open_turns.setdefault(thread, Turn()).failed.add(name)
        if line["type"] == "assistant":
            for name, arguments in calls_in(message):
                # Any other is one of the host's own tools.
                if name.startswith("mcp__") or is_search_tool(name):
                    open_turns.setdefault(thread, Turn()).call(name, arguments)
        elif not any(map(line.get, _NOT_TYPED)):
            texts = texts_of(message)
            prompt = typed_text(texts)
            # What follows a slash command is not the doing of the prompt before it.
            if prompt or any("<command-name>" in text or text.startswith("/") for text in texts):
                if thread in open_turns:
                    yield open_turns[thread], bool(task)
                open_turns[thread] = Turn(prompt)
    for (_, task), turn in open_turns.items():
        yield turn, bool(task)


def _failed_calls(message: dict[str, Any], awaited: dict[str, str]) -> Iterator[str]:
    for part in parts_of(message):
        if part.get("type") == "tool_use":
            awaited[text_in(part.get("id"))] = text_in(part.get("name"))
        elif part.get("type") == "tool_result":
            name = awaited.pop(text_in(part.get("tool_use_id")), "")
            if name and part.get("is_error"):
                yield name


def _task_of(line: dict[str, Any], task_of_line: dict[str, str]) -> str:
    """Empty for the user's own conversation."""
    if not line.get("isSidechain"):
        return text_in(line.get("parent_tool_use_id"))
    if agent := text_in(line.get("agentId")):
        return agent
    own, parent = text_in(line.get("uuid")), text_in(line.get("parentUuid"))
    task_of_line[own] = task_of_line.get(parent) or (own if "parentUuid" in line else "") or "task"
    return task_of_line[own]
