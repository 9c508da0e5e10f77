"""A text that others use is shown with all who use it, and changes only by agreement."""

import pytest

from tests.code.placing import patch_of, write_files
from tests.support import definition

OWNER = "Owner of the repository"
TOOLS = [definition(name, f"Does {name}.", owner=OWNER) for name in ("get", "drop", "fork")]
LOOP = f"""
TOOLS = [
    {{"name": n, "description": d, "inputSchema": {{"properties": {{"owner": {{"description": "{OWNER}"}}}}}}}}
    for n, d in [("get", "Does get."), ("drop", "Does drop."), ("fork", "Does fork.")]
]
"""
ZOD = f'const owner = z.string().describe("{OWNER}");\n' + "".join(
    f'server.tool("{name}", "Does {name}.", {{ owner }}, run);\n' for name in ("get", "drop", "fork")
)


def reword(tool, text="Whose it is"):
    return {"tool": tool, "parameters": {"owner": text}}


@pytest.mark.parametrize("files", [{"a.py": LOOP}, {"a.ts": ZOD}], ids=["loop", "constant"])
def test_it_changes_only_by_agreement(files, tmp_path):
    write_files(tmp_path, files)
    patch = patch_of(tmp_path, TOOLS, reword("drop"))
    assert (patch.diff, patch.shared[0].sharers) == ("", ["get", "fork"])
    assert patch.rest == [patch.shared[0].edit]
    agreed = patch_of(tmp_path, TOOLS, reword("drop"), agrees=True)
    assert (agreed.rest, agreed.diff.count("Whose it is")) == ([], 1)
    assert sorted(key.name for key, _ in agreed.sharers) == ["fork", "get"]


def test_the_same_draft_for_all_needs_no_agreement_but_one_for_most_does(tmp_path):
    write_files(tmp_path, {"a.ts": ZOD})
    patch = patch_of(tmp_path, TOOLS, *map(reword, ("get", "drop", "fork")))
    assert (len(patch.placed), patch.shared, patch.diff.count("Whose it is")) == (3, [], 1)
    patch = patch_of(tmp_path, TOOLS, *map(reword, ("get", "drop")))
    assert (patch.diff, len(patch.shared)) == ("", 2)


def test_drafts_that_differ_cannot_both_be_made(tmp_path):
    patch = patch_of(write_files(tmp_path, {"a.ts": ZOD}), TOOLS, reword("get"), reword("drop", "Other"), agrees=True)
    assert patch.diff == ""
    assert all("words it differently" in each.reason for each in patch.rest)
    assert len(patch.rest) == 2


def test_a_tool_that_was_not_found_and_a_nested_input_may_share_it_too(tmp_path):
    nested = definition("batch", "Batches.")
    nested["inputSchema"]["properties"]["all"] = {"items": {"properties": {"owner": {"description": OWNER}}}}
    write_files(tmp_path, {"a.ts": ZOD.partition('server.tool("drop"')[0]})
    (shared,) = patch_of(tmp_path, [*TOOLS[:2], nested], reword("get")).shared
    assert [each.partition(" (")[0] for each in shared.sharers] == ["drop", "batch"]


def test_a_constant_that_a_tool_outside_the_list_uses_is_shared(tmp_path):
    files = {
        "texts.py": 'ABOUT = "Does get."\n',
        "a.py": 'from texts import ABOUT\nTool(name="get", description=ABOUT)\n',
        "b.py": 'from texts import ABOUT\n\nTool(name="switched_off", description=ABOUT)\n',
    }
    (shared,) = patch_of(write_files(tmp_path, files), TOOLS[:1], {"tool": "get", "description": "Gets."}).shared
    assert shared.sharers == ["the description at b.py:3"]


def test_an_addition_beside_a_shared_part_goes_into_the_tools_own_string(tmp_path):
    code = 'NOTE = "It needs a token."\n' + "".join(
        f'Tool(name="{each}", description=f"Does it. {{NOTE}}")\n' for each in "ab"
    )
    tools = [definition(each, "Does it. It needs a token.") for each in "ab"]
    patch = patch_of(
        write_files(tmp_path, {"a.py": code}), tools, {"tool": "b", "description": "Does it. It needs a token. Fast."}
    )
    assert (patch.shared, '+Tool(name="b", description=f"Does it. {NOTE} Fast.")' in patch.diff) == ([], True)


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("a.ts", 'const V = "Reads orders.";\nserver.tool("a", V, {}, async () =>\n  db.read(V));'),
        ("a.py", 'T = "orders"\n@mcp.tool(description=f"Reads {T}.")\ndef a(): return f"select * from {T}"'),
    ],
)
def test_a_constant_that_the_program_also_uses_is_never_changed(file, code, tmp_path):
    edit = {"tool": "a", "description": "Reads purchases."}
    patch = patch_of(write_files(tmp_path, {file: code}), [definition("a", "Reads orders.")], edit, agrees=True)
    assert (patch.diff, patch.rest[0].reason) == (
        "",
        f"the words are in a constant that {file}:3 also uses, perhaps as a value",
    )


@pytest.mark.parametrize("twin", ["wiki_get", "fetch"])
def test_a_function_that_is_registered_twice_shares_even_a_first_description(twin, tmp_path):
    write_files(tmp_path, {"a.py": '@register_tool("get")\ndef get(most: int = Field(ge=1)):\n    """Gets."""'})
    tools = [definition(name, "Gets.", most="") for name in ("get", twin)]
    patch = patch_of(tmp_path, tools, {"tool": "get", "description": "Reads.", "parameters": {"most": "How many."}})
    assert (patch.diff, [each.sharers for each in patch.shared]) == ("", [[twin], [twin]])


def test_the_reason_names_all_who_share_it(tmp_path):
    names = [f"tool{at}" for at in range(12)]
    code = 'ABOUT = "Does it."\n' + "".join(f'Tool(name="{name}", description=ABOUT)\n' for name in names)
    tools = [definition(name, "Does it.") for name in names]
    patch = patch_of(write_files(tmp_path, {"a.py": code}), tools, {"tool": "tool0", "description": "New."})
    assert all(name in patch.rest[0].reason for name in names[1:])
