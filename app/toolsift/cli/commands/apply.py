"""The command `toolsift apply`."""

from pathlib import Path
from typing import Annotated

import typer

from toolsift.cli import options
from toolsift.cli.output import say, warn_each, warn_of
from toolsift.errors import ToolsiftError
from toolsift.project.shipping_status import shipping_warnings
from toolsift.shipping.write_back import rewrite
from toolsift.text.wording import joined, plural

Source = Annotated[str, typer.Argument(metavar="SOURCE", help="A file of tools, or a project.", show_default=False)]
Edits = Annotated[Path | None, options.option("--edits", "FILE", "The edits to write, besides a project's drafts.")]


def command(source: Source, output: options.Output, edits: Edits = None) -> None:
    """Write edits into a source file, changing only the edited values."""
    project = options.SourceArguments([source], edits).open()
    options.require_drafts(project, edits)
    warn_of(project.catalogue.base.problems)
    warn_each(shipping_warnings(project))
    files = project.files_to_ship() or [list(project.contents.included_sources)]
    if len(files) > 1:
        names = joined(sources[0].name for sources in files)
        raise ToolsiftError(f"The edits are to {names}, and --output is one file. Ship them from the window.")
    project.ship(rewrite(files[0], project.catalogue.shipping), output)
    say(f"Wrote {plural(len(project.catalogue.shipping), 'edit')} to {output}.")
