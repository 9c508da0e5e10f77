"""The stdio transport.

The SDK's own tells neither the exit status nor the stray lines, sets no limit on size, and leaves the children
of a server that exits cleanly.
"""

import contextlib
import json
from collections.abc import AsyncIterator

import anyio
from anyio.abc import ByteReceiveStream, ByteSendStream
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from toolsift import limits
from toolsift.servers.commands import Command
from toolsift.servers.job import Attempt
from toolsift.servers.processes import ProcessTree, started

Streams = tuple[MemoryObjectReceiveStream[SessionMessage | Exception], MemoryObjectSendStream[SessionMessage]]

_STANDARD_ERROR_BYTES = 2**16
_CLOSED = (OSError, anyio.BrokenResourceError, anyio.ClosedResourceError)
# For what a process wrote just before it ended.
_LAST_WORDS_SECONDS = 0.5


@contextlib.asynccontextmanager
async def local_transport(command: Command, attempt: Attempt) -> AsyncIterator[Streams]:
    deliver, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
    outgoing, to_send = anyio.create_memory_object_stream[SessionMessage]()
    with deliver, incoming, outgoing, to_send:
        async with started(*command) as tree, anyio.create_task_group() as tasks:
            process = tree.process
            assert process.stdin
            assert process.stdout
            assert process.stderr
            tasks.start_soon(tree.follow)
            tasks.start_soon(_write, to_send, process.stdin)
            tasks.start_soon(_keep_errors, process.stderr, attempt)
            tasks.start_soon(_read_until_exit, tree, process.stdout, deliver, attempt)
            try:
                yield incoming, outgoing
            finally:
                tasks.cancel_scope.cancel()


async def _write(messages: MemoryObjectReceiveStream[SessionMessage], pipe: ByteSendStream) -> None:
    async for message in messages:
        # A broken pipe is left to the reader, which learns why.
        with contextlib.suppress(*_CLOSED):
            await pipe.send(message.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")


async def _keep_errors(pipe: ByteReceiveStream, attempt: Attempt) -> None:
    kept, cut = b"", False
    with contextlib.suppress(*_CLOSED):
        async for chunk in pipe:
            cut = cut or len(kept) + len(chunk) > _STANDARD_ERROR_BYTES
            kept = (kept + chunk)[-_STANDARD_ERROR_BYTES:]
            # A cut may fall inside a secret, whose remainder the redactor would not know.
            attempt.standard_error = (kept[len(kept) // 2 :] if cut else kept).decode(errors="replace")
            if cut:
                attempt.standard_error = attempt.standard_error.partition("\n")[2]


async def _read_until_exit(
    tree: ProcessTree,
    pipe: ByteReceiveStream,
    deliver: MemoryObjectSendStream[SessionMessage | Exception],
    attempt: Attempt,
) -> None:
    async def stop_after_exit(reading: anyio.CancelScope) -> None:
        # A grandchild may hold the pipe open, so the end of the process does not always end the reading.
        while tree.process.returncode is None:
            await anyio.sleep(0.1)
        reading.deadline = anyio.current_time() + _LAST_WORDS_SECONDS

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(stop_after_exit, tasks.cancel_scope)
        with contextlib.suppress(*_CLOSED):
            await _read(pipe, deliver, attempt)
        tasks.cancel_scope.cancel()
    attempt.exit_status = await tree.exit_status()
    await anyio.sleep(0.05)  # Lets the reader of standard error catch up.
    attempt.hang_up()
    deliver.close()


async def _read(
    pipe: ByteReceiveStream, deliver: MemoryObjectSendStream[SessionMessage | Exception], attempt: Attempt
) -> None:
    pending: list[bytes] = []
    async for chunk in pipe:
        attempt.count(len(chunk))
        pending.append(chunk)
        if b"\n" in chunk:
            *lines, rest = b"".join(pending).split(b"\n")
            pending = [rest]
            for line in lines:
                if message := _parse(line, attempt):
                    await deliver.send(message)
    if message := _parse(b"".join(pending), attempt):
        await deliver.send(message)


def _parse(line: bytes, attempt: Attempt) -> SessionMessage | None:
    text = line.decode("utf-8-sig", "replace").strip()
    try:
        # Python's parser, unlike pydantic's, takes half of an escaped emoji.
        return SessionMessage(jsonrpc_message_adapter.validate_python(json.loads(text), by_name=False))
    except RecursionError:
        attempt.fail(f"{limits.NESTED_TOO_DEEP}.")
    except ValueError:
        # A banner with no line end runs into the first message.
        if (start := text.find("{")) > 0:
            attempt.note_stray(text[:start] if '"jsonrpc"' in text else text)
            return _parse(text[start:].encode(), attempt) if '"jsonrpc"' in text else None
        if text:
            attempt.note_stray(text)
    return None
