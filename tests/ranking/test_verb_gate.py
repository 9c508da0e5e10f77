"""The host's rules one at a time, then their known consequences."""

import pytest
from hypothesis import given

from tests import strategies
from tests.ranking import plain_verb_gate as plain
from tests.support import INBOX_PROMPT, catalogue_of, composio, select, sent
from toolsift.ranking.selection import Stage
from toolsift.ranking.verbs import Verb, verb_of

JOBS_PROMPT = "find job opportunities from the last 5 days"
MAIL = catalogue_of(get_mail="")


@pytest.mark.parametrize("profile", ["verb-gate", "verb-gate-strict"])
@given(strategies.catalogues, strategies.prompts, strategies.tops)
def test_it_agrees_with_a_plain_implementation(profile, catalogue, prompt, top):
    selection = select(catalogue, prompt, profile, top=top)
    tools = [(tool.name, tool.description) for tool in catalogue]
    assert (sent(selection), selection.gated) == plain.rank(tools, prompt, top, strict=profile.endswith("strict"))


@pytest.mark.parametrize(("catalogue", "prompt"), [(MAIL, ""), (MAIL, " \n"), (catalogue_of(), "get mail")])
def test_a_blank_prompt_or_an_empty_catalogue_selects_nothing(catalogue, prompt):
    selection = select(catalogue, prompt)
    assert (selection.sent, selection.gated) == ([], 0)


def test_words_are_not_stemmed_or_split_at_capitals():
    catalogue = catalogue_of(one="invoices", two="getInvoice", three="An INVOICE-number", four="invoice2")
    assert sent(select(catalogue, "invoice")) == [("three", 1)]


@pytest.mark.parametrize("profile", ["verb-gate", "verb-gate-strict"])
@pytest.mark.parametrize("intent", plain.PROMPT_WORDS)
def test_an_intent_accepts_its_own_verb_and_only_list_accepts_another(profile, intent):
    catalogue = catalogue_of(**dict.fromkeys([*plain.NAME_SEGMENTS, "neutral"], "mail"))
    accepted = {intent, "neutral"} | ({"read"} if (profile, intent) == ("verb-gate", "list") else set())
    selection = select(catalogue, f"{intent} mail", profile)
    assert {name for name, _ in sent(selection)} == accepted
    assert selection.gated == len(catalogue) - len(accepted)


def test_with_no_intent_every_tool_passes_and_none_has_a_bonus():
    catalogue = catalogue_of(delete_mail="", list_mail="", list_labels="")
    assert sent(select(catalogue, "mail")) == [("delete_mail", 3), ("list_mail", 3)]


def test_stop_words_and_single_characters_are_no_terms_but_verbs_are():
    assert select(MAIL, f"{plain.STOP_WORDS} x 5 Find v2 find").query.terms == ["find", "v2"]


@pytest.mark.parametrize(("short", "long"), plain.EXPANSIONS.items())
def test_an_expansion_keeps_the_short_form(short, long):
    assert select(MAIL, short.upper()).query.terms == [short, *long.split()]


def test_new_sets_an_intent_and_is_not_a_term():
    assert sent(select(catalogue_of(new_issue="A new issue", other="new"), "new")) == [("new_issue", 3)]


def test_a_term_counts_once_a_field_and_may_count_in_both():
    catalogue = catalogue_of(other="message message", message_message="", a_message="message")
    assert sent(select(catalogue, "msg msg")) == [("a_message", 4), ("message_message", 3), ("other", 1)]


def test_the_verb_bonus():
    catalogue = catalogue_of(delete_mail="", mail="", get_mail="", list_mail="")
    assert select(catalogue, "find mail").scores.tolist() == [3 - 2, 3, 3 + 1, 3 + 3]
    assert select(catalogue, "find and view mail").scores.tolist() == [3 - 2, 3, 3 + 3, 3 + 3]


def test_ties_stay_in_catalogue_order_and_the_cut_is_at_twelve():
    names = [f"tool{number}" for number in range(30, 0, -1)]
    catalogue = catalogue_of(**dict.fromkeys(names, "mail"))
    assert [name for name, _ in sent(select(catalogue, "mail"))] == names[:12]
    assert [name for name, _ in sent(select(catalogue, "mail", top=25))] == names[:25]


@pytest.mark.parametrize(("prompt", "fallback"), [("none", True), ("one", True), ("two", True), ("three", False)])
def test_fewer_than_three_results_are_not_trusted(prompt, fallback):
    assert select(catalogue_of(a="one two three", b="two three", c="three"), prompt).fallback is fallback


def test_with_equal_overlap_the_exact_verb_leads():
    assert sent(select(catalogue_of(get_mail="", list_mail=""), "find mail")) == [("list_mail", 6), ("get_mail", 4)]


def test_with_a_name_hit_more_the_accepted_verb_leads():
    assert sent(select(catalogue_of(list_labels="", get_mail=""), "find mail")) == [("get_mail", 4), ("list_labels", 3)]


def test_strict_sends_gmail_only_list_tools():
    selection = select(composio("gmail"), INBOX_PROMPT, "verb-gate-strict")
    assert selection.gated == 46
    assert [verb_of(name).verb for name, _ in sent(selection)] == [Verb.LIST] * 12
    assert selection.stage(selection.catalogue.find("GMAIL_FETCH_EMAILS")) is Stage.GATED


def test_the_pair_brings_back_the_gmail_tools_that_read():
    selection = select(composio("gmail"), INBOX_PROMPT)
    assert selection.gated == 31
    assert sent(selection)[2] == ("GMAIL_FETCH_EMAILS", 5)
    assert sent(selection)[6] == ("GMAIL_FETCH_MESSAGE_BY_MESSAGE_ID", 3)


@pytest.mark.parametrize("profile", ["verb-gate", "verb-gate-strict"])
def test_the_known_defect_sends_list_tools_on_their_verb_alone(profile):
    selection = select(composio("gmail"), JOBS_PROMPT, profile)
    assert [(verb_of(name).verb, score) for name, score in sent(selection)] == [(Verb.LIST, 3)] * 12
    assert all(map(selection.on_verb_alone, selection.sent))
    assert selection.sent_tokens == pytest.approx(3_900, rel=0.1)


def test_requiring_a_word_match_turns_the_defect_into_the_fallback():
    selection = select(composio("gmail"), JOBS_PROMPT, what_if={"admission.require_match": True})
    assert (len(selection.sent), selection.fallback, len(selection.catalogue)) == (1, True, 62)
    assert selection.catalogue.estimated_tokens == pytest.approx(28_000, rel=0.1)
