"""Which system libraries are asked for, and how they get installed."""

import platform
import subprocess
import sys
from types import SimpleNamespace

import pytest
import qt_libraries
from dev_environment import SetupError
from qt_libraries import OFFSCREEN, XCB, SystemLibrary

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems' wheels are complete")
DESKTOP = {"DISPLAY": ":0"}


@pytest.fixture
def system(monkeypatch):
    """A pretend Debian without libEGL, where no command really runs."""
    state = SimpleNamespace(
        release={"ID": "debian"}, prefix=None, absent={"libEGL.so.1"}, install_works=True, commands=[]
    )

    def run(command, **options):
        state.commands.append(command)
        if state.install_works:
            state.absent.clear()

    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: state.release)
    monkeypatch.setattr(qt_libraries, "root_prefix", lambda: state.prefix)
    monkeypatch.setattr(qt_libraries, "is_present", lambda need: need.name not in state.absent)
    return state


@pytest.mark.parametrize(
    ("environ", "expected"),
    [
        ({}, ()),
        ({"DISPLAY": ""}, ()),
        ({"QT_QPA_PLATFORM": "offscreen"}, OFFSCREEN),
        ({"QT_QPA_PLATFORM": "offscreen", **DESKTOP}, OFFSCREEN),
        (DESKTOP, OFFSCREEN + XCB),
        ({"WAYLAND_DISPLAY": "wayland-0"}, OFFSCREEN + XCB),
    ],
)
def test_needs_follow_the_screen(environ, expected):
    assert qt_libraries.needs(environ) == expected


def test_a_library_is_present_when_it_loads():
    assert qt_libraries.is_present(SystemLibrary("libc.so.6", "", "", ""))
    assert not qt_libraries.is_present(SystemLibrary("libtoolsift-absent.so.0", "", "", ""))


def test_fonts_are_found_without_fontconfigs_tools(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(qt_libraries, "FONT_FOLDERS", [tmp_path / "absent", tmp_path])
    assert not qt_libraries.has_font()
    (tmp_path / "Sans.ttf").touch()
    assert qt_libraries.has_font()


def test_a_complete_system_is_left_alone(system):
    system.prefix, system.absent = [], set()
    qt_libraries.ensure(DESKTOP)
    assert system.commands == []


@pytest.mark.parametrize(
    ("release", "advice"),
    [
        ({"ID": "debian"}, "sudo apt-get update && sudo apt-get install -y --no-install-recommends libegl1"),
        ({"ID": "rocky", "ID_LIKE": "rhel centos"}, "sudo dnf install -y libglvnd-egl"),
        ({"ID": "arch"}, "sudo pacman -S --needed --noconfirm libglvnd"),
        ({"ID": "nixos"}, "libEGL.so.1.\nInstall them with your package manager"),
    ],
)
def test_without_the_right_the_command_is_printed(system, release, advice):
    system.release = release
    with pytest.raises(SetupError) as error:
        qt_libraries.ensure(DESKTOP)
    assert advice in str(error.value)
    assert system.commands == []


@pytest.mark.parametrize("prefix", [[], ["sudo", "-n"]])
def test_with_the_right_only_what_is_missing_is_installed(system, prefix):
    system.prefix = prefix
    qt_libraries.ensure(DESKTOP)
    apt = [*prefix, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    assert system.commands == [
        [*apt, "update"],
        [*apt, "install", "-y", "--no-install-recommends", "libegl1"],
    ]


def test_an_install_that_did_not_help_is_reported(system):
    system.prefix, system.install_works = [], False
    with pytest.raises(SetupError, match="    apt-get update && apt-get install"):
        qt_libraries.ensure(DESKTOP)


@pytest.mark.parametrize(("user", "sudo_status", "expected"), [(0, 1, []), (1000, 0, ["sudo", "-n"]), (1000, 1, None)])
def test_root_or_passwordless_sudo_gives_the_right(monkeypatch, user, sudo_status, expected):
    monkeypatch.setattr(qt_libraries.os, "geteuid", lambda: user)
    monkeypatch.setattr(qt_libraries.shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "run", lambda *args, **options: SimpleNamespace(returncode=sudo_status))
    assert qt_libraries.root_prefix() == expected
