from pathlib import Path
from typing import Annotated

import typer

from toolsift.cli import options
from toolsift.cli.output import say, warn_of
from toolsift.shipping.write_back import rewrite
from toolsift.text.wording import plural


def command(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A file of tools.", show_default=False)],
    edits: Annotated[Path, options.option("--edits", "FILE", "The edits to write.")],
    output: options.Output,
) -> None:
    """Write edits into a source file, changing only the edited values."""
    catalogue = options.Sources([source], edits).open()
    warn_of(catalogue.base.problems)
    rewrite(catalogue.base.sources, catalogue.drafts).write(output)
    say(f"Wrote {plural(len(catalogue.drafts), 'edit')} to {output}.")
