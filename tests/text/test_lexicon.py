import pytest

from toolsift.ranking.verbs import NAME_SEGMENTS, PROMPT_WORDS
from toolsift.text import verbs


def test_each_verb_of_the_verb_gate_has_the_same_kind_here():
    for word, verb in (NAME_SEGMENTS | PROMPT_WORDS).items():
        assert verbs.VERB_KINDS[word] == verb.name.lower()
    assert NAME_SEGMENTS.keys() >= verbs.NAME_VERBS


def test_no_verb_both_reads_and_writes_and_each_is_found():
    assert verbs.READING_VERBS.isdisjoint(verbs.WRITING_VERBS)
    for verb in verbs.READING_VERBS | verbs.WRITING_VERBS:
        assert verbs.base_verb(verb.upper()) == verb


@pytest.mark.parametrize(
    ("description", "verb"),
    [
        ("Modifies a file.", "modify"),
        ("Tool to fetch a page.", "fetch"),
        ("[Requires login] Deletes a post.", "delete"),
        ("An unsent draft of Google Search.", ""),
        ("Returns a pull request.", ""),
    ],
)
def test_the_opening_verb(description, verb):
    assert verbs.opening_verb(description) == verb


@pytest.mark.parametrize(
    ("name", "description", "verb"),
    [("post_get", "Gets a post.", "get"), ("post_get", "", ""), ("pull_request_merge", "", "merge")],
)
def test_the_verb_of_a_name(name, description, verb):
    assert verbs.name_verb(name, description) == verb


def test_only_what_a_tool_does_can_be_said_of_it():
    assert {"find", "show"} <= verbs.true_verbs("lookup_order", "Searches orders.")
    assert "return" not in verbs.true_verbs("get_order", "Gets an order.")
    assert "delete" not in verbs.true_verbs("archive_order", "Archives an order.")
    assert "show" not in verbs.true_verbs("open_ticket", "Opens a ticket.")


def test_a_location_is_no_action():
    assert (verbs.implies_action("deletion"), verbs.implies_action("location")) == (True, False)
