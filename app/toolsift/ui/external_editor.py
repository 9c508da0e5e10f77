"""Opens a line of code in the author's editor. The system's own choice is never used, since it may run a script."""

import os
import shlex
import shutil
import sys
from pathlib import Path
from urllib.parse import quote

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from toolsift.errors import ToolsiftError
from toolsift.project.arguments import split_command
from toolsift.ui.settings import Settings

EDITOR_SETTING = "editor"

_JETBRAINS = ("idea", "pycharm", "webstorm", "goland", "rider", "rustrover")
# By program, in the order in which they are looked for.
_ARGUMENTS = {
    **dict.fromkeys(("code", "cursor", "codium", "windsurf"), "--goto {file}:{line}"),
    **dict.fromkeys(("zed", "subl"), "{file}:{line}"),
    **dict.fromkeys((*_JETBRAINS, "kate"), "--line {line} {file}"),
    **dict.fromkeys(("gvim", "gnome-text-editor", "gedit", "emacs"), "+{line} {file}"),
}
_LINK_SCHEMES = {"code": "vscode", "cursor": "cursor", "codium": "vscodium", "windsurf": "windsurf"}
# A program that the Finder starts lacks these on its PATH.
_MAC_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin")


def _found(program: str) -> str:
    folders = [os.environ.get("PATH", ""), *(_MAC_FOLDERS if sys.platform == "darwin" else ())]
    return shutil.which(program, path=os.pathsep.join(folders)) or ""


def _is_batch_file(program: str) -> bool:
    """Windows' shell would read the file's name as part of a command, so such an editor is opened by its link."""
    return _found(program).lower().endswith((".cmd", ".bat"))


def _link_of(program: str) -> str:
    scheme = _LINK_SCHEMES.get(Path(program).stem.lower())
    return f"{scheme}://file/{{file}}:{{line}}" if scheme else ""


def found_editor() -> str:
    """The command for the one that the environment names, or else the first that is installed, if any is."""
    named = [Path(os.environ.get(each, "").partition(" ")[0]).stem for each in ("VISUAL", "EDITOR")]
    for program in filter(_found, (*filter(_ARGUMENTS.__contains__, named), *_ARGUMENTS)):
        if command := _link_of(program) if _is_batch_file(program) else f"{program} {_ARGUMENTS[program]}":
            return command
    return _link_of("code") if Path("/Applications/Visual Studio Code.app").exists() else ""


def open_in_editor(settings: Settings, path: Path, line: int) -> None:
    command = settings.text(EDITOR_SETTING).strip() or found_editor()
    if not command:
        raise ToolsiftError(f"No editor was found to open {path}:{line}. Name yours in Preferences.")
    program, *arguments = split_command(command, "The editor’s command")
    if _is_batch_file(program) and not _link_of(program):
        raise ToolsiftError(f"{program} is a batch file. Name your editor’s own program in Preferences.")
    if "://" in program or _is_batch_file(program):
        # A network path keeps its two slashes.
        file = path.absolute().as_posix() if path.drive else path.absolute().as_posix().lstrip("/")
        link = command if "://" in program else _link_of(program)
        has_started = QDesktopServices.openUrl(QUrl(_filled(link, quote(file, safe="/:"), line)))
    else:
        if not any("{file}" in each for each in arguments):
            arguments += shlex.split(_ARGUMENTS.get(Path(program).stem, "{file}"))
        filled = [_filled(each, str(path.absolute()), line) for each in arguments]
        has_started, _ = QProcess.startDetached(_found(program) or program, filled)
    if not has_started:
        raise ToolsiftError(f"Your editor did not start: {command}. Change it in Preferences.")


def _filled(template: str, file: str, line: int) -> str:
    return template.replace("{line}", str(line)).replace("{file}", file)
