"""promptfoo's configurations and files of tests. Templates are filled in, and no code is ever run."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any

from toolsift.errors import ReadError
from toolsift.importing.found import FoundCases, object_in, objects_in, text_in
from toolsift.importing.messages import decoded, last_user_message
from toolsift.importing.records import field_rank
from toolsift.io import files
from toolsift.io.json_text import compact
from toolsift.suite.fields import case_from
from toolsift.text.wording import joined, plural

_FILE = "file://"
_DATA_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl", ".csv", ".xlsx")
_TEXT_SUFFIXES = (".txt", ".md", ".j2")
_TOOL_ASSERTIONS = (
    "tool-call-f1",
    "trajectory:tool-used",
    "trajectory:tool-sequence",
    "trajectory:tool-args-match",
    "skill-used",
)
_VARIABLE = re.compile(r"\{\{-?\s*+([\w.-]++)\s*+(?:\|[^{}]*+)?-?\}\}")
_ASSERTION_CELL = re.compile(rf"((?:not-)?(?:{'|'.join(_TOOL_ASSERTIONS)}))(?:\([\d.]*\))?:(.*)", re.DOTALL)
_BETWEEN_PROMPTS = re.compile(r"^---\s*$", re.MULTILINE)
_MOST_COMBINATIONS = 1000
_DEEPEST = 8


def is_promptfoo(document: Any) -> bool:
    """A configuration, or a file of tests by itself."""
    top = object_in(document)
    if {"tests", "scenarios"} & top.keys() and {"prompts", "providers", "targets", "defaultTest"} & top.keys():
        return True
    tests = objects_in(top.get("tests", document))
    return any("vars" in test or any(key.startswith("__expected") for key in test) for test in tests)


class PromptfooReader:
    """Reads one configuration, and the files of data that it names in its own folder."""

    def __init__(self, document: Any, folder: Path | None, load_data: Callable[[Path], Any]) -> None:
        is_configuration = {"tests", "scenarios"} & object_in(document).keys()
        self._config: dict[str, Any] = document if is_configuration else {"tests": document}
        self._folder = folder
        self._load_data = load_data
        self._found = FoundCases("promptfoo tests", "evaluation")
        self._unread: list[str] = []
        self._loaded: dict[Path, Any] = {}

    def read(self) -> FoundCases:
        found = self._found
        templates = list(self._templates())
        without_prompt = 0
        for test in self._all_tests():
            before = len(found.cases)
            for variables in self._combinations(test["vars"]):
                conditions = self._conditions(test["assert"], variables)
                for prompt in _prompts(templates, variables):
                    record = {"id": text_in(test.get("description")), "prompt": prompt, **conditions}
                    found.cases.append(case_from(record, needs_expected=False))
            without_prompt += len(found.cases) == before
        if self._unread:
            names = joined(dict.fromkeys(self._unread))
            found.notes.append(f"Did not read {names}. Only files of data in the configuration's own folder are read.")
        if without_prompt:
            found.notes.append(f"Skipped {plural(without_prompt, 'test')} whose prompt could not be filled in.")
        return found

    def _all_tests(self) -> Iterator[dict[str, Any]]:
        default = _merged(*self._tests(self._config.get("defaultTest")))
        for test in self._tests(self._config.get("tests")):
            yield _merged(default, test)
        for scenario in self._tests(self._config.get("scenarios")):
            for shared, test in product(
                self._tests(scenario.get("config")) or [{}], self._tests(scenario.get("tests"))
            ):
                yield _merged(default, shared, test)

    def _tests(self, given: Any, above: tuple[str, ...] = ()) -> list[dict[str, Any]]:
        """`above` are the files that led here, so that one which names itself is read once."""
        tests = []
        for item in given if isinstance(given, list) else [given]:
            name = text_in(item) or text_in(object_in(item).get("path") if "vars" not in object_in(item) else "")
            if name and name not in above and len(above) < _DEEPEST:
                tests += self._tests(self._contents(name), (*above, name))
            elif isinstance(item, list):
                tests += self._tests(item, above)
            elif isinstance(item, dict):
                if isinstance(variables := item.get("vars"), str):
                    item = item | {"vars": object_in(next(iter(self._contents(variables)), None))}
                is_row = above and not {"vars", "assert", "description", "tests"} & item.keys()
                tests.append(_test_of_row(item) if is_row or any(key.startswith("__") for key in item) else item)
        return tests

    def _contents(self, reference: str) -> list[Any]:
        """A text or a document for each file that the reference names."""
        name = reference.removeprefix(_FILE).partition("#")[0].replace("\\", "/")
        paths = []
        if self._folder and name.lower().endswith(_DATA_SUFFIXES + _TEXT_SUFFIXES) and not Path(name).is_absolute():
            inside = self._folder.resolve()
            try:
                found = (path for path in inside.glob(name) if path == inside / name or not files.is_stray(path.name))
                paths = sorted((path for path in found if path.resolve().is_relative_to(inside)), key=Path.as_posix)
            except (OSError, ValueError, NotImplementedError):
                paths = []
        paths = [path for path in paths if path.is_file()]
        if not paths:
            self._unread.append(reference)
        for path in paths:
            if path not in self._loaded:
                try:
                    is_text = path.suffix.lower() in _TEXT_SUFFIXES
                    self._loaded[path] = _text_of(path) if is_text else self._load_data(path)
                except (ReadError, OSError) as error:
                    raise ReadError(f"in {path.name}, {error}") from error
                self._found.files.append(path)
        return [self._loaded[path] for path in paths]

    def _templates(self) -> Iterator[str]:
        """Of a template that is a conversation, only what the user says."""
        given = self._config.get("prompts") or []
        for prompt in given if isinstance(given, list | dict) else [given]:
            template = prompt.get("raw") or prompt.get("id") or prompt if isinstance(prompt, dict) else prompt
            is_file = isinstance(template, str) and re.fullmatch(r"file://.+|[\w./\\*-]+\.\w{2,5}(?::\w+)?", template)
            for content in self._contents(str(template)) if is_file else [template]:
                for each in _BETWEEN_PROMPTS.split(content) if is_file and isinstance(content, str) else [content]:
                    yield _users_part(each)

    def _combinations(self, variables: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """A list of texts makes a test for each."""
        choices = []
        for value in variables.values():
            is_list = isinstance(value, list) and value and all(isinstance(item, str) for item in value)
            is_file = text_in(value).startswith(_FILE)
            choices.append(value if is_list else (is_file and self._contents(value)) or [value])
        combinations = list(islice(product(*choices), _MOST_COMBINATIONS + 1))
        if len(combinations) > _MOST_COMBINATIONS:
            raise ReadError(f"the variables of one test make more than the limit of {_MOST_COMBINATIONS:,} prompts.")
        return (dict(zip(variables, values, strict=True)) for values in combinations)

    def _conditions(self, assertions: Any, variables: dict[str, Any]) -> dict[str, list[str]]:
        conditions: dict[str, list[str]] = {"expected": [], "never": []}
        for assertion in self._assertions(assertions, _DEEPEST):
            kind, value = text_in(assertion.get("type")), assertion.get("value")
            is_inverse = kind.startswith("not-")
            kind = kind.removeprefix("not-")
            # The inverse of any other forbids an order, some arguments or a score, and not the tool.
            if kind in _TOOL_ASSERTIONS and (kind.endswith("-used") or not is_inverse):
                is_forbidden = is_inverse != (object_in(value).get("max") == 0)
                conditions["never" if is_forbidden else "expected"] += _names(value, variables)
        return conditions

    def _assertions(self, given: Any, depth: int) -> Iterator[dict[str, Any]]:
        for assertion in objects_in(given) if depth else ():
            if template := text_in(assertion.get("$ref")).rpartition("/")[2]:
                yield from self._assertions(object_in(self._config.get("assertionTemplates")).get(template), depth - 1)
            yield from self._assertions(assertion.get("assert"), depth - 1)
            yield assertion


def _merged(*tests: dict[str, Any]) -> dict[str, Any]:
    """One test, in which the later ones add to the earlier."""
    return {
        "description": tests[-1].get("description") if tests else "",
        "vars": {name: value for test in tests for name, value in object_in(test.get("vars")).items()},
        "assert": [assertion for test in tests for assertion in objects_in(test.get("assert"))],
    }


def _test_of_row(row: dict[str, Any]) -> dict[str, Any]:
    cells = (text_in(cell).strip() for heading, cell in row.items() if heading.startswith("__expected"))
    return {
        "description": row.get("__description"),
        "vars": {heading: cell for heading, cell in row.items() if not heading.startswith("__")},
        "assert": [{"type": match[1], "value": match[2]} for match in map(_ASSERTION_CELL.fullmatch, cells) if match],
    }


def _users_part(value: Any) -> str:
    return (last_user_message(objects_in(decoded(value)))[1] or text_in(value)).strip()


def _prompts(templates: list[str], variables: dict[str, Any]) -> list[str]:
    """Where no template can be filled in, the variable that is plainly the prompt stands for it."""
    filled = [_users_part(_filled(template, variables)) for template in templates]
    if prompts := [prompt for prompt in dict.fromkeys(filled) if prompt]:
        return prompts
    texts = {name: text for name, value in variables.items() if (text := _users_part(value))}
    ranked = sorted((rank, name) for name in texts if (rank := field_rank("prompt", name)) is not None)
    return [texts[ranked[0][1]]] if ranked else list(texts.values()) if len(texts) == 1 else []


def _filled(template: str, variables: dict[str, Any]) -> str:
    """Empty if it has logic, or a variable that has no value."""
    if re.search(r"\{[{%]", _VARIABLE.sub("", template)):
        return ""

    def value_of(match: re.Match[str]) -> str:
        value: Any = variables
        for step in match[1].split("."):
            value = object_in(value)[step]
        return value if isinstance(value, str) else compact(value)

    try:
        return _VARIABLE.sub(value_of, template)
    except KeyError:
        return ""


def _names(value: Any, variables: dict[str, Any]) -> list[str]:
    value = decoded(_filled(value, variables)) if isinstance(value, str) else value
    if isinstance(value, dict):
        return _names(value.get("steps") or value.get("name") or value.get("pattern"), variables)
    if isinstance(value, list):
        return [name for item in value for name in _names(item, variables)]
    return [name.strip() for name in text_in(value).split(",") if name.strip()]


def _text_of(path: Path) -> str:
    return files.read_text(path).replace("\r\n", "\n").strip()
