import re

import typer

from toolsift import files
from toolsift.cli import options
from toolsift.cli.application import COMMANDS
from toolsift.cli.output import warn
from toolsift.cli.ranking_text import print_selection
from toolsift.errors import ToolsiftError
from toolsift.launch import Launch
from toolsift.ranking.profiles import DEFAULT_PROFILE, load_profile
from toolsift.ranking.query import check_length
from toolsift.ranking.ranker import Ranker
from toolsift.samples import samples
from toolsift.wording import did_you_mean


def command(
    context: typer.Context,
    sources: options.Sources = None,
    prompt: options.Prompt = None,
    profile: options.ProfileName = None,
    top: options.Top = None,
    edits: options.Edits = None,
) -> None:
    """See how AI agent hosts rank your tools, and fix the descriptions that lose.

    With no command, this opens the window: on the sources named, or else on a sample.
    """
    if sources and re.fullmatch(r"[a-z-]+", sources[0]) and not files.exists(sources[0]) and sources[0] != "-":
        raise ToolsiftError(f"{sources[0]} is neither a command nor a file.{did_you_mean(sources[0], COMMANDS)}")
    check_length(prompt or "")
    host = load_profile(profile or DEFAULT_PROFILE)
    catalogue = options.open_catalogue(sources, edits) if sources or edits else None
    if context.obj is not None:
        raise typer.Exit(context.obj(Launch(catalogue, host, prompt, top, edits)))

    if catalogue is None:
        sample = samples()[0]
        catalogue = options.open_catalogue([str(sample.path)], None)
        prompt = sample.prompts[0].text if prompt is None else prompt
    elif prompt is None:
        raise ToolsiftError("There is no display for the window. Use `toolsift list` or `toolsift rank` here.")
    warn(f"There is no display for the window, so here is the {'' if sources else 'sample’s '}ranking as text.")
    print_selection(Ranker(catalogue, host).select(prompt, top))
