"""The command `toolsift patch`."""

import sys
from pathlib import Path
from typing import Annotated

from toolsift.cli import options
from toolsift.cli.output import warn, warn_each
from toolsift.project.shipping_status import shipping_warnings
from toolsift.shipping.code_patch import manual_edits_text, patch_for
from toolsift.text.wording import plural


def command(
    sources: options.SourceArguments,
    code: Annotated[Path, options.option("--code", "FOLDER", "The code that defines the tools.")],
    output: Annotated[Path | None, options.option("--output", "FILE", "Where to write the patch.")] = None,
) -> None:
    """Make a patch for descriptions that live in Python or TypeScript."""
    project = sources.open()
    options.require_drafts(project, sources.edits)
    warn_each(shipping_warnings(project))
    patch = patch_for(code, project.catalogue.shipping)
    if output:
        project.write_patch(patch, output)
    else:
        # As bytes, so that the code's line ends and characters stay whatever the console's are.
        sys.stdout.flush()
        sys.stdout.buffer.write(patch.diff.encode("utf-8", "surrogateescape"))
    if patch.rest:
        warn(f"{plural(len(patch.rest), 'edit')} to copy by hand:")
        warn("")
        for line in manual_edits_text(patch.rest).split("\n"):
            warn(line)
