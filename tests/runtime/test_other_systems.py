"""What Windows and macOS do otherwise, with stand-ins for them where the code asks which system it is on."""

import asyncio
import io
import os
import shlex
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from tests.importing.inputs import finder_of, imported, rows
from tests.support import definition, needs_links, write_files
from toolsift.catalogue.loading import load_path
from toolsift.catalogue.source import LocalServer
from toolsift.catalogue.tool import Tool
from toolsift.errors import ToolsiftError
from toolsift.importing.files import CaseReader
from toolsift.io import files, guard
from toolsift.lint.rules.name_verbs import FALSE_READ_ONLY
from toolsift.project import arguments
from toolsift.project.format import ProjectPaths
from toolsift.secrets.detection import secrets_in_arguments
from toolsift.servers import local


def pretend(monkeypatch, module, platform):
    monkeypatch.setattr(module, "sys", SimpleNamespace(platform=platform))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"python C:\Users\O'Brien\D'Arcy.py", ["python", r"C:\Users\O'Brien\D'Arcy.py"]),
        (r'a --config "{\"b\": 1}"', ["a", "--config", '{"b": 1}']),
        (r' "C:\Program Files\a"  "C:\my dir\" "" ', [r"C:\Program Files\a", "C:\\my dir\\", ""]),
        ("KEY='a b' c", ["KEY=a b", "c"]),
        ("  ", []),
    ],
)
def test_a_windows_command_is_split_as_it_is_meant_and_as_it_is_shown(monkeypatch, line, words):
    pretend(monkeypatch, arguments, "win32")
    assert arguments.split_command(line, "It") == arguments.split_command(shlex.join(words), "It") == words
    with pytest.raises(ToolsiftError, match="no closing quotation"):
        arguments.split_command('a "b', "It")


def test_a_drive_letter_is_no_user_name():
    assert not any(secrets_in_arguments(["python", "-u", r"C:\shop\server.py"]))
    assert any(secrets_in_arguments(["curl", "-u", "c:hunter2"]))


@pytest.mark.parametrize("argument", ["https://example.com/?a=1&b=2", "shop@^1.2", 'a" | "b'])
def test_a_batch_file_is_not_given_what_its_shell_would_act_on(argument):
    with pytest.raises(ToolsiftError, match=r"npx\.CMD is a batch file"):
        local.check_batch_arguments("npx.CMD", ["-y", argument])
    local.check_batch_arguments("node.exe", [argument])
    local.check_batch_arguments("npx.CMD", [str(PureWindowsPath("C:/R & D/a.js"))])


@pytest.mark.skipif(os.name == "nt", reason="the paths are a Mac's")
def test_from_the_finder_the_login_shells_programs_come_before_the_systems(monkeypatch, tmp_path):
    async def login_path():
        return str(tmp_path)

    pretend(monkeypatch, local, "darwin")
    monkeypatch.setattr(local, "_login_path", login_path)
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    (tmp_path / "sh").touch(0o755)
    for command in ("sh", str(tmp_path / "sh")):
        found = asyncio.run(local.locate(LocalServer(command)))
        assert (found.words, found.environment["PATH"]) == ([str(tmp_path / "sh")], f"{tmp_path}:/usr/bin:/bin")


@needs_links
def test_an_argument_that_spells_the_projects_folder_otherwise_still_moves_with_it(tmp_path):
    folder = write_files(tmp_path / "real", {"src/server.py": ""})
    (tmp_path / "alias").symlink_to(folder, target_is_directory=True)
    paths = ProjectPaths.beside(tmp_path / "alias" / "a.toolsift")
    assert paths.stored_argument(str(tmp_path / "alias/src/server.py")) == "${projectFolder}/src/server.py"
    for other in (str(tmp_path / "really"), "src/server.py", f"{tmp_path}/{'x' * 5000}", f"{tmp_path}/\0"):
        assert paths.stored_argument(other) == other


def test_a_file_that_windows_holds_for_a_moment_is_still_replaced(monkeypatch, tmp_path):
    refusals, replace = [PermissionError(), PermissionError()], Path.replace

    def held(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    pretend(monkeypatch, guard, "win32")
    monkeypatch.setattr(Path, "replace", held)
    guard.WriteGuard().write(tmp_path / "a", "Kept")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "Kept")]


def test_a_pipe_that_says_it_can_seek_is_read_whole():
    class Pipe(io.BytesIO):
        def seek(self, *_):
            return 0

    found = CaseReader(finder_of()).read_stream(Pipe(b'{"prompt": "feed them", "expected": []}\n'), "a pipe")
    assert [case.prompt for case in found.cases] == ["feed them"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_line_ends_change_no_reading(tmp_path, newline):
    suite = "---\n- prompt: feed them\n  expected: [a]\n".replace("\n", newline)
    assert rows(imported(tmp_path / "cases", suite)) == [("feed them", [], ["a"])]
    assert list(FALSE_READ_ONLY.check(Tool("delete_row", "Deletes.\nRead-only\nGives an id.".replace("\n", newline))))


def test_promptfoo_takes_backslashes_and_leaves_a_macs_hidden_twins(tmp_path):
    write_files(tmp_path, {"prompts/a.txt": "feed {{x}}", "tests/a.yaml": "- vars: {x: fish}", "tests/._a.yaml": "\0"})
    config = "prompts: [prompts\\a.txt]\nproviders: [echo]\ntests: file://tests/*.yaml\n"
    assert [prompt for prompt, *_ in rows(imported(tmp_path / "promptfooconfig.yaml", config))] == ["feed fish"]


def test_a_systems_own_files_are_no_problem_in_a_folder(tmp_path):
    write_files(tmp_path, {"a.json": [definition("ping", "Pings.")], "Thumbs.db": "\0", "desktop.ini": "[.Shell"})
    loaded = load_path(tmp_path)
    assert ([source.name for source in loaded.sources], list(loaded.skipped)) == (["a"], [])


def test_mac_roman_is_read_as_a_guess_and_a_powershell_env_file_as_it_is(tmp_path):
    text = "it’s a café in Zürich"
    assert files.decode(text.encode("mac-roman")) == files.Decoded(text, "mac-roman", is_guessed=True)
    (tmp_path / ".env").write_text("KEY=a$B\r\n", encoding="utf-16", newline="")
    assert files.read_variables(tmp_path / ".env") == {"KEY": "a$B"}


def test_a_suggested_file_name_is_one_that_windows_takes():
    assert [files.as_file_name(each) for each in ("acme: billing?", "@acme/shop")] == ["acme-billing-", "shop"]
