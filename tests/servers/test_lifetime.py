"""Cancelling, watching, and that no process outlives its connection."""

import asyncio
import gc
import subprocess
import sys
import threading

import pytest

from tests.servers.fixtures import http_server, local_server, set_tools, survivors
from toolsift.catalogue.source import RemoteServer
from toolsift.errors import ToolsiftError
from toolsift.servers.listing import list_server, watch_server


@pytest.fixture(scope="module", autouse=True)
def _free_qt_loops():
    """On this thread, before the threads of other tests' own servers can."""
    yield
    gc.collect()


@pytest.fixture
def pids(tmp_path):
    return tmp_path / "pids"


@pytest.fixture(params=["asyncio", "qasync"])
def run(request):
    if request.param == "asyncio":
        yield asyncio.run
        return
    import qasync

    app = request.getfixturevalue("qapp")
    with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(app)) as runner:
        yield runner.run


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.02)


def test_a_clean_exit_leaves_no_children(pids, run):
    assert run(list_server(local_server("plain", PID_FILE=pids))).tools
    assert survivors(pids) == []


def test_a_crash_is_noticed_though_children_hold_the_pipes(pids):
    with pytest.raises(ToolsiftError, match="exited with status 3"):
        asyncio.run(list_server(local_server("late-crash", PID_FILE=pids)))
    assert survivors(pids) == []


def test_a_time_out_leaves_no_children(pids):
    with pytest.raises(ToolsiftError, match=r"did not answer within 2 s\.\nIts standard error:\nWarming up"):
        asyncio.run(list_server(local_server("hang", PID_FILE=pids), timeout=2))
    assert survivors(pids) == []


def test_cancelling_again_and_again_leaves_no_children(pids, run):
    async def cancel():
        task = asyncio.create_task(list_server(local_server("hang", PID_FILE=pids), timeout=600))
        await until(lambda: pids.exists() and pids.read_text())
        await until(lambda: not task.cancel())
        assert task.cancelled()
        assert survivors(pids) == []

    run(cancel())


def test_a_program_that_ends_while_connected_leaves_no_children(pids):
    server = local_server("changing-legacy", __file__, PID_FILE=pids)
    script = f"""
import asyncio
from toolsift.catalogue.source import LocalServer
from toolsift.servers.listing import watch_server
loop = asyncio.new_event_loop()
server = LocalServer({server.command!r}, {server.arguments!r}, "", {server.environment!r})
task = loop.create_task(watch_server(server, listed=lambda _: loop.stop()))
loop.run_forever()
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60, capture_output=True)
    asyncio.run(until(lambda: not survivors(pids)))


async def watch_a_change(server, file):
    seen = []
    task = asyncio.create_task(watch_server(server, listed=lambda source: seen.append([t.name for t in source.tools])))
    await until(lambda: seen or task.done())
    set_tools(file, "a", "b")
    await until(lambda: len(seen) > 1 or task.done())
    assert seen == [["a"], ["a", "b"]]
    return task


@pytest.mark.parametrize("kind", ["changing", "changing-legacy"])
def test_a_change_is_listed_until_the_watch_is_cancelled(kind, tmp_path, run):
    async def watch(file):
        task = await watch_a_change(local_server(kind, file), file)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    run(watch(set_tools(tmp_path / "tools", "a")))


def test_a_watch_ends_quietly_when_a_local_server_goes(tmp_path, pids):
    async def watch(file):
        task = await watch_a_change(local_server("changing-legacy", file, PID_FILE=pids), file)
        file.unlink()
        await asyncio.wait_for(task, 30)

    asyncio.run(watch(set_tools(tmp_path / "tools", "a")))
    assert survivors(pids) == []


def test_a_watch_ends_quietly_when_a_remote_server_goes(tmp_path):
    async def watch(file):
        with http_server("changing", file, "--http") as url:
            task = await watch_a_change(RemoteServer(url), file)
        await asyncio.wait_for(task, 30)

    asyncio.run(watch(set_tools(tmp_path / "tools", "a")))


@pytest.mark.parametrize("kind", ["good", "plain"])
def test_a_server_that_cannot_announce_changes_is_let_go(kind):
    seen = []
    asyncio.run(asyncio.wait_for(watch_server(local_server(kind), listed=seen.append), 30))
    assert len(seen) == 1


def test_a_fault_in_the_callers_callback_is_raised_as_it_is_and_disconnects(tmp_path, pids):
    server = local_server("changing-legacy", set_tools(tmp_path / "tools", "a"), PID_FILE=pids)
    with pytest.raises(ZeroDivisionError):
        asyncio.run(watch_server(server, listed=lambda _: 1 / 0))
    assert survivors(pids) == []


def test_garbage_is_not_collected_on_a_connections_thread():
    threads = set()

    def note(*_):
        threads.add(threading.current_thread())

    async def collect_then_list():
        gc.collect()
        gc.callbacks.append(note)
        return await list_server(local_server("many"))

    try:
        asyncio.run(collect_then_list())
    finally:
        gc.callbacks.remove(note)
    assert threads == {threading.current_thread()}
    assert gc.isenabled()
