from dataclasses import replace
from pathlib import Path

import pytest

from tests.support import catalogue_of
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.hosts.registry import builtin_hosts
from toolsift.lint.linter import Linter, all_rules
from toolsift.lint.reference import reference
from toolsift.lint.settings import LintSettings

each_rule = pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.id)


def findings(rule, catalogue):
    linter = Linter()
    report = linter.run(catalogue, LintSettings(targets=tuple(builtin_hosts())))
    assert not report.failures
    return [finding for finding in report.findings if finding.rule is rule]


@each_rule
def test_the_good_example_draws_no_finding(rule):
    assert rule.good
    assert not findings(rule, DraftedCatalogue(catalogue_of(*rule.good)))


@each_rule
def test_the_bad_example_draws_a_finding_which_its_fix_removes(rule):
    catalogue = DraftedCatalogue(catalogue_of(*rule.bad))
    found = findings(rule, catalogue)
    assert found
    for finding in found:
        if fix := finding.violation.fix:
            draft = replace(catalogue.draft(catalogue.slot(finding.key)), tool=fix.tool)
            left = findings(rule, catalogue.with_draft(draft))
            assert len(left) < len(found)
            assert (finding.key, finding.violation[:2]) not in [(each.key, each.violation[:2]) for each in left]


def test_ids_are_unique():
    assert len({rule.id for rule in all_rules()}) == len(all_rules())


def test_the_reference_is_up_to_date():
    page = Path(__file__).parents[2] / "docs" / "rules.md"
    assert page.read_text(encoding="utf-8") == reference(), "Run: python -m toolsift.lint.reference > docs/rules.md"
