"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.edits import load_edits
from toolsift.catalogue.loading import load_catalogue
from toolsift.errors import ToolsiftError

Sources = Annotated[
    list[str] | None,
    typer.Argument(metavar="SOURCE...", help="A file of tools. Write NAME=SOURCE to name it.", show_default=False),
]
Prompt = Annotated[str | None, typer.Option("--prompt", metavar="TEXT", help="The text to rank the tools for.")]
ProfileName = Annotated[
    str | None, typer.Option("--profile", metavar="ID", help="The host to rank as. The default is verb-gate.")
]
Top = Annotated[
    int | None, typer.Option("--top", metavar="K", min=1, help="How many tools are sent. The default is the profile's.")
]
Edits = Annotated[Path | None, typer.Option("--edits", metavar="FILE", help="Drafts to lay over the catalogue.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]


def open_catalogue(sources: list[str] | None, edits: Path | None) -> DraftedCatalogue:
    if not sources:
        raise ToolsiftError("Name at least one SOURCE.")
    catalogue = DraftedCatalogue(load_catalogue(sources))
    return DraftedCatalogue(catalogue.base, load_edits(edits, catalogue)) if edits else catalogue
