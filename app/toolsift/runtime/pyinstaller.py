"""What is different in an installed program that carries its own Python."""

import os
import sys


def restore_environment() -> None:
    """Give the programs that Toolsift starts the user's own libraries, and not the bundle's.

    The loader read the variable when this process began, so Toolsift itself keeps the bundle's.
    """
    if getattr(sys, "frozen", False) and sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if users := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
            os.environ["LD_LIBRARY_PATH"] = users
    if getattr(sys, "frozen", False) and sys.platform == "win32":
        import ctypes

        # Child processes inherit the folder that PyInstaller set, but not one that is added.
        os.add_dll_directory(vars(sys)["_MEIPASS"])
        ctypes.windll.kernel32.SetDllDirectoryW(None)
