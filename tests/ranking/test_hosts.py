"""The searching hosts' rules, one at a time."""

import math

import pytest

import toolsift
from tests.support import catalogue_of, definition, select, sent, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.ranking.analysis import analyser_for
from toolsift.ranking.profile_files import builtin_ids, load_profile
from toolsift.ranking.query import WordUse
from toolsift.ranking.reasons import reason_for
from toolsift.ranking.selection import Stage

MAIL = catalogue_of(send_mail="Sends a letter.", read_mail="Opens a letter.", ping="Checks the line.")


def names(*arguments, **options):
    return [name for name, _ in sent(select(*arguments, **options))]


@pytest.mark.parametrize(
    ("profile", "text", "terms"),
    [
        ("hermes", "The sendEmail café_x 发票", "the sendemail caf x"),
        ("hermes-gated", "adding organization internal", "add organiz internal"),
        ("codex", "adding organization internal", "ad organ intern"),
        ("codex", "GMAIL_SEND_EMAIL send-email the __ isn't", "gmail_send_email send email"),
        ("codex", "a.b x:z 1,000.5 v1.x z,w Café", "a.b x:z 1,000.5 v1 x z w cafe"),
        ("codex", "北京", "bei jing"),
        ("fastmcp", "a Café_Straße \N{LATIN SMALL LIGATURE FI}le sendEmail 发票", "café strasse file sendemail 发票"),
        ("tinyagents", "sendEmail v2Upload HTMLBody a_b", "send email v2 upload htmlbody a b"),
        ("tinyagents", "caféÉclair HTMLBody", "café éclair htmlbody"),
        ("pydantic-ai", "Café发票v2 a_b", "café 发票 v2 a b"),
    ],
)
def test_words(profile, text, terms):
    analyser = analyser_for(load_profile(profile).text)
    assert analyser.terms(text) == [token.term for token in analyser.tokens(text) if token.term] == terms.split()


# By meaning, nearly any tool scores a little.
@pytest.mark.parametrize("profile", [name for name in builtin_ids() if not load_profile(name).meaning])
def test_only_some_hosts_read_the_descriptions_of_inputs(profile):
    catalogue = catalogue_of(definition("pay", amount="In euros"), one="", two="")
    assert bool(names(catalogue, "euros", profile)) is (profile in ("fastmcp", "anthropic", "sift", "opencode"))


@pytest.mark.parametrize("profile", ["hermes", "okapi", "pydantic-ai"])
def test_a_field_that_weighs_nothing_is_not_read(profile):
    selection = select(MAIL, "letter", profile, what_if={"fields.description": 0})
    assert (selection.scores.tolist(), selection.query.known_terms) == ([0, 0, 0], [])
    assert selection.marks("letter", "description") == []


def test_a_repeated_word_counts_again_in_bm25_and_not_in_overlap():
    assert select(MAIL, "ping ping", "hermes").scores[2] == 2 * select(MAIL, "ping", "hermes").scores[2]
    assert sent(select(MAIL, "send send mail", "pydantic-ai")) == [("send_mail", 2), ("read_mail", 1)]


def test_the_exact_name_is_the_registered_one_and_passes_the_gate():
    selection = select(MAIL, " MCP__tools__send_mail ", "hermes-gated")
    assert sent(selection) == [("send_mail", math.inf)]
    assert "exact name" in reason_for(selection, 0)
    assert selection.component_values("exact name").tolist() == [math.inf, 0, 0]
    assert math.isfinite(select(MAIL, "send_mail", "hermes-gated").scores[0])
    hit = toolsift.Selector(MAIL, "hermes-gated").select("mcp__tools__ping").to_json()["ranked"][0]
    assert hit == {"name": "ping", "source": "tools", "score": None, "exact": True, "components": []}


def test_a_tool_behind_the_exact_name_is_told_so():
    selection = select(MAIL, "mcp__tools__ping", "hermes-gated", top=1, what_if={"admission.rarest_word": False})
    assert "another tool’s exact name" in reason_for(selection, 0)


def test_a_server_name_is_made_safe_before_it_is_registered():
    catalogue = Catalogue([source_of("café-2", ping="")])
    assert sent(select(catalogue, "mcp__caf__2__ping", "hermes-gated")) == [("ping", math.inf)]
    assert names(catalogue, "caf 2", "hermes") == ["ping"]


@pytest.mark.parametrize(("source", "times"), [("drive", 1), ("google-drive", 2)])
def test_the_server_label_is_added_unless_it_is_a_word_of_the_name(source, times):
    selection = select(Catalogue([source_of(source, ping="")]), "drive", "hermes-gated")
    assert sum(selection.scorer.index.counts("drive", 0)) == times


def test_hermes_falls_back_on_part_of_a_name_only_when_nothing_scores():
    selection = select(MAIL, " AI ", "hermes")
    assert sent(selection) == [("send_mail", 0.1), ("read_mail", 0.1)]
    assert "names that contain the search" in reason_for(selection, 0)
    assert [selection.series[part.series] for part in selection.components(0)] == ["part of the name"]
    assert names(catalogue_of(send_mail="", other="ai"), "ai", "hermes") == ["other"]
    assert names(MAIL, "_", "hermes") == names(MAIL, "ai", "hermes-gated") == []


def test_the_gate_asks_for_the_rarest_word_and_the_leftmost_of_equals():
    assert names(MAIL, "letter send", "hermes-gated") == ["send_mail"]
    assert names(MAIL, "read send", "hermes-gated") == ["read_mail"]
    selection = select(MAIL, "send mail quickly", "hermes-gated")
    assert (selection.sent, selection.stage(0), selection.stage(2)) == ([], Stage.GATED, Stage.NO_SCORE)
    assert "no tool has “quickly”" in reason_for(selection, 0)


def test_from_four_known_words_a_tool_needs_half_rounded_up():
    catalogue = catalogue_of(one="red", two="red green", three="green blue pink grey", four="blue pink grey")
    assert names(catalogue, "red green blue", "hermes-gated") == ["two", "one"]
    assert names(catalogue, "red green blue pink", "hermes-gated") == ["two"]
    assert "has 2 of the search’s 5" in reason_for(select(catalogue, "red green blue pink grey", "hermes-gated"), 1)


@pytest.mark.parametrize(("holders", "size", "common"), [(1, 1, False), (2, 2, True), (3, 4, False), (4, 5, True)])
def test_tinyagents_drops_a_word_that_most_tools_have(holders, size, common):
    catalogue = catalogue_of(**{f"t{at}": "mail" * (at < holders) for at in range(size)})
    uses = [word.use for word in select(catalogue, "the mail", "tinyagents").query.words]
    assert uses == [WordUse.IGNORED, WordUse.COMMON if common else WordUse.SEARCHED]


@pytest.mark.parametrize("profile", ["hermes", "hermes-gated", "fastmcp", "okapi", "pydantic-ai", "tinyagents"])
def test_ties_are_in_catalogue_order_but_for_tinyagents(profile):
    catalogue = catalogue_of(bb="mail", aa="mail", ZZ="mail", cc="", dd="", ee="", ff="")
    assert names(catalogue, "mail", profile) == (["ZZ", "aa", "bb"] if profile == "tinyagents" else ["bb", "aa", "ZZ"])
