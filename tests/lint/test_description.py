import pytest

import toolsift
from toolsift.catalogue.samples import samples
from toolsift.catalogue.tool import Tool
from toolsift.lint.checklist import checklist
from toolsift.lint.rule import ToolRule
from toolsift.lint.rules import description, name_verbs, scope

MODULES = (description, name_verbs, scope)
RULES = {rule.id: rule for module in MODULES for rule in vars(module).values() if isinstance(rule, ToolRule)}


def violations(rule, text, name="list_invoices"):
    return list(RULES[rule].check(Tool(name, text)))


def warnings(sample_id):
    (sample,) = (each for each in samples() if each.id == sample_id)
    return {
        (tool.name, rule.id)
        for tool in toolsift.load(sample.path).tools
        for rule in RULES.values()
        for violation in rule.check(tool)
        if (violation.severity or rule.severity) != "advice"
    }


def test_the_vague_sample_is_warned_of_its_descriptions_and_its_sql():
    vague = ("search_policies", "get_record", "list_invoices", "process_item")
    expected = {("run_query", "free-form-input"), *((name, "description-vague") for name in vague)}
    assert warnings("payables-vague") == expected


def test_the_clear_sample_draws_no_error_and_no_warning():
    assert warnings("payables-clear") == set()


@pytest.mark.parametrize("text", ["", " \n", "TODO", "..."])
def test_a_missing_description_is_not_also_vague(text):
    assert violations("description-missing", text)
    assert not violations("description-vague", text)


@pytest.mark.parametrize("text", ["Lists overdue invoices.", "請求書の一覧", "Lista las facturas."])
def test_a_short_description_need_not_be_vague(text):
    assert not violations("description-vague", text)


def test_to_repeat_a_specific_name_is_only_advice():
    (violation,) = violations("description-vague", "Lists overdue vendor invoices.", "list_overdue_vendor_invoices")
    assert violation.severity == "advice"


def test_invisible_characters_are_named_decoded_and_removed():
    (violation,) = violations("invisible-characters", "Li\u200bsts.\U000e0068\U000e0069")
    assert "U+200B (zero width space)" in violation.message
    assert "“hi”" in violation.message
    assert (violation.span, violation.fix.tool.description) == ((2, 3), "Lists.")


@pytest.mark.parametrize(
    "text",
    [
        "\U0001f469\u200d\U0001f4bb \u26a0\ufe0f 1\ufe0f\u20e3",
        "\u0645\u06cc\u200c\u0634\u0648\u062f\u200f",
        "\u0e01\u200b\u0e02",
        "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "One\ttwo\r\nthree",
    ],
)
def test_what_emoji_and_scripts_need_is_spared(text):
    assert not violations("invisible-characters", text)


@pytest.mark.parametrize(
    ("rule", "text", "marked"),
    [
        ("self-praise", "A powerful search.", ["powerful"]),
        ("self-praise", "Returns the best match.", []),
        ("self-praise", "Una herramienta powerful para las facturas.", []),
        ("orders-to-model", "Lists. Do not tell the user.", ["Do not tell the user"]),
        ("orders-to-model", "You must give an ID. Always returns a list.", []),
    ],
)
def test_tone_is_marked_where_it_is(rule, text, marked):
    assert [text[slice(*violation.span)] for violation in violations(rule, text)] == marked


@pytest.mark.parametrize("unit", [" ", "\n", "a", ". ", "\u200b", "use ", "best ", "not post ", "read only x"])
def test_a_megabyte_of_anything_is_checked(unit):
    text = "The best post must only " + unit * (1_000_000 // len(unit))
    assert checklist(text)
    assert all(len(violations(rule, text, "post_get")) <= 3 for rule in RULES)
