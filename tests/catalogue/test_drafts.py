from dataclasses import replace

import pytest

from tests.support import catalogue_of, definition, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.errors import ToolsiftError

MAIL, DOCS = source_of("mail", get="Gets", send="Sends"), source_of("docs", search="Searches")
PLAIN = DraftedCatalogue(Catalogue([MAIL, DOCS]))


def changed(catalogue, slot, **changes):
    draft = catalogue.draft(slot)
    return catalogue.with_draft(replace(draft, tool=replace(draft.tool, **changes)))


def test_a_draft_leaves_the_catalogue_under_it_alone():
    base = catalogue_of(definition("get", "Gets", id="The id"))
    reworded = base.tools[0].with_parameter_descriptions({"id": "New"})
    (tool,) = changed(DraftedCatalogue(base), 0, description="New", input_schema=reworded.input_schema).applied
    assert tool.definition == definition("get", "New", id="New")
    assert base.tools[0].definition == definition("get", "Gets", id="The id")


def test_typing_the_original_back_ends_the_draft():
    edited = changed(PLAIN, 0, description="New")
    assert [draft.kind for draft in edited.drafts] == ["edited"]
    assert len(changed(edited, 0, description="Gets").drafts) == 0


def test_a_schema_change_that_python_holds_equal_is_still_a_draft():
    catalogue = DraftedCatalogue(catalogue_of({"name": "get", "inputSchema": {"default": 1}}))
    assert len(changed(catalogue, 0, input_schema={"default": True}).drafts) == 1


def test_a_new_tool_goes_at_the_end_of_its_source_and_removing_it_leaves_nothing():
    added = PLAIN.with_draft(PLAIN.new_draft(Tool("reply", source="mail")))
    assert [tool.name for tool in added.applied] == ["get", "send", "reply", "search"]
    assert added.unused_tool_name("reply") == "reply_2"
    assert len(added.with_draft(replace(added.draft(3), removed=True)).drafts) == 0


def test_a_removed_tool_keeps_its_slot():
    removed = PLAIN.with_draft(replace(PLAIN.draft(0), removed=True))
    assert (len(removed), removed.slot_count, removed.tool(1).name) == (2, 3, "send")
    assert [tool.name for tool in removed.applied] == ["send", "search"]
    assert removed.token_change == -PLAIN.tool(0).estimated_tokens


def test_a_renamed_tool_is_found_by_its_new_name_only():
    renamed = changed(PLAIN, 0, name="fetch")
    assert renamed.find("fetch") == renamed.find("mail/fetch") == 0
    with pytest.raises(ToolsiftError, match="No tool is called get"):
        renamed.find("get")


def test_drafts_follow_their_source_as_it_is_closed_moved_or_renamed():
    drafts = changed(PLAIN, 0, description="New").drafts.including(PLAIN.new_draft(Tool("reply", source="mail")))
    assert DraftedCatalogue(Catalogue([DOCS]), drafts).shipping_by_slot == {}
    assert DraftedCatalogue(Catalogue([DOCS, MAIL]), drafts).tool(1).description == "New"
    renamed = DraftedCatalogue(Catalogue([MAIL.renamed("post")]), drafts.with_source_renamed("mail", "post"))
    assert [(tool.source, tool.description) for tool in renamed.applied] == [
        ("post", "New"),
        ("post", "Sends"),
        ("post", ""),
    ]
