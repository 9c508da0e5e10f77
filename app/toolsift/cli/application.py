"""Finds the command, runs it, and turns whatever goes wrong into a message and an exit status."""

import gc
import importlib
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from toolsift import __version__
from toolsift.errors import ToolsiftError
from toolsift.text.wording import printable

if TYPE_CHECKING:
    from toolsift.project.launch import OpenWindow

UNUSABLE = 2
# Each has a module here with a function `command`, imported only when it is the one to run.
COMMANDS = {
    "list": "List the tools of a catalogue, and its problems.",
    "rank": "Rank the tools for a prompt, as a host would.",
    "why": "Say why a tool was not sent, and which small edits would send it.",
    "check": "Run a suite, and fail if any case does.",
    "lint": "Find what providers reject and models misread.",
    "cost": "Estimate what each tool costs in tokens.",
    "live": "Try a suite on a real model, with tool search on and off.",
    "live-report": "Summarise the transcripts of a live run.",
    "report": "Write one HTML or Markdown file for a review.",
    "apply": "Write edits into a source's own format.",
    "patch": "Turn edits into a patch for the code that holds the descriptions.",
    "diff": "Show what changed between two catalogues.",
    "export": "Write any source as a plain MCP tool list.",
    "profiles": "List the hosts that Toolsift can rank as.",
    "self-test": "Check that this copy of Toolsift works.",
}


def run(arguments: Sequence[str], open_window: "OpenWindow | None") -> int:
    """`open_window` is None where there is no display."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(list(arguments), open_window)
        if sys.stdout:
            sys.stdout.flush()
    except ToolsiftError as error:
        if sys.stderr is None and open_window:
            from toolsift.project.launch import Launch

            return open_window(Launch(None, failure=str(error)))
        print(f"toolsift: {printable(str(error), keep_lines=True)}", file=sys.stderr)
        return UNUSABLE
    except BrokenPipeError:
        # The reader has what it wanted. Python would otherwise fail again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


@contextmanager
def collector_paused() -> Iterator[None]:
    """Importing makes a great many objects and next to no garbage."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _dispatch(arguments: list[str], open_window: "OpenWindow | None") -> int:
    if arguments == ["--version"]:
        print(f"toolsift {__version__}")
        return 0
    name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else ""
    with collector_paused():
        from toolsift.cli.options import spread

        module = importlib.import_module(f"toolsift.cli.commands.{name.replace('-', '_') or 'window'}")
    listing = "\n".join(f"  {command:<12} {summary}" for command, summary in COMMANDS.items())
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command(
        epilog=None if name else f"\b\nCommands (toolsift COMMAND --help says more):\n{listing}",
        context_settings={"help_option_names": ["-h", "--help"]},
    )(spread(module.command))
    try:
        typer.main.get_command(app).main(arguments, f"toolsift {name}".strip(), obj=open_window)
    except SystemExit as finished:
        # Typer turns a closed pipe into status 1, which here means that a check failed.
        if isinstance(finished.__context__, BrokenPipeError):
            raise finished.__context__ from None
        return int(finished.code or 0)
    return 0
