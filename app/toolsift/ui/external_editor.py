"""Opens a line of code in the author's editor. The system's own choice is never used, since it may run a script."""

import os
import shlex
import shutil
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
_VS_CODE_LINK = "vscode://file/{file}:{line}"


def found_editor() -> str:
    """The command for the one that the environment names, or else the first that is installed, if any is."""
    named = [Path(os.environ.get(each, "").partition(" ")[0]).stem for each in ("VISUAL", "EDITOR")]
    for program in (*filter(_ARGUMENTS.__contains__, named), *_ARGUMENTS):
        path = shutil.which(program)
        # A batch file would have Windows' shell read the file's name as part of a command.
        if path and not path.lower().endswith((".cmd", ".bat")):
            return f"{program} {_ARGUMENTS[program]}"
    return _VS_CODE_LINK if shutil.which("code") or Path("/Applications/Visual Studio Code.app").exists() else ""


def open_in_editor(settings: Settings, path: Path, line: int) -> None:
    command = settings.text(EDITOR_SETTING).strip() or found_editor()
    if not command:
        raise ToolsiftError(f"No editor was found to open {path}:{line}. Name yours in Preferences.")
    if "://" in command.partition(" ")[0]:
        link = _filled(command, quote(path.absolute().as_posix().lstrip("/"), safe="/:"), line)
        has_started = QDesktopServices.openUrl(QUrl(link))
    else:
        program, *arguments = split_command(command, "The editor’s command")
        if not any("{file}" in each for each in arguments):
            arguments += shlex.split(_ARGUMENTS.get(Path(program).stem, "{file}"))
        has_started, _ = QProcess.startDetached(
            program, [_filled(each, str(path.absolute()), line) for each in arguments]
        )
    if not has_started:
        raise ToolsiftError(f"Your editor did not start: {command}. Change it in Preferences.")


def _filled(template: str, file: str, line: int) -> str:
    return template.replace("{line}", str(line)).replace("{file}", file)
