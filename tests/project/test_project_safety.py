import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from toolsift.errors import ToolsiftError
from toolsift.io.guard import file_digest
from toolsift.project import recovery as recovery_module
from toolsift.project.recovery import Recovery

KILLED_WHILE_SAVING = """
import os, sys, psutil
from pathlib import Path
from toolsift.project.project import Project
from toolsift.project.recovery import Recovery
project, recovery = Project.open(Path(sys.argv[1])), Recovery(Path(sys.argv[2]))
for prompt in ("typ", "typed"):
    project.set_prompt(prompt)
    recovery.keep(project)
os.fsync = lambda _: psutil.Process().kill()
project.save(project.path)
"""


def failing(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


def test_a_kill_in_the_middle_of_a_save_loses_nothing(repo, project):
    path, folder = repo / "p.toolsift", repo / "state"
    project.save(path)
    digest = file_digest(path)
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, path, folder], check=False, timeout=60).returncode
    assert file_digest(path) == digest
    (left,) = Recovery(folder).abandoned()
    with left.file.open("ab") as stream:
        stream.write(b'{"path": "cut sho')
    assert (left.path, left.digest, left.load().prompt) == (path, digest, "typed")
    assert [len(source.tools) for source in left.load().contents.sources] == [2, 2, 1]
    assert len(left.load().contents.drafts) == 5

    left.file.write_bytes(b"\xff\n{\n")
    (corrupt,) = Recovery(folder).abandoned()
    with pytest.raises(ToolsiftError, match="damaged"):
        corrupt.load()
    assert corrupt.file.exists()
    corrupt.discard()
    assert Recovery(folder).abandoned() == []


# Simulated, because permissions do not bind root.
@pytest.mark.parametrize(("owner", "name", "code"), [(os, "fsync", errno.ENOSPC), (Path, "open", errno.EROFS)])
def test_a_full_disk_or_a_read_only_folder_loses_nothing(repo, project, owner, name, code):
    path, recovery = repo / "p.toolsift", Recovery(repo / "state")
    project.save(path)
    digest = file_digest(path)
    recovery.keep(project)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, failing(code))
        project.set_prompt("new")
        with pytest.raises(ToolsiftError, match=os.strerror(code).lower()):
            project.save(path)
        for _ in ("appending", "rewriting"):
            with pytest.raises(ToolsiftError, match=os.strerror(code).lower()):
                recovery.keep(project)
    assert file_digest(path) == digest
    assert not list(repo.rglob("*partial"))


def test_a_live_windows_work_is_private_and_its_snapshots_are_made_once(repo, project, monkeypatch):
    recovery = Recovery(repo / "state")
    recovery.keep(project)
    monkeypatch.setattr(recovery_module, "snapshot_document", None)
    project.set_prompt("more")
    recovery.keep(project)
    (file,) = recovery.folder.iterdir()
    assert os.name == "nt" or not file.stat().st_mode & 0o077
    assert Recovery(recovery.folder).abandoned() == []
    recovery.discard()
    assert not file.exists()
