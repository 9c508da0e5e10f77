"""What `sift` promises: the field cases, and the verb gate's open defect as a kind."""

import math
from dataclasses import replace
from functools import cache

import pytest

from tests.support import catalogue_of, composio, definition, select, sent, source_of
from toolsift.advice.diagnosis import unmatched_subjects
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.loading import load_catalogue
from toolsift.io.resources import resource
from toolsift.ranking.analysis import analyser_for
from toolsift.ranking.profile_files import load_profile

DEFECT = "find job opportunities from the last 5 days"
CONTENT_SEARCHES = {
    "gmail": "GMAIL_FETCH_EMAILS",
    "slack": "SLACK_SEARCH_MESSAGES",
    "googledrive": "GOOGLEDRIVE_FIND_FILE",
    "reddit": "REDDIT_SEARCH_ACROSS_SUBREDDITS",
    "mail": "MAIL_FETCH_EMAILS",
}
OF_THAT_KIND = [
    DEFECT,
    "get the quarterly budget numbers",
    "look up the Lisbon offsite",
    "what did Priya say about the merger?",
    "is there anything about the lease renewal",
    "can you show me recipes for sourdough",
    "find new job opportunities",
    "get the draft contract from the lawyer",
    "look up the post about visa sponsorship",
    "any new apartment listings this week?",
    "where is the draft of the wedding speech?",
    "I need the receipt for my laptop",
    "new offers from recruiters",
    "I need a receipt for my laptop",
    "the warranty for the dishwasher should be somewhere",
    "what did I write about the camping trip",
    "advice on training a puppy",
]


def names(catalogue, prompt):
    return [name for name, _ in sent(select(catalogue, prompt, "sift"))]


@cache
def toolkit(name, backwards=False):
    catalogue = load_catalogue([resource("samples", "mail.json")]) if name == "mail" else composio(name)
    return Catalogue(replace(each, tools=each.tools[::-1]) for each in catalogue.sources) if backwards else catalogue


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("name", CONTENT_SEARCHES)
@pytest.mark.parametrize("prompt", OF_THAT_KIND)
def test_a_prompt_made_of_the_thing_searched_for_reaches_the_content_search(prompt, name, backwards):
    selection = select(toolkit(name, backwards), prompt, "sift")
    assert CONTENT_SEARCHES[name] in dict(sent(selection))
    assert len(selection.sent) <= 12
    assert not selection.fallback


@pytest.mark.parametrize("name", CONTENT_SEARCHES)
def test_the_content_search_does_not_depend_on_how_many_are_sent(name):
    few, many = ([select(toolkit(name), prompt, "sift", top=top) for prompt in OF_THAT_KIND] for top in (5, 30))
    assert [each.sent for each in few] == [each.sent[:5] for each in many]
    assert sum(CONTENT_SEARCHES[name] in dict(sent(each)) for each in few) >= 0.75 * len(few)


@pytest.mark.parametrize("label", ["word pairs", "name matched", "right verb", "free-text search"])
def test_an_explanation_is_not_worked_back_from_the_score(label):
    catalogue = catalogue_of(definition("find_kiln_logs", "Finds kiln logs.", query=""), find_glaze="Finds kiln logs.")
    selection = select(catalogue, "the zxqv" if label == "free-text search" else "find kiln logs", "sift")
    boost = next(each for each in selection.boosts if each.label == label)
    true_value = boost.values[0]
    boost.values[0] *= 2
    assert math.prod(factor.value for factor in boost.factors(0)) == pytest.approx(true_value) != 0


def test_the_content_search_is_a_component_of_its_own():
    selection = select(toolkit("gmail"), DEFECT, "sift")
    slot = selection.catalogue.find("GMAIL_FETCH_EMAILS")
    values = {part.label: part.value for part in selection.components(slot)}
    assert selection.component_values("free-text search")[slot] == pytest.approx(values["free-text search"])


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("name", ["gmail", "mail"])
def test_a_prompt_that_names_its_object_gets_that_tool_first(name, backwards):
    assert names(toolkit(name, backwards), "list my labels")[0] == f"{name.upper()}_LIST_LABELS"


@pytest.mark.parametrize("prompt", ["", "zxqv blorp", "the of and", "?", "delete zxqv"])
def test_no_evidence_gives_nothing(prompt):
    assert names(catalogue_of(definition("fetch_notes", "Reads notes.", query="")), prompt) == []


