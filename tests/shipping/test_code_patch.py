import inspect
import json
import runpy
import shutil
import subprocess

import pytest

from tests.support import catalogue_of
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.edits import apply_edits, parse_edits
from toolsift.shipping.code_patch import manual_edits_text, patch_for

TEXTS = ["New", 'It\'s """ `${x}` \\n 日本語 😀\n\nAnd "more"']


def patch_of(folder, old, new):
    edits = parse_edits([{"tool": "a", "description": new}])
    return patch_for(folder, apply_edits(DraftedCatalogue(catalogue_of(a=old)), edits))


def patched(path, code, new):
    path.write_bytes(code.encode())
    patch = patch_of(path.parent, "Old\ntext", new)
    assert (patch.rest, path.read_bytes()) == ([], code.encode())
    subprocess.run(["git", "apply", "-"], input=patch.diff.encode(), cwd=path.parent, check=True)
    return path


@pytest.mark.parametrize("new", TEXTS)
@pytest.mark.parametrize("eol", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "code", ['def f():\n    """Old\n    text\n    """\n', "é = 1; f = ('Old\\n'\n  'text')", 'f = r"""Old\ntext"""\n']
)
def test_patched_python_has_the_new_text(code, eol, new, tmp_path):
    value = runpy.run_path(patched(tmp_path / "my tools.py", ("# c\n" * 9 + code).replace("\n", eol), new))["f"]
    assert (value if isinstance(value, str) else inspect.getdoc(value).strip()) == new


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
@pytest.mark.parametrize("literal", ["`Old\ntext`", "'Old\\n' +\n  \"text\""])
def test_patched_javascript_has_the_new_text(literal, tmp_path):
    code = f"// it's\nconst r = /'/, d = {literal};\nconsole.log(JSON.stringify(d));\n"
    path = patched(tmp_path / "tools.js", code, TEXTS[1])
    assert json.loads(subprocess.check_output(["node", path])) == TEXTS[1]


def test_text_found_twice_is_listed_and_dependencies_do_not_count(tmp_path):
    (tmp_path / "node_modules").mkdir()
    for name in ("a.py", "b.ts", "node_modules/c.js"):
        (tmp_path / name).write_text("d = 'Old'\n")
    patch = patch_of(tmp_path, "Old", "New")
    assert not patch.diff
    assert patch.files == (tmp_path / "a.py", tmp_path / "b.ts")
    assert "2 times, in a.py and b.ts" in manual_edits_text(patch.rest)
