"""Each limit gives a quick refusal from the real command line, with little memory and time to give it in."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from tests.servers.fixtures import local_server
from tests.support import definition, write_json
from toolsift import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory that the system enforces")

# The child caps itself, since preexec_fn is not safe beside threads.
CAP = "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))\n"
MAIN = "from toolsift.__main__ import main; sys.exit(main())"
DEEP = "[" * 5000 + "]" * 5000
JUST_TOO_DEEP = "[" * limits.NESTING + "]" * limits.NESTING
ENDLESS_PATTERN = {"type": "string", "pattern": "^(a|a)+$", "default": "a" * 60 + "!", "examples": ["a" * 60 + "!"]}


@pytest.fixture
def run(tmp_path):
    write_json(tmp_path / "mail.json", [definition("list_mail", "Lists mail.")])

    def run(*arguments, stdin=subprocess.DEVNULL, code=MAIN):
        # Each of numpy's threads reserves address space, so the need would grow with the cores.
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        command = [sys.executable, "-c", CAP + code, *arguments]
        result = subprocess.run(
            command, stdin=stdin, capture_output=True, text=True, cwd=tmp_path, env=environment, timeout=60, check=False
        )
        assert "Traceback" not in result.stderr
        return result

    return run


def assert_refused(result, *words):
    assert result.returncode == 2, result.stderr
    for each in words:
        assert each in result.stderr


def test_an_oversized_file_or_standard_input(run, tmp_path):
    with (tmp_path / "huge.json").open("wb+") as stream:
        stream.truncate(limits.FILE_BYTES + 1)
        assert_refused(run("list", "huge.json"), "huge.json", "limit of 256 MiB")
        assert_refused(run("list", "-", stdin=stream), "standard input", "limit of 256 MiB")


def test_too_many_tools(run, tmp_path):
    write_json(tmp_path / "many.json", [{"name": f"t{at}", "description": "A"} for at in range(limits.TOOLS + 1)])
    assert_refused(run("list", "many.json"), "many.json", "250,000")


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("deep.json", DEEP, "list"),
        ("deep.yaml", "tools:\n" + "- " * 5000 + "a", "list"),
        ("flow.yaml", f"tools: {JUST_TOO_DEEP}", "list"),
        ("deep.jsonl", f'{{"prompt": "a", "results": {{"a": {DEEP}}}}}', "check mail.json --suite"),
        ("suite.yaml", "cases:\n" + "- " * 5000 + "a", "check mail.json --suite"),
        ("edits.json", f'{{"edits": {DEEP}}}', "list mail.json --edits"),
        ("deep.toolsift", f'{{"format": 1, "sources": {DEEP}}}', "list"),
        ("deep.toml", f"top = {DEEP}", "rank mail.json --prompt a --profile"),
        ("dotted.toml", f"format{'.a' * 1500} = 1", "rank mail.json --prompt a --profile"),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_deep_nesting(run, tmp_path, name, text, command):
    (tmp_path / name).write_text(text)
    assert_refused(run(*command.split(), name), name, "limit of 200 levels")


def test_aliases_that_multiply(run, tmp_path):
    levels = "".join(f"a{at + 1}: &a{at + 1} [{', '.join([f'*a{at}'] * 10)}]\n" for at in range(12))
    (tmp_path / "aliases.yaml").write_text(f"a0: &a0 [a]\n{levels}tools:\n- name: a\n  inputSchema: {{enum: *a12}}\n")
    assert_refused(run("list", "aliases.yaml"), "aliases.yaml", "limit of 256 MiB")


def test_references_that_multiply(run, tmp_path):
    body = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Big"}}}}
    paths = {f"/p{at}": {"post": {"requestBody": body}} for at in range(400)}
    big = {"type": "object", "properties": {"a": {"description": "a" * 2**20}}}
    write_json(tmp_path / "api.json", {"openapi": "3.0.0", "paths": paths, "components": {"schemas": {"Big": big}}})
    assert_refused(run("list", "api.json"), "api.json", "limit of 256 MiB")


def test_references_that_double_at_each_level_are_not_expanded(run, tmp_path):
    levels = {f"d{at}": {"allOf": [{"$ref": f"#/$defs/d{at + 1}"}] * 2} for at in range(60)}
    schema = {
        "type": "object",
        "properties": {"a": {"$ref": "#/$defs/d0", "default": 1}},
        "$defs": levels | {"d60": {}},
    }
    write_json(tmp_path / "doubling.json", [{"name": "a", "inputSchema": schema}])
    assert run("lint", "doubling.json").returncode in (0, 1)


@pytest.mark.parametrize("command", ["rank mail.json --prompts", "check mail.json --suite"])
def test_an_overlong_prompt(run, tmp_path, command):
    write_json(tmp_path / "long.jsonl", {"prompt": "a" * (limits.PROMPT_CHARACTERS + 1), "expected": ["list_mail"]})
    result = run(*command.split(), "long.jsonl")
    assert_refused(result, "limit is 100,000")
    assert "long.jsonl" in result.stderr


def test_endless_pages(run):
    server = local_server("endless")
    result = run("list", "--stdio", shlex.join([server.command, *server.arguments]))
    assert_refused(result, "raw_server", "limit of 10,000 pages")


def test_a_pattern_that_would_take_for_ever(run, tmp_path):
    schema = {"type": "object", "properties": {"a": ENDLESS_PATTERN}}
    write_json(tmp_path / "pattern.json", [{"name": "a", "inputSchema": schema}])
    assert run("lint", "pattern.json").returncode in (0, 1)
    check = "import json; from toolsift.lint.arguments import *; print(argument_errors(*json.loads(sys.argv[1])))"
    assert "takes too long" in run(json.dumps([schema, {"a": ENDLESS_PATTERN["default"]}]), code=check).stdout
