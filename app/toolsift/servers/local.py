"""A local server: finding its program, starting and ending its processes, and the stdio transport.

The SDK's own transport tells neither the exit status nor the stray lines, sets no limit on size, and leaves the
children of a server that exits cleanly.
"""

import atexit
import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TextIO, cast

import anyio
import psutil
from anyio.abc import ByteReceiveStream, ByteSendStream, Process
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp.client.stdio import get_default_environment
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from toolsift import limits
from toolsift.catalogue.source import LocalServer
from toolsift.errors import ToolsiftError
from toolsift.servers.attempt import ConnectionAttempt

_GRACE_SECONDS = 0.5
_POLL_SECONDS = 0.01
_SHELL_SECONDS = 10
_SHELL_BYTES = 2**20
# Marked, because start-up files print things of their own. `printenv` reads the same in every shell.
_PRINT_PATH = "echo toolsift-path; /usr/bin/printenv PATH; echo toolsift-end"
_PRINTED_PATH = re.compile(rb"toolsift-path\r?\n(.*?)\r?\ntoolsift-end")
_Streams = tuple[MemoryObjectReceiveStream[SessionMessage | Exception], MemoryObjectSendStream[SessionMessage]]

_STANDARD_ERROR_BYTES = 2**16
_PIPE_ERRORS = (OSError, anyio.BrokenResourceError, anyio.ClosedResourceError)
# For what a process wrote just before it ended.
_FINAL_OUTPUT_SECONDS = 0.5


class ProcessTree:
    """A started process and all its known descendants, so that they can be ended together."""

    def __init__(self, process: Process) -> None:
        self.process = process
        self._members: set[psutil.Process] = set()
        with contextlib.suppress(psutil.Error):
            self._members.add(psutil.Process(process.pid))

    async def track_descendants(self) -> None:
        """Keep noting descendants: one that has left the process group cannot be traced once its parent has gone."""
        pause = 0.05
        while True:
            await anyio.sleep(pause)
            self._update_members()
            pause = min(pause * 1.5, 5)

    def _update_members(self) -> None:
        living = set(filter(_is_alive, self._members))
        found: set[psutil.Process] = set()
        for member in living:
            with contextlib.suppress(psutil.Error):
                if member not in found:
                    found.update(member.children(recursive=True))
        self._members = living | found

    async def exit_status(self) -> int | None:
        """None if the process is not about to end by itself."""
        await _wait_until(lambda: self.process.returncode is not None)
        return self.process.returncode

    async def end(self) -> None:
        """In the order that the protocol asks for: close its input, ask, and then force."""
        self._update_members()
        with anyio.move_on_after(_GRACE_SECONDS), contextlib.suppress(OSError, anyio.BrokenResourceError):
            if self.process.stdin:
                await self.process.stdin.aclose()
        await self.exit_status()
        for force in (False, True):
            self.signal(force=force)
            await _wait_until(self._has_ended)
        with anyio.move_on_after(_GRACE_SECONDS), contextlib.suppress(OSError, anyio.BrokenResourceError):
            await self.process.aclose()

    def signal(self, *, force: bool = True) -> None:
        self._update_members()
        if sys.platform == "win32":
            from mcp.os.win32.utilities import close_process_job

            close_process_job(self.process)
        else:
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL if force else signal.SIGTERM)
        for member in self._members:
            with contextlib.suppress(psutil.Error):
                if force:
                    member.kill()
                else:
                    member.terminate()

    def _has_ended(self) -> bool:
        return self.process.returncode is not None and not any(map(_is_alive, self._members))


@contextlib.asynccontextmanager
async def _started(command: list[str], environment: dict[str, str], folder: str = "") -> AsyncIterator[ProcessTree]:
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
        # Its annotations are narrower than what it takes, and its fallback process acts as anyio's does.
        stderr = cast(TextIO, subprocess.PIPE)
        return cast(Process, await create_windows_process(command[0], command[1:], environment, stderr, folder))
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
    with anyio.move_on_after(_GRACE_SECONDS):
        while not condition():
            await anyio.sleep(_POLL_SECONDS)


class LocatedProgram(NamedTuple):
    """A server's command, ready to start: its first word and its folder are full paths."""

    words: list[str]
    environment: dict[str, str]
    folder: str


