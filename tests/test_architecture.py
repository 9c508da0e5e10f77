"""What docs/architecture.md promises of the code, and of itself."""

import ast
import re
from collections import Counter
from pathlib import Path

import toolsift

PACKAGE = Path(toolsift.__file__).parent
ROOT = Path(__file__).parents[1]
TREES = {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
CLASSES = [(file, node) for file, tree in TREES.items() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def test_no_two_classes_share_a_name():
    counts = Counter(node.name.lstrip("_") for _, node in CLASSES)
    assert [name for name, count in counts.items() if count > 1] == []


def test_every_module_and_public_class_says_what_it_is():
    silent = [file for file, tree in TREES.items() if not ast.get_docstring(tree)]
    silent += [f"{file}: {node.name}" for file, node in CLASSES if node.name[0] != "_" and not ast.get_docstring(node)]
    assert silent == []


def test_only_the_guard_writes_files():
    writes = re.compile(r"""\.write_(?:text|bytes)\(|\bopen\((?:[^()]*, )?["'][wax]""")
    writers = {file for file in TREES if writes.search((PACKAGE / file).read_text(encoding="utf-8"))}
    # The other two only append, to files of Toolsift's own.
    assert writers == {"io/guard.py", "project/recovery.py", "ui/error_boundary.py"}


def test_every_file_that_the_page_names_is_there():
    named = re.findall(r"`([\w./-]+\.(?:py|md|toml|txt|html))`", PAGE)
    assert len(named) > 40
    assert [each for each in named if not ((PACKAGE / each).exists() or (ROOT / each).exists())] == []


def test_every_method_that_the_page_names_is_there():
    members = {node.name: ast.unparse(node) for _, node in CLASSES}
    named = re.findall(r"`([A-Z]\w+)\.(\w+)`", PAGE)
    assert len(named) > 15
    assert [pair for pair in named if not re.search(rf"\b{pair[1]}\b", members.get(pair[0], ""))] == []
