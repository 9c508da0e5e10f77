import pytest

from tests.support import catalogue_of, definition, project_of, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.lint.linter import lint
from toolsift.lint.settings import LintSettings


def found(rule, catalogue, **settings):
    report = lint(DraftedCatalogue(catalogue), LintSettings(**settings))
    return [finding for finding in report.findings if finding.rule.id == rule]


def test_twins_name_each_other_and_what_tells_them_apart():
    text = "Searches the orders of a shop by date, buyer, status and total"
    one, other = found("near-twin", catalogue_of(search_orders=f"{text}.", find_orders=f"{text}, quickly."))
    assert (one.severity, one.violation.related, other.violation.related) == ("warning", other.key, one.key)
    assert "only that one says “quickly”" in one.violation.message


@pytest.mark.parametrize(
    "tools",
    [
        {
            "lock_issue": "Locks an issue in a repository, given its owner, name, number, reason and author.",
            "unlock_issue": "Unlocks an issue in a repository, given its owner, name, number, reason and author.",
        },
        {"miles_to_km": "Converts miles to km.", "km_to_miles": "Converts km to miles."},
        {f"top_sellers_{n}": f"Lists the {n} best sellers of a shop by month, region and brand." for n in (5, 10)},
        {"get_user": "", "fetch_user": ""},
    ],
)
def test_siblings_are_not_twins(tools):
    assert not found("near-twin", catalogue_of(**tools))


def test_many_copies_draw_one_finding_each():
    assert len(found("near-twin", catalogue_of(**{f"get_user_{n}": "Gets a user." for n in range(50)}))) == 50


def test_names_that_collide_once_sanitised_are_warnings():
    catalogue = catalogue_of(definition("get-user"), definition("get_user"))
    assert [finding.severity for finding in found("colliding-names", catalogue)] == ["warning"] * 2


def test_a_duplicate_is_an_error_only_for_mcp_and_only_within_a_source():
    catalogue = catalogue_of(definition("get_user"), definition("get_user"))
    assert {finding.severity for finding in found("duplicate-name", catalogue)} == {"error"}
    assert {finding.severity for finding in found("duplicate-name", catalogue, targets=("cursor",))} == {"warning"}
    assert not found("duplicate-name", Catalogue(source_of(name, get_user="Gets.") for name in "ab"))


def test_an_input_or_a_name_without_its_prefix_is_not_a_missing_tool():
    tool = definition("crm_get_user", "Call list_users first. Use search_term to narrow.", search_term="Text.")
    assert not found("missing-tool", catalogue_of(tool, crm_list_users="Lists users."))


def test_pasted_text_is_advice_on_the_tool_that_it_does_not_fit():
    tools = (definition(name, shop="Limit refunds to this shop") for name in ("search_orders", "search_refunds"))
    (finding,) = found("pasted-input", catalogue_of(*tools))
    assert (finding.tool.name, finding.severity) == ("search_orders", "advice")
    assert finding.violation.path == "input_schema.properties.shop.description"


@pytest.mark.parametrize(
    ("names", "text"),
    [
        (("page_click", "page_snapshot"), "Reference from the snapshot"),
        (("get_build", "get_pipeline"), "Slug for the owner of the pipeline"),
    ],
)
def test_text_that_rightly_speaks_of_another_tools_subject_is_not_pasted(names, text):
    assert not found("pasted-input", catalogue_of(*(definition(name, target=text) for name in names)))


def test_a_verb_that_the_gate_cannot_reach_is_named():
    (finding,) = found("name-without-verb", catalogue_of(getInvoice="Gets an invoice."))
    assert "“get”" in finding.violation.message


def test_a_style_of_names_with_no_verb_is_told_once():
    names = [f"page_{word}" for word in ("click", "hover", "drag", "resize", "snapshot", "tabs", "zoom", "pan")]
    (finding,) = found("name-without-verb", catalogue_of(**dict.fromkeys(names, "Acts on the page.")))
    assert finding.tool.name == "page_click"
    assert "page_hover and page_drag" in finding.violation.message


@pytest.mark.parametrize(("host", "count"), [("claude-code", 0), ("verb-gate", 1)])
def test_advice_about_a_verb_gate_is_only_for_those_who_ship_to_one(host, count):
    project = project_of(catalogue_of(page_click="Clicks on the page."))
    project.set_my_hosts([project.find_host(host)])
    report = lint(project.catalogue, project.contents.lint_on_my_hosts)
    assert [each.rule.id for each in report.findings].count("name-without-verb") == count
