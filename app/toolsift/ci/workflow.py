"""The GitHub Actions workflow that starts a project's servers and judges what they really say."""

import contextlib
import json
import math
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import urlsplit

from toolsift.catalogue.source import FileAddress, LocalServer, Server, Source
from toolsift.ci.set_up import python_version, set_up_commands
from toolsift.code.server_folder import PACKAGE_RUNNERS
from toolsift.errors import ToolsiftError
from toolsift.io import files
from toolsift.io.loopback import is_loopback
from toolsift.io.resources import own_wheel
from toolsift.project.code_folders import code_folder, sources_by_folder
from toolsift.project.format import ProjectPaths
from toolsift.project.project import Project
from toolsift.secrets.detection import secrets_in_text, secrets_in_url
from toolsift.servers.address import variables_to_set
from toolsift.suite.evaluation import Status
from toolsift.suite.files import parse_document
from toolsift.suite.verdict import Verdict
from toolsift.text.wording import joined, plural

INSTALL_EXAMPLE = "git+https://example.com/your-copy/toolsift.git@v1"
_WHEEL_FOLDER = ".github"
_SET_UP_STEP, _BUDGET_STEP = "Set up the server", "Check the token budget"
# The budget that is offered leaves this much room to grow.
_HEADROOM = 1.1
_PACKAGE_NAME = re.compile(r"[\w.-]+(?:\[[\w, -]*\])?\s*(?:[=<>~!].*)?")
_SECRET_REFERENCE = re.compile(r"\$\{\{\s*secrets\.\w+\s*\}\}")
# A path with backslashes, a virtual environment's folder of programs, or a Windows program.
_WINDOWS_ONLY = re.compile(r"^[\w.-]+\\[\w.\\-]+$|venv/Scripts/|\.(?:exe|cmd|bat)$|^cmd$")
# The later checks run even if one fails, so that one run tells everything.
_EVEN_IF_FAILED = "${{ !cancelled() && steps.ready.outcome == 'success' }}"


@dataclass(frozen=True)
class WorkflowOptions:
    """What only the author can say."""

    # Anything that pip installs from: a git or wheel URL, or a path in the repository. Empty for `own_wheel`.
    install_from: str
    set_up: Sequence[str]
    budget: int


