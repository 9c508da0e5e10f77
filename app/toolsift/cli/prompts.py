"""The prompts file: JSON Lines with a `prompt` key, or plain text with a prompt to a line."""

import re
import sys
from pathlib import Path

from toolsift.errors import ReadError, ToolsiftError
from toolsift.io import files
from toolsift.io.json_text import parse_json
from toolsift.ranking.query import check_length

# Not str.splitlines: it also breaks line_number characters that JSON allows inside a string.
_LINE_END = re.compile(r"\r\n|\r|\n")
_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_JSON_ARRAY = re.compile(r'\s*\[\s*[{"]')
_PROMPT_RECORD = re.compile(r'\s*\{.*"prompt"\s*:')
# Comments and Markdown fences. Only among JSON can they be told from prompts.
_COMMENT_STARTS = ("//", "#", "```")


def load_prompts(path: Path) -> list[str]:
    """From JSON Lines with a `prompt` key, or from plain text with a prompt to a line."""
    from_input = str(path) == "-"
    with files.reading("standard input" if from_input else path):
        data = files.read_stream(sys.stdin.buffer) if from_input else files.read_bytes(path)
        return _parse_prompts(files.decode(data).text)


def _parse_prompts(text: str) -> list[str]:
    lines = {line_number: line for line_number, line in enumerate(_LINE_END.split(text), 1) if line.strip()}
    if not lines:
        raise ReadError("it holds no prompts.")
    first = next(iter(lines.values()))
    if first.strip() in ("[", "{") or _JSON_ARRAY.match(first):
        raise ReadError("it is one JSON document. Write a JSON object, or a plain prompt, on each line.")
    is_json = _JSON_OBJECT.match(first) or any(_PROMPT_RECORD.match(line) for line in lines.values())
    prompts = []
    for line_number, line in lines.items():
        if is_json and line.lstrip().startswith(_COMMENT_STARTS):
            continue
        prompt = _prompt_of(line, line_number) if is_json else line.strip()
        prompts.append(_within_limit(prompt, line_number))
    return prompts


def _within_limit(prompt: str, line_number: int) -> str:
    try:
        check_length(prompt)
    except ToolsiftError as error:
        raise ReadError(str(error), line_number) from error
    return prompt


def _prompt_of(line: str, line_number: int) -> str:
    try:
        record = parse_json(line)
    except ReadError as error:
        raise ReadError(error.cause, line_number, error.column) from error
    prompt = record.get("prompt") if isinstance(record, dict) else None
    if not isinstance(prompt, str):
        raise ReadError('expected an object whose "prompt" is text.', line_number)
    return prompt
