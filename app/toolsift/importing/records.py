"""Lists of records in no format of Toolsift's: finds them in a document, and tells which field is which."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from toolsift.errors import ReadError
from toolsift.importing.found import FieldMapping, FoundCases, object_in, objects_in, text_in
from toolsift.importing.messages import decoded, last_user_message, texts_of
from toolsift.io.csv_text import heading_letters
from toolsift.suite.case import Case
from toolsift.suite.fields import case_from, field_for, states_a_condition
from toolsift.suite.files import TOTAL_LABELS
from toolsift.text.wording import joined, plural

# What other programs and people call a field, as bare letters, the surest first.
_OTHER_NAMES = {
    "prompt": (
        r"prompts?",
        r"(?:test|user|input|example|sample)prompts?|prompttext",
        r"(?:user|test|example|sample)(?:query|queries|inputs?|messages?|requests?|questions?|says|content)",
        r"questions?|utterances?|requests?",
        r"query|inputs?|instruction|task",
        r"messages?|user|text|examples",
    ),
    "expected": (
        r"(?:expected|target|correct|right|gold|golden|required|reference|groundtruth|intended)"
        r"(?:(?:mcp)?(?:tools?|functions?)(?:names?|calls?|uses?|usage|ids?)?|trajectory|calls?)",
        r"expect(?:ed|s)?|(?:should|must)(?:call|use)(?:tools?)?",
        r"(?:mcp)?(?:tools?|functions?)(?:names?|ids?|calls?|uses?|used|called|needed)?|trajectory",
    ),
    "queries": (r"queries|searches|(?:tool)?search(?:es|query|queries|terms|strings)?|keywords", r"query"),
    "id": (r"id|case|(?:case|test|eval|prompt)(?:id|name|key)|key", r"name"),
}
_TOOL_FIELDS = ("expected", "any_of", "never")
_NAME_KEYS = ("tool_name", "toolName", "tool", "name", "function_name")
_ARGUMENTS = re.compile(r"args|arguments|param(?:eter)?s|(?:tool|function)input|inputschema|properties")
_NO_TOOL = re.compile(r"[-–—]*|\(?(?:none|n/?a|no tools?|null)\)?", re.IGNORECASE)
# A dash may as well mean that nobody has filled the cell in.
_SAYS_NO_TOOL = re.compile(r"\W*(?:none|no tools?)\W*", re.IGNORECASE)
_OR = re.compile(r"\s+or\s+", re.IGNORECASE)
_CALL = re.compile(r"\([^()]*+\)")
_KEY_OF_PROMPT = re.compile(r"p-[0-9a-f]{8}")
_DEEPEST = 5
_MOST_SAMPLES = 200

IsTool = Callable[[str], bool]


class Record(NamedTuple):
    """A row or an object, and where it is, such as "line 7"."""

    values: dict[str, Any]
    place: str = ""


def field_rank(field: str, key: str) -> int | None:
    """How surely a key names this field of a case, where 0 is surest. None if it does not."""
    return _ranks(key).get(field)


@lru_cache(maxsize=1024)
def _ranks(key: str) -> dict[str, int]:
    letters = heading_letters(key).replace("`", "")
    ranks = {field: 0 for field in [field_for(key)] if field and field not in _OTHER_NAMES}
    for field, patterns in _OTHER_NAMES.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, letters):
                ranks.setdefault(field, rank)
    return ranks


class RecordReader:
    """Turns records into cases. It goes by the names of their fields, except where `chosen` says which is which."""

    def __init__(self, is_tool: IsTool, chosen: FieldMapping | None = None) -> None:
        self.is_tool = is_tool
        self.chosen = chosen or {}

    def names_prompt(self, key: str) -> bool:
        if chosen := self.chosen.get("prompt"):
            return heading_letters(key) == heading_letters(chosen)
        return field_rank("prompt", key) is not None or field_rank("queries", key) == 0

    def records_in(self, document: Any, place: str = "") -> list[Record]:
        """The records that give cases, however deep they lie. Failing that, the longest list of any."""
        top = [Record(item, place) for item in _objects_at(document)]
        return self.records_among(top)

    def records_among(self, top: list[Record]) -> list[Record]:
        return self._with_cases(top, _DEEPEST) or self._longest(top, _DEEPEST)

    def _with_cases(self, records: list[Record], depth: int) -> list[Record]:
        mapping = self._mapping_for([_flattened(record.values) for record in records[:_MOST_SAMPLES]])
        has_prompt = "prompt" in mapping or "queries" in mapping
        is_nested = "." in mapping.get("prompt", "")
        is_whole = has_prompt and ("expected" in mapping or "queries" in mapping)
        if not depth or (is_whole and not (is_nested and len(records) == 1)):
            return records if has_prompt else []
        inner = [record for group in self._children(records) for record in self._with_cases(group, depth - 1)]
        inner_mapping = self._mapping_for([_flattened(record.values) for record in inner[:_MOST_SAMPLES]])
        if inner and (not has_prompt or "expected" in inner_mapping or (len(records) == 1 and not is_whole)):
            return inner
        return records if has_prompt else []

    def _longest(self, records: list[Record], depth: int) -> list[Record]:
        if len(records) > 1 or not depth:
            return records
        lists = [self._longest(group, depth - 1) for group in self._children(records, only_lists=True)]
        return max(lists, key=len, default=records)

    def _children(self, records: list[Record], *, only_lists: bool = False) -> list[list[Record]]:
        """The records one level down, by their key. They take the tool that their parent or their key names."""
        groups: defaultdict[str, list[Record]] = defaultdict(list)
        for values, place in records:
            is_by_id = len(values) > 1 and all(isinstance(value, dict) for value in values.values())
            named = (value for key, value in values.items() if key in _NAME_KEYS or field_rank("expected", key) == 0)
            parent_tool = next((name for name in named if isinstance(name, str) and self.is_tool(name)), "")
            for key, value in values.items():
                is_by_tool = self.is_tool(key) and not _ranks(key)
                tool = key if is_by_tool else parent_tool
                children = [] if _ARGUMENTS.fullmatch(heading_letters(key)) else _objects_at(value)
                if not children and (is_by_tool or _KEY_OF_PROMPT.fullmatch(key)):
                    children = [{"prompt": value}] if is_by_tool else [{"id": key, "searches": value}]
                elif not children and " " in key.strip() and isinstance(value, list) and not _ranks(key):
                    children = [{"prompt": key, "searches": value}] if len(key.split()) > 2 else []
                if isinstance(value, list) or is_by_id or not only_lists:
                    group = groups["" if is_by_id or is_by_tool else key]
                    group += [Record({"tool": tool} | child if tool else child, place) for child in children]
        return [group for group in groups.values() if group]

    def _mapping_for(self, samples: Sequence[dict[str, Any]]) -> FieldMapping:
        paths = list(dict.fromkeys(path for sample in samples for path in sample))
        by_letters = {heading_letters(path): path for path in reversed(paths)}
        mapping = {
            field: path if path in paths else by_letters[heading_letters(path)]
            for field, path in self.chosen.items()
            if path and heading_letters(path) in by_letters
        }
        for field in dict.fromkeys([*_OTHER_NAMES, *(field for path in paths for field in _ranks(path))]):
            free = [path for path in paths if path not in mapping.values()]
            if field not in self.chosen and (path := self._best_path(field, free, samples)):
                mapping[field] = path
        return mapping

    def _best_path(self, field: str, paths: list[str], samples: Sequence[dict[str, Any]]) -> str:
        ranked = []
        for path in paths:
            # Only these are looked for below the top: `inputs.question`, or `outputs.tools`.
            key = path.rpartition(".")[2] if field in ("prompt", "expected") else path
            if (rank := field_rank(field, key)) is not None:
                ranked.append((path.count("."), rank, path))
        candidates = [path for _, _, path in sorted(ranked)]
        if field == "prompt":
            candidates = [path for path in candidates if any(_prompts(sample.get(path)) for sample in samples)]
        if field == "expected":
            # `expected` may hold an answer, beside a field that holds the tool.
            candidates.sort(key=lambda path: not self._holds_tools(path, samples))
        return next(iter(candidates), "")

    def _holds_tools(self, path: str, samples: Sequence[dict[str, Any]]) -> bool:
        return any(self.is_tool(name) for sample in samples for name in self._names(sample.get(path)))

    def read(self, records: Iterable[Record], found: FoundCases) -> FoundCases:
        """Add their cases to `found`. Records with other fields than the rest get a mapping of their own."""
        flat = [(_flattened(values), place) for values, place in records]
        by_shape = defaultdict(list)
        for values, _ in flat:
            by_shape[tuple(values)].append(values)
        mappings = {shape: self._mapping_for(samples[:_MOST_SAMPLES]) for shape, samples in by_shape.items()}
        for shape, mapping in mappings.items():
            found.fields += [path for path in shape if path not in found.fields]
            found.mapping = mapping | found.mapping
        without_prompt = []
        for number, (values, place) in enumerate(flat, 1):
            place = place or f"record {number}"
            try:
                cases = self._cases_of(values, mappings[tuple(values)])
            except ReadError as error:
                raise ReadError(f"{place}: {error}") from error
            found.cases += cases
            if _SAYS_NO_TOOL.fullmatch(text_in(values.get(mappings[tuple(values)].get("expected", "")))):
                found.needing_no_tool.update(case.prompt for case in cases)
            if not cases and str(next(iter(values.values()), "")).strip().lower() not in TOTAL_LABELS:
                without_prompt.append(place)
        if without_prompt and found.cases:
            count = plural(len(without_prompt), "record")
            lacking = "prompt" if "prompt" in found.mapping else "search"
            found.notes.append(f"Skipped {count} with no {lacking}: {joined(dict.fromkeys(without_prompt), most=4)}.")
        used = {path for mapping in mappings.values() for path in mapping.values()}
        unused = [path for path in found.fields if path not in used and "." not in path and states_a_condition(path)]
        if unread := [path for path in unused if self._holds_tools(path, [values for values, _ in flat])]:
            found.notes.append(f"Not read, though it may be a condition: {joined(unread)}.")
        return found

    def _cases_of(self, values: dict[str, Any], mapping: FieldMapping) -> list[Case]:
        given = {field: values.get(path) for field, path in mapping.items()}
        if _OR.search(choice := text_in(given.get("expected"))) and not given.get("any_of"):
            given |= {"expected": None, "any_of": _OR.sub(";", choice)}
        for field in given.keys() & _TOOL_FIELDS:
            given[field] = self._names(given[field])
        # A row's number is no use as an id, nor a tool's name.
        if not isinstance(name := given.get("id"), str) or name.strip().isdecimal() or self.is_tool(name):
            given["id"] = ""
        # An answer with searches may name its prompt by a key alone.
        prompts = _prompts(given.get("prompt")) or ([""] if given["id"] and given.get("queries") else [])
        return [case_from(given | {"prompt": prompt}, needs_expected=False) for prompt in prompts]

    def _names(self, value: Any) -> list[str]:
        """The tools in a text, a call, or a list of either."""
        value = decoded(value)
        if isinstance(value, list):
            return [name for item in value for name in self._names(item)]
        if isinstance(value, dict):
            call = object_in(value.get("function")) or value
            is_definition = "description" in call and ("parameters" in call or "inputSchema" in call)
            # Under a key of the author's own, a name is known by being a tool's.
            only = [each for each in call.values() if len(call) == 1 and self.is_tool(text_in(each))]
            return [] if is_definition else self._names(next(filter(None, map(call.get, _NAME_KEYS)), only))
        text = text_in(value).strip()
        if text and self.is_tool(text) and not re.search(r"[,;|\n]", text):
            return [text.strip("`*")]
        names = (name.strip("`*[]'\" \t") for name in re.split(r"[,;|\r\n+→]|->", _CALL.sub("", text)))
        return [name for name in names if not _NO_TOOL.fullmatch(name)]


def _objects_at(value: Any) -> list[dict[str, Any]]:
    """An object, or those of a list, which may be a list of lists."""
    if isinstance(value, list):
        return [each for item in value for each in _objects_at(item)]
    return objects_in(value)


def _flattened(values: dict[str, Any]) -> dict[str, Any]:
    return dict(_paths(values, "", _DEEPEST))


def _paths(values: dict[str, Any], above: str, depth: int) -> Iterator[tuple[str, Any]]:
    """Every field, and those inside it as `outer.inner`, but no call's arguments."""
    for key, value in values.items():
        yield above + key, value
        if depth and isinstance(value, dict) and not _ARGUMENTS.fullmatch(heading_letters(key)):
            yield from _paths(value, f"{above}{key}.", depth - 1)


def _prompts(value: Any) -> list[str]:
    """The prompts in a text, a list of texts, a message, or a conversation."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return [str(value)]
    if messages := _objects_at(value):
        texts = [last_user_message(messages)[1] or "\n".join(texts_of(object_in(value)))]
    else:
        texts = value if isinstance(value, list) else [value]
    return [text.strip() for text in texts if isinstance(text, str) and text.strip()]
