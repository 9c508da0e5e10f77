"""Writes a report in the form that its file's name asks for."""

from pathlib import Path

from toolsift.io.files import write_text
from toolsift.report.html import html_report
from toolsift.report.markdown import markdown_report
from toolsift.report.review import Review


def write_report(path: Path, review: Review) -> None:
    write_text(path, markdown_report(review) if path.suffix.lower() == ".md" else html_report(review))
