"""The report as one HTML file, with no script and no request."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from toolsift import __version__
from toolsift.io.resources import resource
from toolsift.report.assessment import Assessment, signed
from toolsift.report.draft_diffs import diff_of
from toolsift.report.live_table import live_table
from toolsift.report.rankings import ranking_of_case, ranking_of_prompt
from toolsift.text.wording import joined, plural, printable, shortened

# The parts that grow with the input are given bytes, so that the file can always be mailed.
_EDIT_BYTES = 800_000
_RANKING_BYTES = 300_000
_MOST_RANKINGS = 20


def html_report(assessment: Assessment) -> str:
    environment = _environment()
    parts: Any = environment.get_template("parts.html").module
    # With every failure drawn, a report on edits would bury what the edits did.
    moves = [*assessment.broken, *assessment.fixed] if assessment.shipping else assessment.failing
    edits = _within(_EDIT_BYTES, assessment.drafts, lambda draft: parts.edit(diff_of(draft)))
    rankings = _within(
        _RANKING_BYTES,
        moves[:_MOST_RANKINGS],
        lambda move: parts.case(move, assessment.cases[move.at], ranking_of_case(assessment, move)),
    )
    return environment.get_template("report.html").render(
        a=assessment,
        edits=edits,
        rankings=rankings,
        other_moves=[*moves[len(rankings) :], *(assessment.failing if assessment.shipping else ())],
        prompt=ranking_of_prompt(assessment) if assessment.prompt.strip() else None,
        live=live_table(assessment.transcripts) if assessment.transcripts else None,
        version=__version__,
    )


def _within(room: int, items: Iterable[Any], render: Callable[[Any], Markup]) -> list[Markup]:
    kept = []
    for item in items:
        part = render(item)
        room -= len(part.encode())
        if room < 0:
            break
        kept.append(part)
    return kept


def _visible(value: object) -> object:
    """Half of a surrogate pair cannot be encoded, and a direction override would disguise a diff."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value.replace("\r\n", "\n").expandtabs(4), keep_lines=True)
    return value


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}… ({plural(len(text) - length, 'more character')})"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(resource("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(plural=plural, short=shortened, clipped=_clipped, signed=signed, joined=joined)
    environment.filters["n"] = "{:,}".format
    return environment
