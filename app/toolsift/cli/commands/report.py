from pathlib import Path
from typing import Annotated

from toolsift.cli import options
from toolsift.cli.output import say, warn, warn_of
from toolsift.lint.settings import LintSettings
from toolsift.live.records import Records, load_folder
from toolsift.project.project import Project
from toolsift.ranking.overrides import tunables_of
from toolsift.ranking.profile_files import builtin_profiles
from toolsift.report.review import Review
from toolsift.report.writing import write_report

LiveFolder = Annotated[Path | None, options.option("--live", "DIR", "A folder of transcripts to include.")]


def command(
    sources: options.Sources,
    output: options.Output,
    suite: options.SuiteFile = None,
    prompt: options.Prompt = None,
    profile: options.ProfileName = None,
    top: options.Top = None,
    live: LiveFolder = None,
) -> None:
    """Write one self-contained HTML file for a review, or a short Markdown one if FILE ends in .md."""
    records = load_folder(live) if live else Records([], [])
    work = sources.work(suite, profile, top)
    warn_of(work.catalogue.base.problems)
    for problem in records.problems:
        warn(problem)
    project = work.project
    others = [each for each in builtin_profiles() if not each.meaning]
    review = Review(
        work.catalogue,
        work.profile,
        [*others, project.host, *project.profiles] if project else others,
        work.cases,
        prompt=project.prompt if project and prompt is None else prompt or "",
        lint=project.workspace.lint if project else LintSettings(),
        transcripts=records.transcripts,
        notes=project.workspace.notes if project else "",
        top=work.top,
        # A profile that is named outright is taken as it is.
        departures=_departures(project) if project and not profile else "",
    )
    write_report(output, review)
    say(f"Wrote {output}.")


def _departures(project: Project) -> str:
    changed = (each for each in tunables_of(project.host) if each.path in project.departures)
    return ", ".join(each.describe(project.departures[each.path]) for each in changed)
