"""The short report, for a pull-request comment, and tables that hold any text safely."""

import re
from collections.abc import Iterable, Sequence

from toolsift import __version__
from toolsift.catalogue.drafts import Draft
from toolsift.report.assessment import Assessment, MovedCase, signed
from toolsift.report.draft_diffs import DiffPiece, diff_of
from toolsift.report.live_table import live_table
from toolsift.text.wording import joined, plural, printable, shortened

# An underscore inside a word means nothing, and names read better with it left alone.
_SYNTAX = re.compile(r"[\\`*\[\]<>|~&${}#]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
# GitHub looks for mentions and issue numbers after it has removed escapes, so a word joiner parts them.
_REFERENCE = re.compile(r"@(?=\S)|#(?=\d)")
_MOST_ROWS = 15
# Four tables of this size, and the lines between them, fit GitHub's limit for a comment.
_TABLE_CHARACTERS = 10_000


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "".join(f"{line}\n" for line in [*_heading(header), *(_row(map(_text, row)) for row in rows)])


def markdown_report(a: Assessment) -> str:
    change = f"{signed(a.after.token_change)} ({a.tokens})" if a.shipping else a.tokens
    counts = a.findings.counts
    findings = f"{plural(counts['error'], 'error')}, {plural(counts['warning'], 'warning')}"
    if a.shipping:
        findings = f"{len(a.new_findings):,} new, of which {plural(len(a.new_errors), 'error')}; "
        findings += f"{len(a.resolved_findings):,} resolved"
    facts = [f"**Tokens, estimated:** {change}", f"**Findings:** {findings}"]
    if a.incomplete:
        facts.append(f"**Warning:** {_short(a.incomplete, 300)}")
    if a.overrides:
        facts.append(f"**What-if settings, which the real host lacks:** {_short(a.overrides, 300)}")
    if a.transcripts:
        live = live_table(a.transcripts)
        rates = "; ".join(f"{column}: {rate}" for column, rate in zip(live.columns, live.totals, strict=True))
        facts.append(f"**Live runs passed:** {_text(rates)}")
    if a.prompt.strip():
        selection = a.main.after.ranker.select(a.prompt, a.top)
        sent = joined(shortened(a.after.tool(slot).name) for slot in selection.sent) or "no tool"
        facts.append(f"**Ranked for** “{_short(a.prompt, 200)}”: {_short(sent, 400)}")
    if a.notes.strip():
        facts.append(f"**Notes:** {_short(a.notes, 500)}")
    moves = [*a.broken, *a.fixed] if a.shipping else a.failing
    shown = a.new_findings if a.shipping else [each for each in a.findings.findings if each.severity == "error"]
    found = ([each.severity, _short(each.tool.name), _short(each.violation.message, 160)] for each in shown)
    fidelity = f"{_short(a.main.profile.id)} ({a.main.profile.fidelity_label})"
    blocks = [
        f"## {a.headline}",
        f"Review of {_text(a.title)}. {a.what_changed}",
        "\n".join(f"- {fact}" for fact in facts),
        _profiles(a),
        _section("Edits", ["Tool", "Decision", "Before", "After", "Note"], map(_edit, a.drafts), len(a.drafts)),
        _section("Cases", ["Case", "Result", "Under", "Prompt"], (_move(a, each) for each in moves), len(moves)),
        _section("New findings" if a.shipping else "Errors", ["Severity", "Tool", "Finding"], found, len(shown)),
        f"Toolsift {__version__}. Main profile: {fidelity}.",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _profiles(a: Assessment) -> str:
    rows = (
        [
            _short(each.profile.id),
            f"{f'{each.before.passed:,} → ' if a.shipping else ''}{each.after.passed:,} of {each.after.total:,}",
            *([f"{len(each.fixed):,}", f"{len(each.broken):,}"] if a.shipping else []),
        ]
        for each in a.verdicts
    )
    header = ["Profile", "Passing", *(["Fixed", "Broken"] if a.shipping else [])]
    return _section("Profiles", header, rows, len(a.verdicts) if a.main.after.total else 0)


def _edit(draft: Draft) -> list[str]:
    edit = diff_of(draft)
    sides = [
        "<br>".join(f"{_short(field.label, 40)}: {_diff(field.old, 'del')}" for field in edit.fields[:3]),
        "<br>".join(f"{_short(field.label, 40)}: {_diff(field.new, 'ins')}" for field in edit.fields[:3]),
    ]
    if more := max(len(edit.fields) - 3, 0) + edit.fields_left_out:
        sides[1] += f"<br>and {plural(more, 'more field')}"
    name = f"{_short(draft.tool.name)} ({', '.join(edit.kinds) or draft.kind})"
    return [name, draft.decision or "undecided", *sides, _short(draft.note, 200)]


def _diff(pieces: list[DiffPiece], mark: str) -> str:
    parts: list[str] = []
    room = 240
    for text, kind in pieces:
        if room <= 0:
            return "".join([*parts, "…"])
        if kind == "same" and len(text) > 90:
            text = f"{text[:40]} … {text[-40:]}"
        text = text if len(text) <= room else f"{text[:room]}…"
        room -= len(text)
        parts.append(f"<{mark}>{_text(text)}</{mark}>" if kind == "changed" else _text(text))
    return "".join(parts) or "(none)"


def _move(a: Assessment, move: MovedCase) -> list[str]:
    case = a.cases[move.at]
    under = joined((each.profile.id for each in move.verdicts), most=4)
    return [_short(case.id), move.kind, _short(under, 120), _short(case.prompt, 160)]


def _section(title: str, header: Sequence[str], rows: Iterable[Sequence[str]], total: int) -> str:
    """The cells are Markdown already."""
    if not total:
        return ""
    lines: list[str] = []
    for line in map(_row, rows):
        if len(lines) == _MOST_ROWS or sum(map(len, lines)) + len(line) > _TABLE_CHARACTERS:
            break
        lines.append(line)
    rest = ["", f"{total - len(lines):,} more are left out of this short form."] if len(lines) < total else []
    return "\n".join([f"### {title}", "", *_heading(header), *lines, *rest])


def _heading(header: Sequence[str]) -> list[str]:
    return [_row(map(_text, header)), _row("---" for _ in header)]


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _short(text: str, length: int = 80) -> str:
    return _text(shortened(text, length))


def _text(value: object) -> str:
    """One line that reads as it is written."""
    line = printable(re.sub(r"\s+", " ", str(value)))
    return _SYNTAX.sub(r"\\\g<0>", _REFERENCE.sub("\\g<0>\u2060", line))
