"""The short report, for a pull-request comment, and tables that hold any text safely."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from toolsift import __version__
from toolsift.hosts.host import Host
from toolsift.project.review import MovedCase, signed
from toolsift.report.assessment import Assessment, DraftAssessment
from toolsift.report.draft_diffs import DiffPiece, diff_of
from toolsift.suite.verdict import Effect
from toolsift.text.wording import joined, plural, printable, shortened

# An underscore inside a word means nothing, and names read better with it left alone.
_SYNTAX = re.compile(r"[\\`*\[\]<>|~&${}#]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
# GitHub looks for mentions and issue numbers after it has removed escapes, so a word joiner parts them.
_REFERENCE = re.compile(r"@(?=\S)|#(?=\d)")
_EFFECT_TITLES: dict[Effect, str] = {"fixed": "Fixed", "broken": "Broken", "up": "Moved up", "down": "Moved down"}
_MOST_ROWS = 15
_MOST_HOSTS = 40
_MOST_FIELDS = 3
_MOST_RANKS = 3
# Four tables of this size, and the lines between them, fit GitHub's limit for a comment.
_TABLE_CHARACTERS = 10_000


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = _header_lines(header)
    lines += [_row(map(_escaped, row)) for row in rows]
    return "\n".join(lines) + "\n"


def markdown_report(assessment: Assessment) -> str:
    hosts = joined(map(_host_label, assessment.hosts), most=30)
    drafts = map(_draft_cells, assessment.assessed_drafts())
    cases = map(_case_cells, assessment.moves)
    blocks = [
        f"## {_escaped(assessment.headline)}",
        _escaped(assessment.passes),
        f"Review of {_escaped(assessment.title)}. {assessment.what_changed}",
        *map(_escaped, assessment.cautions),
        _section("Drafts", ["Tool", "Prompt and own effect", "Original", "Draft"], drafts, len(assessment.drafts)),
        _section("Cases", ["Case", "Result", "On", "Prompt"], cases, len(assessment.moves)),
        "### Tally",
        "\n".join(f"- {fact}" for fact in _facts(assessment)),
        _hosts_section(assessment),
        _findings_section(assessment),
        f"Toolsift {__version__}. Hosts: {_short(hosts, 600)}.",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _facts(assessment: Assessment) -> Iterator[str]:
    if assessment.shipping:
        tokens = f"{signed(assessment.after.token_change)} ({assessment.tokens})"
        findings = f"{len(assessment.new_findings):,} new, of which {plural(len(assessment.new_errors), 'error')}; "
        findings += f"{len(assessment.resolved_findings):,} resolved"
    else:
        tokens = assessment.tokens
        counts = assessment.lint.counts
        findings = f"{plural(counts['error'], 'error')}, {plural(counts['warning'], 'warning')}"
    yield f"**Tokens, estimated:** {tokens}"
    yield f"**Findings:** {findings}"
    if assessment.incomplete:
        yield f"**Warning:** {_short(assessment.incomplete, 300)}"
    if assessment.overrides:
        yield f"**What-if settings, which the real host lacks:** {_short(assessment.overrides, 300)}"
    if live := assessment.live:
        rates = "; ".join(f"{column}: {rate}" for column, rate in zip(live.columns, live.totals, strict=True))
        yield f"**Live runs passed:** {_escaped(rates)}"
        yield from map(_escaped, live.notes)
    if assessment.prompt_host and assessment.ranked_text.strip():
        selection = assessment.prompt_host.after.ranker.select(assessment.ranked_text, assessment.top)
        sent = joined(shortened(assessment.after.tool(slot).name) for slot in selection.sent) or "no tool"
        yield f"**Ranked for** “{_short(assessment.ranked_text, 200)}”: {_short(sent, 400)}"
    if assessment.notes.strip():
        yield f"**Notes:** {_short(assessment.notes, 500)}"


def _hosts_section(assessment: Assessment) -> str:
    if not assessment.verdict.tally.total:
        return ""
    effects = list(_EFFECT_TITLES) if assessment.shipping else []
    rows = []
    for each in assessment.verdict.by_host:
        passing = f"{each.after.passed:,} of {each.after.total:,}"
        if assessment.shipping:
            passing = f"{each.before.passed:,} → {passing}"
        counts = [each.after.unconfirmed, *(len(each.cases_that_are(effect)) for effect in effects)]
        rows.append([_short(each.host.title), passing, *(f"{count:,}" for count in counts)])
    header = ["Host", "Passing", "Unconfirmed", *(_EFFECT_TITLES[effect] for effect in effects)]
    return _section("Hosts", header, rows, len(rows), _MOST_HOSTS)


def _findings_section(assessment: Assessment) -> str:
    if assessment.shipping:
        title = "New findings"
        findings = assessment.new_findings
    else:
        title = "Errors"
        findings = [each for each in assessment.lint.findings if each.severity == "error"]
    rows = ([each.severity, _short(each.subject), _short(each.violation.message, 160)] for each in findings)
    return _section(title, ["Severity", "Tool", "Finding"], rows, len(findings))


def _draft_cells(assessed: DraftAssessment) -> list[str]:
    draft = assessed.reviewed.draft
    diff = diff_of(draft)
    shown = diff.fields[:_MOST_FIELDS]
    original = "<br>".join(f"{_short(field.label, 40)}: {_diff_side(field.old, 'del')}" for field in shown)
    # Bold, since GitHub underlines an insertion as if it were a link.
    drafted = "<br>".join(f"{_short(field.label, 40)}: {_diff_side(field.new, 'b')}" for field in shown)
    left_out = len(diff.fields) - len(shown) + diff.fields_left_out
    if left_out:
        drafted += f"<br>and {plural(left_out, 'more field')}"
    kinds = ", ".join(diff.kinds) or draft.kind
    about = [f"{_short(draft.tool.name)} ({kinds})", f"**{draft.decision or 'undecided'}**", _short(draft.note, 200)]
    return ["<br>".join(filter(None, about)), "<br>".join(_effect_lines(assessed)), original, drafted]


def _effect_lines(assessed: DraftAssessment) -> Iterator[str]:
    draft, prompt, case = assessed.reviewed
    if prompt:
        origin = f"Case {_short(case.id, 40)}:" if case else "Made for"
        yield f"{origin} “{_short(prompt.text, 160)}”"
    for ranking in assessed.rankings[:_MOST_RANKS]:
        doubt = ", unconfirmed" if ranking.is_unconfirmed_miss else ""
        yield f"{_short(ranking.host.title, 40)}: {ranking.move_text}{doubt}"
    if assessed.effects:
        yield _short(assessed.effects.text, 160)
    yield f"{signed(draft.token_change)} tokens"


def _diff_side(pieces: list[DiffPiece], tag: str) -> str:
    parts: list[str] = []
    room = 240
    for text, kind in pieces:
        if room <= 0:
            return "".join([*parts, "…"])
        if kind == "same" and len(text) > 90:
            text = f"{text[:40]} … {text[-40:]}"
        if len(text) > room:
            text = f"{text[:room]}…"
        room -= len(text)
        parts.append(f"<{tag}>{_escaped(text)}</{tag}>" if kind == "changed" else _escaped(text))
    return "".join(parts) or "(none)"


def _case_cells(move: MovedCase) -> list[str]:
    case = move.case
    under = joined((each.host.title for each in move.verdicts), most=4)
    return [_short(case.id), move.label, _short(under, 120), _short(case.prompt, 160)]


def _section(
    title: str, header: Sequence[str], rows: Iterable[Sequence[str]], total: int, most: int = _MOST_ROWS
) -> str:
    """The cells are Markdown already."""
    if not total:
        return ""
    lines: list[str] = []
    for line in map(_row, islice(rows, most)):
        if sum(map(len, lines)) + len(line) > _TABLE_CHARACTERS:
            break
        lines.append(line)
    left_out = total - len(lines)
    if left_out:
        lines += ["", f"{left_out:,} more are left out of this short form."]
    return "\n".join([f"### {title}", "", *_header_lines(header), *lines])


def _header_lines(header: Sequence[str]) -> list[str]:
    return [_row(map(_escaped, header)), _row("---" for _ in header)]


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _short(text: str, length: int = 80) -> str:
    return _escaped(shortened(text, length))


def _escaped(value: object) -> str:
    """One line that reads as it is written."""
    line = printable(re.sub(r"\s+", " ", str(value)))
    line = _REFERENCE.sub("\\g<0>\u2060", line)
    return _SYNTAX.sub(r"\\\g<0>", line)


def _host_label(host: Host) -> str:
    condition = ", with its search on" if host.has_ranker and host.has_optional_search else ""
    return f"{host.title} ({host.fidelity}{condition})"
