import random
from dataclasses import replace
from itertools import islice

import pytest

from tests.support import catalogue_of, definition, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.lint import linter as engine
from toolsift.lint.linter import Linter, lint
from toolsift.lint.rule import SEVERITIES, ToolRule, Violation
from toolsift.lint.rules.twins import NEAR_TWIN
from toolsift.lint.settings import LintSettings, Waiver

NAMES = ["get_user", "get-user", "fetch_user", "search_orders", "search_refunds", "list_users", "bad name"]
TEXTS = [
    "",
    "Gets a user by id.",
    "Fetches the user by id.",
    "Searches orders. Not for refunds.",
    "Gets a user. Call list_users first.",
    "Searches the orders of a shop by date, buyer, status and total.",
    "Searches the orders of a shop by date, buyer, status and currency.",
]
SETTINGS = [
    LintSettings(),
    LintSettings(targets=("openai", "cursor")),
    LintSettings(off=("near-twin",)),
    LintSettings(waivers=(Waiver(rule="duplicate-name", source="a", tool="get_user", reason="Known."),)),
]


def rule_of(name, check):
    return ToolRule(name, "warning", "", "", "", [], [], check)


def edited(catalogue, slot, **changes):
    draft = catalogue.draft(slot)
    return catalogue.with_draft(replace(draft, tool=replace(draft.tool, **changes)))


def random_base(chance):
    def tool():
        return definition(chance.choice(NAMES), chance.choice(TEXTS), shop="Limit refunds to this shop")

    return Catalogue(source_of(name, *(tool() for _ in range(chance.randint(1, 25)))) for name in "ab")


def changed(catalogue, chance):
    slot = chance.randrange(catalogue.slot_count)
    match chance.randrange(11):
        case 0:
            return DraftedCatalogue(random_base(chance), catalogue.drafts)
        case 1 | 2:
            return catalogue.with_draft(replace(catalogue.draft(slot), removed=True))
        case 3 | 4:
            return catalogue.with_draft(catalogue.new_draft(catalogue.tool(slot)))
        case 5:
            return DraftedCatalogue(catalogue.base, catalogue.drafts.without(catalogue.key(slot)))
        case 6 | 7:
            return edited(catalogue, slot, name=chance.choice(NAMES))
    return edited(catalogue, slot, description=chance.choice(TEXTS))


def outline(report):
    found = [*report.findings, *(finding for finding, _ in report.waived)]
    return report.counts, [(each.rule, each.key, each.tool, each.violation._replace(fix=None)) for each in found]


@pytest.mark.parametrize("seed", range(12))
def test_any_run_of_edits_and_abandoned_runs_ends_as_a_fresh_run_does(seed, monkeypatch):
    monkeypatch.setattr(engine, "_SLICE_SECONDS", 0)
    chance, linter = random.Random(seed), Linter()
    catalogue, settings = DraftedCatalogue(random_base(chance)), SETTINGS[0]
    for _ in range(40):
        catalogue = changed(catalogue, chance)
        if chance.random() < 0.2:
            settings = chance.choice(SETTINGS)
        if chance.random() < 0.4:
            list(islice(linter.steps(catalogue, settings), chance.choice([1, 2, 5, 20, 150])))
            continue
        progress = list(linter.steps(catalogue, settings))
        assert progress == sorted(progress)
        report = linter.report
        assert outline(report) == outline(lint(catalogue, settings))
        assert report.counts == {each: sum(found.severity == each for found in report.findings) for each in SEVERITIES}
        assert not any(report.of(slot) for slot in catalogue.removed)
        assert not report.failures


def test_an_edit_rechecks_one_tool_and_leaves_the_earlier_report_alone():
    checked = []
    linter = Linter([rule_of("echo", lambda tool: checked.append(tool.name) or [Violation(tool.description)])])
    catalogue = DraftedCatalogue(catalogue_of(a="One.", b="Two."))
    before = linter.run(catalogue, LintSettings())
    checked.clear()
    after = linter.run(edited(catalogue, 1, description="Three."), LintSettings())
    assert checked == ["b"]
    assert (before.of(1)[0].violation.message, after.of(1)[0].violation.message) == ("Two.", "Three.")


def test_a_rule_that_raises_hides_nothing_else():
    linter = Linter([rule_of("broken", lambda tool: 1 / 0), rule_of("sound", lambda tool: [Violation("Found.")])])
    report = linter.run(DraftedCatalogue(catalogue_of(a="One.")), LintSettings())
    assert [finding.rule.id for finding in report.findings] == ["sound"]
    assert report.failures == {"broken": "a: ZeroDivisionError('division by zero')"}


def test_a_failure_lasts_as_long_as_its_cause():
    linter = Linter([rule_of("broken", lambda tool: [Violation(str(1 / len(tool.description)))])])
    catalogue = DraftedCatalogue(catalogue_of(a="", b="Two."))
    removed = catalogue.with_draft(replace(catalogue.draft(0), removed=True))
    for cured in (
        (edited(catalogue, 0, description="One."), LintSettings()),
        (removed, LintSettings()),
        (DraftedCatalogue(catalogue_of()), LintSettings()),
        (catalogue, LintSettings(off=("broken",))),
    ):
        assert list(linter.run(catalogue, LintSettings()).failures) == ["broken"]
        assert list(linter.run(edited(catalogue, 1, description="Three."), LintSettings()).failures) == ["broken"]
        assert linter.run(*cured).failures == {}


def test_a_waiver_follows_a_tool_through_a_rename():
    waiver = Waiver(rule="any", source="tools", tool="a", reason="Known.")
    catalogue = edited(DraftedCatalogue(catalogue_of(a="One.", b="Two.")), 0, name="c")
    report = Linter([rule_of("any", lambda tool: [Violation("Found.")])]).run(
        catalogue, LintSettings(waivers=(waiver,))
    )
    assert [finding.tool.name for finding in report.findings] == ["b"]
    assert [(finding.tool.name, why) for finding, why in report.waived] == [("c", waiver)]


def test_distant_copies_are_checked_together_and_so_seldom_read_again():
    read = []

    def entries(tool):
        read.append(tool.name)
        return {tool.description: tool.name}

    def check(tool, own, look_up):
        return [Violation(" ".join(other.value for other in look_up(tool.description)))]

    rule = replace(NEAR_TWIN, entries=entries, check=check)
    tools = {f"t{at}": f"Copy {at % 1000}" for at in range(5000)}
    report = Linter([rule]).run(DraftedCatalogue(catalogue_of(**tools)), LintSettings())
    assert report.findings[1].violation.message == "t1001 t2001 t3001 t4001"
    assert len(report.findings) == 5000
    assert len(read) < 2.5 * 5000
