"""Each claim that the notes in resources/samples/samples.toml make."""

import pytest

import toolsift
from tests.support import select, sent
from toolsift.catalogue.samples import samples
from toolsift.ranking.query import WordUse
from toolsift.ranking.verbs import Verb, verb_of

SAMPLES = {sample.id: sample for sample in samples()}


def selection_for(sample_id, number, **options):
    sample = SAMPLES[sample_id]
    return select(toolsift.load(sample.path), sample.prompts[number].text, **options)


def names(selection):
    return [name for name, _ in sent(selection)]


def test_a_new_prompt_needs_a_test_here():
    counts = [(sample.id, len(sample.prompts)) for sample in samples()]
    assert counts == [("mail", 5), ("payables-vague", 3), ("payables-clear", 3)]


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_sample_loads_with_no_problems(sample):
    assert toolsift.load(SAMPLES[sample].path).problems == ()


def test_the_mail_fetcher_is_gated_then_eighteenth_then_fourth():
    catalogue, prompt = toolsift.load(SAMPLES["mail"].path), SAMPLES["mail"].prompts[0].text
    tool = catalogue.find("MAIL_FETCH_EMAILS")
    edits = [{"tool": tool.name, "description": f"{tool.description} It can search the inbox by subject."}]

    def hit(profile, edits=()):
        return toolsift.Selector(catalogue, profile, edits=edits).select(prompt).explain(tool.name)

    assert hit("verb-gate-strict").stage == hit("verb-gate-strict", edits).stage == "gated"
    assert (hit("verb-gate").rank, hit("verb-gate", edits).rank) == (18, 4)
    assert (hit("verb-gate").stage, hit("verb-gate", edits).stage) == ("below-cut", "sent")


def test_twelve_list_tools_are_sent_on_their_verb_alone():
    selection = selection_for("mail", 1)
    assert [verb_of(name).verb for name in names(selection)] == [Verb.LIST] * 12
    assert all(map(selection.on_verb_alone, selection.sent))


def test_two_intents_let_both_kinds_through():
    selection = selection_for("mail", 2)
    assert [cue.verb for cue in selection.verb_cues] == [Verb.SEND, Verb.DELETE]
    assert {verb_of(name).verb for name in names(selection)} - {Verb.NEUTRAL} == {Verb.SEND, Verb.DELETE}


def test_msg_is_in_no_tool_but_its_expansion_is():
    query = selection_for("mail", 3).query
    assert [(word.use, word.expansion) for word in query.words if word.text == "msg"] == [
        (WordUse.UNKNOWN, ("message",))
    ]
    assert "message" in query.known_terms


def test_no_mail_tool_is_urgent():
    selection = selection_for("mail", 4)
    assert (selection.sent, selection.fallback) == ([], True)


def test_the_vague_connector_has_nothing_that_approves():
    selection = selection_for("payables-vague", 1)
    assert (names(selection), selection.fallback) == (["process_item"], True)


@pytest.mark.parametrize(
    ("sample", "number", "winner"),
    [
        ("payables-vague", 0, "search_policies"),
        ("payables-vague", 2, "run_query"),
        ("payables-clear", 0, "get_vendor"),
        ("payables-clear", 1, "list_invoices"),
        ("payables-clear", 2, "search_policies"),
    ],
)
def test_the_tool_that_a_payables_note_names_wins_outright(sample, number, winner):
    selection = selection_for(sample, number)
    (name, score), (_, next_score), *_ = sent(selection)
    assert (name, selection.fallback) == (winner, False)
    assert score > next_score
    assert winner in SAMPLES[sample].prompts[number].note


def test_both_connectors_are_asked_the_same_question():
    assert SAMPLES["payables-vague"].prompts[0].text == SAMPLES["payables-clear"].prompts[0].text
