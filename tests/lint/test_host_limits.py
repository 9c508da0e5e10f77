import pytest

from tests.support import definition, source_of
from toolsift.catalogue.tool import Tool
from toolsift.hosts.registry import builtin_hosts
from toolsift.lint.rules import limits
from toolsift.lint.settings import DEFAULT_HOSTS

ALL = tuple(builtin_hosts())


def by_case(rule, tool, targets=ALL):
    return {(violation.host, violation.severity, violation.path) for violation in rule.check(tool, targets)}


def taking(**properties):
    return Tool("get", input_schema={"type": "object", "properties": properties})


def test_every_limit_has_evidence_and_a_date():
    assert set(DEFAULT_HOSTS) < set(builtin_hosts())
    for limit in (limit for host in builtin_hosts().values() for limit in host.limits):
        assert limit.evidence.startswith(("run: ", "read: ", "reported"))
        assert limit.as_of


def test_the_cut_is_drawn_where_claude_code_makes_it():
    tool = Tool("get", "Never for refunds.".rjust(4200, "x"))
    (violation,) = limits.DESCRIPTION_CUT.check(tool, ALL)
    assert (violation.host, violation.severity, violation.span) == ("claude-code", "warning", (4096, 4200))
    assert not by_case(limits.DESCRIPTION_CUT, Tool("get", "x" * 4096))


def test_a_root_union_is_rejected_or_deleted_and_a_nested_one_is_fine():
    union = {"type": "object", "oneOf": [{"required": ["a"]}, {"required": ["b"]}]}
    assert by_case(limits.ROOT_KEYWORD, Tool("get", input_schema=union)) == {
        ("anthropic", "error", "input_schema.oneOf"),
        ("claude-code", "warning", "input_schema.oneOf"),
        ("vscode", "warning", "input_schema.oneOf"),
    }
    assert not by_case(limits.ROOT_KEYWORD, taking(a=union))
    assert all(severity != "error" for _, severity, _ in by_case(limits.KEYWORD, taking(a=union)))


def test_each_bad_key_is_an_error_for_each_target():
    keys = ("$skip", "page[size]")
    assert by_case(limits.PROPERTY_KEY, taking(**{key: {} for key in keys})) == {
        (target, "error", f"input_schema.properties.{key}")
        for key in keys
        for target in ("anthropic", "claude-code", "gemini")
    }


def test_cursor_shows_the_sum():
    (tool,) = source_of("warehouse", definition("n" * 55)).tools
    (violation,) = limits.PREFIXED_NAME.check(tool, ALL)
    assert (violation.host, violation.severity) == ("cursor", "warning")
    assert "“warehouse”" in violation.message
    assert "9 + 55 = 64" in violation.message
    assert not by_case(limits.PREFIXED_NAME, tool, DEFAULT_HOSTS)


@pytest.mark.parametrize("name", ["orders.get", "2fa check", "get\n"])
def test_a_mended_name_is_safe_everywhere(name):
    violation = next(iter(limits.NAME_REJECTED.check(Tool(name), ALL)))
    assert not by_case(limits.NAME_REJECTED, violation.fix.tool)


def test_a_property_named_like_a_keyword_is_not_one():
    assert not by_case(limits.KEYWORD, taking(const={"default": {"allOf": []}}))


def test_tool_counts():
    assert not list(limits.check_tool_count(80, ALL))
    found = {violation.host: violation.severity for violation in limits.check_tool_count(129, ALL)}
    assert found == {"openai": "error", "vscode": "error", "cursor": "warning"}
