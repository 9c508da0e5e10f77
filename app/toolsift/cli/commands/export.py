"""The command `toolsift export`."""

from toolsift.catalogue.snapshot import snapshot_text
from toolsift.cli import options
from toolsift.cli.output import say, warn_each, warn_of
from toolsift.project.shipping_status import shipping_warnings
from toolsift.text.wording import plural


def command(sources: options.SourceArguments, output: options.Output) -> None:
    """Write the tools of any source as a plain MCP tool list. A project's neighbours are left out."""
    project = sources.open()
    mine = project.my_sources_with_drafts
    warn_of(project.catalogue.applied.problems)
    warn_each(shipping_warnings(project))
    project.guard.write(output, snapshot_text(mine))
    say(f"Wrote {plural(sum(len(source.tools) for source in mine), 'tool')} to {output}.")
