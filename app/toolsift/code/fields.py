"""The texts of a tool that can be found in code, each under the name that the author sees."""

from toolsift.catalogue.tool import Tool

DESCRIPTION, HINT = "description", "search hint"


def parameter_field(name: str) -> str:
    return f"parameter {name}"


def texts_of(tool: Tool) -> dict[str, str]:
    parameters = {parameter_field(name): text for name, text in tool.parameters.items()}
    return {DESCRIPTION: tool.description, HINT: tool.search_hint, **parameters}
