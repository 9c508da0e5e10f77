"""When .venv is kept, updated or made again, and what is pinned."""

import re
import shutil
import sys
import tomllib

import dev
import dev_environment
import pytest
from dev_environment import Environment, SetupError, VenvState
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


@pytest.fixture
def steps(monkeypatch):
    """Stand in for venv and pip, and record which of them ran."""
    taken = []

    def run_step(command, failure, cwd=None):
        taken.append(command[2])
        if command[2] == "venv":
            command[3].mkdir()

    monkeypatch.setattr(dev_environment, "run_step", run_step)
    return taken


@pytest.fixture
def ready(tmp_path, steps, monkeypatch):
    monkeypatch.setattr(Environment, "python_works", lambda self: True)
    environment = Environment(tmp_path / "checkout")
    environment.constraints.parent.mkdir(parents=True)
    environment.constraints.write_text("numpy==2.0\n")
    (environment.root / "pyproject.toml").write_text("[project]\n")
    environment.ensure()
    assert steps == ["venv", "pip"]
    steps.clear()
    return environment


def test_nothing_is_done_when_nothing_changed(ready, steps):
    ready.ensure()
    assert steps == []


@pytest.mark.parametrize("file", ["pyproject.toml", "packaging/constraints.txt"])
def test_changed_requirements_are_installed_in_place(ready, steps, file):
    (ready.root / file).write_text("# changed\n")
    ready.ensure()
    assert (steps, ready.state()) == (["pip"], VenvState.READY)


def test_a_moved_checkout_gets_a_new_environment(ready, steps, tmp_path):
    (ready.folder / "leftover").touch()
    moved = Environment(shutil.move(ready.root, tmp_path / "moved"))
    moved.ensure()
    assert steps == ["venv", "pip"]
    assert not (moved.folder / "leftover").exists()


@pytest.mark.parametrize("text", ["", '{"locat', "[]"])
def test_a_damaged_stamp_is_not_trusted(ready, text):
    ready.stamp.write_text(text)
    assert ready.state() is VenvState.UNUSABLE


def test_an_environment_that_lost_its_python_is_unusable(ready, monkeypatch):
    monkeypatch.undo()
    assert ready.state() is VenvState.UNUSABLE


def test_an_interrupted_install_is_not_trusted(ready, monkeypatch):
    def fail(*args, **options):
        raise SetupError

    ready.constraints.write_text("numpy==2.1\n")
    monkeypatch.setattr(dev_environment, "run_step", fail)
    with pytest.raises(SetupError):
        ready.ensure()
    assert ready.state() is VenvState.UNUSABLE


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege on Windows")
def test_replacing_a_linked_environment_spares_its_target(tmp_path, steps):
    (tmp_path / "shared" / "lib").mkdir(parents=True)
    (tmp_path / ".venv").symlink_to(tmp_path / "shared")
    dev_environment.create_venv(tmp_path / ".venv")
    assert (tmp_path / "shared" / "lib").exists()
    assert not (tmp_path / ".venv").is_symlink()


def test_missing_ensurepip_names_the_package(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(SetupError, match=r"no ensurepip(.|\n)*apt-get install python3\.\d+-venv"):
        dev_environment.create_venv(tmp_path / ".venv")


def test_pins_are_sorted_normalised_and_leave_out_the_project():
    found = [("PySide6_Essentials", "6.9.0"), ("toolsift", "0.1.0"), ("numpy", "2.0.0")]
    report = {"install": [{"metadata": {"name": name, "version": version}} for name, version in found]}
    assert dev_environment.pinned_lines(report) == ["numpy==2.0.0", "pyside6-essentials==6.9.0"]


def test_every_dependency_has_a_plain_pin_that_satisfies_it():
    lines = dev.VENV.constraints.read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if not re.fullmatch(r"[a-z0-9-]+==[\w.!]+", line)] == []
    pins = dict(line.split("==") for line in lines)
    project = tomllib.loads((dev.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for wanted in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]):
        # Pins are made on one platform, so they may lack what only another needs.
        # One extra may include another, and the project itself has no pin.
        if wanted.marker is None and wanted.name != "toolsift":
            version = pins.get(canonicalize_name(wanted.name), "")
            assert version, f"{wanted} is not pinned: run `python3 packaging/dev.py pin`"
            assert wanted.specifier.contains(version, prereleases=True)
