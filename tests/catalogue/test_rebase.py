from tests.support import definition, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.edits import apply_edits, parse_edits
from toolsift.catalogue.rebase import rebased

OLD = source_of("s", definition("pay", "Pays.", amount="Cents"), ping="Pings.")


def after_reload(edit, *definitions, **descriptions):
    drafts = apply_edits(DraftedCatalogue(Catalogue([OLD])), parse_edits([edit]))
    return list(rebased(drafts, OLD, source_of("s", *definitions, **descriptions)))


def test_a_draft_whose_tool_is_unchanged_is_kept_quietly():
    (draft,) = after_reload({"tool": "ping", "description": "Mine."}, ping="Pings.", other="New.")
    assert (draft.tool.description, draft.conflict) == ("Mine.", "")


def test_each_kind_of_draft_is_retired_once_the_source_matches():
    assert after_reload({"tool": "ping", "description": "Mine."}, ping="Mine.") == []
    assert after_reload({"tool": "ping", "name": "check"}, check="Pings.") == []
    assert after_reload({"tool": "ping", "remove": True}, other="") == []
    assert after_reload({"tool": "fresh", "add": True, "description": "New."}, fresh="New.") == []


def test_a_draft_that_is_partly_shipped_keeps_the_rest():
    edit = {"tool": "pay", "description": "Mine.", "parameters": {"amount": "Euros"}}
    (draft,) = after_reload(edit, definition("pay", "Mine.", amount="Cents"))
    assert (draft.tool.parameters, draft.conflict) == ({"amount": "Euros"}, "")


def test_a_changed_original_is_a_conflict_that_keeps_both_texts():
    (draft,) = after_reload({"tool": "ping", "description": "Mine."}, ping="Theirs.")
    assert (draft.original.description, draft.tool.description) == ("Theirs.", "Mine.")
    assert "It used to say “Pings.”" in draft.conflict


def test_fields_that_the_draft_left_alone_follow_the_source():
    (draft,) = after_reload({"tool": "pay", "description": "Mine."}, definition("pay", "Pays.", total="Euros"))
    assert (draft.tool.description, draft.tool.parameters) == ("Mine.", {"total": "Euros"})
    assert "changed its inputs" in draft.conflict


def test_nothing_typed_is_lost_when_the_tool_or_the_input_goes():
    (draft,) = after_reload({"tool": "ping", "description": "Mine."}, other="")
    assert (draft.kind, draft.tool.description, bool(draft.conflict)) == ("new", "Mine.", True)
    (draft,) = after_reload({"tool": "pay", "parameters": {"amount": "Euros"}}, pay="Pays.")
    assert (draft.tool.parameters, bool(draft.conflict)) == ({"amount": "Euros"}, True)
