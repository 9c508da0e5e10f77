"""A wrong place is worse than none, so each of these changes nothing, and gives the reason and the nearest line."""

import pytest

from tests.code.placing import located, patch_of, write_files
from tests.support import definition
from toolsift import limits

TEXT = "Lists the hives of one apiary."
TOOL = definition("list_hives", TEXT)
REGISTERED = f'Tool(name="list_hives", description="{TEXT}")\n'


@pytest.mark.parametrize(
    ("files", "place", "reason"),
    [
        ({"a.py": f'\nABOUT = "{TEXT}"\n'}, "a.py:2", "the code has no tool of this name"),
        ({"a.py": f'def list_hives():\n    """{TEXT}"""\n'}, "a.py:2", "nothing is seen to register it"),
        ({"a.py": f'@mcp.resource("x")\ndef list_hives():\n    """{TEXT}"""\n'}, "a.py:3", "no tool of this name"),
        ({"a.py": f'@app.command()\ndef list_hives():\n    """{TEXT}"""\n'}, "a.py:3", "nothing is seen to register"),
        (
            {"a.py": '@my_tool("list_hives")\ndef list_hives():\n    """Shows hives."""\n'},
            "a.py:3",
            "says this already",
        ),
        ({"a.ts": 'server.tool("list_hives", "Shows hives.", {}, run)'}, "a.ts:1", "says this already"),
        ({"a.py": REGISTERED, "b.py": REGISTERED}, "a.py:1", "defined in the same way at a.py:1 and b.py:1"),
        ({"a.py": 'Tool(name="list_hives",\n description=load())'}, "a.py:2", "made at run time"),
        ({"a.py": 'Tool(name="list_hives", description=read("a.md"))'}, "a.py:1", "made at run time"),
        ({"a.py": 'Tool(name="list_hives", description="Old.")'}, "a.py:1", "says something else there"),
        ({"a.py": 'Tool(name="list_hives", description="Shows hives.")'}, "a.py:1", "says this already"),
        (
            {"a.py": f'@mcp.tool(description=load())\ndef list_hives():\n    """{TEXT}"""\n'},
            "a.py:1",
            "made at run time",
        ),
        (
            {"a.py": 'Tool(name="list_hives", description="Newer.")', "docs.py": f'DOCS = {{"list_hives": "{TEXT}"}}'},
            "a.py:1",
            "says something else there",
        ),
        (
            {"a.py": 'Tool(name="list_hives", description=f"{verb()} the hives of one apiary.")'},
            "a.py:1",
            "the draft changes “Lists”, which is filled in at run time",
        ),
        (
            {"a.py": f'ABOUT = "{TEXT}"\ndef make(ABOUT):\n    Tool(name="list_hives", description=ABOUT)'},
            "a.py:3",
            "run time",
        ),
        ({"src/a.ts": "", "dist/a.js": REGISTERED}, "None", "not searched: dist is build output"),
        (
            {"a.rb": REGISTERED},
            "None",
            "the folder has no code in Python, TypeScript, JavaScript, Go, Rust, C# or Java",
        ),
        ({"a.py": REGISTERED.encode() + b"\0"}, "None", "a.py is not valid text"),
        ({"a.js": REGISTERED.strip() + "a;" * 30_000}, "None", "a.js is minified"),
        ({"a.py": REGISTERED + "\n" * limits.CODE_FILE_BYTES}, "None", "a.py is larger than 4 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_certain_is_left(files, place, reason, tmp_path):
    patch = patch_of(write_files(tmp_path, files), [TOOL], {"tool": "list_hives", "description": "Shows hives."})
    (left,) = patch.rest
    assert (patch.diff, str(left.place)) == ("", place)
    assert reason in left.reason


def test_names_schemas_and_whole_tools_are_left_with_the_tools_line(tmp_path):
    write_files(tmp_path, {"a.py": f'\n{REGISTERED}Tool(name="old", description="Old.")'})
    edits = [
        {"tool": "list_hives", "name": "hives", "input_schema": {"type": "object", "required": []}},
        {"tool": "old", "remove": True},
        {"tool": "new", "add": True, "description": "New."},
    ]
    patch = patch_of(tmp_path, [TOOL, definition("old", "Old.")], *edits)
    assert [(each.label, str(each.place)) for each in patch.rest] == [
        ("list_hives: name", "a.py:2"),
        ("list_hives: input schema", "a.py:2"),
        ("old: removed tool", "a.py:3"),
        ("new: new tool", "None"),
    ]


def test_tools_of_one_function_name_are_told_apart_by_their_prefix(tmp_path):
    code = '@mcp.tool\ndef search():\n    """Searches."""\n'
    write_files(tmp_path, {"bees.py": code, "honey.py": code})
    found = located(tmp_path, definition("honey_search", "Searches."), definition("bees_search", "Searches."))
    assert {name: each.place.file for name, each in found.items()} == {
        "honey_search": "honey.py",
        "bees_search": "bees.py",
    }


@pytest.mark.parametrize(
    "trouble",
    [
        "def broken(:\n",
        "A = B\nB = A\n",
        "def f():\n    return f() + f()\nA = f()\n",
        f"A = {'(' * 3000}1{')' * 3000}\n",
    ],
    ids=["syntax", "cycle", "recursion", "depth"],
)
def test_one_bad_tool_does_not_hide_the_rest(trouble, tmp_path):
    write_files(tmp_path, {"a.py": f'{REGISTERED}Tool(name="bad", description=A, inputSchema=A)\n{trouble}'})
    tools = [definition("bad", "Bad.", one="One."), TOOL]
    patch = patch_of(tmp_path, tools, *({"tool": each["name"], "description": "New."} for each in tools))
    assert ([each.key.name for each in patch.placed], [each.key.name for each in patch.rest]) == (
        ["list_hives"],
        ["bad"],
    )


def test_the_last_word_of_a_name_is_not_enough_to_find_a_tool(tmp_path):
    write_files(tmp_path, {"wasp_nests.py": '@mcp.tool\ndef get():\n    """Gets a nest."""\n'})
    found = located(tmp_path, definition("bees_get", "Gets a bee."), definition("wasp_nests_get", "Older words."))
    assert {name: each.place for name, each in found.items()} == {
        "bees_get": None,
        "wasp_nests_get": ("wasp_nests.py", 3),
    }
    same = [{"tool": name, "description": "Finds."} for name in ("a_get", "b_get")]
    write_files(tmp_path, {"x.py": 'Tool(name="get", description="A.")\nTool(name="get", description="B.")'})
    assert patch_of(tmp_path, [definition("a_get", "A."), definition("b_get", "B.")], *same).rest == []


def test_a_docstring_is_not_left_to_start_with_its_sections(tmp_path):
    write_files(tmp_path, {"a.py": f'@tool\ndef list_hives(a):\n    """{TEXT}\n\n    Args:\n        a: A.\n    """'})
    patch = patch_of(tmp_path, [TOOL], {"tool": "list_hives", "description": ""})
    assert (patch.diff, "next section" in patch.rest[0].reason) == ("", True)


@pytest.mark.parametrize("name", ["name", "type", "description", "title"])
def test_a_parameter_may_have_the_name_of_a_keyword(name, tmp_path):
    schema = f'{{ type: "object", properties: {{\n{name}: {{ type: "string" }} }} }}'
    code = f'tool({{ name: "a", description: "Same.", inputSchema: {schema} }})'
    write_files(tmp_path, {"a.ts": code})
    assert located(tmp_path, definition("a", "Same.", **{name: "Same."}))["a"].of(f"parameter {name}").text is None
    patch = patch_of(tmp_path, [definition("a", "Same.", **{name: ""})], {"tool": "a", "parameters": {name: "New."}})
    assert f'+{name}: {{ type: "string", description: "New." }}' in patch.diff