async def locate(server: LocalServer) -> LocatedProgram:
    """The server gets its own variables and the few that any program needs, never the rest of ours."""
    own = {name.upper() if sys.platform == "win32" else name: value for name, value in server.environment}
    environment = get_default_environment() | own
    folder = Path(server.folder).expanduser().absolute()
    if not folder.is_dir():
        raise ToolsiftError(f"its working folder {folder} does not exist.")
    if not server.command:
        raise ToolsiftError("its command is empty.")
    if sys.platform == "darwin" and "PATH" not in own and _is_finders(environment.get("PATH", "")):
        # Or Apple's python3 would run in the place of the author's, and npx would not find node.
        await _add_login_path(environment)
    if "/" in server.command or os.sep in server.command:
        path = folder / Path(server.command).expanduser()
        program = _first_program([path])
        if not program:
            fault = "is not a program that can be run" if path.exists() else "does not exist"
            raise ToolsiftError(f"{path} {fault}.")
    else:
        program = await _search_path(server.command, environment)
    if sys.platform == "win32":
        check_batch_arguments(program, server.arguments)
    return LocatedProgram([program, *server.arguments], environment, str(folder))


def _is_finders(path: str) -> bool:
    return set(path.split(os.pathsep)) <= {"/usr/bin", "/bin", "/usr/sbin", "/sbin"}


def check_batch_arguments(program: str, arguments: Sequence[str]) -> None:
    """cmd.exe reads the arguments of a batch file, such as npx, and would run other than what the user agreed to."""
    if program.lower().endswith((".cmd", ".bat")):
        unquoted = "".join(subprocess.list2cmdline(arguments).split('"')[::2])
        if sign := re.search(r"[&|<>^\n]", unquoted):
            raise ToolsiftError(
                f"{Path(program).name} is a batch file, and Windows would act on the {sign[0]!r} in its arguments. "
                "Start the server without the batch file, as with node and its script."
            )


def _first_program(paths: Iterable[Path]) -> str:
    return next(filter(None, (shutil.which(each) for path in paths for each in _spellings_of(path))), "")


def _spellings_of(path: Path) -> list[str]:
    """Windows runs python for python.exe, and before Python 3.12 `shutil.which` knows that only of a bare name."""
    if sys.platform != "win32":
        return [str(path)]
    suffixes = [each.lower() for each in (os.environ.get("PATHEXT") or ".COM;.EXE;.BAT;.CMD").split(";") if each]
    return [str(path)] if path.suffix.lower() in suffixes else [f"{path}{suffix}" for suffix in suffixes]


async def _search_path(command: str, environment: dict[str, str]) -> str:
    def search() -> str:
        # Not by `shutil.which` alone, which on Windows looks in the current folder first.
        folders = environment.get("PATH", os.defpath).split(os.pathsep)
        return _first_program(Path(folder, command).absolute() for folder in folders if folder)

    if not search():
        await _add_login_path(environment)
    if program := search():
        return program
    raise ToolsiftError(
        f"the command {command} was not found. Install it, or give its full path. "
        f"The PATH searched was: {environment['PATH']}"
    )


async def _add_login_path(environment: dict[str, str]) -> None:
    """A desktop gives its programs a shorter PATH than a terminal does. The server needs it too: npx must find node."""
    folders = os.pathsep.join([await _login_path(), environment.get("PATH", os.defpath)]).split(os.pathsep)
    environment["PATH"] = os.pathsep.join(dict.fromkeys(filter(None, folders)))


async def _login_path() -> str:
    if sys.platform == "win32":
        return ""
    # Interactive as well, because nvm and its like set the PATH in .bashrc or .zshrc.
    shell = [os.environ.get("SHELL") or "/bin/sh", "-i", "-l", "-c", _PRINT_PATH]
    output = b""
    try:
        with anyio.move_on_after(_SHELL_SECONDS):
            async with _started(shell, dict(os.environ)) as tree:
                assert tree.process.stdin
                assert tree.process.stdout
                await tree.process.stdin.aclose()
                async for chunk in tree.process.stdout:
                    output = output[-_SHELL_BYTES:] + chunk
                    if printed := _PRINTED_PATH.search(output):
                        return os.fsdecode(printed[1])
    except OSError:
        pass
    return ""


