"""A signal during a listing ends the server first, and then has its usual effect."""

import shlex
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.servers.fixtures import local_server, survivors
from toolsift.catalogue.source import Source
from toolsift.servers.blocking import list_servers

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")

# A test run in the background may have inherited ignored signals.
USUAL_HANDLERS = """
import asyncio, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGTERM, signal.SIG_DFL)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
"""


@pytest.fixture
def interrupt(tmp_path):
    """Runs code that lists a server which never ends by itself, and sends signals. Gives the status and the output."""
    pids = tmp_path / "pids"
    server = local_server("hang")
    words = ["env", f"PID_FILE={pids}", server.command, *server.arguments]
    preamble = f"""{USUAL_HANDLERS}
import toolsift
from toolsift.__main__ import main
command = {shlex.join(words)!r}
def load():
    toolsift.load(stdio=[command])
async def load_in_a_notebook():
    load()
"""

    def interrupt(code, *names):
        command = [sys.executable, "-c", preamble + code]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
            try:
                while process.poll() is None and not (pids.exists() and pids.read_text()):
                    time.sleep(0.02)
                for name in names:
                    process.send_signal(getattr(signal, name))
                    time.sleep(0.1)
                output = process.communicate(timeout=20)[0]
            finally:
                process.kill()
        assert pids.exists(), output
        left = survivors(pids)
        for pid in left:
            psutil.Process(pid).kill()
        assert left == []
        return process.returncode, output

    return interrupt


@pytest.mark.parametrize(("name", "status"), [("SIGTERM", -15), ("SIGHUP", -1), ("SIGINT", 130)])
def test_a_command_ends_its_server_and_then_itself(interrupt, name, status):
    assert interrupt("sys.exit(main(['list', '--stdio', command]))", name, name) == (status, "")


@pytest.mark.parametrize("call", ["load()", "asyncio.run(load_in_a_notebook())"])
def test_load_ends_its_server_and_then_the_program(interrupt, call):
    assert interrupt(call, "SIGTERM") == (-15, "")


def test_ctrl_c_reaches_the_caller_of_load(interrupt):
    assert interrupt("try: load()\nexcept KeyboardInterrupt: print('Caught')", "SIGINT") == (0, "Caught\n")


@pytest.mark.parametrize("call", ["load()", "asyncio.run(load_in_a_notebook())"])
def test_a_programs_own_handlers_are_respected(interrupt, call):
    handlers = "signal.signal(signal.SIGHUP, signal.SIG_IGN); signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))"
    assert interrupt(f"{handlers}; {call}", "SIGHUP", "SIGTERM") == (7, "")


def test_the_handlers_are_put_back_and_other_threads_can_list():
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = list(map(signal.getsignal, numbers))
    sources = [Source("crm", (), address=local_server("plain"))]
    assert list_servers(sources, 30)[0].tools
    assert list(map(signal.getsignal, numbers)) == before
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(list_servers, sources, 30).result()[0].tools
