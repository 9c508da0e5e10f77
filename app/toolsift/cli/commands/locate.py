"""The command `toolsift locate`."""

from toolsift.cli import options
from toolsift.cli.code import locate_tools, require_code
from toolsift.cli.output import print_json, print_table, say, warn_of
from toolsift.text.wording import plural


def command(
    sources: options.SourceArguments,
    code: options.CodeFolder = None,
    mine: options.MySources = None,
    as_json: options.AsJson = False,
) -> None:
    """Say where each tool's description is in the code. Nothing is run."""
    project = sources.open(mine=mine, drafts=False)
    warn_of(project.catalogue.base.problems)
    located = locate_tools(require_code(project, code))
    rows = []
    for tool in project.catalogue.base:
        if tool in located:
            in_code = located[tool][1]
            rows.append((tool, in_code.place, in_code.description.why_not))
        else:
            is_mine = tool.source not in project.contents.neighbours
            rows.append((tool, None, "its source has no code folder" if is_mine else "its source is a neighbour"))
    if as_json:
        tools = [
            {
                "name": tool.name,
                "source": tool.source,
                "file": at and at.file,
                "line": at and at.line,
                "note": note or None,
            }
            for tool, at, note in rows
        ]
        print_json({"tools": tools})
        return
    mine_only = [row for row in rows if row[0].source not in project.contents.neighbours]
    print_table(["Tool", "Place", "Note"], ([tool.name, str(at or "not found"), note] for tool, at, note in mine_only))
    say()
    say(f"Found {sum(at is not None for _, at, _ in mine_only):,} of {plural(len(mine_only), 'tool')}.")
