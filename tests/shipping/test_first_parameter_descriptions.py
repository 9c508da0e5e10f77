"""A typed Python parameter gets its first description through Annotated, with the imports that it needs."""

import asyncio
import runpy

import pytest

from tests.code.placing import patch_of, write_files
from tests.support import definition
from toolsift.shipping.file_change import write_all

SDK = "from mcp.server.mcpserver import MCPServer\n"
TOOL = '''
server = MCPServer("hives")


@server.tool()
def weigh(hive: str, days: int | None = None) -> str:
    """Weighs.

    Args:
        hive: Which.
    """
'''
DOC = "Weighs.\n\n    Args:\n        hive: Which.\n    "
ANNOTATED = TOOL.replace("hive: str", 'hive: Annotated[str, Field(description="Its name.")]')


def patch_for(tmp_path, code, **parameters):
    write_files(tmp_path, {"a.py": code})
    tools = [definition("weigh", DOC, hive="", days="")]
    return patch_of(tmp_path, tools, {"tool": "weigh", "parameters": parameters or {"hive": "Its name."}})


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("imports", "expected"),
    [
        (SDK, f"from typing import Annotated\n\n{SDK}from pydantic import Field\n"),
        (
            f'"""Hives."""\nimport os  # Paths\nfrom uuid import UUID\n\n{SDK}\nfrom apiary import b\n',
            '"""Hives."""\nimport os  # Paths\nfrom typing import Annotated\nfrom uuid import UUID\n\n'
            f"{SDK}from pydantic import Field\n\nfrom apiary import b\n",
        ),
        (
            f"from typing import TYPE_CHECKING, Any\n{SDK}from pydantic import BaseModel\n",
            f"from typing import TYPE_CHECKING, Annotated, Any\n{SDK}from pydantic import BaseModel, Field\n",
        ),
        (
            f"from typing import (\n    Any,\n)\n{SDK}from pydantic import (\n    BaseModel,\n)\n",
            f"from typing import (\n    Annotated,\n    Any,\n)\n{SDK}"
            "from pydantic import (\n    BaseModel,\n    Field,\n)\n",
        ),
        (
            "from __future__ import annotations\n\nfrom .base import MCPServer\n",
            "from __future__ import annotations\n\nfrom typing import Annotated\n\nfrom pydantic import Field\n\n"
            "from .base import MCPServer\n",
        ),
        (f"from typing_extensions import Annotated\n{SDK}from pydantic import Field\n", None),
    ],
)
def test_the_imports_go_where_they_belong(tmp_path, imports, expected, newline):
    (change,) = patch_for(tmp_path, (imports + TOOL).replace("\n", newline)).changes
    assert change.new.decode() == ((expected or imports) + ANNOTATED).replace("\n", newline)


def test_the_sdk_then_serves_the_descriptions_and_nothing_else_changes(tmp_path):
    def served():
        (tool,) = asyncio.run(runpy.run_path(str(tmp_path / "a.py"))["server"].list_tools())
        return tool.model_dump(by_alias=True)

    patch = patch_for(tmp_path, SDK + TOOL, hive='Its "name".', days="How far back.")
    expected = served()
    expected["inputSchema"]["properties"]["hive"]["description"] = 'Its "name".'
    expected["inputSchema"]["properties"]["days"]["description"] = "How far back."
    write_all(patch.changes)
    assert served() == expected
    assert (tmp_path / "a.py").read_text().count("import Field") == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Annotated[str, MinLen(1)]", 'Annotated[str, MinLen(1), Field(description="Its name.")]'),
        ("t.Annotated[str, MinLen(1)]", 't.Annotated[str, MinLen(1), Field(description="Its name.")]'),
        ("str = Field(min_length=1)", 'str = Field(min_length=1, description="Its name.")'),
    ],
)
def test_an_annotation_or_a_field_that_is_there_is_used(tmp_path, old, new):
    code = f"from typing import Annotated\nfrom pydantic import Field\n{SDK}{TOOL}"
    (change,) = patch_for(tmp_path, code.replace("hive: str", f"hive: {old}")).changes
    assert change.new.decode() == code.replace("hive: str", f"hive: {new}")


def test_a_field_of_a_model(tmp_path):
    code = "from pydantic import BaseModel\nclass P(BaseModel):\n    hive: str\n"
    code += f'Tool("weigh", {DOC!r}, P.model_json_schema())'
    (change,) = patch_for(tmp_path, code).changes
    assert b'    hive: Annotated[str, Field(description="Its name.")]\n' in change.new.replace(b"'", b'"')


@pytest.mark.parametrize(
    "code",
    [
        f"from sqlmodel import Field\n{SDK}{TOOL}",
        f"{SDK}if TYPE_CHECKING:\n    from typing import Annotated\n{TOOL}",
        SDK + TOOL.replace("hive: str", "hive=''"),
        "from other import Other\n" + TOOL.replace("MCPServer", "Other"),
    ],
    ids=["another Field", "not imported at run time", "no type", "another framework"],
)
def test_where_it_might_break_the_server_it_is_left_with_the_true_reason(tmp_path, code):
    patch = patch_for(tmp_path, code)
    (edit,) = patch.rest
    assert (patch.changes, edit.reason) == (
        [],
        "it has no description yet, and where one goes depends on your framework",
    )
    assert "def weigh" in code.split("\n")[edit.place.line - 1]


def test_an_edit_that_is_left_moves_down_with_its_line(tmp_path):
    code = SDK + TOOL.replace("days: int | None = None", "days=1")
    patch = patch_for(tmp_path, code, hive="Its name.", days="How far back.")
    assert [each.place.line for each in (*patch.rest, *patch.rest_once_written)] == [7, 10]


def test_a_function_that_is_two_tools_changes_only_by_agreement(tmp_path):
    write_files(tmp_path, {"a.py": f'{SDK}{TOOL}\nserver.add_tool(weigh, name="scale")\n'})
    tools = [definition(name, DOC, hive="", days="") for name in ("weigh", "scale")]
    edits = [{"tool": name, "parameters": {"hive": "Its name."}} for name in ("weigh", "scale")]
    alone = patch_of(tmp_path, tools, edits[0])
    assert (alone.changes, [each.sharers for each in alone.shared]) == ([], [["scale"]])
    for patch in (patch_of(tmp_path, tools, edits[0], agrees=True), patch_of(tmp_path, tools, *edits)):
        assert ANNOTATED in patch.changes[0].new.decode()
