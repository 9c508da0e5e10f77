"""The command `toolsift list`."""

from toolsift.catalogue.schema_check import schema_problems
from toolsift.catalogue.source import Problem
from toolsift.cli import options
from toolsift.cli.output import print_json, print_table, problem_lines, say
from toolsift.text.wording import plural, roughly, shortened


def command(sources: options.SourceArguments, as_json: options.AsJson = False) -> None:
    """List the tools of a catalogue, and the problems found while reading it."""
    drafted = sources.open().catalogue
    catalogue = drafted.applied
    problems = [*catalogue.problems]
    for tool in catalogue:
        problems += [Problem(tool.source, f"{tool.name}: {fault}") for fault in schema_problems(tool.input_schema)]
    if as_json:
        tools = [
            {
                "name": tool.name,
                "source": tool.source,
                "description": tool.description,
                "search_hint": tool.search_hint,
                "input_schema": tool.input_schema,
            }
            for tool in catalogue
        ]
        print_json({"tools": tools, "problems": [problem._asdict() for problem in problems]})
        return
    rows = ((tool.name, tool.source, shortened(tool.description, 160)) for tool in catalogue)
    print_table(("Tool", "Source", "Description"), rows)
    say()
    counts = f"{plural(len(catalogue), 'tool')} from {plural(len(catalogue.sources), 'source')}"
    say(f"{counts}, {roughly(drafted.estimated_tokens)} tokens (an estimate).")
    if problems:
        say(f"{plural(len(problems), 'problem')}:")
    for problem in problems:
        for line in problem_lines(problem):
            say(f"  {line}")
