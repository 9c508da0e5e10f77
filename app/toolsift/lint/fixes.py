"""Applies every mechanical fix of one rule to a tool."""

from collections.abc import Sequence

from toolsift.catalogue.tool import Tool
from toolsift.lint.host_limits import HostRule
from toolsift.lint.rule import Rule, ToolRule

# Any that are left are found again, and can be fixed again.
_MOST_FIXES = 500


def with_all_fixes(tool: Tool, rule: Rule, host_ids: Sequence[str]) -> Tool:
    """Each fix is the whole tool with one place mended, so the rule is asked again after each."""
    for _ in range(_MOST_FIXES):
        if isinstance(rule, HostRule):
            violations = rule.check(tool, host_ids)
        else:
            violations = rule.check(tool) if isinstance(rule, ToolRule) else ()
        fix = next((violation.fix for violation in violations if violation.fix), None)
        if fix is None or fix.tool.reads_as(tool):
            break
        tool = fix.tool
    return tool
