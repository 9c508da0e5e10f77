"""Findings as SARIF 2.1.0, which code review services read."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from toolsift import __version__
from toolsift.lint.linter import LintReport
from toolsift.lint.rule import Finding, Rule

_LEVELS = {"error": "error", "warning": "warning", "advice": "note"}


def sarif(report: LintReport) -> dict[str, Any]:
    sources = report.catalogue.base.sources if report.catalogue else ()
    files = {source.name: _uri(source.location) for source in sources}
    results = [_result(finding, files) for finding in report.findings]
    rules = [finding.rule for finding in report.findings]
    for finding, waiver in report.waived:
        suppression = {"kind": "external", "justification": waiver.reason}
        results.append({**_result(finding, files), "suppressions": [suppression]})
        rules.append(finding.rule)
    driver = {"name": "Toolsift", "version": __version__, "rules": [_rule(rule) for rule in dict.fromkeys(rules)]}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def _uri(location: str) -> str:
    """Relative to the working folder where it can be, which is how a service finds the file in its checkout."""
    try:
        path = Path(location).resolve()
        if not path.is_file():
            return ""
    except (OSError, ValueError):
        return ""
    here = Path.cwd().resolve()
    return quote(path.relative_to(here).as_posix(), errors="replace") if path.is_relative_to(here) else path.as_uri()


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.why},
        "help": {"text": rule.remedy},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(finding: Finding, files: Mapping[str, str]) -> dict[str, Any]:
    result = {"ruleId": finding.rule.id, "level": _LEVELS[finding.severity]}
    result_message = {"text": f"{finding.subject}: {finding.violation.message}"}
    if not finding.tool.name:
        # Code scanning wants a file, and the finding is as much about one as about another.
        uris = list(filter(None, files.values()))[:1]
        locations = [{"physicalLocation": {"artifactLocation": {"uri": uri}}} for uri in uris]
        return {**result, "message": result_message, "locations": locations}
    place = {
        "name": finding.tool.name,
        "fullyQualifiedName": f"{finding.key}/{finding.violation.path}",
        "kind": "function",
    }
    location: dict[str, Any] = {"logicalLocations": [place]}
    if uri := files.get(finding.key.source):
        location["physicalLocation"] = {"artifactLocation": {"uri": uri}}
    return {**result, "message": result_message, "locations": [location]}
