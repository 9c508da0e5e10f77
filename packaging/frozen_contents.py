"""What the frozen build takes that PyInstaller would miss, and what it leaves out."""

import re
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path, PurePath

# PyInstaller's record of a file: its name in the build, where it comes from, and its kind.
Entry = tuple[str, str, str]

# These import their own modules by name.
WHOLE_PACKAGES = ("toolsift", "keyring.backends", "anyascii", "anyio", "huggingface_hub", "tokenizers")
# Each language names its grammar, which is imported on first use.
GRAMMARS = tuple(
    f"tree_sitter_{name}" for name in ("python", "typescript", "javascript", "go", "rust", "c_sharp", "java")
)
WITH_DATA = ("anyascii", "jsonschema", "jsonschema_specifications")
# These have their version or entry points looked up at run time.
WITH_METADATA = ("toolsift", "keyring", "mcp", "httpx2", "jsonschema", "huggingface_hub", "tokenizers")

_DEVELOPMENT = "PIL PyInstaller _pytest bm25s hypothesis mypy pip pkg_resources pydantic.mypy pytest setuptools"
_UNUSED = "curses _curses tkinter _tkinter huggingface_hub.cli onnxruntime.tools onnxruntime.transformers"
_QT = "PySide6.QtDBus PySide6.QtNetwork PySide6.QtOpenGL PySide6.QtQml PySide6.QtQuick PyQt5 PyQt6 PySide2"
# They link to libraries under the GPL, or one like it.
_COPYLEFT = "readline _gdbm _dbm"
EXCLUDED_MODULES = f"{_DEVELOPMENT} {_UNUSED} {_QT} {_COPYLEFT}".split()

_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)"
    r"|(imageformats|iconengines)/(lib)?q(svg|ico)"
    r"|platforminputcontexts/lib(compose|ibus)"
    r"|platformthemes/libqxdgdesktopportal"
    r"|wayland-shell-integration/libxdg-shell"
    r"|wayland-decoration-client/|styles/"
)
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|opengl32sw"
    r"|Qt6?(EglFS|EglFs|Network|OpenGL|Pdf|Qml|Quick|VirtualKeyboard|WlShell)"
    # The C interface: the Python module has its own copy linked in.
    r"|libonnxruntime\.so|\.dist-info/(direct_url\.json|RECORD)"
)
# What Python links to, whose versions differ between distributions. The desktop's own libraries must match its
# drivers and settings, so they come from the user's system.
_CARRIED_ON_LINUX = re.compile(r"lib(python|ssl|crypto|ffi|bz2|lzma|sqlite3|mpdec)")


def is_from_the_system(source: str) -> bool:
    """Whether a library belongs to the operating system or to Python, and not to a wheel."""
    return Path(source).is_absolute() and not {"site-packages", "dist-packages"} & set(Path(source).parts)


def is_wanted(entry: Entry) -> bool:
    name, source, kind = entry
    name = PurePath(name).as_posix()
    if name.startswith("toolsift/"):
        return True
    if name.startswith("PySide6/") and "/plugins/" in name:
        return bool(_QT_PLUGINS.search(name))
    if sys.platform == "linux" and kind == "BINARY" and is_from_the_system(source):
        return bool(_CARRIED_ON_LINUX.match(name))
    return not _UNUSED_FILES.search(name)


def pruned(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if is_wanted(entry)]


def distributions(entries: Iterable[Entry]) -> list[metadata.Distribution]:
    """The installed packages that have a file in the build."""
    sources = {Path(source) for _, source, _ in entries if source}
    return [
        each
        for each in metadata.distributions()
        if each.name != "toolsift" and any(Path(str(file.locate())) in sources for file in each.files or ())
    ]
