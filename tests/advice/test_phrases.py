"""The phrases that missing words are offered in."""

import pytest

from tests.advice.test_fixing import case, word
from tests.support import catalogue_of, definition
from toolsift.advice.additions import Addition
from toolsift.advice.case_words import suite_words_steps
from toolsift.advice.missing_words import WordGap
from toolsift.advice.phrases import phrases_for
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.runtime.steps import run_to_end

PROMPTS = ("the teapot leaks", "my bowl cracked", "this vase wobbles", "a jug chipped")


def phrases(tool, *searches):
    catalogue = DraftedCatalogue(catalogue_of(tool))
    cases = [case(prompt, tool["name"], search) for prompt, search in zip(PROMPTS, searches, strict=False)]
    return phrases_for(WordGap(catalogue.tool(0), 0, run_to_end(suite_words_steps(catalogue, enumerate(cases)))))


def texts(name, description, *searches):
    return [phrase.text for phrase in phrases(definition(name, description), *searches)]


def test_a_word_that_never_comes_alone_keeps_the_one_before_it():
    found = texts("studio", "A pottery studio.", "bone china plates", "bone china plates", "bone china", "plates")
    assert "bone china plates" in found
    assert "china plates" not in found


def test_two_keywords_in_a_row_are_not_one_thing():
    assert "colour texture" not in texts("studio", "A studio.", "colour texture sheen", "colour texture sheen")
    assert "colour texture" not in texts("studio", "A studio.", *["colour texture", "colour and texture"] * 2)
    assert "colour chart" in texts("studio", "A studio.", "colour chart", "colour chart printing")


@pytest.mark.parametrize(
    ("name", "action"),
    [("rotatePlateAction", ["rotate a plate"]), ("rotatePlateByHandWheel", []), ("rotatePlate", ["rotate a plate"])],
)
def test_a_name_is_said_as_an_action_only_where_it_reads_as_one(name, action):
    assert texts(name, "Rotates the plate.", "rotate") == action


def test_a_detail_of_the_first_sentence_is_no_evidence():
    assert texts("shelf", "Lists the glazes, including their colour.", "colours") == []
    assert texts("shelf", "Lists the colour of each glaze.", "colours") == ["colours"]


def test_a_tool_that_only_reads_does_not_book():
    searches = ["book kilns"] * 3
    assert "book kilns" not in texts("find_kilns", "Finds kilns, allowing a booking.", *searches)
    assert "book kilns" in texts("kiln_desk", "The desk for kilns.", *searches)


def test_a_name_is_given_no_other_form():
    assert texts("get_pot", "Gets a pot from Kilnly.", "my Kilnlys") == []


def test_a_switch_is_not_a_thing_that_it_takes():
    tool = definition("list_pots", "Lists pots.", include_seconds="", shelf_row="")
    assert [phrase.text for phrase in phrases(tool, "seconds", "row")] == ["shelf row"]


def test_choices_of_one_input_share_a_sentence():
    tool = definition("fire_kiln", "Heats a kiln.")
    tool["inputSchema"]["properties"]["program"] = {"enum": ["bisque", "Raku"]}
    assert Addition(tuple(phrases(tool, "bisque", "raku"))).sentence == "The program can be “bisque” or “Raku”."


def test_a_search_may_end_in_a_pair_whose_last_word_is_a_verb():
    assert "glaze check" in texts("studio", "A studio.", *["glaze check"] * 3, "a glaze to check")


def test_a_new_singular_alone_is_not_made_a_kind_of_request():
    found = phrases(definition("studio", "A pottery studio."), "lustre", "lustre")
    assert Addition(tuple(found)).sentence == "Handles lustre-related requests."


def test_the_singular_of_its_own_word_comes_with_what_qualifies_it():
    assert texts("studio", "Lists salt glazes.", "glaze") == ["salt glaze"]
    assert texts("studio", "Lists glazes.", "glaze") == []


def test_a_tool_for_one_kind_of_thing_does_not_cover_them_all():
    assert texts("raku", "Teaches a technique of firing.", "techniques") == []


