import re
from dataclasses import replace
from pathlib import Path

import typer

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.edits import load_edits
from toolsift.catalogue.samples import samples
from toolsift.cli import options
from toolsift.cli.application import COMMANDS
from toolsift.cli.output import warn
from toolsift.cli.ranking_text import print_selection
from toolsift.errors import ToolsiftError
from toolsift.io import files
from toolsift.project.file import Opened
from toolsift.project.gathering import names_a_project, open_project
from toolsift.project.launch import Launch
from toolsift.project.work import chosen_profile
from toolsift.ranking.query import check_length
from toolsift.ranking.ranker import Ranker
from toolsift.text.wording import did_you_mean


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
    launch = Launch(None, None, prompt, top, sources.edits, timeout=sources.timeout)
    if context.obj is None:
        _print_instead(sources, prompt, profile, top)
        return
    project = None
    if len(sources.sources or ()) == 1 and not sources.stdio and names_a_project(first):
        opened = _with_edits(open_project(Path(first), sources.reach, sources.timeout), sources.edits)
        launch, project = replace(launch, opened=opened), opened.project
    elif sources.are_given:
        loaded = sources.read()
        project = loaded.project
        drafts = project.workspace.drafts if project else None
        # The window lists servers itself, without blocking, unless edits need their tools at once.
        catalogue = (
            sources.open(loaded)
            if sources.edits
            else DraftedCatalogue(Catalogue(loaded.sources, loaded.skipped), drafts)
        )
        launch = replace(launch, catalogue=catalogue, offered=loaded.servers)
    if profile or (project and not launch.opened):
        launch = replace(launch, profile=chosen_profile(profile, project))
    raise typer.Exit(context.obj(launch))


def _with_edits(opened: Opened, edits: Path | None) -> Opened:
    if edits is None:
        return opened
    workspace = opened.project.workspace
    drafts = load_edits(edits, DraftedCatalogue(Catalogue(workspace.checked_sources), workspace.drafts))
    return replace(opened, project=replace(opened.project, workspace=workspace.with_drafts(drafts)))


def _print_instead(sources: options.Sources, prompt: str | None, profile: str | None, top: int | None) -> None:
    whose = ""
    if not sources.are_given:
        sample = samples()[0]
        sources, whose = options.Sources([str(sample.path)]), "sample’s "
        prompt = sample.prompts[0].text if prompt is None else prompt
    loaded = sources.read()
    host = chosen_profile(profile, loaded.project)
    if prompt is None and loaded.project:
        prompt = loaded.project.prompt or None
    if prompt is None:
        raise ToolsiftError("There is no display for the window. Use `toolsift list` or `toolsift rank` here.")
    warn(f"There is no display for the window, so here is the {whose}ranking as text.")
    print_selection(Ranker(sources.open(loaded), host).select(prompt, top))
