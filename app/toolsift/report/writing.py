"""Gives a report in the form that its file's name asks for."""

from collections.abc import Sequence
from pathlib import Path

from toolsift.live.transcript import Transcript
from toolsift.project.project import Project
from toolsift.report.assessment import Assessment
from toolsift.report.html import html_report
from toolsift.report.markdown import markdown_report


def report_text(path: Path, project: Project, transcripts: Sequence[Transcript] = (), top: int | None = None) -> str:
    assessment = Assessment(project, transcripts, top)
    return markdown_report(assessment) if path.suffix.lower() == ".md" else html_report(assessment)