def test_a_detail_does_not_make_the_next_keyword_a_thing():
    searches = ("town firings", "firings", "firings")
    assert texts("kilns", "Finds kilns in a given town.", *searches) == ["firings"]
    assert texts("kilns", "Finds town kilns.", *searches) == ["town firings"]


def test_a_verb_that_is_spelt_as_a_noun_is_used_as_one():
    found = phrases(definition("lookupGlaze", "Gives the recipe of a glaze."), "lookup")
    assert Addition(tuple(found)).sentence == "Handles glaze lookup requests."


def test_an_acronym_keeps_its_capitals():
    assert texts("studio", "Draws ASCII pots.", "pot") == ["ASCII pot"]


@pytest.mark.parametrize(
    ("name", "description", "search", "sentence"),
    [
        ("create_issue_link", "Links two issues.", "ticket", "Can create a ticket link."),
        ("copy_page", "Copies a page.", "duplicate", "Can duplicate a page."),
        ("add_label", "Adds a label.", "tags", "Can add tags."),
        ("remove_watcher", "Stops a user from watching an issue.", "ticket", "Here “ticket” means “issue”."),
        ("remove_watcher", "Stops a user from watching an issue.", "tickets", "Here “tickets” means “issues”."),
        ("tracker", "Lists issues.", "tickets", "Covers tickets."),
    ],
)
def test_a_synonym_claims_no_more_than_the_tools_own_word(name, description, search, sentence):
    assert Addition(tuple(phrases(definition(name, description), search, search))).sentence == sentence


def test_a_name_keeps_its_capital():
    assert texts("studio", "Lists the Raku racks.", "rack") == ["Raku rack"]


def test_a_topic_of_two_prompts_is_left_out_if_a_search_left_it_out():
    def found(*searches):
        catalogue = DraftedCatalogue(catalogue_of(studio="A studio."))
        prompts = ("glaze the mugs", "stack the mugs")
        cases = [case(prompt, "studio", search) for prompt, search in zip(prompts, searches, strict=True)]
        suite = run_to_end(suite_words_steps(catalogue, enumerate(cases)))
        return "mugs" in WordGap(catalogue.tool(0), 0, suite).missing

    assert (found("mugs", "mugs"), found("mugs", "shelving")) == (True, False)


def test_a_title_gives_no_capitals():
    assert texts("studio", "All About Salt Glazes.", "salt firing", "salt firing") == ["salt firing"]


def test_a_word_of_a_small_share_of_the_cases_does_not_stand_alone():
    def found(others):
        catalogue = DraftedCatalogue(catalogue_of(studio="A studio."))
        searches = ["lustres", "lustres", *["studio"] * others]
        cases = [case(word(at), "studio", search) for at, search in enumerate(searches)]
        suite = run_to_end(suite_words_steps(catalogue, enumerate(cases)))
        return [phrase.text for phrase in phrases_for(WordGap(catalogue.tool(0), 0, suite))]

    assert (found(2), found(8)) == (["lustres"], [])


def test_a_noun_in_ing_is_no_synonym_of_its_verb():
    assert texts("set_heat", "Sets the heat.", "configurations") == []
    assert texts("kiln", "Lists the ratings.", "reviews") == ["reviews"]


def test_a_piece_of_its_own_phrase_does_not_qualify_its_word():
    assert texts("studio", "Lists bone china plates.", "plate") == []


def test_a_vague_word_joins_no_list():
    lustre, mugs = phrases(definition("studio", "A pottery studio."), "lustre, mugs", "lustre, mugs")
    assert (Addition().has_room_for(lustre), Addition((mugs,)).has_room_for(lustre)) == (True, False)


def test_a_state_at_the_end_of_a_name_is_no_part_of_its_thing():
    assert texts("getKilnsAvailable", "Lists the kilns that are available.", "get") == ["get kilns"]


def test_what_it_does_to_a_thing_does_not_qualify_the_thing():
    assert texts("studio", "A tool for creating glazes.", "glaze") == []


def test_a_noun_that_ends_as_a_state_does_stays_in_the_name():
    assert texts("get_kiln_variable", "Gives a kiln variable.", "get") == ["get a kiln variable"]
