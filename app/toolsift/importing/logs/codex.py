"""Codex's rollout files, with their items in a `payload` or, in the oldest, bare."""

from collections.abc import Iterable, Iterator
from typing import Any

from toolsift.importing.found import object_in, text_in
from toolsift.importing.logs.turns import Turn, typed_text
from toolsift.importing.messages import texts_of
from toolsift.text.english import word_set

_WRAPPERS = ("session_meta", "response_item", "event_msg", "turn_context")
# They have no namespace, and a tool in the catalogue may have the same name.
_BUILT_IN = word_set(
    """shell shell_command local_shell container.exec exec exec_command unified_exec write_stdin apply_patch update_plan
    view_image web_search read_file list_dir grep_files js_repl request_user_input spawn_agent send_input wait
    wait_agent close_agent resume_agent list_mcp_resources list_mcp_resource_templates read_mcp_resource"""
)


def is_line(line: dict[str, Any]) -> bool:
    if line.get("type") in _WRAPPERS:
        return isinstance(line.get("payload"), dict)
    return line.get("record_type") == "state" or (line.get("type") == "message" and "role" in line)


def turns(lines: Iterable[dict[str, Any]]) -> Iterator[tuple[Turn, bool]]:
    """Each with whether it is a delegated task, whose prompt a model wrote."""
    turn = Turn()
    is_task = False
    for line in lines:
        item = object_in(line.get("payload")) or line
        if line.get("type") == "session_meta":
            yield turn, is_task
            turn, is_task = Turn(), "subagent" in object_in(item.get("source"))
        elif item.get("type") == "tool_search_call":
            turn.search(item.get("arguments"))
        elif name := _called_tool(item):
            turn.call(name, item.get("arguments"))
            result = object_in(item.get("result"))
            if "Err" in result or object_in(result.get("Ok")).get("isError"):
                turn.failed.add(name)
        elif (prompt := typed_text(_user_texts(item))) and not _is_repeat(prompt, turn):
            yield turn, is_task
            turn = Turn(prompt)
    yield turn, is_task


def _is_repeat(prompt: str, turn: Turn) -> bool:
    """A prompt is logged twice: as an event, and as a message to the model."""
    return "".join(prompt.split()) == "".join(turn.prompt.split()) and not (turn.searches or turn.calls)


def _user_texts(item: dict[str, Any]) -> list[str]:
    if item.get("type") == "user_message":
        return [text_in(item.get("message"))]
    return texts_of(item) if item.get("type") == "message" and item.get("role") == "user" else []


def _called_tool(item: dict[str, Any]) -> str:
    if item.get("type") in ("mcp_tool_call_begin", "mcp_tool_call_end"):
        # The only sign of a call that a script made.
        call = object_in(item.get("invocation"))
        return f"mcp__{call['server']}__{call['tool']}" if call.get("server") and call.get("tool") else ""
    if item.get("type") not in ("function_call", "custom_tool_call"):
        return ""
    name, namespace = text_in(item.get("name")), text_in(item.get("namespace")).rstrip("_")
    if namespace and namespace != "functions":
        return f"{namespace}__{name}"
    return "" if name in _BUILT_IN else name
