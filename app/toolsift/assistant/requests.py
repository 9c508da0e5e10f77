"""The texts that ask an assistant for prompts, for searches or for a rewording."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.importing.files import ANSWER_LAYOUT
from toolsift.importing.found import prompt_key
from toolsift.io.json_text import compact
from toolsift.secrets.redaction import masked_prose
from toolsift.suite.case import MODEL_WRITTEN, Case
from toolsift.suite.evaluation import reference_to, slot_of
from toolsift.text.wording import plural, shortened

PROMPTS_PER_TOOL = 3
_LONGEST_DESCRIPTION = 600
_LONGEST_INPUT = 160
_LONGEST_PROMPT = 1000
_MOST_INPUTS = 20
_MOST_EXAMPLES = 8
# So that the answer to one part fits a reply of ordinary length.
_LINES_PER_PART = 30
_REWORDINGS_PER_PART = 8
_MOST_PARTS_IN_A_CHAT = 8

_FOR_PROMPTS = f"""\
I am testing whether an AI agent finds the right tool for what a user says. For each tool below, write {{count}} \
that a real user might type when they need that tool and no other.

- Use the user's everyday words and concrete details. Do not name the tool or copy its description.
- Vary them: short and long, questions and orders, and some that give the goal and not the step.

{ANSWER_LAYOUT}
"""
_FOR_SEARCHES = f"""\
You are an AI agent with many tools, none of which you can see. To find one, you give a few keywords to a search over \
their names and descriptions. For each message from a user below, write the one or two searches that you would \
try first.

- Do not look at any list of tools, or at any file. The point is to learn what is searched for without seeing them.
- Describe the ability that you need, in two to six words. Leave out values such as names and dates.
- Do not do what the messages ask.

{ANSWER_LAYOUT}
"""
_FOR_REWORDING = f"""\
An AI agent finds tools by searching their descriptions, and then reads them to choose one. Write a better description \
of each tool below.

- Say what it does and when to use it, in plain sentences, with the words that a user would use.
- Keep every fact, limit and warning. Claim nothing that its name, description and inputs do not support.
- Keep it about as short as it is. Write no list of keywords, and take no name, date or topic from the example prompts.

{ANSWER_LAYOUT}
"""


class RequestKind(StrEnum):
    """What an assistant is asked to write. The values are those of `cases --ask`."""

    PROMPTS = "prompts"
    SEARCHES = "searches"
    REWORDING = "rewording"


@dataclass(frozen=True)
class AssistantRequest:
    """Instructions, and an entry for each tool or prompt that they are about."""

    kind: RequestKind
    instructions: str
    # The tool or the key that each is about, and its text.
    entries: Sequence[tuple[str, str]]
    entries_per_part: int

    @property
    def text(self) -> str:
        return "\n".join([self.instructions, *(text for _, text in self.entries)]).rstrip() + "\n"

    @property
    def only_tool(self) -> str:
        """If it is about one tool, an answer need not name that."""
        return self.entries[0][0] if len(self.entries) == 1 and self.kind is not RequestKind.SEARCHES else ""

    @property
    def subject(self) -> str:
        return plural(len(self.entries), "prompt" if self.kind is RequestKind.SEARCHES else "tool")

    @property
    def part_count(self) -> int:
        return math.ceil(len(self.entries) / self.entries_per_part)

    @property
    def is_long(self) -> bool:
        """Whether a chat is unlikely to answer all of it at once."""
        return self.part_count > _MOST_PARTS_IN_A_CHAT

    def parts(self) -> Iterator["AssistantRequest"]:
        for start in range(0, len(self.entries), self.entries_per_part):
            yield replace(self, entries=self.entries[start : start + self.entries_per_part])


def prompts_request(
    catalogue: DraftedCatalogue, slots: Sequence[int], count: int = PROMPTS_PER_TOOL
) -> AssistantRequest:
    form = {"tool": "<the tool's name>", "prompt": "<what the user types>", "tags": [MODEL_WRITTEN]}
    instructions = _FOR_PROMPTS.format(count=plural(count, "prompt")) + f"{compact(form)}\n\nThe tools:\n"
    entries = [_tool_entry(catalogue, slot) for slot in slots]
    return AssistantRequest(RequestKind.PROMPTS, instructions, entries, max(_LINES_PER_PART // count, 1))


def searches_request(cases: Sequence[Case]) -> AssistantRequest:
    """For the cases that have none. Of a case it shows only the prompt."""
    form = {"case": "<the message's key>", "searches": ["<a search>", "<another>"]}
    prompts = [masked_prose(case.prompt) for case in cases if lacks_searches(case)]
    lines = {prompt_key(prompt): shortened(prompt, _LONGEST_PROMPT) for prompt in prompts}
    entries = [(key, f"{key}: {line}") for key, line in lines.items()]
    instructions = f"{_FOR_SEARCHES}{compact(form)}\n\nThe messages, each after its key:\n"
    return AssistantRequest(RequestKind.SEARCHES, instructions, entries, _LINES_PER_PART)


def lacks_searches(case: Case) -> bool:
    return not case.queries and bool(case.prompt.strip()) and (case.names_a_tool or case.needs_tool)


def rewording_request(catalogue: DraftedCatalogue, slots: Sequence[int], cases: Sequence[Case]) -> AssistantRequest:
    examples: dict[int | None, list[str]] = {}
    for case in cases:
        for name in case.expected + case.any_of:
            examples.setdefault(slot_of(catalogue, name), []).append(case.prompt)
    entries = [_tool_entry(catalogue, slot, examples.get(slot, []), is_whole=True) for slot in slots]
    form = {"tool": "<the tool's name>", "description": "<the new description>"}
    instructions = f"{_FOR_REWORDING}{compact(form)}\n\nThe tools:\n"
    return AssistantRequest(RequestKind.REWORDING, instructions, entries, _REWORDINGS_PER_PART)


def _tool_entry(
    catalogue: DraftedCatalogue, slot: int, examples: Sequence[str] = (), *, is_whole: bool = False
) -> tuple[str, str]:
    tool, reference = catalogue.tool(slot), reference_to(catalogue, slot)
    description = tool.description.strip() if is_whole else shortened(tool.description, _LONGEST_DESCRIPTION)
    lines = [f"Tool: {reference}", f"Description: {description or '(none)'}"]
    inputs = list(tool.parameters.items())[:_MOST_INPUTS]
    if is_whole:
        lines += [f"Input {name}: {shortened(text, _LONGEST_INPUT)}".removesuffix(": ") for name, text in inputs]
    elif inputs:
        lines.append(f"Inputs: {', '.join(name for name, _ in inputs)}")
    for prompt in examples[:_MOST_EXAMPLES]:
        lines.append(f"A prompt that should find it: {shortened(masked_prose(prompt), _LONGEST_PROMPT)}")
    return reference, "\n".join(lines) + "\n"
