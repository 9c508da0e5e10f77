"""The licences of what a frozen build carries, gathered from the files that went into it."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

from frozen_contents import Entry, distributions, is_from_the_system

# Qt's wheels hold no licence text, and the LGPL asks that it and the GPL go with every copy.
_TEXTS = Path(__file__).resolve().parent / "licences"
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|thirdpartynotices)(?!.*\.pyc?$)", re.IGNORECASE)
_QT = """Toolsift uses Qt and PySide6, unmodified, under the GNU Lesser General Public License, version 3.
They are dynamically linked: you may replace the libraries in the PySide6 and shiboken6 folders with your own.
Source: https://download.qt.io/official_releases/qt/ and https://download.qt.io/official_releases/QtForPython/
The third-party code within Qt is listed at https://doc.qt.io/qt-6/licenses-used-in-qt.html"""
_ICONS = """The icons are Codicons, by Microsoft, under Creative Commons Attribution 4.0 International.
Source: https://github.com/microsoft/vscode-codicons  Licence: https://creativecommons.org/licenses/by/4.0/"""


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace").strip()


def _section(title: str, *texts: str) -> str:
    return "\n\n".join([f"{'=' * 79}\n{title}\n{'=' * 79}", *filter(None, texts)])


def _package(package: metadata.Distribution) -> str:
    about = package.metadata
    stated = about.get_all("License-Expression") or about.get_all("License") or []
    classified = [line for line in about.get_all("Classifier") or [] if line.startswith("License ::")]
    files = [Path(str(file.locate())) for file in package.files or () if _LICENCE_FILE.match(file.name)]
    return _section(
        f"{package.name} {package.version}",
        "\n".join([*(stated or classified), *(about.get_all("Project-URL") or [])]),
        *(_read(file) for file in files if file.is_file()),
    )


def _python() -> str:
    places = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    text = next((_read(file) for file in places if file.is_file()), "https://docs.python.org/3/license.html")
    return _section(f"Python {sys.version.split()[0]}", text)


def _system_libraries(entries: Sequence[Entry]) -> Iterator[str]:
    """Debian's notices for the libraries that were copied from it."""
    names = [f"*/{name}" for name, source, kind in entries if kind == "BINARY" and is_from_the_system(source)]
    if not names or not shutil.which("dpkg-query"):
        return
    owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True).stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        file = Path("/usr/share/doc", package, "copyright")
        yield _section(package, _read(file) if file.is_file() else f"See Debian's package {package}.")


def write(target: Path, entries: Sequence[Entry]) -> None:
    sections = [
        "Toolsift includes the following software.",
        _section("Qt", _QT, *map(_read, sorted(_TEXTS.iterdir()))),
        _section("Codicons", _ICONS),
        _python(),
        *map(_package, sorted(distributions(entries), key=lambda each: each.name.lower())),
        *_system_libraries(entries),
    ]
    target.write_text("\n\n".join(sections) + "\n", encoding="utf-8")
