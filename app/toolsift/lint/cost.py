"""What a definition costs in tokens, and the form in which each provider's API takes it."""

from typing import Any, NamedTuple

from toolsift.catalogue.snapshot import as_mcp
from toolsift.catalogue.tokens import estimate
from toolsift.catalogue.tool import Tool
from toolsift.errors import ToolsiftError
from toolsift.io.json_text import compact
from toolsift.text.wording import quoted

PROVIDERS: dict[str, str] = {
    "mcp": "MCP",
    "openai-chat": "OpenAI Chat Completions",
    "openai-responses": "OpenAI Responses",
    "anthropic": "Anthropic",
    "gemini": "Gemini",
    "bedrock": "Amazon Bedrock",
}


class Cost(NamedTuple):
    """A definition's estimated tokens, by part. Each part includes its key and punctuation."""

    name: int
    description: int
    schema: int

    @property
    def total(self) -> int:
        return self.name + self.description + self.schema


def breakdown(tool: Tool) -> Cost:
    # By ever longer beginnings of the definition, so that rounding cannot set the parts apart from the whole.
    named = estimate(compact({"name": tool.name})[:-1])
    described = estimate(compact({"name": tool.name, "description": tool.description})[:-1])
    return Cost(named, described - named, tool.estimated_tokens - described)


def output_tokens(tool: Tool) -> int:
    """Apart from `Cost`, since most hosts keep an output schema from the model."""
    schema = tool.output_schema
    return 0 if schema is None else estimate(compact({"outputSchema": schema}))


def check_provider(provider: str) -> None:
    if provider not in PROVIDERS:
        raise ToolsiftError(f"There is no provider called {quoted(provider)}. Choose from: {', '.join(PROVIDERS)}.")


def form_of(tool: Tool, provider: str) -> dict[str, Any]:
    """One entry of the provider's list of tools. Nothing is mended to fit its limits: that is for the findings."""
    check_provider(provider)
    # Bedrock rejects an empty description, and all allow it to be left out.
    head = {"name": tool.name}
    if tool.description:
        head["description"] = tool.description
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
