"""The prompts file: JSON Lines with a `prompt` key, or plain text with a prompt to a line."""

import re
import sys
from pathlib import Path

from toolsift.errors import ReadError, ToolsiftError
from toolsift.io import files
from toolsift.io.json_text import parse_json
from toolsift.ranking.query import check_length

# Not str.splitlines: it also breaks at characters that JSON allows inside a string.
_LINE_END = re.compile(r"\r\n|\r|\n")
_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_PROMPT_RECORD = re.compile(r'\s*\{.*"prompt"\s*:')
# Comments and Markdown fences. Only among JSON can they be told from prompts.
_ASIDES = ("//", "#", "```")


def load_prompts(path: Path) -> list[str]:
    from_input = str(path) == "-"
    with files.reading("standard input" if from_input else path):
        data = files.read_stream(sys.stdin.buffer) if from_input else files.read_bytes(path)
        lines = [(at, line) for at, line in enumerate(_LINE_END.split(files.decode(data).text), 1) if line.strip()]
        if not lines:
            raise ReadError("it holds no prompts.")
        if lines[0][1].strip() in ("[", "{") or re.match(r'\s*\[\s*[{"]', lines[0][1]):
            raise ReadError("it is one JSON document. Write a JSON object, or a plain prompt, on each line.")
        if _JSON_OBJECT.match(lines[0][1]) or any(_PROMPT_RECORD.match(line) for _, line in lines):
            return [_checked(_prompt_of(line, at), at) for at, line in lines if not line.lstrip().startswith(_ASIDES)]
        return [_checked(line.strip(), at) for at, line in lines]


def _checked(prompt: str, at: int) -> str:
    try:
        check_length(prompt)
    except ToolsiftError as error:
        raise ReadError(str(error), at) from error
    return prompt


def _prompt_of(line: str, at: int) -> str:
    try:
        record = parse_json(line)
    except ReadError as error:
        raise ReadError(error.cause, at, error.column) from error
    prompt = record.get("prompt") if isinstance(record, dict) else None
    if not isinstance(prompt, str):
        raise ReadError('expected an object whose "prompt" is text.', at)
    return prompt
