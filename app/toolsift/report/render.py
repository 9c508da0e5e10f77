"""Renders a report: as one HTML file with no script and no request, or as Markdown if the file's name asks."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from toolsift import __version__
from toolsift.io.resources import resource
from toolsift.live.transcript import Transcript
from toolsift.project.project import Project
from toolsift.project.review import NO_PROMPT, UNCONFIRMED_MISS, MovedCase, signed
from toolsift.report.assessment import MOST_JUDGED, Assessment, DraftAssessment
from toolsift.report.draft_diffs import diff_of
from toolsift.report.markdown import markdown_report
from toolsift.report.rankings import ranking_of_case, ranking_of_draft, ranking_of_prompt
from toolsift.text.wording import joined, plural, printable, shortened

# The parts that grow with the input are given bytes, so that the file can always be mailed.
_DRAFT_BYTES = 800_000
_RANKING_BYTES = 300_000
_MOST_RANKINGS = 20


def report_text(path: Path, project: Project, transcripts: Sequence[Transcript] = (), top: int | None = None) -> str:
    assessment = Assessment(project, transcripts, top)
    return markdown_report(assessment) if path.suffix.lower() == ".md" else html_report(assessment)


def html_report(assessment: Assessment) -> str:
    environment = _environment()
    macros: Any = environment.get_template("parts.html").module

    shown_texts = set()

    def render_draft(assessed: DraftAssessment) -> Any:
        table = ranking_of_draft(assessed.rankings[0]) if assessed.rankings else None
        if table:
            shown_texts.add((table.host, table.text))
        return macros.draft_card(assessed, diff_of(assessed.reviewed.draft), table)

    def render_case(move: MovedCase) -> Any:
        return macros.moved_case(move, ranking_of_case(assessment, move))

    moves = assessment.moves
    drafts = _render_within(_DRAFT_BYTES, assessment.assessed_drafts(), render_draft)
    rankings = _render_within(_RANKING_BYTES, moves[:_MOST_RANKINGS], render_case)
    other_moves = moves[len(rankings) :] + assessment.lesser_moves
    prompt = ranking_of_prompt(assessment)
    if prompt and (prompt.host, prompt.text) in shown_texts:
        prompt = None
    return environment.get_template("report.html").render(
        assessment=assessment,
        drafts=drafts,
        rankings=rankings,
        other_moves=other_moves,
        prompt=prompt,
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
    environment.globals.update(NO_PROMPT=NO_PROMPT, UNCONFIRMED_MISS=UNCONFIRMED_MISS, MOST_JUDGED=MOST_JUDGED)
    return environment
