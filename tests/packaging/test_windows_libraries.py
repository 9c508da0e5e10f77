"""With stand-ins for the calls that only Windows has."""

import ctypes
import os
import sys
from unittest.mock import Mock, call

from toolsift.runtime.pyinstaller import restore_environment


def test_the_bundle_stays_searched_but_is_not_handed_on(monkeypatch):
    system = Mock()
    with monkeypatch.context() as patch:
        for name, value in {"frozen": True, "platform": "win32", "_MEIPASS": "bundle"}.items():
            patch.setattr(sys, name, value, raising=False)
        patch.setattr(os, "add_dll_directory", system.add, raising=False)
        patch.setattr(ctypes, "windll", system, raising=False)
        restore_environment()
    assert system.mock_calls == [call.add("bundle"), call.kernel32.SetDllDirectoryW(None)]
