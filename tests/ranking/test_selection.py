"""What a selection says about the prompt and about each tool."""

from dataclasses import replace

import pytest
from hypothesis import given

from tests import strategies
from tests.support import catalogue_of, select
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.query import WordUse
from toolsift.ranking.reasons import fallback_warning, reason_for

CATALOGUE = catalogue_of(
    list_mail="Lists the mail.",
    list_labels="",
    list_drafts="",
    other="Any message or mail",
    delete_mail="mail",
    delete_label="",
    ping="",
)


def test_each_word_of_the_prompt_has_its_place_and_its_use():
    words = select(CATALOGUE, "é The Mail msg").query.words
    assert [(word.text, word.start, word.end, word.use, word.expansion) for word in words] == [
        ("The", 2, 5, WordUse.IGNORED, ()),
        ("Mail", 6, 10, WordUse.SEARCHED, ()),
        ("msg", 11, 14, WordUse.UNKNOWN, ("message",)),
    ]


def test_matched_words_and_the_verb_are_marked_in_their_series():
    selection = select(CATALOGUE, "find the mail")
    assert selection.series == ["name", "description", "verb"]
    assert selection.name_marks(0) == [(0, 4, 2), (5, 9, 0)]
    assert selection.name_marks(4) == [(7, 11, 0)]
    assert selection.marks("Lists the MAIL.", "description") == [(10, 14, 1)]
    assert selection.marks("mail", "parameter_descriptions") == []
    assert select(CATALOGUE, "list").name_marks(0) == [(0, 4, 0)]


@pytest.mark.parametrize(
    ("tool", "words"),
    [
        ("list_mail", "Sent, 1st of 2."),
        ("list_labels", "Sent, 2nd of 2. It scores on its verb alone"),
        ("list_drafts", "it is 3rd, and the host sends 2. It ties with the last tool sent, at 3,"),
        ("other", "it is 4th, and the host sends 2. Its score is 2 below"),
        ("delete_mail", "its name says Delete, but the prompt wants to List (“find”)."),
        ("delete_mail", "Without that rule it would be 4th."),
        ("delete_label", "Without that rule it would still have no score."),
        ("ping", "No score: none of the prompt’s words"),
    ],
)
def test_the_verdict_gives_the_cause(tool, words):
    selection = select(CATALOGUE, "find mail", top=2)
    assert words in reason_for(selection, selection.catalogue.find(tool))


def test_verdicts_under_departures_and_drafts():
    assert "verb alone" in reason_for(select(CATALOGUE, "find mail", what_if={"admission.require_match": True}), 1)
    assert "come to −1" in reason_for(
        select(CATALOGUE, "find mail", what_if={"verbs.gate": False, "fields.name": 0}), 4
    )
    exact_first = select(CATALOGUE, "find mail", top=2, what_if={"verbs.exact_first": True, "fields.description": 9})
    assert "that the prompt wants take every place" in reason_for(exact_first, 3)
    assert "no word that this host can use" in reason_for(select(CATALOGUE, "the"), 0)
    drafted = DraftedCatalogue(CATALOGUE)
    removed = drafted.with_draft(replace(drafted.draft(0), removed=True))
    assert reason_for(select(removed, "find mail"), 0).startswith("Removed by a draft")


@given(strategies.drafted_catalogues, strategies.prompts)
def test_the_would_be_rank_is_the_rank_with_the_gate_off(catalogue, prompt):
    gated, ungated = select(catalogue, prompt), select(catalogue, prompt, what_if={"verbs.gate": False})
    slots = range(catalogue.slot_count)
    assert list(map(gated.ungated_rank, slots)) == list(map(ungated.rank, slots))


def test_a_thin_result_warns_that_everything_is_sent():
    assert fallback_warning(select(CATALOGUE, "ping")).startswith(
        "Only 1 result. With fewer than 3, the host sends the whole catalogue: 7 tools"
    )
    assert fallback_warning(select(CATALOGUE, "weather")).startswith("No results.")
    assert fallback_warning(select(CATALOGUE, "find mail")) == fallback_warning(select(CATALOGUE, " ")) == ""
