import pytest

from tests.support import composio
from toolsift.catalogue.readers.documents import read_document
from toolsift.catalogue.tool import Tool
from toolsift.lint.cost import PROVIDERS, form_of


@pytest.mark.parametrize("provider", PROVIDERS)
def test_each_form_reads_back_as_the_same_tool(provider):
    tools = composio().tools
    (source,) = read_document([form_of(tool, provider) for tool in tools], "back")
    assert [tool.name for tool, back in zip(tools, source.tools, strict=True) if not back.reads_as(tool)] == []


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_bare_tool_gets_the_least_schema_that_providers_take(provider):
    (source,) = read_document([form_of(Tool("ping"), provider)], "back")
    assert source.tools[0].reads_as(Tool("ping", "", {"type": "object"}))
