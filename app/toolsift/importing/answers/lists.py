"""Reads an answer that is laid out for people: lists under headings, a tool beside each line, or labelled lines."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from toolsift.errors import ReadError
from toolsift.importing.records import IsTool, Record, field_rank
from toolsift.io.json_text import parse_json
from toolsift.suite.fields import field_for

_MARKER = re.compile(r"(?:\**\(?\d{1,4}[.)]\**|[-*+•–](?: \[[ x]\])?)\s++")
_LABEL = re.compile(r"[*_]*+([A-Za-z][A-Za-z _]{1,24}?)(?: ?\d++)?[*_]*+:[*_]*+(?:\s++|\Z)(.*)")
_JOINT = re.compile(r"\s*+(?:→|⇒|-+>|=>|\t|\|)\s*+|\s[-–—]\s|—|:\**+\s")
_TOOL_IN_BRACKETS = re.compile(r"(.*\S)\s*[(\[]((?:\w+:\s*)?[^()\[\]]++)[)\]]\.?")
_MARKED_NAME = re.compile(r"`([^`]++)`|\*\*([^*]++)\*\*|([\w./-]*[_/][\w./-]*\w)")
_KEY = re.compile(r"[\[(*`]*+(p-[0-9a-f]{8})\b[\])*`]*+")
_RULE_OR_FENCE = re.compile(r"```.*|~~~.*|[-*_=\s]*+|[\[\]{},\s]*+")
_REMARKS = re.compile(
    r"[#*\s]*+(?:a few |some )?(?:notes?|tips?|remarks|explanation|rationale|caveats|next steps)[:*\s]*+", re.I
)
_TOOL_LABEL_AT_END = re.compile(r" [-–—→] (?:expected )?tool\Z", re.IGNORECASE)
_SNAKE_NAME = re.compile(r"\w+_[\w.-]+")
_QUOTES = (("**", "**"), ("*", "*"), ("_", "_"), ('"', '"'), ("“", "”"), ("'", "'"), ("‘", "’"), ("`", "`"))
_QUOTED = re.compile(r'["“`]([^"“”`]++)["”`]')
_QUOTED_WITH_REMARK = re.compile(r'["“]([^"“”]++)["”]\s*+(?:[-–—] |—|\*?\().*')
_KIND_BEFORE_QUOTED = re.compile(r'\A\*\*[^*"“]{1,30}(?::\*\*|\*\*:)\s*+(?=["“])')
_MOST_JOINTS = 8
TALK = re.compile(
    r"(?:sure|certainly|of course|okay|ok|absolutely|great|got it)[!,.]"
    r"|here(?: is| are| it is| they are| you go|['’]s)\b"
    r"|below (?:is|are)\b|let me know\b|(?:i )?hope (?:this|these|that) help|(?:would you like|want) me to\b"
    r"|i(?: have|['’]ve) (?:written|kept|made|avoided)|(?:i['’]m |i am )?sorry\b|i can(?:not|['’]t) help",
    re.IGNORECASE,
)


def unquoted(text: str) -> str:
    text = text.strip()
    for opening, closing in _QUOTES:
        inner = text[len(opening) : -len(closing)]
        if len(text) > 1 and text.startswith(opening) and text.endswith(closing) and closing not in inner:
            text = inner.strip()
    return text


class ListReader:
    """Gives records with a prompt and a tool, or with searches and the prompt or the key that they are for."""

    def __init__(self, is_tool: IsTool, is_prompt: Callable[[str], bool], only_tool: str = "") -> None:
        """`is_prompt` says whether a case has this prompt. `only_tool` is the one that was asked about, if one was."""
        self._is_tool = is_tool
        self._is_prompt = is_prompt
        self._only_tool = only_tool
        # What the heading above says of the lines under it.
        self._tool = only_tool
        self._searches_of: dict[str, Any] | None = None
        # The record that labelled lines are filling, and the field whose items are to follow.
        self._labelled: dict[str, Any] = {}
        self._open_field = ""
        self._records: list[Record] = []
        self._place = ""

    def read(self, text: str) -> list[Record]:
        lines = list(_lines(text))
        has_list = any(is_item or self._field_labelled(line) == "prompt" for _, line, is_item in lines)
        is_under_remarks = False
        for number, line, is_item in lines:
            self._place = f"line {number}"
            is_under_remarks = bool(_REMARKS.fullmatch(line)) or (is_under_remarks and is_item)
            if is_under_remarks:
                continue
            if self._take_key(line) or self._take_label(line) or self._take_heading(line, is_item=is_item):
                continue
            if self._take_pair(line):
                continue
            # Where there is a list, the rest is talk about it.
            if is_item or not (has_list or TALK.match(line) or not (self._tool or self._searches_of)):
                item = _KIND_BEFORE_QUOTED.sub("", line)
                self._take_item(unquoted(_QUOTED_WITH_REMARK.sub(r"\1", item) if item.startswith(('"', "“")) else item))
        return [record for record in self._records if record.values.get("searches") or "prompt" in record.values]

    def _add(self, values: dict[str, Any]) -> dict[str, Any]:
        self._records.append(Record(values, self._place))
        return values

    def _take_key(self, line: str) -> bool:
        """A line that names a case, by its key or by its prompt, perhaps with its searches after it."""
        if key := _KEY.search(line, 0, 40):
            about, rest = {"id": key[1]}, line[key.end() :].lstrip(" :-–—→>*")
        else:
            about, rest = {"prompt": unquoted(line.lstrip("# ").rstrip(":"))}, ""
        prompt, after = self._split_after_prompt(rest if key else line)
        if prompt:
            about, rest = about if key else {"prompt": prompt}, after
        elif not (key or self._is_prompt(about["prompt"])):
            return False
        # Under a tool's heading, it is a prompt that the suite has already.
        if not key and ((self._tool and not rest) or self._tool_in(rest)):
            return False
        searches = [] if self._is_prompt(unquoted(rest.strip("* "))) else _searches(rest)
        self._searches_of = self._add(about | {"searches": searches})
        self._labelled, self._open_field = self._searches_of, ""
        return True

    def _split_after_prompt(self, line: str) -> tuple[str, str]:
        for joint in islice(_JOINT.finditer(line), _MOST_JOINTS):
            if self._is_prompt(prompt := unquoted(line[: joint.start()].strip("* "))):
                return prompt, line[joint.end() :]
        return "", ""

    def _field_labelled(self, line: str) -> str | None:
        if not (label := _LABEL.fullmatch(line)) or self._is_tool(label[1]):
            return None
        names = (("prompt", "prompt"), ("tool", "expected"), ("searches", "queries"))
        return next((key for key, each in names if field_rank(each, label[1]) is not None), field_for(label[1]))

    def _take_label(self, line: str) -> bool:
        label, field = _LABEL.fullmatch(line), self._field_labelled(line)
        if not (label and field):
            return False
        value = unquoted(label[2])
        self._open_field = "" if value else field
        if field == "searches":
            self._labelled.setdefault(field, []).extend(_searches(label[2]))
        elif field == "tool" and value and ("prompt" not in self._labelled or "tool" in self._labelled):
            self._start_section(value)
        elif field == "prompt" and value and not (self._searches_of and self._labelled.keys() == {"id", "searches"}):
            self._searches_of = None
            if not self._take_pair(label[2]):
                self._labelled = self._add({"prompt": value} | ({"tool": self._tool} if self._tool else {}))
        elif value and field != "id":
            self._labelled[field] = value
        return True

    def _take_heading(self, line: str, *, is_item: bool) -> bool:
        title = line.lstrip("# ").rstrip("*_ ")
        is_heading = line.startswith("#") or title.endswith(":") or (not is_item and line.endswith("**"))
        whole = self._tool_in(title.rstrip(":"))
        if whole and self._open_field == "tool":
            return False
        named = [name for match in _MARKED_NAME.finditer(title) if (name := self._tool_in(match[0]))]
        if not (whole or is_heading):
            # Such as "**list_mail** (reads the inbox)".
            whole = self._tool_in(title.partition(" (")[0]) if title.endswith(")") else ""
            if not whole:
                return False
        # A name that the catalogue lacks is kept, to be told to the author.
        bare = unquoted(_MARKER.sub("", title.rstrip(":").strip("* "), count=1))
        unknown = bare if _SNAKE_NAME.fullmatch(bare) else ""
        self._start_section(whole or self._tool_in(bare) or (named[0] if len(named) == 1 else unknown))
        return True

    def _start_section(self, tool: str) -> None:
        self._tool = tool or self._only_tool
        self._searches_of, self._labelled, self._open_field = None, {}, ""

    def _take_pair(self, line: str) -> bool:
        """A prompt with its tool before or after it."""
        joints = list(_JOINT.finditer(line))
        sides = [(line[: joint.start()], line[joint.end() :]) for joint in joints[:1] + joints[-1:]]
        pairs = [*sides[:1], *((after, before) for before, after in sides[-1:])]
        if bracketed := _TOOL_IN_BRACKETS.fullmatch(line):
            pairs.insert(0, (bracketed[2], bracketed[1]))
        known = [(tool, prompt) for name, prompt in pairs if (tool := self._tool_in(name))]
        # A name that the catalogue lacks is kept, to be told to the author.
        unknown = [(name.strip("*` "), prompt) for name, prompt in pairs if _SNAKE_NAME.fullmatch(name.strip("*` "))]
        for tool, prompt in known or ([] if self._tool else unknown):
            if prompt.strip():
                self._labelled = self._add({"prompt": unquoted(_TOOL_LABEL_AT_END.sub("", prompt)), "tool": tool})
                return True
        return False

    def _take_item(self, text: str) -> None:
        if self._open_field not in ("", "prompt"):
            self._labelled.setdefault(self._open_field, []).append(text)
        elif self._searches_of is not None:
            self._searches_of["searches"] += _searches(text)
        elif any(map(str.isalpha, text)):
            self._labelled = self._add({"prompt": text} | ({"tool": self._tool} if self._tool else {}))

    def _tool_in(self, text: str) -> str:
        """The text as a tool's name, if it is one and nothing more."""
        name = re.sub(r"\A(?:tool|expected):\s*", "", text.strip("*`'\"“”[]. "), flags=re.IGNORECASE).strip("*` ")
        name = name.removesuffix("()")
        # "List mail" may be a prompt for list_mail.
        return name if name and " " not in name and self._is_tool(name) else ""


def _lines(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each line's number, its text less any bullet, and whether it is an item of a list."""
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.replace("\xa0", " ").replace("\\_", "_").strip()
        if _RULE_OR_FENCE.fullmatch(line):
            continue
        if items := _json_list(line):
            yield from ((number, item, True) for item in items)
        elif marker := _MARKER.match(line):
            yield number, line[marker.end() :], True
        else:
            is_quoted = _QUOTED.fullmatch(line.removesuffix(",")) is not None
            yield number, line.removesuffix(",") if is_quoted else line, is_quoted and not line.startswith("`")


def _json_list(text: str) -> list[str]:
    if text.startswith('["'):
        with suppress(ReadError):
            return [item for item in parse_json(text) if isinstance(item, str)]
    return []


def _searches(text: str) -> list[str]:
    if not _QUOTED.sub("", text).strip("[],;/ ") and (quoted := _QUOTED.findall(text)):
        return list(quoted)
    separator = "," if text.startswith("[") else r"[;|]| / "
    return [search for part in re.split(separator, text.strip("[] ")) if (search := unquoted(part))]
