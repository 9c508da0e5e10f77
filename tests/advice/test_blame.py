"""No explanation blames a rule that the host does not have."""

import pytest

from tests.support import catalogue_of, definition, select
from toolsift.advice.diagnosis import diagnose
from toolsift.advice.suggestions import advise
from toolsift.ranking.profile_files import builtin_ids, load_profile
from toolsift.ranking.reasons import reason_for

CATALOGUE = catalogue_of(
    definition("listInvoices", "Shows bills. Not for refunds.", currency="In euros"),
    definition("post_delete", "Deletes one. " + "Filler. " * 600 + "Purges."),
    definition("export_" + "every_" * 12 + "ledger", "Saves a file."),
    list_mail="Lists mail.",
    list_post="Lists mail.",
)
PROMPTS = ["list invoices", "delete the new post", "get mail", "refunds, euros purges ledger", "发票"]
GATES = {"verb-gate", "verb-gate-strict"}
# Words that name a rule, and the hosts that have it.
RULES = {
    "underscores": GATES,
    "misread the name": GATES,
    "never List": GATES,
    "verb alone": GATES,
    "exact verb": set(),
    "is not a verb here": GATES | {"sift", "hybrid"},
    "rarest word": {"hermes-gated", "hermes-current"},
    "Gated out": GATES | {"hermes-gated", "hermes-current", "cloudflare"},
    "only at spaces": {"claude-code"},
    "cuts the text": {"claude-code", "openclaw"},
    "cuts off": {"hermes-current", "openclaw"},
    "the search hint": {"claude-code"},
    "only ASCII": GATES | {"hermes", "hermes-gated", "hermes-current", "okapi", "opencode", "cloudflare"},
    "does not split": set(builtin_ids()) - {"sift", "semantic", "hybrid", "claude-code", "opencode", "cloudflare"},
    "loses on catalogue": set(builtin_ids()) - {"codex", "anthropic", "tinyagents", "claude-code", "hermes-current"},
}


def all_that_is_said(profile):
    said = []
    for prompt in PROMPTS:
        selection = select(CATALOGUE, prompt, profile, top=1)
        for slot in range(len(CATALOGUE)):
            diagnosis = diagnose(selection, slot)
            suggestions, shortfall = advise(selection, slot)
            said += [diagnosis.reason, *diagnosis.notes, shortfall]
            said += [each.summary for each in suggestions]
    return "\n".join(said)


@pytest.mark.parametrize("profile", builtin_ids())
def test_only_the_hosts_own_rules_are_named(profile):
    said = all_that_is_said(profile)
    assert [rule for rule, hosts in RULES.items() if rule in said and profile not in hosts] == []
    assert ("prompt" in said) is (load_profile(profile).expects == "prompt")
    # One that matches no words has no way of matching them to blame.
    assert load_profile(profile).scores_words or "this host" not in said


@pytest.mark.parametrize(
    ("profile", "prompt", "slot", "note"),
    [
        ("verb-gate", "list invoices", 0, "between underscores"),
        ("claude-code", "bills, please", 0, "looks for “bills,” with the punctuation"),
        ("claude-code", "purges", 1, "only after the first 4,096 characters"),
        ("claude-code", "refunds", 0, "only in a sentence that says what it is not for"),
        ("claude-code", "select:List_Mail", 3, "no tool called “List_Mail”"),
        ("openclaw", "purges", 1, "only after the first 1,200 characters"),
        ("hermes-current", "ledger", 2, "the end of the name, which this host cuts off"),
        ("cloudflare", "euros", 0, "input descriptions, which this host does not read"),
    ],
)
def test_a_rule_that_the_host_has_is_named(profile, prompt, slot, note):
    assert note in " ".join(diagnose(select(CATALOGUE, prompt, profile), slot).notes)


def test_a_word_that_the_host_drops_is_not_said_to_be_missing():
    selection = select(catalogue_of(a="Mail.", b="Mail.", c="Mail post."), "mail post", "tinyagents")
    assert "only “mail”, which this host leaves out of the search" in reason_for(selection, 0)


def test_claude_code_is_offered_a_search_hint():
    tool = definition("refund", "Reverses a charge.") | {"_meta": {"anthropic/searchHint": "return"}}
    selection = select(catalogue_of(tool, pay="Takes money."), "money back", "claude-code", top=1)
    best = advise(selection, 0).suggestions[0]
    assert (best.edit.search_hint, best.edit.description, best.rank) == ("return, money back", None, 1)


def test_no_wording_is_suggested_for_a_dropped_tool():
    selection = select(catalogue_of(definition("pay", "Pays.", **{"$sum": ""})), "money", "claude-code")
    assert advise(selection, 0) == ((), "No wording can help until the host loads it.")
