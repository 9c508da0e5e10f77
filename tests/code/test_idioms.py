"""Each example in `idioms` defines list_hives in one way. § marks the places to change, and the rest are decoys."""

import os
import random
import re
from pathlib import Path

import pytest

from tests.code.placing import located, patch_of, read_files, write_files
from tests.support import definition
from toolsift.shipping.file_change import write_all

DESCRIPTION, PARAMETER = "Lists the hives of one apiary.", "Name of the apiary."


def examples():
    """`=== title [the served name] {what the server adds to the description}`, and then each file after `--- name`."""
    for path in sorted((Path(__file__).parent / "idioms").glob("*.txt")):
        for example in re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            head, *parts = re.split(r"^--- (\S+)\n", example, flags=re.MULTILINE)
            title, name, more = re.fullmatch(r"(.*?)(?: \[(.*)\])?(?: \{(.*)\})?\n", head).groups()
            files = dict(zip(parts[::2], parts[1::2], strict=True))
            description = DESCRIPTION + (more or "").replace("\\n", "\n")
            yield pytest.param(name or "list_hives", description, files, id=f"{path.stem}: {title}")


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize(("name", "description", "files"), list(examples()))
def test_only_the_tools_own_texts_change(name, description, files, newline, tmp_path):
    files = {file: code.replace("\n", newline) for file, code in files.items()}
    write_files(tmp_path, {file: code.replace("§", "") for file, code in files.items()})
    has_parameter = any("§Name" in code for code in files.values())
    tool = definition(name, description, **({"apiary": PARAMETER} if has_parameter else {}))
    ((file, code),) = [each for each in files.items() if "§Lists" in each[1]]
    assert located(tmp_path, tool)[name].place == (file, code[: code.index("§Lists")].count("\n") + 1)

    parameters = {"apiary": PARAMETER.replace("Name", "Title")} if has_parameter else {}
    patch = patch_of(
        tmp_path, [tool], {"tool": name, "description": description.replace("Lists", "Shows"), "parameters": parameters}
    )
    assert patch.rest == []
    write_all(patch.changes)
    assert read_files(tmp_path) == {
        file: code.replace("§Lists", "Shows").replace("§Name", "Title") for file, code in files.items()
    }


@pytest.mark.parametrize(("name", "description", "files"), list(examples()))
def test_damaged_code_is_searched_without_a_crash(name, description, files, tmp_path):
    chance = random.Random(name + description)
    tool = definition(name, description, apiary=PARAMETER)
    for _ in range(int(os.environ.get("TOOLSIFT_SEEDS", "6"))):
        damaged = {file: code.replace("§", "") for file, code in files.items()}
        file = chance.choice(list(damaged))
        at = chance.randrange(len(damaged[file]) + 1)
        junk = chance.choice(["", '"', "(", "}", "é", "\\", ",", "this", "`"])
        damaged[file] = damaged[file][:at] + junk + damaged[file][at + chance.choice([0, 1, 8]) :]
        patch = patch_of(
            write_files(tmp_path, damaged),
            [tool],
            {"tool": name, "description": "New.", "parameters": {"apiary": "New."}},
        )
        assert len(patch.placed) + len(patch.rest) == 2
