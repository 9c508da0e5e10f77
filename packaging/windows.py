"""The Windows installer: NSIS, and signtool when a certificate is in the environment.

WINDOWS_CERTIFICATE holds a .pfx file in base64, and WINDOWS_CERTIFICATE_PASSWORD its password.
"""

import base64
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from dev_environment import SetupError

HERE = Path(__file__).resolve().parent
ICON = HERE.parent / "build" / "icons" / "toolsift.ico"
PROGRAMS = ("Toolsift-window.exe", "toolsift.exe")
TIMESTAMP_SERVER = "http://timestamp.digicert.com"


def sign_payload(payload: Path) -> None:
    _sign([payload / name for name in PROGRAMS])


def build(payload: Path, out: Path, version: str) -> list[Path]:
    # The uninstaller removes files by name, so the installer takes no others.
    if strays := sorted({path.name for path in payload.iterdir()} - {*PROGRAMS, "_internal"}):
        raise SetupError(f"The installer would leave out {', '.join(strays)}. Move that into _internal.")
    out.mkdir(parents=True, exist_ok=True)
    installer = out / f"Toolsift-{version}-windows-x64-setup.exe"
    defines = {
        "PAYLOAD": payload.resolve(),
        "OUTPUT": installer.resolve(),
        "VERSION": version,
        "NUMERIC_VERSION": numeric_version(version),
    }
    if ICON.is_file():
        defines["ICON"] = ICON
    makensis = _find("makensis", "NSIS/makensis.exe", "NSIS")
    options = [f"-D{name}={value}" for name, value in defines.items()]
    _run(makensis, "-V2", f"-DSEP={os.sep}", *options, HERE / "windows" / "installer.nsi")
    _sign([installer])
    return [installer]


def numeric_version(version: str) -> str:
    """A version resource takes exactly four numbers."""
    release = re.split(r"[^\d.]", version)[0].strip(".").split(".")
    return ".".join([*release, "0", "0", "0"][:4])


def _sign(files: list[Path]) -> None:
    if not (certificate := os.environ.get("WINDOWS_CERTIFICATE")):
        return
    signtool = _find("signtool", "Windows Kits/10/bin/*/x64/signtool.exe", "the Windows SDK")
    password = os.environ.get("WINDOWS_CERTIFICATE_PASSWORD")
    with tempfile.TemporaryDirectory() as folder:
        pfx = Path(folder) / "certificate.pfx"
        pfx.write_bytes(base64.b64decode(certificate))
        key = ["/f", str(pfx)]
        if password:
            key += ["/p", password]
        _run(signtool, "sign", *key, "/fd", "SHA256", "/tr", TIMESTAMP_SERVER, "/td", "SHA256", *files)


def _find(name: str, usual_place: str, package: str) -> str:
    """Neither NSIS nor the SDK puts itself on PATH."""
    if found := shutil.which(name):
        return found
    programs = os.environ.get("PROGRAMFILES(X86)")
    if programs and (installed := sorted(Path(programs).glob(usual_place))):
        return str(installed[-1])
    raise SetupError(f"{name} was not found. Install {package}, then build again.")


def _run(program: str, *args: str | Path) -> None:
    # Not check=True, whose message would repeat the password.
    if status := subprocess.call([program, *map(str, args)]):
        raise SetupError(f"{Path(program).name} failed with status {status}.")
