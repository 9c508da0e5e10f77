"""How a finding looks, wherever it is shown. The sign says what the colour says."""

from collections.abc import Iterable, Iterator, Sequence

from PySide6.QtGui import QColor, QTextCharFormat

from toolsift.catalogue.tool import Tool
from toolsift.lint.causes import Cause, cause_of
from toolsift.lint.rule import Finding, Severity
from toolsift.text.wording import plural
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import escaped
from toolsift.ui.widgets.marked_edit import Marking, marking
from toolsift.ui.widgets.rich_pane import coloured, heading, link, muted, paragraph
from toolsift.ui.widgets.table import Cell

SIGNS: dict[Severity, str] = {"error": "✖", "warning": "⚠", "advice": "○"}
_MOST_ON_A_TOOL = 6


def severity_colour(severity: Severity) -> QColor:
    scheme = colours()
    return {"error": scheme.bad, "warning": scheme.warning, "advice": scheme.muted}[severity]


def severity_cell(severity: Severity) -> Cell:
    return Cell(f"{SIGNS[severity]} {severity.capitalize()}", severity_colour(severity))


def fix_all_text(findings: Iterable[Finding]) -> str:
    """For the button that drafts their fixes. Empty if they have none."""
    count = len({finding.key for finding in findings if finding.violation.fix})
    return f"Draft the Fix for {plural(count, 'Tool')}" if count else ""


def badges(findings: Sequence[Finding]) -> Iterator[tuple[str, QColor]]:
    for severity in ("error", "warning"):
        if any(finding.severity == severity for finding in findings):
            yield SIGNS[severity], severity_colour(severity)


def findings_markup(findings: Sequence[Finding]) -> str:
    """One tool's findings, for Explore. A cause is told once, and advice is folded into a count."""
    if not findings:
        return ""
    first_of_cause: dict[Cause, tuple[int, Finding]] = {}
    for at, finding in enumerate(findings):
        if finding.severity != "advice":
            first_of_cause.setdefault(cause_of(finding), (at, finding))
    shown = list(first_of_cause.values())[:_MOST_ON_A_TOOL]
    lines = []
    for at, finding in shown:
        violation = finding.violation
        sign = coloured(SIGNS[finding.severity], severity_colour(finding.severity))
        fix = link(violation.fix.label, f"fix:{at}") if violation.fix else ""
        lines.append(f"{sign} {escaped(violation.message)} {fix}")
    left_out = len(findings) - len(shown)
    if not shown:
        lines.append(link(plural(left_out, "finding"), "findings:0") + muted(", all advice"))
    elif left_out:
        lines.append(link(plural(left_out, "more finding"), "findings:0"))
    return "".join([heading("Findings"), *map(paragraph, lines)])


def markings(findings: Iterable[Finding], tool: Tool) -> Iterator[Marking]:
    """How to mark the tool's description. A finding about an earlier text of it marks nothing."""
    scheme = colours()
    text = tool.description
    for finding in findings:
        violation = finding.violation
        if not violation.span or violation.path != "description" or finding.tool.description != text:
            continue
        start, end = violation.span
        if violation.host:
            # What a host cuts off.
            yield start, end, marking(scheme.warning_tint, foreground=scheme.muted, struck=True)
            continue
        style = marking(underline=severity_colour(finding.severity))
        underlines = QTextCharFormat.UnderlineStyle
        style.setUnderlineStyle(underlines.DotLine if finding.severity == "advice" else underlines.WaveUnderline)
        if not text[start:end].isprintable():
            # An invisible character has no width to mark, so the characters beside it are marked too.
            start = max(start - 1, 0)
            end = min(end + 1, len(text))
            style.setBackground(scheme.warning_tint)
        yield start, end, style
