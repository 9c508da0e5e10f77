"""The system libraries that Qt's Linux wheels link to but do not ship."""

import ctypes
import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dev_environment import SetupError, say


class SystemLibrary(NamedTuple):
    """A library's file name, and the package that holds it under each package manager."""

    name: str
    apt: str
    dnf: str
    pacman: str


FONT = SystemLibrary("a font", "fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu")
OFFSCREEN = (
    SystemLibrary("libGL.so.1", "libgl1", "libglvnd-glx", "libglvnd"),
    SystemLibrary("libEGL.so.1", "libegl1", "libglvnd-egl", "libglvnd"),
    SystemLibrary("libX11.so.6", "libx11-6", "libX11", "libx11"),
    SystemLibrary("libglib-2.0.so.0", "libglib2.0-0", "glib2", "glib2"),
    SystemLibrary("libfontconfig.so.1", "libfontconfig1", "fontconfig", "fontconfig"),
    SystemLibrary("libdbus-1.so.3", "libdbus-1-3", "dbus-libs", "dbus"),
    SystemLibrary("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    FONT,
)
XCB = (
    SystemLibrary("libX11-xcb.so.1", "libx11-xcb1", "libX11-xcb", "libx11"),
    SystemLibrary("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    SystemLibrary("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    SystemLibrary("libxcb-image.so.0", "libxcb-image0", "xcb-util-image", "xcb-util-image"),
    SystemLibrary("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    SystemLibrary("libxcb-randr.so.0", "libxcb-randr0", "libxcb", "libxcb"),
    SystemLibrary("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    SystemLibrary("libxcb-shape.so.0", "libxcb-shape0", "libxcb", "libxcb"),
    SystemLibrary("libxcb-sync.so.1", "libxcb-sync1", "libxcb", "libxcb"),
    SystemLibrary("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb", "libxcb"),
    SystemLibrary("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
)
MANAGERS = {"debian": "apt", "ubuntu": "apt", "fedora": "dnf", "rhel": "dnf", "arch": "pacman"}
FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")


def needs(environ: Mapping[str, str]) -> tuple[SystemLibrary, ...]:
    """What Qt will load with these variables. With no screen of any kind, Toolsift leaves Qt alone."""
    plugin = environ.get("QT_QPA_PLATFORM", "")
    if plugin.startswith(("offscreen", "minimal")):
        return OFFSCREEN
    if environ.get("DISPLAY") or environ.get("WAYLAND_DISPLAY"):
        return OFFSCREEN + XCB
    return OFFSCREEN if plugin else ()


def has_font() -> bool:
    if shutil.which("fc-list"):
        return bool(subprocess.run(["fc-list"], capture_output=True).stdout.strip())
    return any(any(Path(folder).expanduser().rglob("*.[ot]t[fc]")) for folder in FONT_FOLDERS)


def is_present(need: SystemLibrary) -> bool:
    if need == FONT:
        return has_font()
    try:
        ctypes.CDLL(need.name)
    except OSError:
        return False
    return True


def package_manager() -> str | None:
    """Ask the distribution, not PATH: Fedora and Arch can have apt installed as a build tool."""
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return None
    family = [release.get("ID", ""), *release.get("ID_LIKE", "").split()]
    return next((MANAGERS[name] for name in family if name in MANAGERS), None)


def install_commands(manager: str, missing: Sequence[SystemLibrary]) -> list[list[str]]:
    packages = sorted({getattr(need, manager) for need in missing})
    return {
        "apt": [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *packages]],
        "dnf": [["dnf", "install", "-y", *packages]],
        "pacman": [["pacman", "-S", "--needed", "--noconfirm", *packages]],
    }[manager]


def root_prefix() -> list[str] | None:
    """What to put before a command to run it as root with no password, or None if nothing will."""
    if sys.platform != "win32" and os.geteuid() == 0:
        return []
    if shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0:
        return ["sudo", "-n"]
    return None


def install(commands: Sequence[Sequence[str]], prefix: Sequence[str]) -> None:
    # Statuses are ignored: one dead repository fails `apt-get update`, yet the install may work.
    for command in commands:
        say(f"$ {shlex.join([*prefix, *command])}")
        unattended = [*prefix, "env", "DEBIAN_FRONTEND=noninteractive", *command]
        subprocess.run(unattended, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def describe(missing: Sequence[SystemLibrary]) -> str:
    return f"Qt needs what this system lacks: {', '.join(need.name for need in missing)}."


def ensure(environ: Mapping[str, str]) -> None:
    """Install what is missing, or raise SetupError with the command that does."""
    wanted = needs(environ) if sys.platform == "linux" else ()
    missing = [need for need in wanted if not is_present(need)]
    if not missing:
        return
    manager = package_manager()
    if manager is None:
        raise SetupError(f"{describe(missing)}\nInstall them with your package manager, then try again.")
    prefix = root_prefix()
    if prefix is not None:
        say(describe(missing))
        install(install_commands(manager, missing), prefix)
        missing = [need for need in missing if not is_present(need)]
    if missing:
        sudo = "" if prefix == [] else "sudo "
        line = " && ".join(sudo + shlex.join(command) for command in install_commands(manager, missing))
        raise SetupError(f"{describe(missing)}\nRun this, then try again:\n\n    {line}\n")
