from pathlib import Path

import pytest

from tests.servers.fixtures import use_memory_keyring
from toolsift.errors import ToolsiftError
from toolsift.secrets import storage


@pytest.fixture(autouse=True)
def ring(monkeypatch):
    monkeypatch.delenv("CRM_KEY", raising=False)
    return use_memory_keyring(monkeypatch)


def test_the_environment_comes_before_the_keyring(ring, monkeypatch):
    assert storage.lookup("CRM_KEY") is None
    storage.store("CRM_KEY", "kept")
    assert ring.values == {("toolsift", "CRM_KEY"): "kept"}
    assert storage.lookup("CRM_KEY") == "kept"
    monkeypatch.setenv("CRM_KEY", "set")
    assert storage.lookup("CRM_KEY") == "set"


def test_a_broken_keyring_has_nothing_and_says_what_to_do(ring):
    ring.broken = True
    assert storage.lookup("CRM_KEY") is None
    with pytest.raises(ToolsiftError, match="set the environment variable CRM_KEY") as caught:
        storage.store("CRM_KEY", "hunter2")
    assert "hunter2" not in str(caught.value)
    assert caught.value.__suppress_context__


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("${A} ${env:A} ${input:api-key}", "${B} ${B} kept"),
        ("${CRM_KEY:-a:-b} ${A:-no} ${EMPTY:-yes} [${CRM_KEY:-}] [${EMPTY}]", "a:-b ${B} yes [] []"),
        ("$A ${} $ {A}", "$A ${} $ {A}"),
    ],
)
def test_expanding(text, expected, monkeypatch):
    monkeypatch.setenv("A", "${B}")
    monkeypatch.setenv("EMPTY", "")
    storage.store("api-key", "kept")
    assert storage.expand(text) == expected


def test_the_home_folder_is_known():
    assert storage.expand("${userHome}/notes") == f"{Path.home()}/notes"


def test_a_missing_variable_is_named():
    with pytest.raises(ToolsiftError, match="CRM_KEY has no value"):
        storage.expand("Bearer ${env:CRM_KEY}")


def test_expanded_values_are_masked_in_their_escaped_forms_too(monkeypatch):
    monkeypatch.setenv("CRM_KEY", 'p@ss "word"')
    redactor = storage.Redactor()
    storage.expand("${CRM_KEY}", redactor)
    assert redactor.clean('p@ss "word", p%40ss%20%22word%22, p@ss \\"word\\"') == "***, ***, ***"


def test_overlapping_secrets_leave_nothing_and_short_ones_spare_other_words():
    redactor = storage.Redactor()
    for value in ("abcdefgh12", "gh12345678", "cat", "1", ""):
        redactor.add(value)
    assert redactor.clean("abcdefgh12345678 cat catalogue 1") == "*** *** catalogue 1"
