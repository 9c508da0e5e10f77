"""Guesses the commands that make a local server ready to start in a fresh checkout."""

import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from toolsift.catalogue.source import LocalServer
from toolsift.io import files


def set_up_commands(server: LocalServer, folder: Path | None, repository: Path) -> list[str]:
    """To run in the repository's root. `folder` is that of the server's code."""
    # The program may come after a wrapper, such as `env` or `nice`.
    words = [server.command, *server.arguments]
    started = next(
        (path for word in words if "/" in word and shutil.which(path := Path(server.folder, word).absolute())), None
    )
    program = started.stem if started else ""
    commands = ["pipx install uv"] if any(Path(word).stem in ("uv", "uvx") for word in words) else []
    if folder is None or not folder.is_relative_to(repository):
        return commands
    where = folder.relative_to(repository).as_posix()
    in_folder = "{}" if where == "." else f"(cd {shlex.quote(where).replace('{', '{{').replace('}', '}}')} && {{}})"
    own_program = (
        PurePosixPath(started.relative_to(repository).as_posix())
        if started and started.is_relative_to(repository)
        else None
    )
    if not commands:
        commands += _python(folder, repository, own_program)
    return commands + [in_folder.format(each) for each in _builds(folder, started, program)]


def _python(folder: Path, repository: Path, program: PurePosixPath | None) -> Iterator[str]:
    where = PurePosixPath(folder.relative_to(repository).as_posix())
    pip = "python -m pip"
    if program and program.parent.name == "bin" and files.exists(repository / program.parent.parent / "pyvenv.cfg"):
        yield f"python -m venv {shlex.quote(str(program.parent.parent))}"
        pip = f"{shlex.quote(str(program.parent / 'python'))} -m pip"
    if _has(folder, "requirements.txt"):
        yield f"{pip} install -r {shlex.quote(str(where / 'requirements.txt'))}"
    if _has(folder, "pyproject.toml", "setup.py"):
        yield f"{pip} install -e {shlex.quote('.' if where.name == '' else f'./{where}')}"


def _builds(folder: Path, started: Path | None, program: str) -> Iterator[str]:
    if _has(folder, "package.json"):
        if _has(folder, "pnpm-lock.yaml", "yarn.lock"):
            yield f"corepack enable && {'yarn' if _has(folder, 'yarn.lock') else 'pnpm'} install"
        else:
            yield "npm ci" if _has(folder, "package-lock.json") else "npm install"
        yield "npm run build --if-present"
    if _has(folder, "go.mod"):
        is_built = started is not None and started.is_relative_to(folder)
        output = shlex.quote(started.relative_to(folder).as_posix()) if started and is_built else ""
        package = f"./cmd/{program}" if _has(folder, f"cmd/{program}") else "."
        yield f"go build -o {output} {shlex.quote(package)}" if output else "go build ./..."
    if _has(folder, "Cargo.toml"):
        yield "cargo build --release" if started and "release" in started.parts else "cargo build"
    if any(folder.glob("*.csproj")) or any(folder.glob("*.sln")):
        yield "dotnet build"
    if _has(folder, "pom.xml"):
        yield "mvn --batch-mode package -DskipTests"
    elif _has(folder, "gradlew"):
        yield "./gradlew assemble"


def _has(folder: Path, *names: str) -> bool:
    return any(files.exists(folder / name) for name in names)
