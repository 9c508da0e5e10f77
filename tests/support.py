"""Small catalogues made on the spot, and the way to the real ones."""

import json
import os
import socket
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.loading import load_catalogue
from toolsift.catalogue.readers.documents import read_document
from toolsift.catalogue.source import Source
from toolsift.hosts.registry import builtin_hosts
from toolsift.project.contents import Contents
from toolsift.project.format import StoredProject
from toolsift.project.hosts import Hosts
from toolsift.project.project import Project
from toolsift.ranking.overrides import Overrides, overridden
from toolsift.ranking.profile_files import DEFAULT_PROFILE, load_profile
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.selection import Selection

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
INBOX_PROMPT = "Search the inbox for job opportunity emails and summarize sender, subject and date"


def _can_link() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        try:
            Path(folder, "link").symlink_to("target")
        except OSError:
            return False
    return True


CAN_LINK = _can_link()
needs_links = pytest.mark.skipif(not CAN_LINK, reason="Windows lets only an administrator or Developer Mode make links")


def make_program(path: Path) -> None:
    """Make the file one that a command can name by this path."""
    path.chmod(0o755)
    if sys.platform == "win32":
        path.rename(f"{path}.exe")


def shared_data(*parts: str) -> Path:
    """Other people's data, kept beside the checkout. Without it a test is skipped, except in CI."""
    path = SHARED_DATA.joinpath(*parts)
    if not path.exists():
        reason = f"needs ../shared/data/{'/'.join(parts)}, which is not part of the repository"
        if os.environ.get("CI"):
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)
    return path


def composio_files(*toolkits: str) -> list[Path]:
    """The files of these toolkits, or of all nine."""
    if toolkits:
        return [shared_data("composio", f"{toolkit}.json") for toolkit in toolkits]
    return sorted(shared_data("composio").glob("*.json"))


@cache
def composio(*toolkits: str) -> Catalogue:
    return load_catalogue(composio_files(*toolkits))


def json_lines(text: str) -> list[Any]:
    return [json.loads(line) for line in text.split("\n") if line]


def write_json(path: Path, value: object) -> Path:
    path.write_text(json.dumps(value), encoding="utf-8")
    return path


def definition(name: str, description: str = "", /, **parameters: str) -> dict[str, Any]:
    """An MCP tool, with a text input for each `parameter="its description"`."""
    properties = {key: {"type": "string", "description": text} for key, text in parameters.items()}
    return {"name": name, "description": description, "inputSchema": {"type": "object", "properties": properties}}


def source_of(name: str, /, *definitions: dict[str, Any], **descriptions: str) -> Source:
    """A source of these definitions, then of a tool for each `name="its description"`."""
    (source,) = read_document([*definitions, *(definition(*pair) for pair in descriptions.items())], name)
    return source


def catalogue_of(*definitions: dict[str, Any], **descriptions: str) -> Catalogue:
    """A catalogue of one source, called `tools`."""
    return Catalogue([source_of("tools", *definitions, **descriptions)])


def project_of(
    catalogue: Catalogue | DraftedCatalogue, host: str = DEFAULT_PROFILE, prompt: str = "", **contents: Any
) -> Project:
    """A project that has never been saved."""
    drafted = DraftedCatalogue(catalogue) if isinstance(catalogue, Catalogue) else catalogue
    held = Contents(drafted.base.sources, drafts=drafted.drafts, **contents)
    return Project(StoredProject(held, Hosts(builtin_hosts()[host]), prompt))


def select(
    catalogue: Catalogue | DraftedCatalogue,
    prompt: str,
    profile: str = DEFAULT_PROFILE,
    *,
    top: int | None = None,
    what_if: Overrides | None = None,
) -> Selection:
    drafted = DraftedCatalogue(catalogue) if isinstance(catalogue, Catalogue) else catalogue
    return Ranker(drafted, overridden(load_profile(profile), what_if or {})).select(prompt, top)


def sent(selection: Selection) -> list[tuple[str, float]]:
    """The name and the score of each tool that is sent, best first."""
    return [(selection.catalogue.tool(slot).name, float(selection.scores[slot])) for slot in selection.sent]


def write_files(folder: Path, files: dict[str, object]) -> Path:
    """Each by its relative path, as text or else as JSON."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (folder / name).write_text(text, "utf-8", newline="")
    return folder


def as_yaml(document):
    """In block style, with no aliases."""
    import yaml

    return yaml.dump(json.loads(json.dumps(document)), Dumper=yaml.CSafeDumper, sort_keys=False)


def closed_port() -> int:
    """On macOS, one that is bound but not listening stalls a connection instead of refusing it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
