"""Renders a report: as one HTML file with no script and no request, or as Markdown if the file's name asks."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from toolsift import __version__
from toolsift.catalogue.drafts import Draft
from toolsift.io.resources import resource
from toolsift.live.transcript import Transcript
from toolsift.project.project import Project
from toolsift.report.assessment import Assessment, MovedCase, signed
from toolsift.report.draft_diffs import diff_of
from toolsift.report.markdown import markdown_report
from toolsift.report.rankings import ranking_of_case, ranking_of_prompt
from toolsift.text.wording import joined, plural, printable, shortened

# The parts that grow with the input are given bytes, so that the file can always be mailed.
_EDIT_BYTES = 800_000
_RANKING_BYTES = 300_000
_MOST_RANKINGS = 20


def report_text(path: Path, project: Project, transcripts: Sequence[Transcript] = (), top: int | None = None) -> str:
    assessment = Assessment(project, transcripts, top)
    return markdown_report(assessment) if path.suffix.lower() == ".md" else html_report(assessment)


def html_report(assessment: Assessment) -> str:
    environment = _environment()
    macros: Any = environment.get_template("parts.html").module

    def render_edit(draft: Draft) -> Any:
        return macros.edit(diff_of(draft))

    def render_case(move: MovedCase) -> Any:
        return macros.moved_case(move, assessment.cases[move.at], ranking_of_case(assessment, move))

    moves = assessment.moves
    edits = _render_within(_EDIT_BYTES, assessment.drafts, render_edit)
    rankings = _render_within(_RANKING_BYTES, moves[:_MOST_RANKINGS], render_case)
    other_moves = moves[len(rankings) :] + assessment.lesser_moves
    return environment.get_template("report.html").render(
        assessment=assessment,
        edits=edits,
        rankings=rankings,
        other_moves=other_moves,
        prompt=ranking_of_prompt(assessment),
        live=assessment.live,
        version=__version__,
    )


def _render_within(room: int, items: Iterable[Any], render: Callable[[Any], Markup]) -> list[Markup]:
    """The first items, as many as fit in `room` bytes."""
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
    environment.filters["thousands"] = "{:,}".format
    return environment
