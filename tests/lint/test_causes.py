from tests.support import catalogue_of, definition, shared_data
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.loading import load_catalogue
from toolsift.lint.causes import fault_and_limit, grouped_by_cause
from toolsift.lint.linter import lint


def test_findings_fold_by_rule_and_host_with_the_gravest_and_widest_first():
    tools = catalogue_of(
        definition("get.order", "Gets one purchase order with its lines.", **{"a-b": "First", "c-d": "Second"}),
        definition("list_vendors", "Lists the vendors that have open invoices.", **{"c-d": "Second"}),
    )
    findings = lint(DraftedCatalogue(tools)).findings
    groups = grouped_by_cause(reversed(findings))
    errors = [(group.cause.host_id, len(group.tools), len(group.findings)) for group in groups[:3]]
    assert (errors[0], sorted(errors[1:])) == (("gemini", 2, 3), [("anthropic", 1, 1), ("openai", 1, 1)])
    assert sum(len(group.findings) for group in groups) == len(findings)
    assert all(group.cause.host.title in group.cause.title for group in groups[:3])
    assert [("c-d" in fault, len(keys)) for fault, keys in groups[0].common_faults()] == [(True, 2), (False, 1)]
    assert len(groups[0].limits()) == 1
    assert all(" ".join(fault_and_limit(each)).strip() == each.violation.message for each in findings)


def test_a_real_flood_of_errors_has_one_cause():
    report = lint(DraftedCatalogue(load_catalogue([shared_data("labelled", "azure-mcp", "tools.json")])))
    (group,) = [group for group in grouped_by_cause(report.findings) if group.cause.severity == "error"]
    assert (group.cause.host_id, len(group.findings), len(group.tools)) == ("gemini", 1541, 197)