def test_a_search_verb_is_evidence_but_not_for_a_tool_that_writes():
    catalogue = catalogue_of(definition("fetch_notes", query=""), definition("delete_notes", query=""))
    assert names(catalogue, "find") == names(catalogue, "find zxqv") == ["fetch_notes"]


def test_the_verb_is_no_gate():
    catalogue = catalogue_of(FORUM_CREATE_COMMENT="", FORUM_SEND_INVITE="")
    selection = select(catalogue, "reply to that comment", "sift")
    assert sent(selection)[0][0] == "FORUM_CREATE_COMMENT"
    assert [cue.word for cue in selection.verb_cues] == ["reply"]
    assert not selection.gated


def test_the_verb_decides_between_equals():
    assert names(catalogue_of(create_note="", delete_note=""), "remove the note") == ["delete_note", "create_note"]


def test_names_are_split_at_case_changes():
    catalogue = catalogue_of(listPayRuns="", parseXMLFeed="")
    assert names(catalogue, "pay runs") == ["listPayRuns"]
    assert names(catalogue, "xml feed") == ["parseXMLFeed"]


def test_stems_match_and_parts_of_words_do_not():
    catalogue = catalogue_of(archive_policy="", get_border="")
    assert names(catalogue, "archiving policies") == ["archive_policy"]
    assert names(catalogue, "order") == []


@pytest.mark.parametrize(
    ("description", "prompt"),
    [
        ("创建发票", "请帮我创建发票"),
        ("請求書を作成します", "請求書を作って"),
        ("สร้างใบแจ้งหนี้", "ช่วยสร้างใบแจ้งหนี้ให้หน่อย"),
        ("송장을 생성합니다", "송장 만들어줘"),
        ("Создать счёт", "создать новый счёт"),
        ("चालान बनाएं", "मेरा चालान"),
    ],
)
def test_any_script_is_read(description, prompt):
    assert names(catalogue_of(other="Sends mail.", wanted=description), prompt) == ["wanted"]


@pytest.mark.parametrize("text", ["parseXMLFeed userIDs GitHub v2", "创建PDF发票 größeÄndern ﬁle"])
def test_marked_words_are_the_indexed_words(text):
    analyser = analyser_for(load_profile("sift").text)
    assert [token.term for token in analyser.tokens(text) if token.term] == analyser.terms(text)


def test_enum_values_and_input_names_are_read():
    tool = definition("convert", latitude="")
    tool["inputSchema"]["properties"]["units"] = {"type": "array", "items": {"enum": ["kelvin", 3]}}
    catalogue = catalogue_of(tool, other="")
    assert names(catalogue, "kelvin") == names(catalogue, "latitude") == ["convert"]


def test_a_tool_named_outright_comes_first_with_a_finite_score():
    catalogue = catalogue_of(send_mail="Sends an urgent mail to the team.", x_y="")
    (name, score), _ = sent(select(catalogue, "send an urgent mail to the team with x_y.", "sift"))
    assert name == "x_y"
    assert math.isfinite(score)


def test_a_match_on_the_verb_alone_is_weak():
    selection = select(catalogue_of(book_meeting_room=""), "book a flight to Oslo", "sift")
    assert selection.sent == [0]
    assert unmatched_subjects(selection, 0) == ["flight", "Oslo"]


def test_neighbouring_words_count_for_more():
    catalogue = catalogue_of(apart="Account of storage.", together="Storage account.")
    assert names(catalogue, "storage account") == ["together", "apart"]


def test_a_tool_that_wins_alone_can_lose_beside_another_toolkit():
    own, neighbour = source_of("own", find_item="Finds an invoice."), source_of("neighbour", find_invoice="")
    assert select(Catalogue([own]), "find the invoice", "sift").rank(0) == 1
    assert select(Catalogue([own, neighbour]), "find the invoice", "sift").rank(0) == 2


def test_words_leaked_from_a_rival_are_marked_and_do_not_win():
    leak = "Not for draft invoices; see get_draft_invoice"
    selection = select(catalogue_of(get_paid_invoice=leak, get_draft_invoice=""), "draft invoice", "sift")
    assert selection.sent == [1, 0]
    marked = [leak[mark.start : mark.end] for mark in selection.marks(leak, "description")]
    assert marked == ["draft", "invoices", "draft", "invoice"]
