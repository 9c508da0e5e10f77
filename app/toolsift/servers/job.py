"""What the caller asked for, and the state of one attempt at it."""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib import metadata

import anyio

from toolsift import limits
from toolsift.catalogue.source import Server, Source
from toolsift.errors import ToolsiftError
from toolsift.secrets.redaction import Redactor
from toolsift.text.wording import plural, printable, shortened

_STRAY_LINES_QUOTED = 5


def own_version() -> str:
    """What servers are told. The package's own `__version__` is in a layer above this one."""
    try:
        return metadata.version("toolsift")
    except metadata.PackageNotFoundError:
        return "unknown"


@dataclass(frozen=True)
class Job:
    # As the caller gave it, with its variables not filled in.
    server: Server
    name: str
    timeout: float
    watch: bool
    listed: Callable[[Source], None]
    progress: Callable[[str], None]
    open_browser: Callable[[str], None] | None
    redactor: Redactor = field(default_factory=Redactor)

    def quote(self, text: str, length: int = 200) -> str:
        """A server's words, fit to show. Masked before they are cut, so that no half of a secret is left."""
        return printable(shortened(self.redactor.clean(text), length))


class Attempt:
    """One connection: its clock, its limits, and what the transport saw that may explain a failure."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.scope = anyio.CancelScope()
        self.failure: Exception | None = None
        self.connected = False
        self.has_listed = False
        # `news` is set when the list changes, and when no more changes can be heard of.
        self.news = anyio.Event()
        self.deaf = False
        self.gone = False
        self.exit_status: int | None = None
        self.standard_error = ""
        self.http_status: int | None = None
        self.received = 0
        self._stray: list[str] = []
        self._stray_count = 0
        self._waiting = False
        self._pauses = 0

    def fail(self, cause: str) -> None:
        """End the attempt from inside a transport, where the SDK would swallow an exception."""
        self.failure = self.failure or ToolsiftError(cause)
        self.scope.cancel()

    def hang_up(self, *, gone: bool = True) -> None:
        self.deaf, self.gone = True, self.gone or gone
        self.news.set()

    def count(self, size: int) -> None:
        self.received += size
        if self.received > limits.FILE_BYTES:
            self.fail(f"its list is larger than the limit of {limits.FILE_BYTES // 2**20} MiB.")

    def note_stray(self, line: str) -> None:
        self._stray_count += 1
        if len(self._stray) < _STRAY_LINES_QUOTED:
            self._stray.append(f"The server sent a line that is not an MCP message: {self.job.quote(line)}")

    @property
    def stray_lines(self) -> list[str]:
        more = self._stray_count - len(self._stray)
        return [*self._stray, f"It sent {plural(more, 'more such line')}."] if more else list(self._stray)

    def set_waiting(self, waiting: bool) -> None:
        """Start the clock afresh, or stop it."""
        self._waiting = waiting
        running = waiting and not self._pauses
        self.scope.deadline = anyio.current_time() + self.job.timeout if running else math.inf

    @contextlib.contextmanager
    def off_the_clock(self) -> Iterator[None]:
        """For waits on a person, which are not the server's fault."""
        self._pauses += 1
        self.set_waiting(self._waiting)
        try:
            yield
        finally:
            self._pauses -= 1
            self.set_waiting(self._waiting)