@contextlib.asynccontextmanager
async def local_transport(command: LocatedProgram, attempt: ConnectionAttempt) -> AsyncIterator[_Streams]:
    deliver, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
    outgoing, to_send = anyio.create_memory_object_stream[SessionMessage]()
    with deliver, incoming, outgoing, to_send:
        async with _started(*command) as tree, anyio.create_task_group() as tasks:
            process = tree.process
            assert process.stdin
            assert process.stdout
            assert process.stderr
            tasks.start_soon(tree.track_descendants)
            tasks.start_soon(_write_messages, to_send, process.stdin)
            tasks.start_soon(_keep_standard_error, process.stderr, attempt)
            tasks.start_soon(_read_until_exit, tree, process.stdout, deliver, attempt)
            try:
                yield incoming, outgoing
            finally:
                tasks.cancel_scope.cancel()


async def _write_messages(messages: MemoryObjectReceiveStream[SessionMessage], pipe: ByteSendStream) -> None:
    async for message in messages:
        # A broken pipe is left to the reader, which learns why.
        with contextlib.suppress(*_PIPE_ERRORS):
            await pipe.send(message.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")


async def _keep_standard_error(pipe: ByteReceiveStream, attempt: ConnectionAttempt) -> None:
    kept = b""
    was_cut = False
    with contextlib.suppress(*_PIPE_ERRORS):
        async for chunk in pipe:
            was_cut = was_cut or len(kept) + len(chunk) > _STANDARD_ERROR_BYTES
            kept = (kept + chunk)[-_STANDARD_ERROR_BYTES:]
            # A cut may fall inside a secret, whose remainder the redactor would not know.
            shown = kept[len(kept) // 2 :].partition(b"\n")[2] if was_cut else kept
            attempt.standard_error = shown.decode(errors="replace")


async def _read_until_exit(
    tree: ProcessTree,
    pipe: ByteReceiveStream,
    deliver: MemoryObjectSendStream[SessionMessage | Exception],
    attempt: ConnectionAttempt,
) -> None:
    async def stop_after_exit(reading: anyio.CancelScope) -> None:
        # A grandchild may hold the pipe open, so the end of the process does not always end the reading.
        while tree.process.returncode is None:
            await anyio.sleep(0.1)
        reading.deadline = anyio.current_time() + _FINAL_OUTPUT_SECONDS

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(stop_after_exit, tasks.cancel_scope)
        with contextlib.suppress(*_PIPE_ERRORS):
            await _read_messages(pipe, deliver, attempt)
        tasks.cancel_scope.cancel()
    attempt.exit_status = await tree.exit_status()
    await anyio.sleep(0.05)  # Lets the reader of standard error catch up.
    attempt.note_disconnected()
    deliver.close()


async def _read_messages(
    pipe: ByteReceiveStream, deliver: MemoryObjectSendStream[SessionMessage | Exception], attempt: ConnectionAttempt
) -> None:
    pending: list[bytes] = []
    async for chunk in pipe:
        attempt.count_bytes(len(chunk))
        pending.append(chunk)
        if b"\n" in chunk:
            *lines, rest = b"".join(pending).split(b"\n")
            pending = [rest]
            for line in lines:
                if message := _parse_message(line, attempt):
                    await deliver.send(message)
    if message := _parse_message(b"".join(pending), attempt):
        await deliver.send(message)


def _parse_message(line: bytes, attempt: ConnectionAttempt) -> SessionMessage | None:
    text = line.decode("utf-8-sig", "replace").strip()
    try:
        # Python's parser, unlike pydantic's, takes half of an escaped emoji.
        return SessionMessage(jsonrpc_message_adapter.validate_python(json.loads(text), by_name=False))
    except RecursionError:
        attempt.fail(f"{limits.NESTED_TOO_DEEP}.")
    except ValueError:
        # A banner with no line end runs into the first message.
        start = text.find("{")
        if start > 0 and '"jsonrpc"' in text:
            attempt.note_stray(text[:start])
            return _parse_message(text[start:].encode(), attempt)
        if text:
            attempt.note_stray(text)
    return None
