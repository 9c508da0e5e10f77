"""Says whose format a list of tools is in, and so whether a tool needs an input schema."""

from typing import NamedTuple

from toolsift.catalogue.readers.definitions import unwrapped
from toolsift.catalogue.readers.envelopes import DECLARATIONS, Listing


class Format(NamedTuple):
    name: str
    needs_schema: bool = False


_MCP = Format("MCP tool list", needs_schema=True)


def format_of(listing: Listing) -> Format:
    if any(key in listing.holder for key in ("manifest_version", "dxt_version", "mcpb_version")):
        return Format("MCP bundle manifest")
    for pointer, entry in listing.entries:
        if not isinstance(entry, dict):
            continue
        body, way = unwrapped(entry)
        if any(step in DECLARATIONS for step in pointer):
            return Format("Gemini tools")
        if way == ("toolSpec",):
            return Format("Bedrock tools", needs_schema=True)
        if way:
            return Format("OpenAI chat tools")
        if "inputSchema" in body:
            return Format("MCP tool", needs_schema=True) if pointer == () else _MCP
        if "input_schema" in body:
            return Format("Anthropic tools", needs_schema=True)
        if body.get("type") == "function" or (body.get("type") == "custom" and "format" in body):
            return Format("OpenAI Responses tools")
        if "parameters" in body:
            return Format("Function definitions")
        if isinstance(body.get("arguments"), list):
            return Format("Registry tool list")
    return _MCP if listing.pointer[-1:] == ("tools",) and not listing.keyed else Format("Tool list")
