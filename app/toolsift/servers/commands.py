"""Finds a server's program, which a desktop's short PATH often lacks."""

import os
import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import anyio
from mcp.client.stdio import get_default_environment

from toolsift.catalogue.source import LocalServer
from toolsift.errors import ToolsiftError
from toolsift.servers.processes import started

_SHELL_SECONDS = 10
_SHELL_BYTES = 2**20
# Marked, because start-up files print things of their own. `printenv` reads the same in every shell.
_PRINT_PATH = "echo toolsift-path; /usr/bin/printenv PATH; echo toolsift-end"
_PRINTED_PATH = re.compile(rb"toolsift-path\r?\n(.*?)\r?\ntoolsift-end")


class Command(NamedTuple):
    words: list[str]
    environment: dict[str, str]
    folder: str


async def locate(server: LocalServer) -> Command:
    """The server gets its own variables and the few that any program needs, never the rest of ours."""
    own = {name.upper() if sys.platform == "win32" else name: value for name, value in server.environment}
    environment = get_default_environment() | own
    folder = Path(server.folder).expanduser().absolute()
    if not folder.is_dir():
        raise ToolsiftError(f"its working folder {folder} does not exist.")
    if not server.command:
        raise ToolsiftError("its command is empty.")
    if "/" in server.command or os.sep in server.command:
        path = folder / Path(server.command).expanduser()
        program = shutil.which(path)
        if not program:
            raise ToolsiftError(f"{path} {'is not a program that can be run' if path.exists() else 'does not exist'}.")
    else:
        program = await _search(server.command, environment)
    return Command([str(program), *server.arguments], environment, str(folder))


async def _search(command: str, environment: dict[str, str]) -> str:
    path = environment.get("PATH", os.defpath)
    if not (program := shutil.which(command, path=path)):
        folders = [*(await _login_path()).split(os.pathsep), *path.split(os.pathsep)]
        # The server gets this PATH too: npx has to find the node beside it.
        path = environment["PATH"] = os.pathsep.join(dict.fromkeys(filter(None, folders)))
        program = shutil.which(command, path=path)
    if not program:
        raise ToolsiftError(
            f"the command {command} was not found. Install it, or give its full path. The PATH searched was: {path}"
        )
    return str(Path(program).absolute())


async def _login_path() -> str:
    if sys.platform == "win32":
        return ""
    # Interactive as well, because nvm and its like set the PATH in .bashrc or .zshrc.
    shell = [os.environ.get("SHELL") or "/bin/sh", "-i", "-l", "-c", _PRINT_PATH]
    output = b""
    try:
        with anyio.move_on_after(_SHELL_SECONDS):
            async with started(shell, dict(os.environ)) as tree:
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
