from typing import NamedTuple

import pytest

from tests.support import definition, write_json
from toolsift.cli.application import run


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def toolsift(tmp_path, monkeypatch, capsys):
    """Runs the command with no display, in a folder that holds mail.json."""
    monkeypatch.chdir(tmp_path)
    tools = [definition("list_mail", "Lists mail."), definition("get_mail", "Gets one."), definition("delete_mail")]
    write_json(tmp_path / "mail.json", tools)
    return lambda *arguments, window=None: Result(run(arguments, window), *capsys.readouterr())
