import shutil
import subprocess
import sys
import tarfile

import frozen_contents
import linux
import notices
import pytest
from dev_environment import SetupError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="builds Linux installers")
needs_dpkg = pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="needs dpkg-deb")


@pytest.fixture
def payload(tmp_path):
    folder = tmp_path / "payload"
    folder.mkdir(mode=0o700)
    (folder / "toolsift").write_text("#!/bin/sh\necho stand-in\n")
    (folder / "toolsift").chmod(0o700)
    (folder / "toolsift-window").symlink_to("toolsift")
    return folder


@pytest.fixture
def icons(tmp_path):
    for size in linux.ICON_SIZES:
        (tmp_path / f"toolsift-{size}.png").touch()
    return tmp_path


def output(*command):
    return subprocess.check_output(command, text=True)


@needs_dpkg
def test_the_package_holds_the_programs_and_their_desktop_files(payload, icons, tmp_path):
    package, root = linux.build_package(payload, tmp_path, "1.2.0rc1", icons), tmp_path / "root"
    output("dpkg-deb", "--raw-extract", package, root)

    assert output(root / "usr/bin/toolsift") == output(root / "usr/bin/toolsift-window") == "stand-in\n"
    assert (root / "usr/lib/toolsift/toolsift").stat().st_mode & 0o777 == 0o755
    assert "MimeType=application/x-toolsift;" in (root / "usr/share/applications/toolsift.desktop").read_text()
    assert '"*.toolsift"' in (root / "usr/share/mime/packages/toolsift.xml").read_text()
    assert (root / "usr/share/icons/hicolor/48x48/apps/toolsift.png").is_file()
    # With no scripts, nothing can touch a home folder.
    assert [file.name for file in (root / "DEBIAN").iterdir()] == ["control"]
    assert output("dpkg-deb", "--field", package, "Version") == "1.2.0~rc1\n"
    depends = output("dpkg-deb", "--field", package, "Depends")
    assert "libxcb-cursor0" in depends
    assert "python" not in depends


@needs_dpkg
def test_a_package_over_the_limit_fails_the_build(payload, icons, tmp_path, monkeypatch):
    monkeypatch.setattr(linux, "LARGEST_PACKAGE", 10)
    with pytest.raises(SetupError, match="over the limit"):
        linux.build_package(payload, tmp_path, "1.0", icons)


def test_the_archive_is_one_folder_that_keeps_links_and_names_no_builder(payload, tmp_path):
    with tarfile.open(linux.build_archive(payload, tmp_path, "1.0")) as archive:
        assert {name.split("/")[0] for name in archive.getnames()} == {"toolsift-1.0"}
        assert {member.uname for member in archive} == {"root"}
        assert archive.getmember("toolsift-1.0/toolsift").mode == 0o755
        assert archive.getmember("toolsift-1.0/toolsift-window").issym()


@pytest.mark.skipif(not shutil.which("desktop-file-validate"), reason="needs desktop-file-utils")
def test_the_menu_entry_is_valid():
    assert output("desktop-file-validate", linux.FILES / "toolsift.desktop") == ""


@pytest.mark.parametrize(
    ("name", "folder", "is_wanted"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", "/site-packages", True),
        ("PySide6/Qt/plugins/imageformats/libqsvg.so", "/site-packages", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", "/site-packages", False),
        ("PySide6/Qt/lib/libQt6Qml.so.6", "/site-packages", False),
        ("libssl.so.3", "/usr/lib", True),
        ("libreadline.so.8", "/usr/lib", False),
        ("libstdc++.so.6", "/usr/lib", False),
    ],
)
def test_which_libraries_are_carried(name, folder, is_wanted):
    assert frozen_contents.is_wanted((name, f"{folder}/{name}", "BINARY")) is is_wanted


def test_the_notices_cover_what_was_frozen_and_no_more(tmp_path):
    import jinja2

    notices.write(tmp_path / "notices", [("jinja2", jinja2.__file__, "PYMODULE")])
    text = (tmp_path / "notices").read_text(encoding="utf-8")
    assert "Pallets" in text
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text
    assert "pytest" not in text
