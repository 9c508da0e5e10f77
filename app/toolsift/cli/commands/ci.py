"""The command `toolsift ci`."""

from pathlib import Path
from typing import Annotated

import typer

from toolsift.ci.workflow import Workflow, WorkflowOptions
from toolsift.cli import options
from toolsift.cli.output import say, warn_each
from toolsift.errors import ToolsiftError
from toolsift.project.format import is_project
from toolsift.project.project import Project
from toolsift.runtime.steps import run_to_end
from toolsift.text.wording import joined

ProjectFile = Annotated[
    Path, typer.Argument(metavar="PROJECT", help="A project in your repository.", show_default=False)
]
Install = Annotated[
    str,
    options.option(
        "--install", "PLACE", "Where CI gets Toolsift: a URL, or a path in the repository. An installer brings a copy."
    ),
]
SetUp = Annotated[
    list[str] | None,
    options.option(
        "--set-up", "COMMAND", "Makes the server ready to start. Repeat it. By default it stays, or is guessed."
    ),
]
Budget = Annotated[
    int | None,
    options.option(
        "--budget",
        "TOKENS",
        "The most that your tools may take. By default it stays, or is a tenth more than now.",
        min=0,
    ),
]
Output = Annotated[Path | None, options.option("--output", "FILE", "The default is .github/workflows/toolsift.yml.")]


def command(
    file: ProjectFile, install: Install = "", set_up: SetUp = None, budget: Budget = None, output: Output = None
) -> None:
    """Write a GitHub Actions workflow that starts the project's servers and judges what they say."""
    if not is_project(file):
        raise ToolsiftError(f"{file} is not a project. Save one from the window, with File ▸ Save Project.")
    project = Project.open(file)
    workflow = Workflow(project)
    if output is None and workflow.path.exists():
        raise ToolsiftError(f"{workflow.path} exists. To replace it, name it with --output.")
    chosen = WorkflowOptions(
        install, set_up or workflow.usual_set_up, workflow.offered_budget if budget is None else budget
    )
    path = output or workflow.path
    written = workflow.write(chosen, path)
    warn_each(list(workflow.cautions(run_to_end(project.verdict_steps()))))
    say(f"Wrote {joined(map(str, written))}.")
