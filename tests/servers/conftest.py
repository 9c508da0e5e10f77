import pytest

from tests.servers.fixtures import use_memory_keyring


@pytest.fixture(autouse=True)
def memory_keyring(monkeypatch):
    return use_memory_keyring(monkeypatch)


@pytest.fixture(autouse=True)
def _no_proxy_for_loopback(monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1")
