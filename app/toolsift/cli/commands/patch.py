import sys
from pathlib import Path
from typing import Annotated

from toolsift.cli import options
from toolsift.cli.output import warn
from toolsift.errors import ToolsiftError
from toolsift.io import files
from toolsift.shipping.code_patch import copy_list, patch_for
from toolsift.text.wording import plural


def command(
    sources: options.Sources,
    code: Annotated[Path, options.option("--code", "FOLDER", "The code that defines the tools.")],
    output: Annotated[Path | None, options.option("--output", "FILE", "Where to write the patch.")] = None,
) -> None:
    """Make a patch for descriptions that live in Python or TypeScript."""
    drafts = sources.open().drafts
    if sources.edits is None and not drafts:
        raise ToolsiftError("Give the edits to make with --edits FILE, or a project that has drafts.")
    patch = patch_for(code, drafts.unrejected())
    if output:
        files.write_text(output, patch.diff)
    else:
        # As bytes, so that the code's line ends and characters stay whatever the console's are.
        sys.stdout.flush()
        sys.stdout.buffer.write(patch.diff.encode("utf-8", "surrogateescape"))
    if patch.rest:
        for line in f"{plural(len(patch.rest), 'edit')} to copy by hand:\n\n{copy_list(patch.rest)}".split("\n"):
            warn(line)
