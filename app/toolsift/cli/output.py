"""Prints tables, warnings and JSON. Users' text is never read as markup or as terminal codes."""

import io
import shutil
import sys
from collections.abc import Iterable, Sequence
from time import monotonic
from typing import Self

from rich.cells import cell_len, set_cell_size

from toolsift.catalogue.source import Problem
from toolsift.io.json_text import compact
from toolsift.text.wording import plural, printable

_COLUMN_GAP = "  "
_LEAST_LAST_COLUMN = 30
_MOST_PROBLEMS = 5
_MOST_WARNINGS = 20
_TERMINAL_SECONDS = 0.1
_LOG_SECONDS = 1.0


class ProgressLine:
    """Progress on standard error: one line that is rewritten on a terminal, and a line now and then in a log."""

    def __init__(self, label: str, *, is_quiet_if_quick: bool = False) -> None:
        self._label = label
        self._is_quiet_if_quick = is_quiet_if_quick
        self._is_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._interval = _TERMINAL_SECONDS if self._is_terminal else _LOG_SECONDS
        self._due = 0.0

    def __enter__(self) -> Self:
        if self._is_quiet_if_quick:
            self._due = monotonic() + _LOG_SECONDS
        else:
            self._write(f"{self._label}…")
        return self

    def __exit__(self, *error: object) -> None:
        if self._is_terminal:
            self._write(" " * len(f"{self._label}… 100%"))

    def show(self, share: float) -> None:
        if monotonic() >= self._due:
            self._write(f"{self._label}… {share:.0%}")

    def _write(self, text: str) -> None:
        self._due = monotonic() + self._interval
        print(text, end="\r" if self._is_terminal else "\n", file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    print(compact(value))


def say(text: str = "") -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def warn_each(warnings: Sequence[str]) -> None:
    for warning in warnings[:_MOST_WARNINGS]:
        warn(warning)
    if len(warnings) > _MOST_WARNINGS:
        warn(f"… and {plural(len(warnings) - _MOST_WARNINGS, 'more warning')}.")


def problem_lines(problem: Problem) -> list[str]:
    """Any after the first, such as a server's standard error, are indented, and so cannot pass for Toolsift's."""
    first, *others = problem.message.split("\n")
    return [f"{problem.source}: {first}", *(f"  | {line}" for line in others)]


def warn_of(problems: Sequence[Problem]) -> None:
    for problem in problems[:_MOST_PROBLEMS]:
        for line in problem_lines(problem):
            warn(line)
    if len(problems) > _MOST_PROBLEMS:
        warn(f"… and {plural(len(problems) - _MOST_PROBLEMS, 'more problem')}. `toolsift list` shows them all.")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], right: Sequence[str] = ()) -> None:
    """A row to a line, so that grep works. On a terminal, the last column is cut to fit."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(cell_len(line[at]) for line in lines) for at in range(len(header) - 1)]
    taken = sum(widths) + len(_COLUMN_GAP) * len(widths)
    room = max(shutil.get_terminal_size().columns - taken, _LEAST_LAST_COLUMN)
    for *cells, last in lines:
        padded = []
        for title, cell, width in zip(header, cells, widths, strict=False):
            padding = " " * (width - cell_len(cell))
            padded.append(padding + cell if title in right else cell + padding)
        if sys.stdout.isatty() and cell_len(last) > room:
            last = set_cell_size(last, room - 1) + "…"
        print(_COLUMN_GAP.join([*padded, last]).rstrip())
