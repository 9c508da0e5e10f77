"""What each command of dev.py starts, and how."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import dev
import pytest
from dev_environment import Environment, SetupError


@pytest.fixture
def started(monkeypatch):
    """Record programs instead of starting them, with set-up taken as done."""
    calls = []

    def call(command, env, cwd):
        calls.append(SimpleNamespace(command=[Path(command[0]).stem, *command[1:]], env=env, cwd=cwd))
        return 0

    monkeypatch.setattr(subprocess, "call", call)
    monkeypatch.setattr(Environment, "ensure", lambda self: None)
    monkeypatch.setattr(dev.qt_libraries, "ensure", lambda environ: None)
    monkeypatch.delenv("QT_QPA_PLATFORM", raising=False)
    return calls


def test_run_passes_arguments_on_and_stays_in_the_callers_folder(started):
    assert dev.main(["run", "rank", "--help"]) == 0
    [call] = started
    assert call.command == ["python", "-m", "toolsift", "rank", "--help"]
    assert call.cwd is None
    assert "QT_QPA_PLATFORM" not in call.env


@pytest.mark.parametrize(
    ("name", "expected"), [("test", ["pytest", "-n", "auto", "-q"]), ("bench", ["tests.benchmarks", "-q"])]
)
def test_tests_and_benchmarks_run_offscreen_in_the_checkout(started, name, expected):
    dev.main([name, "-q"])
    [call] = started
    assert call.command == ["python", "-m", *expected]
    assert (call.cwd, call.env["QT_QPA_PLATFORM"]) == (dev.ROOT, "offscreen")


def test_a_chosen_qt_platform_is_kept():
    assert dev.offscreen_by_default({"QT_QPA_PLATFORM": "xcb"}) == {"QT_QPA_PLATFORM": "xcb"}


@pytest.mark.parametrize("args", ["-n0", "-n 3", "--numprocesses=2", "--pdb", "-s", "-p no:xdist"])
def test_workers_are_not_forced_on_the_caller(args):
    assert dev.pytest_arguments(args.split()) == args.split()


def test_missing_libraries_stop_the_window_but_not_a_terminal_command(started, monkeypatch, capsys):
    def refuse(environ):
        raise SetupError("install libGL")

    monkeypatch.setattr(dev.qt_libraries, "ensure", refuse)
    assert (dev.main(["run"]), len(started)) == (1, 0)
    assert "install libGL" in capsys.readouterr().err
    assert (dev.main(["run", "profiles"]), len(started)) == (0, 1)


def test_setup_makes_the_environment_and_starts_nothing(started, monkeypatch):
    ensured = []
    monkeypatch.setattr(Environment, "ensure", lambda self: ensured.append(self))
    assert (dev.main(["setup"]), ensured, started) == (0, [dev.VENV], [])


def test_lint_runs_every_check_and_names_those_that_fail(started, monkeypatch, capsys):
    statuses = iter([1, 0, 1, 0])
    monkeypatch.setattr(subprocess, "call", lambda *args, **options: next(statuses))
    assert dev.main(["lint"]) == 1
    assert "Failed: ruff check ., mypy\n" in capsys.readouterr().err


@pytest.mark.parametrize(("status", "expected"), [(5, 5), (-11, 139)])
def test_a_failure_or_a_crash_reaches_the_caller(started, monkeypatch, status, expected):
    monkeypatch.setattr(subprocess, "call", lambda *args, **options: status)
    assert dev.main(["test"]) == expected


@pytest.mark.parametrize("argv", [[], ["tset"], ["lint", "--fix"]])
def test_a_wrong_command_prints_the_usage(started, capsys, argv):
    assert dev.main(argv) == 2
    assert "usage:" in capsys.readouterr().err
    assert started == []


def test_an_old_python_is_told_what_is_needed():
    script = "import runpy, sys; sys.version_info = (3, 10, 0); runpy.run_path(sys.argv[1])"
    result = subprocess.run([sys.executable, "-c", script, dev.__file__], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("Toolsift needs Python 3.11 or later")
