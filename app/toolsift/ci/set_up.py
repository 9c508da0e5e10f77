"""Guesses the commands that make a local server ready to start in a fresh checkout."""

import contextlib
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from toolsift.catalogue.source import LocalServer
from toolsift.errors import ReadError
from toolsift.io import files

_PYTHON_VERSION = re.compile(r"^version(?:_info)? *= *(3\.(?:1[1-9]|[2-9]\d))\b", re.MULTILINE)


def set_up_commands(server: LocalServer, folder: Path | None, repository: Path) -> list[str]:
    """To run in the repository's root. `folder` is that of the server's code."""
    words = [server.command, *server.arguments]
    folder, program = folder and folder.resolve(), _program_of(server)
    uses_uv = any(Path(word).stem in ("uv", "uvx") for word in words)
    commands = ["pipx install uv"] if uses_uv else []
    if folder is None or not folder.is_relative_to(repository):
        return commands
    if not uses_uv:
        commands += _python(folder, repository, program)
    builds = _builds(folder, program)
    return [
        *commands,
        *(builds if folder == repository else (f"(cd {_word(folder, repository)} && {each})" for each in builds)),
    ]


def python_version(server: LocalServer) -> str:
    """That of its virtual environment, if Toolsift runs on it too. From 3.13, docstrings lose their indentation."""
    program = _program_of(server)
    with contextlib.suppress(OSError, ReadError):
        if program and (found := _PYTHON_VERSION.search(files.read_text(program.parent.parent / "pyvenv.cfg"))):
            return found[1]
    return ""


def _program_of(server: LocalServer) -> Path | None:
    """It may come after a wrapper, such as `env` or `nice`."""
    # The repository's path has its links resolved, and on macOS even /tmp is a link.
    working = Path(server.folder).resolve()
    paths = (working / word for word in (server.command, *server.arguments) if "/" in word or os.sep in word)
    return next(filter(_is_program, paths), None)


def _is_program(path: Path) -> bool:
    if os.name == "nt":
        # Windows tells a program by its suffix, which a command may leave out.
        return files.exists(f"{str(path).removesuffix('.exe')}.exe")
    return files.exists(path) and path.is_file() and os.access(path, os.X_OK)


def _python(folder: Path, repository: Path, program: Path | None) -> Iterator[str]:
    pip = "python -m pip"
    if program and program.is_relative_to(repository) and _has(environment := program.parent.parent, "pyvenv.cfg"):
        yield f"python -m venv {_word(environment, repository)}"
        pip = f"{_word(environment / 'bin' / 'python', repository)} -m pip"
    if _has(folder, "requirements.txt"):
        yield f"{pip} install -r {_word(folder / 'requirements.txt', repository)}"
    if _has(folder, "pyproject.toml", "setup.py"):
        yield f"{pip} install -e {'' if folder == repository else './'}{_word(folder, repository)}"


def _builds(folder: Path, program: Path | None) -> Iterator[str]:
    if _has(folder, "package.json"):
        if _has(folder, "pnpm-lock.yaml", "yarn.lock"):
            yield f"corepack enable && {'yarn' if _has(folder, 'yarn.lock') else 'pnpm'} install"
        else:
            yield "npm ci" if _has(folder, "package-lock.json") else "npm install"
        yield "npm run build --if-present"
    if _has(folder, "go.mod") and program and program.is_relative_to(folder):
        package = f"./cmd/{program.stem}" if _has(folder, f"cmd/{program.stem}") else "."
        yield f"go build -o {_word(program, folder)} {shlex.quote(package)}"
    elif _has(folder, "go.mod"):
        yield "go build ./..."
    if _has(folder, "Cargo.toml"):
        yield "cargo build --release" if program and "release" in program.parts else "cargo build"
    if any(folder.glob("*.csproj")) or any(folder.glob("*.sln")):
        yield "dotnet build"
    if _has(folder, "pom.xml"):
        yield "mvn --batch-mode package -DskipTests"
    elif _has(folder, "gradlew"):
        yield "./gradlew assemble"


def _has(folder: Path, *names: str) -> bool:
    return any(files.exists(folder / name) for name in names)


def _word(path: Path, start: Path) -> str:
    """The path as a command that runs in `start` names it."""
    return shlex.quote(path.relative_to(start).as_posix())