class Workflow:
    """For a saved project. Its hosts and cases stay in the project, so the workflow follows any change to them."""

    def __init__(self, project: Project) -> None:
        if project.path is None:
            raise ToolsiftError("CI needs a project. Save one in your repository first.")
        self._project = project
        self._paths = ProjectPaths.beside(project.path)
        self._file = project.path.resolve()
        self.repository = next((each for each in self._file.parents if files.exists(each / ".git")), self._file.parent)
        self.path = self.repository / ".github" / "workflows" / "toolsift.yml"
        self._mine = [
            each for each in project.contents.included_sources if each.name not in project.contents.neighbours
        ]
        self._servers = [(each, each.address) for each in self._mine if isinstance(each.address, Server)]

    @property
    def tokens(self) -> int:
        """Of my tools, with the drafts, since those are about to ship."""
        return sum(tool.estimated_tokens for source in self._project.my_sources_with_drafts for tool in source.tools)

    @property
    def offered_budget(self) -> int:
        if written := re.search(r"--budget (\d{1,9})\b", self._written_steps.get(_BUDGET_STEP, "")):
            return int(written[1])
        return math.ceil(self.tokens * _HEADROOM / 100) * 100

    @cached_property
    def _written_steps(self) -> dict[str, str]:
        """The commands of the workflow that is there, by step. Empty if it is not as Toolsift writes it."""
        try:
            steps = parse_document(files.read_text(self.path), as_yaml=True).document["jobs"]["tools"]["steps"]
            return {step["name"]: str(step["run"]) for step in steps if "name" in step and "run" in step}
        except (ToolsiftError, OSError, LookupError, TypeError):
            return {}

    @property
    def usual_set_up(self) -> list[str]:
        """That of the workflow that is there, so that replacing it loses nothing, or else a guess."""
        return self._written_steps.get(_SET_UP_STEP, "").splitlines() or self._guessed_set_up

    @property
    def _guessed_set_up(self) -> list[str]:
        commands = [
            command
            for source, server in self._servers
            if isinstance(server, LocalServer)
            for command in set_up_commands(server, code_folder(self._project, source), self.repository)
        ]
        return list(dict.fromkeys(commands))

    @property
    def secrets(self) -> dict[str, str]:
        """From each variable that a server needs to its secret. GitHub keeps the names that start with its own."""
        names = (name for source, server in self._servers for name in variables_to_set(server, source.name))
        return {name: re.sub(r"\W|^(?=GITHUB_(?!TOKEN$))", "_", name.upper()) for name in names}

    def cautions(self, verdict: Verdict | None) -> Iterator[str]:
        """What would keep it from passing, or from testing the pull request."""
        if drafts := len(self._project.catalogue.shipping):
            yield f"{plural(drafts, 'draft is', 'drafts are')} not shipped yet, and CI judges without drafts."
        results = verdict.before if verdict and verdict.by_host else ()
        if failing := sum(not each.passed and each.status is not Status.LIVE_ONLY for each in results):
            yield f"CI will fail for now, since {plural(failing, 'case does', 'cases do')} not pass. See Suite."
        if not files.exists(self.repository / ".git"):
            yield f"{self._file.name} is not in a git repository, so its folder is taken as the repository’s root."
        if not self._project.contents.my_hosts.ids:
            yield f"The project names no hosts, so cases are judged on {self._project.hosts.viewed.title}."
        if not self._project.contents.cases:
            yield "The project has no cases yet, so the workflow leaves out check."
        if outside := [each.name for each in self._project.contents.included_sources if self._is_outside(each)]:
            yield f"CI cannot read {joined(outside, most=4)} from outside the repository. Move the files into it."
        for source, server in self._servers:
            yield from self._cautions_of(source, server)
        if self.usual_set_up and " -m venv " in self.usual_set_up[-1]:
            yield "No requirements.txt or pyproject.toml was found, so the set-up installs no packages."
        if self.secrets:
            yield f"Add these to the repository’s secrets: {', '.join(self.secrets.values())}."

    def _starts_outside(self, server: LocalServer) -> bool:
        return not _folder_of(server).resolve().is_relative_to(self.repository)

    @property
    def source_to_reconnect(self) -> Source | None:
        """The first server that CI could not start. It comes with the repository as its folder, if it had another."""
        for source, server in self._servers:
            if isinstance(server, LocalServer) and any(self._cautions_of(source, server)):
                moved = _started_in(self.repository, server) if self._starts_outside(server) else server
                return replace(source, address=moved)
        return None

    def _is_outside(self, source: Source) -> bool:
        address = source.address
        return isinstance(address, FileAddress) and not address.path.resolve().is_relative_to(self.repository)

    def _cautions_of(self, source: Source, server: Server) -> Iterator[str]:
        if not isinstance(server, LocalServer):
            is_local = is_loopback(urlsplit(server.url).hostname)
            then = (
                "start it in the background among the set-up commands"
                if is_local
                else "CI tests what is deployed there"
            )
            yield f"{source.name} is reached by its URL, so {then}."
            return
        stored = [self._paths.stored_argument(word) for word in (server.command, *server.arguments)]
        for absolute in filter(_is_absolute, stored):
            yield f"{source.name} is started with {absolute}, a path of this machine. Use one in the repository."
        if for_windows := next(filter(_WINDOWS_ONLY.search, stored), None):
            yield f"{source.name} is started with {for_windows}, which is for Windows, and the workflow runs on Linux."
        if self._starts_outside(server):
            yield f"{source.name} is started in a folder outside the repository, {_folder_of(server)}."
        if Path(server.command).stem in PACKAGE_RUNNERS and code_folder(self._project, source) is None:
            yield f"{source.name} is started by {server.command}, so CI may test a published copy, and not your code."

    def text(self, options: WorkflowOptions) -> str:
        names = [word for source, _ in self._servers for word in ("--allow-server", source.name)]
        project = self._file.relative_to(self.repository).as_posix()
        subject = shlex.join([f"./{project}" if project.startswith("-") else project, *names, "--fresh", "--no-drafts"])
        if "${{" in subject:
            raise ToolsiftError("GitHub would read the ${{ in the name of the project or of a source. Rename it.")
        if any(secrets_in_text(_SECRET_REFERENCE.sub("${NAME}", line)) for line in options.set_up):
            raise ToolsiftError("A set-up command seems to hold a key. Write ${{ secrets.NAME }} in its place.")
        has_code = any(folder.resolve().is_relative_to(self.repository) for folder in sources_by_folder(self._project))
        lines = [*self._head(has_code), *self._preparation(options)]
        lines += _step("Audit", [f"toolsift audit {subject}"])
        if self._project.contents.cases:
            lines += _step("Check the cases", [f"toolsift check {subject}"])
        lines += _step(_BUDGET_STEP, [f"toolsift cost {subject} --budget {options.budget}"])
        report = [
            f'toolsift report {subject} --prompt "" --output "$RUNNER_TEMP/toolsift.md"',
            'cat "$RUNNER_TEMP/toolsift.md" >> "$GITHUB_STEP_SUMMARY"',
        ]
        lines += _step("Summarise", report)
        return "\n".join([*lines, *(_code_scanning(subject) if has_code else ()), ""])

    def write(self, options: WorkflowOptions, path: Path) -> list[Path]:
        """Gives the files to commit."""
        contents: dict[Path, str | bytes] = {path: self.text(options)}
        if not options.install_from.strip() and (wheel := own_wheel()):
            contents[self.repository / _WHEEL_FOLDER / wheel.name] = wheel.read_bytes()
        for each, content in contents.items():
            with contextlib.suppress(OSError):  # The write says what is wrong.
                each.parent.mkdir(parents=True, exist_ok=True)
            self._project.guard.write(each, content)
        return list(contents)

    def _head(self, has_code: bool) -> Iterator[str]:
        yield "# Judges what the server says now, and never the project's snapshot or its drafts."
        yield from ("name: Toolsift", "", "on:", "  pull_request:", "  push:", "    branches: [main, master]", "")
        yield from ("permissions:", "  contents: read", *["  security-events: write"] * has_code, "")
        yield from ("jobs:", "  tools:", "    runs-on: ubuntu-latest", "    timeout-minutes: 20")
        if self.secrets:
            yield "    env:"
            yield from (
                f"      {json.dumps(name)}: ${{{{ secrets.{secret} }}}}" for name, secret in self.secrets.items()
            )
        yield "    steps:"

    def _preparation(self, options: WorkflowOptions) -> Iterator[str]:
        yield "      - uses: actions/checkout@v7"
        versions = (python_version(server) for _, server in self._servers if isinstance(server, LocalServer))
        yield from _uses("actions/setup-python@v7", f'python-version: "{next(filter(None, versions), "3.13")}"')
        if any(re.search(r"\b(?:npm|corepack)\b", line) for line in options.set_up):
            yield from _uses("actions/setup-node@v7", "node-version: lts/*")
        if options.set_up:
            yield from _step(_SET_UP_STEP, options.set_up, when="")
        yield from _step("Install Toolsift", ['pipx install "$TOOLSIFT_SOURCE"'], when="")
        yield from (
            "        id: ready",
            "        env:",
            f"          TOOLSIFT_SOURCE: {json.dumps(self._place(options.install_from))}",
        )

    def _place(self, typed: str) -> str:
        place = typed.strip()
        if not place and (wheel := own_wheel()):
            return f"./{_WHEEL_FOLDER}/{wheel.name}"
        if not place:
            raise ToolsiftError(f"Say where to install Toolsift from, such as {INSTALL_EXAMPLE}.")
        if "://" in place:
            if secrets_in_url(_SECRET_REFERENCE.sub("${NAME}", place)):
                raise ToolsiftError("The address seems to hold a key. Write ${{ secrets.NAME }} in its place.")
            is_repository = re.match(r"(?:https?|ssh)://.*(?:\.git(?:@.*)?|github\.com/[^/]+/[^/]+/?)$", place)
            return f"git+{place}" if is_repository else place
        path = (self.repository / Path(place).expanduser()).resolve()
        if _PACKAGE_NAME.fullmatch(place) and not files.exists(path):
            raise ToolsiftError(
                f"Toolsift is on no package index, so {place} could only be someone else’s. "
                "Give a git URL, a wheel’s URL, or a path in the repository."
            )
        if not (files.exists(path) and path.is_relative_to(self.repository)):
            raise ToolsiftError(f"{place} is neither a URL nor in the repository, so CI could not install from it.")
        return f"./{path.relative_to(self.repository).as_posix()}"


