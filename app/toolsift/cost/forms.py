"""A tool's definition as each provider's API takes it."""

from typing import Any

from toolsift.catalogue.snapshot import as_mcp
from toolsift.catalogue.tool import Tool
from toolsift.errors import ToolsiftError
from toolsift.wording import quoted

PROVIDERS: dict[str, str] = {
    "mcp": "MCP",
    "openai-chat": "OpenAI Chat Completions",
    "openai-responses": "OpenAI Responses",
    "anthropic": "Anthropic",
    "gemini": "Gemini",
    "bedrock": "Amazon Bedrock",
}


def check_provider(provider: str) -> None:
    if provider not in PROVIDERS:
        raise ToolsiftError(f"There is no provider called {quoted(provider)}. Choose from: {', '.join(PROVIDERS)}.")


def form_of(tool: Tool, provider: str) -> dict[str, Any]:
    """One entry of the provider's list of tools. Nothing is mended to fit its limits: that is for the findings."""
    check_provider(provider)
    # Bedrock rejects an empty description, and all allow it to be left out.
    head = {"name": tool.name} | ({"description": tool.description} if tool.description else {})
    schema = tool.input_schema or {"type": "object"}
    match provider:
        case "openai-chat":
            return {"type": "function", "function": {**head, "parameters": schema}}
        case "openai-responses":
            return {"type": "function", **head, "parameters": schema}
        case "anthropic":
            return {**head, "input_schema": schema}
        case "gemini":
            # Its `parameters` takes only a subset of OpenAPI's schemas.
            return {"functionDeclarations": [{**head, "parametersJsonSchema": schema}]}
        case "bedrock":
            return {"toolSpec": {**head, "inputSchema": {"json": schema}}}
    return as_mcp(tool)
