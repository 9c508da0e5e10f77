import re
from dataclasses import replace

import typer

from toolsift import files
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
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
    sources: options.Sources,
    prompt: options.Prompt = None,
    profile: options.ProfileName = None,
    top: options.Top = None,
) -> None:
    """See how AI agent hosts rank your tools, and fix the descriptions that lose.

    With no command, this opens the window: on the sources named, or else on a sample.
    """
    first = sources.sources[0] if sources.sources else ""
    if re.fullmatch(r"[a-z][a-z-]*", first) and not files.exists(first):
        raise ToolsiftError(f"{first} is neither a command nor a file.{did_you_mean(first, COMMANDS)}")
    check_length(prompt or "")
    launch = Launch(None, load_profile(profile or DEFAULT_PROFILE), prompt, top, sources.edits, timeout=sources.timeout)
    if context.obj is None:
        _print_instead(sources, launch)
        return
    if sources.are_given:
        loaded = sources.read()
        # The window lists servers itself, without blocking, unless edits need their tools at once.
        catalogue = (
            sources.open(loaded) if sources.edits else DraftedCatalogue(Catalogue(loaded.sources, loaded.skipped))
        )
        launch = replace(launch, catalogue=catalogue, offered=loaded.servers)
    raise typer.Exit(context.obj(launch))


def _print_instead(sources: options.Sources, launch: Launch) -> None:
    prompt, whose = launch.prompt, ""
    if not sources.are_given:
        sample = samples()[0]
        sources, whose = options.Sources([str(sample.path)]), "sample’s "
        prompt = sample.prompts[0].text if prompt is None else prompt
    loaded = sources.read()
    if prompt is None:
        raise ToolsiftError("There is no display for the window. Use `toolsift list` or `toolsift rank` here.")
    warn(f"There is no display for the window, so here is the {whose}ranking as text.")
    print_selection(Ranker(sources.open(loaded), launch.profile).select(prompt, launch.top))
