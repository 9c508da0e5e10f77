"""The command `toolsift rank`."""

from pathlib import Path
from typing import Annotated

import typer

from toolsift.api import Ranking
from toolsift.cli import options
from toolsift.cli.output import print_json, say, warn_of
from toolsift.cli.prompts import load_prompts
from toolsift.cli.ranking_text import print_selection
from toolsift.errors import ToolsiftError
from toolsift.ranking.query import check_length

PromptsFile = Annotated[
    Path | None,
    typer.Option("--prompts", metavar="FILE", help='JSON Lines with a "prompt" key, or a plain prompt to a line.'),
]


def command(
    sources: options.SourceArguments,
    prompt: options.Prompt = None,
    prompts_file: PromptsFile = None,
    profile: options.ProfileName = None,
    top: options.Top = None,
    as_json: options.AsJson = False,
) -> None:
    """Rank the tools for a prompt, or for each prompt of a file, as a host would."""
    if (prompt is None) == (prompts_file is None):
        raise ToolsiftError("Give one of --prompt TEXT and --prompts FILE.")
    prompts = load_prompts(prompts_file) if prompts_file else [prompt or ""]
    for text in prompts:
        check_length(text)
    project = sources.open(profile=profile)
    warn_of(project.catalogue.base.problems)
    ranker = project.rankers.drafted
    for at, text in enumerate(prompts):
        selection = ranker.select(text, top)
        if as_json:
            print_json(Ranking(selection).to_json())
            continue
        if at:
            say()
        print_selection(selection)
