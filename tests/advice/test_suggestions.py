import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tests import strategies
from tests.support import catalogue_of, definition, select
from toolsift.advice.diagnosis import diagnose
from toolsift.advice.suggestions import shortfall, suggest
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.edits import apply_edits, edit_for, parse_edits
from toolsift.ranking.profile_files import builtin_ids


def drafted(catalogue, prompt, profile="verb-gate"):
    return [each.draft.tool for each in suggest(select(catalogue, prompt, profile), 0)]


@pytest.mark.parametrize("profile", builtin_ids())
@seed(4)
@settings(max_examples=40, deadline=None)
@given(catalogue=strategies.drafted_catalogues, prompt=strategies.prompts, top=st.integers(1, 3))
def test_the_promised_rank_is_the_rank_after_the_edit(profile, catalogue, prompt, top):
    selection = select(catalogue, prompt, profile, top=top)
    for slot in range(catalogue.slot_count):
        assert diagnose(selection, slot).reason
        for suggestion in suggest(selection, slot):
            drafts = catalogue.drafts.including(suggestion.draft)
            edits = [suggestion.edit if each.key == suggestion.draft.key else edit_for(each) for each in drafts]
            file = json.dumps({"edits": [edit.to_json() for edit in edits]})
            after = DraftedCatalogue(
                catalogue.base, apply_edits(DraftedCatalogue(catalogue.base), parse_edits(json.loads(file)))
            )
            kept = [each for source in after.base.sources for each in after.slots_of(source.name)]
            at = [each for each in kept if each not in after.removed].index(slot)
            rebuilt = select(after.applied, prompt, profile, top=top)
            assert (rebuilt.rank(at), at in rebuilt.sent) == (suggestion.rank, suggestion.is_sent)
            assert suggestion.rank < (selection.rank(slot) or catalogue.slot_count + 1)


def test_a_missing_phrase_goes_in_a_sentence_with_a_caveat():
    (suggestion,) = suggest(select(catalogue_of(refund="Refunds an order."), "I want my money back"), 0)
    assert suggestion.draft.tool.description == "Refunds an order. Use it when someone asks about “money back”."
    assert "if that is true of it" in suggestion.summary
    assert (suggestion.rank, suggestion.is_sent, suggestion.renames) == (1, True, False)


def test_a_name_is_spelled_out_before_it_is_changed():
    suggestions = suggest(select(catalogue_of(listPayRuns=""), "pay runs"), 0)
    assert "pay runs" in suggestions[0].draft.tool.description
    assert not suggestions[0].renames


def test_a_choice_of_an_input_is_mentioned():
    tool = definition("export", "Exports a sheet.")
    tool["inputSchema"]["properties"] = {"format": {"enum": ["pdf", "csv"]}}
    assert drafted(catalogue_of(tool), "as pdf")[0].description.endswith("Its format can be “pdf”.")


def test_another_form_of_the_opening_verb():
    assert drafted(catalogue_of(a="Translates text."), "translate this")[0].description == "Translate text."


def test_a_rename_mends_the_verb_and_warns():
    (suggestion,) = suggest(select(catalogue_of(post_delete="Deletes one."), "delete it"), 0)[:1]
    assert suggestion.edit.name == "delete_post"
    assert "breaks whatever uses the old one" in suggestion.summary


def test_no_rename_to_another_kind_of_verb():
    selection = select(catalogue_of(list_servers="Lists servers."), "delete the servers")
    assert suggest(selection, 0) == []
    assert shortfall(selection, 0, []).startswith("No description can help")


@pytest.mark.parametrize("profile", builtin_ids())
@pytest.mark.parametrize(
    "prompt",
    [
        "restart the machine",
        "deleting",
        "in Oslo for <account> 1042",
        'the one with "blue moon"',
        "when is it about the best",
        "a replica",
    ],
)
def test_what_is_never_added(profile, prompt):
    catalogue = catalogue_of(list_servers="Lists servers. Not for replicas.", a="x", b="y")
    text = " ".join(tool.description.lower() for tool in drafted(catalogue, prompt, profile))
    assert not [
        word for word in ("restart", "delet", "oslo", "account", "1042", "moon", "best", "“replica") if word in text
    ]


def test_the_object_of_a_search_that_starts_with_a_service_is_offered():
    tools = catalogue_of(desk_move_issue="Changes the status of an issue.", **{f"desk_a{n}": "" for n in range(6)})
    suggestions = suggest(select(tools, "desk close ticket", "claude-code"), 0)
    assert any(each.draft.tool.search_hint == "ticket" and each.rank == 1 for each in suggestions)
