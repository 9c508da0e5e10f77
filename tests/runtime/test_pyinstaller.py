import os
import sys

import pytest

from toolsift.runtime.pyinstaller import restore_environment


@pytest.mark.parametrize("users", [None, "/opt/mine"])
def test_children_of_the_frozen_program_get_the_users_own_libraries(monkeypatch, users):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("LD_LIBRARY_PATH", "/bundle/_internal")
    monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", users or "")
    restore_environment()
    assert os.environ.get("LD_LIBRARY_PATH") == users
