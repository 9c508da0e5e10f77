import pytest

import toolsift
from tests.support import definition, write_json

TOOLS = [definition("list_labels"), definition("get_mail"), definition("delete_mail"), definition("ping")]


def test_every_public_name_exists_and_no_other_is_invented():
    assert all(hasattr(toolsift, name) for name in toolsift.__all__)
    assert not hasattr(toolsift, "Ranker")
    assert toolsift.profiles()[:2] == ["verb-gate", "verb-gate-strict"]


def test_a_file_a_list_and_an_envelope_rank_alike(tmp_path):
    for tools in (toolsift.load(write_json(tmp_path / "tools.json", TOOLS)), iter(TOOLS), {"tools": TOOLS}):
        ranking = toolsift.Selector(tools).select("find mail")
        assert [(hit.name, hit.rank, hit.score) for hit in ranking.ranked] == [
            ("get_mail", 1, 4),
            ("list_labels", 2, 3),
        ]
        assert ranking.tools == [hit.tool for hit in ranking.ranked]
        assert (ranking.verbs, ranking.gated, ranking.fallback) == (["list"], 1, True)


def test_any_tool_can_be_explained():
    ranking = toolsift.Selector(TOOLS).select("find mail", top=1)
    hits = [ranking.explain(tool["name"]) for tool in TOOLS]
    assert [(hit.stage, hit.rank) for hit in hits] == [
        ("below-cut", 2),
        ("sent", 1),
        ("gated", None),
        ("no-score", None),
    ]
    assert hits[2].components == (("name", 3), ("description", 0), ("verb", -2))
    assert hits[2].reason.startswith("Gated out")


def test_edits_are_a_file_its_document_or_its_entries(tmp_path):
    entries = [{"tool": "ping", "description": "The inbox"}]
    path = write_json(tmp_path / "edits.json", {"edits": entries})
    for edits in (path, str(path), {"edits": entries}, entries):
        assert [tool.name for tool in toolsift.Selector(TOOLS, edits=edits).select("inbox").tools] == ["ping"]
    assert TOOLS[3] == definition("ping")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: toolsift.Selector("tools.json"), "Open it first"),
        (lambda: toolsift.Selector([print]), "it is a Python builtin_function_or_method, not a tool's definition"),
        (lambda: toolsift.Selector(TOOLS, "unknown"), "no profile called unknown"),
        (lambda: toolsift.Selector(TOOLS, edits=[{"tool": "pong"}]), "Did you mean ping"),
        (lambda: toolsift.Selector(TOOLS).select("mail", top=0), "at least 1"),
        (lambda: toolsift.Selector(TOOLS).select("x" * 100_001), "limit is 100,000"),
        (lambda: toolsift.Selector(TOOLS).select("mail").explain("pong"), "No tool is called pong"),
    ],
)
def test_every_mistake_is_a_toolsift_error(call, cause):
    with pytest.raises(toolsift.ToolsiftError, match=cause):
        call()
