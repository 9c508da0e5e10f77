"""The checkout's .venv and the versions pinned for it."""

import hashlib
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

OLDEST_PYTHON = (3, 11)
PIP_INSTALL = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")


class SetupError(Exception):
    """Set-up cannot go on. The message says what to do about it."""


class VenvState(Enum):
    """Whether .venv can be used as it is, needs an install, or must be made anew."""

    READY = auto()
    OUTDATED = auto()
    UNUSABLE = auto()


def say(message: str) -> None:
    """Write to stderr, so that the program's own output can be piped."""
    print(message, file=sys.stderr, flush=True)


def run_step(command: Sequence[str | Path], failure: str, cwd: Path | None = None) -> None:
    try:
        subprocess.run(command, cwd=cwd, stdout=sys.stderr, check=True)
    except subprocess.CalledProcessError as error:
        raise SetupError(f"{failure} The cause is printed above.") from error
    except OSError as error:
        raise SetupError(f"{failure} {error}") from error


def program_in(venv: Path, name: str) -> Path:
    return venv / "Scripts" / f"{name}.exe" if sys.platform == "win32" else venv / "bin" / name


def create_venv(folder: Path) -> None:
    """Make an empty environment, in place of whatever is there."""
    for module in ("venv", "ensurepip"):
        if importlib.util.find_spec(module) is None:
            raise SetupError(
                f"This Python has no {module} module, so it cannot make an environment.\n"
                f"On Debian and Ubuntu: sudo apt-get install python3.{sys.version_info.minor}-venv"
            )
    # The running interpreter may live in the folder that is about to go.
    python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    try:
        if folder.is_symlink() or folder.is_file():
            folder.unlink()
        elif folder.exists():
            shutil.rmtree(folder)
    except OSError as error:
        raise SetupError(f"Could not replace {folder}: {error}\nDelete it and try again.") from error
    run_step([python, "-m", "venv", folder], f"Could not create {folder}.")


def pinned_lines(report: Mapping[str, Any]) -> list[str]:
    """Turn pip's installation report into name==version lines, which hold for any index."""
    versions = {
        re.sub(r"[-_.]+", "-", item["metadata"]["name"]).lower(): item["metadata"]["version"]
        for item in report["install"]
    }
    return [f"{name}=={version}" for name, version in sorted(versions.items()) if name != "toolsift"]


@dataclass(frozen=True)
class Environment:
    """The .venv of the checkout at `root`. A stamp file in it says which pins it was installed from."""

    root: Path

    @property
    def folder(self) -> Path:
        return self.root / ".venv"

    @property
    def constraints(self) -> Path:
        return self.root / "packaging" / "constraints.txt"

    @property
    def stamp(self) -> Path:
        return self.folder / "toolsift-stamp.json"

    def program(self, name: str) -> Path:
        return program_in(self.folder, name)

    def activated(self, environ: Mapping[str, str]) -> dict[str, str]:
        path = os.pathsep.join([str(self.program("python").parent), environ.get("PATH") or os.defpath])
        return {**environ, "PATH": path, "VIRTUAL_ENV": str(self.folder)}

    def fingerprint(self) -> dict[str, str]:
        digest = hashlib.sha256()
        for file in (self.root / "pyproject.toml", self.constraints):
            try:
                digest.update(file.read_bytes())
            except OSError as error:
                raise SetupError(f"Could not read {file}: {error.strerror}. Restore it from git.") from error
        return {"location": str(self.folder), "inputs": digest.hexdigest()}

    def python_works(self) -> bool:
        """False once the Python beneath is removed, or upgraded and so looks elsewhere for packages."""
        try:
            probe = subprocess.run([self.program("python"), "-I", "-c", "import pip"], capture_output=True)
        except OSError:
            return False
        return probe.returncode == 0

    def state(self) -> VenvState:
        wanted = self.fingerprint()
        try:
            found = json.loads(self.stamp.read_text(encoding="utf-8"))
        except (OSError, ValueError):
            return VenvState.UNUSABLE
        # Scripts and the editable install hold absolute paths, so a moved environment is of no use.
        if not isinstance(found, dict) or found.get("location") != wanted["location"]:
            return VenvState.UNUSABLE
        if not self.python_works():
            return VenvState.UNUSABLE
        return VenvState.READY if found == wanted else VenvState.OUTDATED

    def ensure(self) -> None:
        state = self.state()
        if state is VenvState.READY:
            return
        fingerprint = self.fingerprint()
        if state is VenvState.UNUSABLE:
            say(f"Creating {self.folder}")
            create_venv(self.folder)
        # Only a finished install has a stamp: an interrupted one can leave packages half written.
        self.stamp.unlink(missing_ok=True)
        say("Installing the pinned dependencies. The first time takes a minute or two.")
        run_step(
            [self.program("python"), *PIP_INSTALL, "-c", self.constraints, "-e", ".[dev]"],
            "Could not install the dependencies.",
            cwd=self.root,
        )
        self.stamp.write_text(json.dumps(fingerprint), encoding="utf-8")

    def pin(self) -> None:
        """Resolve in a throwaway environment, so that the old pins have no say."""
        if sys.version_info[:2] != OLDEST_PYTHON:
            say("Warning: pins may not install on Python {}.{} unless made with it.".format(*OLDEST_PYTHON))
        say("Resolving the newest versions.")
        with tempfile.TemporaryDirectory() as scratch:
            venv, report = Path(scratch, "venv"), Path(scratch, "report.json")
            create_venv(venv)
            options = ["--dry-run", "--ignore-installed", "--report", str(report)]
            run_step(
                [program_in(venv, "python"), *PIP_INSTALL, *options, "-e", ".[dev,installer]"],
                "Could not resolve the dependencies.",
                cwd=self.root,
            )
            lines = pinned_lines(json.loads(report.read_text(encoding="utf-8")))
        self.constraints.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
        say(f"Pinned {len(lines)} packages in {self.constraints}")
