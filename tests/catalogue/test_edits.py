import json

import pytest
from hypothesis import given

from tests import strategies
from tests.support import definition, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.edits import apply_edits, edits_text, load_edits, parse_edits
from toolsift.errors import ToolsiftError
from toolsift.io.guard import WriteGuard

PLAIN = DraftedCatalogue(
    Catalogue(
        [
            source_of("mail", definition("get", "Gets", id="The id"), search="Mail"),
            source_of("docs", definition("twin", "One"), definition("twin", "Two"), search="Docs"),
        ]
    )
)


def after(*edits, catalogue=PLAIN):
    return DraftedCatalogue(catalogue.base, apply_edits(catalogue, parse_edits({"edits": list(edits)})))


def shipped(catalogue):
    return [(tool.source, json.dumps(tool.definition)) for tool in catalogue.applied]


@given(strategies.drafted_catalogues)
def test_any_drafts_come_back_from_their_document(drafted):
    document = json.loads(edits_text(drafted.drafts))
    loaded = after(*document["edits"], catalogue=DraftedCatalogue(drafted.base))
    assert shipped(loaded) == shipped(drafted)
    assert json.loads(edits_text(loaded.drafts)) == document


@pytest.mark.parametrize("text", ["", " café\u00a0👩‍🔬\r\n\u2028\0", "half a pair \ud83d", "\\\ud83d"], ids=ascii)
def test_any_text_comes_back_from_the_file(tmp_path, text):
    drafts = after({"tool": "get", "name": text, "description": text, "parameters": {"id": text}}).drafts
    WriteGuard().write(tmp_path / "edits.json", edits_text(drafts))
    (draft,) = load_edits(tmp_path / "edits.json", PLAIN)
    assert (draft.tool.name, draft.tool.description, draft.tool.parameters) == (text, text, {"id": text})


@pytest.mark.parametrize(
    "edit",
    [
        {"tool": "get", "source": "mail", "description": ""},
        {"tool": "get", "source": "mail", "name": "fetch", "parameters": {"id": "New"}},
        {"tool": "get", "source": "mail", "input_schema": {}},
        {"tool": "twin", "source": "docs", "occurrence": 2, "remove": True},
        {"tool": "new", "source": "docs", "add": True, "description": "New", "input_schema": {"type": "object"}},
    ],
    ids=str,
)
def test_only_what_changed_is_written(edit):
    assert json.loads(edits_text(after(edit).drafts)) == {"edits": [edit]}


def test_a_later_edit_continues_an_earlier_one_by_either_name():
    drafted = after(
        {"tool": "get", "name": "fetch"},
        {"tool": "fetch", "description": "New"},
        {"tool": "get", "parameters": {"id": "An id"}},
        {"tool": "mail/reply", "add": True},
        {"tool": "reply", "description": "Replies"},
    )
    assert [tool.definition for tool in drafted.applied.source("mail").tools] == [
        definition("fetch", "New", id="An id"),
        definition("search", "Mail"),
        definition("reply", "Replies"),
    ]


def test_a_named_source_is_the_only_one_searched_even_where_names_hold_slashes():
    sources = [source_of("a", definition("b/get"), definition("a/b/put")), source_of("a/b", get="")]
    catalogue = DraftedCatalogue(Catalogue(sources))
    assert after({"tool": "get", "source": "a/b", "remove": True}, catalogue=catalogue).removed == [2]
    with pytest.raises(ToolsiftError, match="No tool is called a/b/put"):
        after({"tool": "put", "source": "a/b", "remove": True}, catalogue=catalogue)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"tool": "gett"}, "edit 2: No tool is called gett. Did you mean get?"),
        ({"tool": "get", "source": "docs"}, "No tool is called docs/get"),
        ({"tool": "search"}, "Write mail/search or docs/search"),
        ({"tool": "twin"}, "its source has 2 tools of that name"),
        ({"tool": "twin", "occurrence": 3}, "no occurrence 3"),
        ({"tool": "get", "source": "post"}, "No source is called post. The sources are: mail and docs."),
        ({"tool": "get", "parameters": {"ids": "New"}}, "get has no input called ids. Did you mean id?"),
        ({"tool": "new", "add": True}, 'Give the new tool new a "source"'),
        ({"tool": "get", "add": True, "remove": True}, "cannot both add and remove"),
        ({"tool": "get", "descripton": "New"}, "edits[1].descripton is not a known field. Use one of: tool,"),
        ({"tool": "get", "description": 5}, "edits[1].description should be a valid string, not 5."),
        ({"description": "New"}, "edits[1].tool is missing."),
        ("get", "edits[1] should be an object"),
    ],
    ids=str,
)
def test_an_edit_that_does_not_fit_is_refused_with_the_cause(edit, message):
    with pytest.raises(ToolsiftError) as refusal:
        after({"tool": "get", "description": "Fine"}, edit)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    "edit",
    [
        {"tool": "twin", "occurrence": 1, "description": "The first"},
        {"tool": "twin", "occurrence": 2, "remove": True},
        {"tool": "get", "name": "fetch"},
        {"tool": "get", "add": True, "description": "Another", "input_schema": {}},
    ],
    ids=str,
)
def test_the_drafts_of_one_source_fit_its_tools_under_any_name(edit):
    source = source_of("mail", definition("twin", "One"), definition("twin", "Two"), get="Gets")
    drafted = after(edit, catalogue=DraftedCatalogue(Catalogue([source])))
    assert json.loads(edits_text(drafted.drafts, [source])) == {"edits": [edit]}
    exported = after(edit, catalogue=DraftedCatalogue(Catalogue([source.renamed("tools")])))
    assert [tool.definition for tool in exported.applied] == [tool.definition for tool in drafted.applied]


def test_with_several_sources_each_is_named_and_a_missing_one_says_how_to_mend_it():
    text = edits_text(after({"tool": "get", "description": "New"}).drafts, PLAIN.base.sources)
    exported = DraftedCatalogue(Catalogue([PLAIN.base.sources[0].renamed("tools")]))
    with pytest.raises(ToolsiftError, match=r"No source is called mail\. The sources are: tools\. .* mail=FILE"):
        after(*json.loads(text)["edits"], catalogue=exported)
