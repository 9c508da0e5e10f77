from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.snapshot import snapshot
from toolsift.cli import options
from toolsift.cli.output import say, warn_of
from toolsift.io import files
from toolsift.io.json_text import pretty
from toolsift.text.wording import plural


def command(sources: options.Sources, output: options.Output) -> None:
    """Write the tools of any source as a plain MCP tool list."""
    drafted = sources.open()
    catalogue = DraftedCatalogue(drafted.base, drafted.drafts.unrejected()).applied
    warn_of(catalogue.problems)
    files.write_text(output, pretty(snapshot(catalogue.sources)) + "\n")
    say(f"Wrote {plural(len(catalogue), 'tool')} to {output}.")
