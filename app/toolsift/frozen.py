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
