"""What a project has chosen about its findings."""

from pydantic import Field

from toolsift.validation import Model

DEFAULT_TARGETS = ("mcp", "openai", "anthropic", "gemini", "claude-code", "vscode")


class Waiver(Model):
    rule: str
    source: str
    # Its name as shipped.
    tool: str
    reason: str = Field(min_length=1)


class LintSettings(Model):
    # None means the default targets, and of those only the limits that apply to one tool.
    targets: tuple[str, ...] | None = None
    off: tuple[str, ...] = ()
    waivers: tuple[Waiver, ...] = ()

    def __bool__(self) -> bool:
        return self.targets is not None or bool(self.off or self.waivers)
