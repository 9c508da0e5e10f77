"""What a project file may hold. A new section is a field here, and a line each in `writing` and `reading`."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from toolsift.catalogue.drafts import Decision
from toolsift.io.validation import StrictModel
from toolsift.lint.settings import LintSettings
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import DEFAULT_PROFILE
from toolsift.suite.case import Case

FORMAT_VERSION = 1
SUFFIX = ".toolsift"


class ToolRecord(StrictModel):
    name: str
    description: str = ""
    input_schema: dict[str, Any] = Field(default_factory=dict)
    title: str = ""
    annotations: dict[str, Any] | None = None
    # MCP fields that no host ranks, but which an export passes on.
    extras: dict[str, Any] = Field(default_factory=dict)
    problems: tuple[str, ...] = ()


class SnapshotRecord(StrictModel):
    format: str = ""
    title: str = ""
    instructions: str = ""
    problems: tuple[str, ...] = ()
    tools: tuple[ToolRecord, ...] = ()


class LocalRecord(StrictModel):
    command: str
    arguments: tuple[str, ...] = ()
    folder: str = "."
    environment: tuple[tuple[str, str], ...] = ()


class RemoteRecord(StrictModel):
    url: str
    transport: Literal["auto", "http", "sse"] = "auto"
    headers: tuple[tuple[str, str], ...] = ()


class SourceRecord(StrictModel):
    name: str = Field(min_length=1)
    checked: bool = True
    part: str = ""
    file: str | None = None
    local: LocalRecord | None = None
    remote: RemoteRecord | None = None
    # Where a source with no address came from, in words for people.
    origin: str = ""
    awaits_name: bool = False
    snapshot: SnapshotRecord | None = None

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        addresses = sum(each is not None for each in (self.file, self.local, self.remote))
        if addresses > 1 or not (addresses or self.snapshot):
            raise ValueError("a source needs exactly one of file, local and remote, or else a snapshot.")
        return self


class DraftRecord(StrictModel):
    """The tool that it began from, and the fields that differ, as in an edits file."""

    source: str
    tool: str
    occurrence: int = 1
    remove: bool = False
    name: str | None = None
    description: str | None = None
    parameters: dict[str, str] | None = None
    input_schema: dict[str, Any] | None = None
    conflict: str = ""
    decision: Decision = ""
    note: str = ""
    # Another tool had the drafted name already, so finding it in the source does not mean that the draft shipped.
    name_taken: bool = False
    original: ToolRecord | None = None
    new: ToolRecord | None = None

    @model_validator(mode="after")
    def _has_one_beginning(self) -> Self:
        if (self.original is None) == (self.new is None):
            raise ValueError("a draft needs exactly one of original and new.")
        return self


class ProjectRecord(StrictModel):
    format: int
    host: str | Profile = DEFAULT_PROFILE
    departures: dict[str, bool | int | float] = Field(default_factory=dict)
    prompt: str = ""
    # A line an entry, for the sake of diffs.
    notes: tuple[str, ...] = ()
    cases: tuple[Case, ...] = ()
    lint: LintSettings = Field(default_factory=LintSettings)
    drafts: tuple[DraftRecord, ...] = ()
    profiles: tuple[Profile, ...] = ()
    sources: tuple[SourceRecord, ...] = ()
