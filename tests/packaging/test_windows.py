"""The installer with a stand-in payload. TOOLSIFT_TEST_WINEPREFIX names a throwaway Wine prefix to install it in."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import windows
from dev_environment import SetupError

PREFIX = os.environ.get("TOOLSIFT_TEST_WINEPREFIX", "")
APPS = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Toolsift"
needs_nsis = pytest.mark.skipif(not shutil.which("makensis"), reason="needs makensis")
needs_wine = pytest.mark.skipif(
    not (shutil.which("wine") and PREFIX), reason="needs wine, and a prefix in TOOLSIFT_TEST_WINEPREFIX"
)


@pytest.fixture(autouse=True)
def unsigned(monkeypatch):
    monkeypatch.delenv("WINDOWS_CERTIFICATE", raising=False)


def installer(folder, version):
    payload = folder / f"payload {version}"
    (payload / "_internal" / "deep").mkdir(parents=True)
    for name in (*windows.PROGRAMS, f"_internal/deep/{version}"):
        (payload / name).write_text(version)
    [built] = windows.build(payload, folder / "dist", version)
    return built


def wine(*args):
    environ = {**os.environ, "WINEPREFIX": PREFIX, "WINEDEBUG": "-all"}
    return subprocess.run(
        ["wine", *args], env=environ, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, errors="replace", timeout=90
    )


def registry(key, *options):
    return wine("reg", "query", key, *options).stdout.strip()


def user_path():
    return registry(r"HKCU\Environment", "/v", "Path").partition("REG_EXPAND_SZ")[2].strip()


@pytest.mark.parametrize(("version", "numeric"), [("1.2.3", "1.2.3.0"), ("2.0rc1", "2.0.0.0"), ("1.dev4", "1.0.0.0")])
def test_the_version_resource_has_four_numbers(version, numeric):
    assert windows.numeric_version(version) == numeric


def test_a_file_that_would_be_left_out_stops_the_build(tmp_path):
    (tmp_path / "NOTICE").touch()
    with pytest.raises(SetupError, match="NOTICE"):
        windows.build(tmp_path, tmp_path / "dist", "1.0")


def test_signs_only_with_a_certificate_and_leaves_none_behind(tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr(windows, "_find", lambda name, *_: name)
    monkeypatch.setattr(windows, "_run", lambda *command: commands.append(command))
    windows.sign_payload(tmp_path)
    assert not commands
    monkeypatch.setenv("WINDOWS_CERTIFICATE", "cGZ4")
    windows.sign_payload(tmp_path)
    [command] = commands
    assert command[-2:] == tuple(tmp_path / name for name in windows.PROGRAMS)
    assert not Path(command[command.index("/f") + 1]).exists()


@needs_nsis
def test_the_script_compiles(tmp_path):
    assert installer(tmp_path, "1.0").read_bytes().startswith(b"MZ")


@needs_nsis
@needs_wine
def test_install_upgrade_and_uninstall(tmp_path):
    # Longer than an NSIS string, with a variable that must stay unexpanded.
    path = "".join(rf"%USERPROFILE%\tools\{number};" for number in range(150))
    wine("reg", "add", r"HKCU\Environment", "/v", "Path", "/t", "REG_EXPAND_SZ", "/d", path, "/f")
    users = Path(PREFIX, "drive_c", "users")

    assert wine(installer(tmp_path, "1.0"), "/S", "/PATH").returncode == 0
    [folder] = users.glob("*/AppData/Local/Programs/Toolsift")
    [shortcut] = users.glob("*/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Toolsift.lnk")
    location = "C:\\users\\" + "\\".join(folder.relative_to(users).parts)
    assert b"Toolsift-window.exe" in shortcut.read_bytes()
    assert "Toolsift.Project" in registry(r"HKCU\Software\Classes\.toolsift")
    assert rf'"{location}\Toolsift-window.exe" "%1"' in registry(r"HKCU\Software\Classes\Toolsift.Project", "/s")
    assert user_path() == f"{path}{location};"

    (folder / "mine.toolsift").write_text("kept")
    assert wine(installer(tmp_path, "2.0"), "/S").returncode == 0
    assert [file.name for file in (folder / "_internal" / "deep").iterdir()] == ["2.0"]
    assert (folder / "toolsift.exe").read_text() == "2.0"
    assert "2.0" in registry(APPS, "/v", "DisplayVersion")
    assert user_path() == f"{path}{location};"

    # Run from a copy with _?=, or the uninstaller returns before it has finished.
    assert wine(shutil.copy(folder / "Uninstall.exe", tmp_path), "/S", f"_?={location}").returncode == 0
    assert [file.name for file in folder.iterdir()] == ["mine.toolsift"]
    assert not shortcut.exists()
    assert user_path() == path
    for key in (APPS, r"HKCU\Software\Classes\.toolsift", r"HKCU\Software\Classes\Toolsift.Project"):
        assert wine("reg", "query", key).returncode == 1
