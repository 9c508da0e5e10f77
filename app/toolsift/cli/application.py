"""Finds the command, runs it, and turns whatever goes wrong into a message and an exit status."""

import contextlib
import errno
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING, TextIO

from toolsift import __version__
from toolsift.errors import ToolsiftError
from toolsift.runtime import garbage_collection
from toolsift.runtime.log import configure as configure_log
from toolsift.text.wording import printable

if TYPE_CHECKING:
    from toolsift.project.opening import OpenWindow

log = logging.getLogger(__name__)

UNUSABLE = 2
# Each has a module here with a function `command`, imported only when it is the one to run.
COMMANDS = {
    "list": "List the tools of a catalogue, and its problems.",
    "audit": "List the worst problems: will each tool load, and can it be found?",
    "rank": "Rank the tools for a prompt, as a host would.",
    "why": "Say why a tool was not sent, and which small edits would send it.",
    "cases": "Make a suite from logs, evaluation files, tables or an assistant's answer.",
    "check": "Run a suite, and fail if any case does.",
    "fix": "Find the fewest words that fix the most cases and break none.",
    "lint": "Find what hosts reject and models misread.",
    "cost": "Estimate what each tool costs in tokens.",
    "live": "Try a suite on a real model, with tool search on and off.",
    "live-report": "Summarise the transcripts of a live run.",
    "report": "Write one HTML or Markdown file for a review.",
    "apply": "Write edits into a source's own format.",
    "locate": "Say where each tool is defined in the code.",
    "patch": "Put edits into the code that defines the tools, or make a patch.",
    "diff": "Show what changed between two catalogues, or a server and its snapshot.",
    "ci": "Write a GitHub Actions workflow that guards a project.",
    "export": "Write any source as a plain MCP tool list.",
    "sign-out": "Forget the tokens of a server that you signed in to.",
    "hosts": "List the hosts, and say what is known of each.",
    "profiles": "List the rankers, or check a profile's file.",
    "self-test": "Check that this copy of Toolsift works.",
}


def run(arguments: Sequence[str], open_window: "OpenWindow | None") -> int:
    """`open_window` is None where there is no display."""
    if sys.stderr is not None or open_window is None:
        return _run(arguments, open_window)
    # A windowed program on Windows has no standard error, so the window says what would have gone there.
    with contextlib.redirect_stderr(io.StringIO()) as said:
        status = _run(arguments, open_window)
    if status != UNUSABLE:
        return status
    from toolsift.project.opening import LaunchOptions

    return open_window(LaunchOptions(failure=said.getvalue().strip().removeprefix("toolsift: ")))


def _run(arguments: Sequence[str], open_window: "OpenWindow | None") -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a pipe or a file in its local code page.
            encoding = "utf-8" if sys.platform == "win32" and not stream.isatty() else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        status = _dispatch(list(arguments), open_window)
        if sys.stdout:
            sys.stdout.flush()
    except ToolsiftError as error:
        return _fail(str(error))
    except BrokenPipeError:
        # The reader has what it wanted.
        _discard(sys.stdout)
        return 0
    except OSError as error:
        # Reading and writing files give a ToolsiftError, so one with no file's name is about the output.
        if error.filename is not None or error.strerror is None:
            raise
        _discard(sys.stdout)
        # This is how Windows reports a closed pipe.
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            return 0
        return _fail(f"Cannot write the output: {error.strerror.lower()}.")
    return status


def _fail(message: str) -> int:
    try:
        print(f"toolsift: {printable(message, keep_lines=True)}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)
    return UNUSABLE


def _discard(stream: TextIO) -> None:
    """Python would otherwise fail again as it flushes the stream at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _dispatch(arguments: list[str], open_window: "OpenWindow | None") -> int:
    if arguments == ["--version"]:
        print(f"toolsift {__version__}")
        return 0
    if open_window and not arguments:
        # As from a desktop's menu. There is nothing to parse, so the launch need not wait for the parser.
        with garbage_collection.paused():
            from toolsift.project.opening import LaunchOptions
        configure_log(verbose=False)
        return open_window(LaunchOptions())
    name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else ""
    with garbage_collection.paused():
        import typer

        from toolsift.cli.options import with_shared_options

        module_name = name.replace("-", "_") or "window"
        module = importlib.import_module(f"toolsift.cli.commands.{module_name}")
    listing = "\n".join(f"  {command:<12} {summary}" for command, summary in COMMANDS.items())
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command(
        epilog=None if name else f"\b\nCommands (toolsift COMMAND --help says more):\n{listing}",
        context_settings={"help_option_names": ["-h", "--help"]},
    )(with_shared_options(module.command))
    started = perf_counter()
    try:
        typer.main.get_command(app).main(arguments, f"toolsift {name}".strip(), obj=open_window)
    except SystemExit as finished:
        # Typer turns a closed pipe into status 1, which here means that a check failed.
        if isinstance(finished.__context__, BrokenPipeError):
            raise finished.__context__ from None
        status = int(finished.code or 0)
        log.info("%s ended with status %d after %.0f ms", module_name, status, (perf_counter() - started) * 1000)
        return status
    return 0