def _folder_of(server: LocalServer) -> Path:
    return Path(server.folder).expanduser().absolute()


def _started_in(folder: Path, server: LocalServer) -> LocalServer:
    """With each relative path still leading to the same file."""
    earlier = _folder_of(server)

    def moved(word: str) -> str:
        is_path = not _is_absolute(word) and ("/" in word or "." in word) and files.exists(earlier / word)
        return str(earlier / word) if is_path else word

    arguments = tuple(map(moved, server.arguments))
    return replace(server, command=moved(server.command), arguments=arguments, folder=str(folder))


def _is_absolute(word: str) -> bool:
    """On any system, since the project may have been saved on another."""
    return PurePosixPath(word).is_absolute() or PureWindowsPath(word).is_absolute()


def _step(name: str, commands: Sequence[str], when: str = _EVEN_IF_FAILED) -> Iterator[str]:
    yield f"      - name: {name}"
    if when:
        yield f"        if: {when}"
    yield "        run: |"
    yield from (f"          {line}" for line in "\n".join(commands).strip().splitlines())


def _uses(action: str, setting: str) -> list[str]:
    return [f"      - uses: {action}", "        with:", f"          {setting}"]


def _code_scanning(subject: str) -> Iterator[str]:
    yield "      # An error has already failed the audit, so only a failure to run counts here."
    yield from _step("List the findings", [f"toolsift lint {subject} --sarif toolsift.sarif || [ $? -eq 1 ]"])
    yield "      # A repository without code scanning refuses this, which fails nothing."
    yield from _uses("github/codeql-action/upload-sarif@v4", "sarif_file: toolsift.sarif")
    yield from (f"        if: {_EVEN_IF_FAILED}", "        continue-on-error: true")
