"""Starts a process so that it, and all that it starts, can be ended."""

import atexit
import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Callable

import anyio
import psutil
from anyio.abc import Process

_GRACE = 0.5
_POLL = 0.01


class ProcessTree:
    def __init__(self, process: Process) -> None:
        self.process = process
        self._members: set[psutil.Process] = set()
        with contextlib.suppress(psutil.Error):
            self._members.add(psutil.Process(process.pid))

    async def follow(self) -> None:
        """Keep noting descendants: one that has left the process group cannot be traced once its parent has gone."""
        pause = 0.05
        while True:
            await anyio.sleep(pause)
            self.survey()
            pause = min(pause * 1.5, 5)

    def survey(self) -> None:
        living = set(filter(_is_alive, self._members))
        found: set[psutil.Process] = set()
        for member in living:
            with contextlib.suppress(psutil.Error):
                found.update(() if member in found else member.children(recursive=True))
        self._members = living | found

    async def exit_status(self) -> int | None:
        """None if the process is not about to end by itself."""
        await _wait_until(lambda: self.process.returncode is not None)
        return self.process.returncode

    async def end(self) -> None:
        """In the order that the protocol asks for: close its input, ask, and then force."""
        self.survey()
        with anyio.move_on_after(_GRACE), contextlib.suppress(OSError, anyio.BrokenResourceError):
            if self.process.stdin:
                await self.process.stdin.aclose()
        await self.exit_status()
        for force in (False, True):
            self.signal(force=force)
            await _wait_until(self._has_ended)
        with anyio.move_on_after(_GRACE), contextlib.suppress(OSError, anyio.BrokenResourceError):
            await self.process.aclose()

    def signal(self, *, force: bool = True) -> None:
        self.survey()
        if sys.platform == "win32":
            from mcp.os.win32.utilities import close_process_job

            close_process_job(self.process)
        else:
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL if force else signal.SIGTERM)
        for member in self._members:
            with contextlib.suppress(psutil.Error):
                (member.kill if force else member.terminate)()

    def _has_ended(self) -> bool:
        return self.process.returncode is not None and not any(map(_is_alive, self._members))


@contextlib.asynccontextmanager
async def started(command: list[str], environment: dict[str, str], folder: str = "") -> AsyncIterator[ProcessTree]:
    await anyio.lowlevel.checkpoint()
    with anyio.CancelScope(shield=True):
        tree = ProcessTree(await _spawn(command, environment, folder or None))
    # For a program that ends with a connection still open.
    atexit.register(tree.signal)
    try:
        yield tree
    finally:
        with anyio.CancelScope(shield=True):
            await tree.end()
        atexit.unregister(tree.signal)


async def _spawn(command: list[str], environment: dict[str, str], folder: str | None) -> Process:
    if sys.platform == "win32":
        from mcp.os.win32.utilities import create_windows_process

        # It puts the process in a job object, which is what Windows has for a process group.
        return await create_windows_process(command[0], command[1:], environment, subprocess.PIPE, folder)
    return await anyio.open_process(
        command, env=environment, cwd=folder, stderr=subprocess.PIPE, start_new_session=True
    )


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


async def _wait_until(condition: Callable[[], bool]) -> None:
    # Polled, because `wait` also waits for the pipes, which a grandchild may hold open.
    with anyio.move_on_after(_GRACE):
        while not condition():
            await anyio.sleep(_POLL)
