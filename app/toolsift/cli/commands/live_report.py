"""The command `toolsift live-report`."""

from pathlib import Path
from typing import Annotated

import typer

from toolsift.cli import options
from toolsift.cli.live_text import print_report, report_json
from toolsift.cli.output import print_json, warn
from toolsift.live.folder import load_folder
from toolsift.live.results import passed

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder of transcripts.", show_default=False)]


def command(folder: Folder, as_json: options.AsJson = False) -> None:
    """Summarise the transcripts of a live run, Toolsift's or Hermes'. The exit status is 1 if a run failed."""
    transcripts, problems = load_folder(folder)
    for problem in problems:
        warn(problem)
    if as_json:
        print_json({**report_json(transcripts), "problems": problems})
    else:
        print_report(transcripts)
    if not all(map(passed, transcripts)):
        raise typer.Exit(1)
