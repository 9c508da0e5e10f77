"""Which files of a folder are the author's code."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from toolsift.code.languages.registry import BY_SUFFIX
from toolsift.code.place import BUILD_OUTPUT
from toolsift.io import files

_DEPENDENCIES = frozenset({"node_modules", "site-packages", "__pycache__", "vendor", "coverage"})
_TESTS = frozenset({"test", "tests", "__tests__", "__mocks__", "testdata", "fixtures"})
# What shows that build output beside it is made from something else.
_SIGNS_OF_SOURCE = ("src", "tsconfig.json")
_SKIPPED_FILE = re.compile(r"(?:\.d\.[cm]?ts|\.min\.js|\.(?:test|spec)\.[cm]?[jt]sx?|_test\.go|^conftest\.py)$")
_TEST_NAME = re.compile(r"^test_|_tests?\.|Tests?\.")
_TEST_MARK = re.compile(
    rb"pytest|unittest|^\s*assert |#\[(?:\w+::)?test\b|@Test\b|\[(?:Fact|Theory|Test)", re.MULTILINE
)
_LEAST_MINIFIED, _LONGEST_MEAN_LINE = 50_000, 500


class Unsearched(NamedTuple):
    """A folder or a file that might hold a tool, and why it was left out."""

    name: str
    why: str


def code_paths(folder: Path, unsearched: list[Unsearched]) -> Iterator[Path | None]:
    """None marks a folder that has been listed, so that a caller can pause. Links are not followed."""
    for parent, subfolders, names in os.walk(folder):
        built = BUILD_OUTPUT if any(each in (*subfolders, *names) for each in _SIGNS_OF_SOURCE) else frozenset()
        for name in sorted(built.intersection(subfolders)):
            unsearched.append(Unsearched(Path(parent, name).relative_to(folder).as_posix(), "is build output"))
        subfolders[:] = sorted(name for name in subfolders if name not in built and _may_hold_code(Path(parent, name)))
        for name in sorted(names):
            path = Path(parent, name)
            if path.suffix in BY_SUFFIX and not _SKIPPED_FILE.search(name) and path.is_file() and not path.is_symlink():
                yield path
        yield None


def _may_hold_code(folder: Path) -> bool:
    name = folder.name
    if name.startswith(".") or name in _DEPENDENCIES or name.lower() in _TESTS or name.endswith(".Tests"):
        return False
    return not files.exists(folder / "pyvenv.cfg")


def is_test_file(name: str, data: bytes) -> bool:
    """The name alone is not enough: a server may have tools about tests."""
    return bool(_TEST_NAME.search(PurePosixPath(name).name) and _TEST_MARK.search(data))


def is_minified(data: bytes) -> bool:
    return len(data) > _LEAST_MINIFIED and data.count(b"\n") * _LONGEST_MEAN_LINE < len(data)
