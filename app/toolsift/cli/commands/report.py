"""The command `toolsift report`."""

from pathlib import Path
from typing import Annotated

from toolsift.cli import options
from toolsift.cli.output import say, warn_each, warn_of
from toolsift.live.folder import load_folder
from toolsift.project.shipping_status import shipping_warnings
from toolsift.ranking.query import check_length
from toolsift.report.render import report_text

LiveFolder = Annotated[Path | None, options.option("--live", "DIR", "A folder of transcripts to include.")]


def command(
    sources: options.SourceArguments,
    output: options.Output,
    suite: options.SuiteFile = None,
    prompt: options.Prompt = None,
    profile: options.ProfileName = None,
    hosts: options.HostNames = None,
    mine: options.MySources = None,
    top: options.Top = None,
    live: LiveFolder = None,
) -> None:
    """Write one self-contained HTML file for a review, or a short Markdown one if FILE ends in .md."""
    transcripts, problems = load_folder(live) if live else ([], [])
    project = sources.open(suite, profile, hosts=hosts, mine=mine)
    warn_of(project.catalogue.base.problems)
    warn_each([*problems, *shipping_warnings(project)])
    if live:
        for path in live.glob("*.json"):
            project.guard.add_input(path, "a transcript")
    if prompt is not None:
        check_length(prompt)
        project.set_prompt(prompt)
    project.guard.write(output, report_text(output, project, transcripts, top))
    say(f"Wrote {output}.")
