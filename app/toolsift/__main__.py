"""The entry point: joins the command line to the window, which is imported only when it is wanted."""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from toolsift.cli.application import run
from toolsift.errors import ToolsiftError
from toolsift.runtime import garbage_collection
from toolsift.runtime.pyinstaller import restore_environment

if TYPE_CHECKING:
    from toolsift.project.opening import LaunchOptions


def _has_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def _open_window(launch: "LaunchOptions") -> int:
    with ExitStack() as stack:
        try:
            with garbage_collection.paused():
                from toolsift.ui.import_hook import plain_imports

                stack.enter_context(plain_imports())
                from toolsift.ui.application import open_window
        except ImportError as error:
            if not any(sign in str(error) for sign in (".so", "DLL")):
                raise
            if sys.platform != "linux":
                raise ToolsiftError(f"Qt cannot be loaded: {error}") from error
            from toolsift.runtime.system_libraries import why_qt_failed

            raise ToolsiftError(why_qt_failed(error)) from error
        return open_window(launch)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    restore_environment()
    garbage_collection.skip_at_exit()
    if arguments[:1] == ["self-test"] and not _has_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    return run(arguments, _open_window if _has_display() else None)


if __name__ == "__main__":
    sys.exit(main())
