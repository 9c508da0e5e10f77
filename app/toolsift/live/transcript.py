"""What happened in one run of one scenario. The first fields, and their order, are those of Hermes' live test."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

# Search on; every tool offered; only what a prompt-ranking host would send.
Mode = Literal["enabled", "disabled", "ranked"]
Version = Literal["drafts", "original"]
# The model answered, hit one of the caps, or kept replying with nothing; or the provider, or Toolsift, failed.
Ending = Literal["answer", "iterations", "tokens", "empty", "provider", "internal"]
MODE_TITLES: dict[Mode, str] = {"enabled": "Search on", "disabled": "Search off", "ranked": "Ranked first"}


class Record(BaseModel):
    # Other programs write these files too, and may add to them.
    model_config = ConfigDict(frozen=True, extra="ignore", defer_build=True)


class Call(Record):
    name: str
    args: Any = Field(default_factory=dict)


class Step(Record):
    """One thing that the model did, and what it was told in return. Tools go by their own names."""

    kind: Literal["search", "describe", "call", "invented", "empty", "retry"]
    # The model's turn, from 1. Parallel calls share one.
    iteration: int = 0
    name: str = ""
    args: Any = None
    queries: tuple[str, ...] = ()
    # What a search returned, best first.
    found: tuple[str, ...] = ()
    result: str = ""
    # Why it was refused or tried again, such as arguments that fail the schema.
    fault: str = ""


class Usage(Record):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Transcript(Record):
    scenario_id: str
    scenario_description: str = ""
    tool_search_enabled: bool
    model: str = ""
    prompt: str = ""
    expected_underlying_tools: tuple[str, ...] = ()
    n_fake_tools_registered: int = 0
    elapsed_seconds: float = 0
    bridge_calls: tuple[Call, ...] = ()
    underlying_tool_calls: tuple[Call, ...] = ()
    final_response: str | None = ""
    n_iterations: int = 0
    error: str | None = None

    # Toolsift's own, and so absent from a transcript that Hermes wrote.
    format: int | None = None
    ranked_first: bool = False
    version: Version = "drafts"
    repeat: int = 1
    profile: str = ""
    endpoint: str = ""
    catalogue_fingerprint: str = ""
    any_of: tuple[str, ...] = ()
    never: tuple[str, ...] = ()
    # Those that the model had without searching, unless it had them all.
    offered: tuple[str, ...] | None = None
    steps: tuple[Step, ...] | None = None
    usage: Usage | None = None
    # Of what the case asks and answers, so that a changed case is not taken for a finished one.
    case_fingerprint: str = ""
    ended: Ending | None = None

    @property
    def mode(self) -> Mode:
        return "enabled" if self.tool_search_enabled else "ranked" if self.ranked_first else "disabled"
