"""The command `toolsift export`."""

from toolsift.catalogue.snapshot import snapshot_text
from toolsift.cli import options
from toolsift.cli.output import say, warn_each, warn_of
from toolsift.project.shipping_status import shipping_warnings
from toolsift.text.wording import plural


def command(sources: options.SourceArguments, output: options.Output) -> None:
    """Write the tools of any source as a plain MCP tool list."""
    project = sources.open()
    catalogue = project.catalogue.applied
    warn_of(catalogue.problems)
    warn_each(shipping_warnings(project))
    project.guard.write(output, snapshot_text(catalogue.sources))
    say(f"Wrote {plural(len(catalogue), 'tool')} to {output}.")
