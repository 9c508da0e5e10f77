from dataclasses import replace
from xml.etree import ElementTree

import pytest

from tests.support import catalogue_of, definition, project_of
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.runtime.steps import run_to_end
from toolsift.suite.case import Case
from toolsift.suite.files import load_suite, suite_text
from toolsift.suite.junit import junit_xml

TOOLS = catalogue_of(
    definition("help", "Explains.") | {"_meta": {"anthropic/alwaysLoad": True}},
    definition("hidden", "Gives money back.") | {"_meta": {"ui": {"visibility": ["app"]}}},
    refund="Reverses a charge.",
    cancel="Stops orders.",
    track="Finds orders and parcels and charges.",
)


def case(prompt, tool=None, **more):
    return Case(id=prompt, prompt=prompt, expected=(tool,) if tool else (), **more)


def verdict_of(hosts, *cases, **descriptions):
    catalogue = DraftedCatalogue(TOOLS)
    for name, text in descriptions.items():
        draft = catalogue.draft(catalogue.find(name))
        catalogue = catalogue.with_draft(replace(draft, tool=replace(draft.tool, description=text)))
    project = project_of(catalogue, cases=cases)
    project.set_my_hosts([project.find_host(each) for each in hosts.split()])
    return run_to_end(project.verdict_steps())


@pytest.mark.parametrize(
    ("host", "asked", "label"),
    [
        ("codex", case("money back", "refund"), "unconfirmed"),
        ("codex", case("money back", "refund", queries=("reverse charge",)), "passed"),
        ("codex", case("money back", "refund", queries=("repay",)), "failed"),
        ("codex", case("stop it", never=("cancel",)), "unconfirmed"),
        ("sift", case("money back", "refund"), "failed"),
        # No search could mend these.
        ("codex", case("money back", "repay"), "failed"),
        ("claude-code", case("money back", "hidden"), "failed"),
        ("claude-code", case("money back", never=("help",)), "failed"),
        ("claude-code", case("money back", "help", must_be_first=True), "passed"),
        ("claude-code", case("x", "refund", queries=("select:cancel,refund",)), "passed"),
        # No model would write that for another host.
        ("openclaw", case("x", "refund", queries=("select:cancel,refund",)), "unconfirmed"),
        ("openclaw", case("x", "refund", queries=("select:refund", "repay")), "failed"),
    ],
)
def test_a_miss_is_unconfirmed_only_where_a_search_might_mend_it(host, asked, label):
    (result,) = verdict_of(host, asked).after
    assert result.label == label
    assert result.reason.startswith("Unconfirmed") == (label == "unconfirmed")
    assert ("select: is skipped" in result.reason) == (host == "openclaw")
    assert result.recall == 1 or label != "passed"


def test_a_case_can_ask_for_first_place():
    sent, first = verdict_of("sift", case("orders", "track"), case("orders", "track", must_be_first=True)).after
    assert (sent.passed, first.passed) == (True, False)
    assert first.reason == "track must come first, but it is 2nd, and cancel is first."


@pytest.mark.parametrize("suffix", [".jsonl", ".yaml", ".csv"])
def test_first_place_is_kept_in_every_format(suffix, tmp_path):
    cases = [case("one", "track", must_be_first=True), case("two", "track")]
    path = tmp_path / f"cases{suffix}"
    path.write_text(suite_text(path, cases), "utf-8")
    assert load_suite(path) == cases


def test_a_pass_is_thin_in_the_last_places_or_in_a_tie_at_the_cut():
    def thinness(host, tool, top, **descriptions):
        return verdict_of(host, case("orders", tool, top=top), **descriptions).after[0].thinness

    assert (thinness("sift", "track", 2), thinness("sift", "cancel", 2), thinness("sift", "track", 3)) == (
        "2nd of 2",
        "",
        "",
    )
    assert thinness("pydantic-ai", "cancel", 1) == "1st of 1, level with a tool below the cut"
    assert thinness("sift", "cancel", 1) == ""


def test_a_case_counts_once_by_its_worst_host():
    # Codex stems, and Hermes 0.16 does not.
    cases = [
        case("a", "refund", queries=("money",)),
        case("b", "refund", queries=("charge",)),
        case("c", "refund", queries=("repays",)),
        case("d", "track", queries=("parcels",)),
        case("e", "cancel"),
        case("f"),
    ]
    verdict = verdict_of("codex hermes cursor", *cases, refund="Reverses charges, to repay money.")
    assert verdict.effects == {0: "fixed", 1: "broken", 2: "fixed"}
    assert [each.label for each in verdict.after] == [
        "passed",
        "failed",
        "failed",
        "passed",
        "unconfirmed",
        "live-only",
    ]
    assert (
        verdict.summary == "2 fixed (1 on some hosts only), 1 broken across 2 hosts · 2 of 5 cases pass, 1 unconfirmed"
    )
    assert (verdict.telling_host(1).host.id, verdict.telling_host(2).host.id) == ("hermes", "codex")
    assert verdict.unranked_text.startswith("No case is judged on Cursor")


def test_moves_are_counted_where_no_status_changes():
    verdict = verdict_of("sift", case("orders", "track"), case("orders", "cancel"), track="Orders orders.")
    assert verdict.effects == {0: "up", 1: "down"}
    assert verdict.effects_text == "0 fixed, 0 broken, 1 moved up, 1 moved down on Sift"


def test_junit_has_a_suite_for_each_host_and_marks_the_unconfirmed():
    root = ElementTree.fromstring(junit_xml(verdict_of("codex sift", case("money back", "refund"))))
    assert (root.get("tests"), root.get("failures")) == ("2", "2")
    messages = {suite.get("name"): suite.find("testcase/failure").get("message") for suite in root}
    assert {name: text.startswith("Unconfirmed") for name, text in messages.items()} == {
        "toolsift.codex": True,
        "toolsift.sift": False,
    }
