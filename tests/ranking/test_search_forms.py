"""How the hosts read a search, and how they explain the result, where the recorded rankings do not show it."""

import pytest

from tests.support import catalogue_of, definition, select, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.ranking.analysis import analyser_for
from toolsift.ranking.profile_files import load_profile
from toolsift.ranking.query import WordUse
from toolsift.ranking.reasons import reason_for

CRM = Catalogue([source_of("my-crm", ping="Pings.", send_mail="Sends (mail).", **{"get.item": "Gets an item."})])


@pytest.mark.parametrize(
    ("host", "search", "form", "slots"),
    [
        ("claude-code", "select:send_mail,\u3000get.item,ping", "select", [1, 2, 0]),
        ("claude-code", "select:" + "," * 63 + "ping,send_mail", "select", [0]),
        ("claude-code", "select: ", "select", []),
        ("claude-code", "select:", None, []),
        ("claude-code", "select:x\nping", None, [0]),
        ("claude-code", "\ufeffMCP__MY-CRM__PING", "full-name", [0]),
        ("claude-code", "mcp__my", "prefix", [2, 0]),
        ("claude-code", "ping\x1f", None, []),
        ("claude-code", " " * 16380 + "pings", None, [0]),
        ("claude-code", "😀" * 8192 + " ping", None, []),
        ("opencode", " my-crm.get_item ", "path", [2]),
        ("opencode", "tools.my-crm.ping", "path", [0]),
        ("opencode", 'tools["my-crm"].ping', "path", [0]),
        ("opencode", 'tools["my-crm"]["ping"]', None, [0, 2]),
        ("opencode", "my-crm.PING", None, [0, 2]),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_search_that_names_tools(host, search, form, slots):
    selection = select(CRM, search, host, top=2)
    assert (selection.direct and selection.direct.form, selection.sent) == (form, slots)


def test_claude_code_reads_32_words():
    selection = select(CRM, "zz " * 31 + "+ping mail", "claude-code")
    assert [word.use for word in selection.query.words[-2:]] == [WordUse.SEARCHED, WordUse.IGNORED]
    assert (selection.query.required_terms, selection.sent) == (["ping"], [0])


def test_a_required_word_is_a_gate_with_its_reason():
    assert "it lacks “ping”, which the search marks as required" in reason_for(
        select(CRM, "+ping mail", "claude-code"), 1
    )


def test_points_are_explained_row_by_row_and_marked_inside_words():
    selection = select(CRM, "mail sen", "claude-code")
    rows = {part.label: [(word.label, word.value) for word in part.children] for part in selection.explain(1).children}
    assert rows == {
        "name parts": [("“mail” (same word)", 12), ("“sen” (inside)", 6)],
        "whole name": [("“mail” (inside)", 4), ("“sen” (inside)", 4)],
        "description": [("“mail” (as a word)", 2)],
    }
    assert selection.name_marks(1) == [(0, 3, 0), (5, 9, 0)]
    assert selection.marks("Sends (mail), e_mail.", "description") == [(7, 11, 3)]
    assert selection.marks("x" * 4096 + " mail", "description") == []


@pytest.mark.parametrize("search", ["", "?!", "发票"])
def test_opencode_returns_every_tool_for_a_search_with_no_words(search):
    selection = select(CRM, search, "opencode", top=2)
    assert (selection.ranked.tolist(), selection.scores.tolist()) == ([2, 0, 1], [0, 0, 0])
    assert "so it returns every tool" in reason_for(selection, 1)


@pytest.mark.parametrize(
    ("search", "reason"),
    [
        ("ping zz", "it matches 1 of the search’s 2 words, and needs 2"),
        ("ping ping", "where a repeated word matches only once, and needs 2"),
        ("ping crm zz yy xx", "2 of the search’s 5 words, and needs 3"),
        ("ping crm my zz yy", "Sent"),
    ],
)
def test_cloudflare_gates_on_coverage(search, reason):
    assert reason in reason_for(select(CRM, search, "cloudflare"), 0)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("HTMLBody URLs oauth2Token", "htmlbody html body url oauth2token oauth 2 token"),
        ("reminders running issues added user news class", "remind run issu add user news class"),
        ("Stories ties", "story stori tie"),
        ("get_a_Émile 翻译_x", "get_a_émil get émil 翻译_x"),
    ],
)
def test_openclaws_terms(text, terms):
    analyser = analyser_for(load_profile("openclaw").text)
    assert analyser.terms(text) == [token.term for token in analyser.tokens(text) if token.term] == terms.split()


def test_openclaw_puts_synonyms_last_whatever_their_score():
    catalogue = catalogue_of(
        send_message="Send message.", one="Reply " + "and more words " * 60, two="Reply.", a="Reply."
    )
    selection = select(catalogue, "reply", "openclaw", top=3)
    assert selection.ranked.tolist() == [3, 2, 1, 0]
    assert selection.scores[0] > selection.scores[1]
    assert "own words take every place. It matches only “message” and “send”" in reason_for(selection, 0)


@pytest.mark.parametrize(
    ("search", "first"), [("tools__mail", 0), ("TOOLS__MAIL ", 0), ("mcp:tools:tools__mail", 0), ("mail", 1)]
)
def test_openclaw_puts_an_exact_name_first_with_its_usual_score(search, first):
    catalogue = catalogue_of(mail="Many more words. " * 50, mail_mail="mcp tools__mail tools__mail")
    selection = select(catalogue, search, "openclaw", top=1)
    assert selection.sent == [first]
    assert 0 < selection.scores[0] < selection.scores[1]
    assert ("another tool’s exact name" in reason_for(selection, 1)) is (first == 0)


def test_openclaw_reads_a_title_in_place_of_one_copy_of_the_name():
    index = select(catalogue_of(definition("pay") | {"title": "Wallet"}, tip=""), "", "openclaw").scorer.index
    assert [sum(index.counts(*pair)) for pair in (("pay", 0), ("wallet", 0), ("tip", 1))] == [2, 1, 3]


@pytest.mark.parametrize(
    ("host", "order", "loss"),
    [
        ("hermes", [0, 1, 2], "it is listed later"),
        ("codex", [0, 1, 2], "could win or lose"),
        ("hermes-current", [2, 0, 1], "the host’s name for it sorts later"),
        ("openclaw", [0, 1, 2], "later in the alphabet"),
        ("claude-code", [0, 1, 2], "later in the alphabet"),
    ],
)
def test_a_tie_is_put_down_to_the_hosts_own_rule(host, order, loss):
    selection = select(catalogue_of(bee="Mail.", cat="Mail.", Dog="Mail."), "mail", host, top=1)
    assert selection.ranked.tolist() == order
    assert loss in reason_for(selection, order[-1])
