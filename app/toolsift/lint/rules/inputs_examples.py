"""The small catalogues that the rules about inputs and limits give as their examples."""

from typing import Any

TEXT = {"type": "string", "description": "Number of the order."}


def example(
    properties: dict[str, Any] | None = None,
    root: dict[str, Any] | None = None,
    *,
    name: str = "get_order",
    description: str = "Gets one order. Returns its lines and its status.",
) -> list[dict[str, Any]]:
    schema = {"type": "object", "properties": properties or {"order": TEXT}, **(root or {})}
    return [{"name": name, "description": description, "inputSchema": schema}]
