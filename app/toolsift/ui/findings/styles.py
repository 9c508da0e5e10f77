"""How a finding looks, wherever it is shown. The sign says what the colour says."""

from collections.abc import Iterable, Iterator, Sequence

from PySide6.QtGui import QColor, QTextCharFormat

from toolsift.catalogue.tool import Tool
from toolsift.lint.rule import Finding, Severity
from toolsift.text.wording import plural
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import escaped
from toolsift.ui.widgets.marked_edit import Marking, marking
from toolsift.ui.widgets.rich_pane import heading, inked, link, muted, paragraph

SIGNS: dict[Severity, str] = {"error": "✖", "warning": "⚠", "advice": "○"}
_MOST_ON_A_TOOL = 6


def ink(severity: Severity) -> QColor:
    scheme = colours()
    return {"error": scheme.bad, "warning": scheme.warning, "advice": scheme.muted}[severity]


def badges(findings: Sequence[Finding]) -> Iterator[tuple[str, QColor]]:
    for severity in ("error", "warning"):
        if count := sum(finding.severity == severity for finding in findings):
            yield f"{SIGNS[severity]}{count if count > 1 else ''}", ink(severity)


def tool_markup(findings: Sequence[Finding]) -> str:
    """Advice is folded into a count."""
    serious = [(at, finding) for at, finding in enumerate(findings) if finding.severity != "advice"]
    parts = [
        paragraph(
            f"{inked(SIGNS[each.severity], ink(each.severity))} {escaped(each.violation.message)} "
            + (link(each.violation.fix.label, f"fix:{at}") if each.violation.fix else "")
        )
        for at, each in serious[:_MOST_ON_A_TOOL]
    ]
    if len(findings) > len(parts):
        what = "more finding" if parts else "finding"
        parts.append(
            paragraph(
                link(plural(len(findings) - len(parts), what), "findings:0") + muted("" if parts else ", all advice")
            )
        )
    return "".join([heading("Findings"), *parts]) if parts else ""


def markings(findings: Iterable[Finding], tool: Tool) -> Iterator[Marking]:
    scheme, text = colours(), tool.description
    for finding in findings:
        if finding.violation.span and finding.violation.path == "description" and finding.tool.description == text:
            start, end = finding.violation.span
            if finding.violation.target:
                # What a target cuts off.
                yield start, end, marking(scheme.warning_tint, ink=scheme.muted, struck=True)
                continue
            style = marking(underline=ink(finding.severity))
            waved = finding.severity != "advice"
            style.setUnderlineStyle(
                QTextCharFormat.UnderlineStyle.WaveUnderline if waved else QTextCharFormat.UnderlineStyle.DotLine
            )
            if not text[start:end].isprintable():
                # An invisible character has no width to mark, so its neighbours are marked with it.
                start, end = max(start - 1, 0), min(end + 1, len(text))
                style.setBackground(scheme.warning_tint)
            yield start, end, style
