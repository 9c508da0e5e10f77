"""What a reader finds in one file, before it is compared with the catalogue and the suite."""

import hashlib
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from toolsift.suite.case import Case

# Who said which tool is right: the author in Toolsift's own format, the author elsewhere, an agent's call, or a model.
Origin = Literal["suite", "evaluation", "log", "model"]
# From a field of a case to the field of a record that gives it. An empty one says that none does.
FieldMapping = dict[str, str]

_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass
class FoundCases:
    """One file's cases, which name tools as the file does and may lack an id."""

    # What the file was read as, to follow "as" in a sentence.
    kind: str
    origin: Origin
    cases: list[Case] = field(default_factory=list)
    # A sentence for each thing that was skipped.
    notes: list[str] = field(default_factory=list)
    # Of a list of records in no known format: its fields, and which gave what.
    fields: list[str] = field(default_factory=list)
    mapping: FieldMapping = field(default_factory=dict)
    # The prompts of which the file says so outright. Any other without a tool is waiting for one.
    needing_no_tool: set[str] = field(default_factory=set)
    label: str = ""
    # Every file that was read for it.
    files: list[Path] = field(default_factory=list)


def comparable(prompt: str) -> str:
    """The same for two prompts that differ only as a retyped or pasted one does."""
    plain = prompt if prompt.isascii() else unicodedata.normalize("NFKC", prompt).translate(_PLAIN_QUOTES)
    return " ".join(plain.casefold().split()).rstrip(".?! ")


def prompt_key(prompt: str) -> str:
    """What a request calls a prompt. A case's id would not do, since it often gives the tool away."""
    return "p-" + hashlib.sha256(comparable(prompt).encode("utf-8", "replace")).hexdigest()[:8]


def object_in(value: object) -> dict[str, Any]:
    """Other programs' files are read by what they have, so a value of another shape counts as empty."""
    return value if isinstance(value, dict) else {}


def objects_in(value: object) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def text_in(value: object) -> str:
    return value if isinstance(value, str) else ""
