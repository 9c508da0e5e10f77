"""OAuth through the SDK and the user's browser, with the tokens in the system keyring."""

import contextlib
import json
import math
import threading
import time
import webbrowser
from functools import partial
from typing import Any

import httpx2
from mcp.client.oauth import Challenge, OAuthApp, StoreKey, UserAuth, authorize_in_browser

from toolsift.errors import ToolsiftError
from toolsift.secrets import storage
from toolsift.servers.background import in_thread
from toolsift.servers.job import Attempt

# Not the service of named keys, so that no ${NAME} in a configuration file can reach a token.
SERVICE = "toolsift-oauth"

_SECRET_FIELDS = frozenset({"access_token", "refresh_token", "id_token", "client_secret", "code_verifier"})

# Whatever is short-lived or the keyring did not take, with the time at which it expires.
_memory: dict[str, tuple[str, float]] = {}
_lock = threading.Lock()


def browser_auth(url: str, attempt: Attempt) -> httpx2.Auth:
    job = attempt.job

    async def open_url(start: str) -> None:
        # Always on the SDK's loopback listener, which redirects only to an https or a loopback address.
        job.progress("Waiting for you to sign in, in your browser…")
        if job.open_browser:
            job.open_browser(start)
        elif not await in_thread(partial(webbrowser.open, start)):
            job.progress(f"No browser could be opened. To sign in, open {start}")

    async def authorize(auth: UserAuth, challenge: Challenge | None) -> None:
        with attempt.off_the_clock():
            await authorize_in_browser(auth, challenge, open_url=open_url)

    return OAuthApp("Toolsift", store=_TokenStore(attempt), authorization_handler=authorize).auth(url, user_id="local")


class _TokenStore:
    """The SDK's `OAuthStore`. It reads before every request, so what the keyring said is remembered."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._known: dict[StoreKey, str | None] = {}

    async def get(self, key: StoreKey, /) -> str | None:
        if key not in self._known:
            # The keyring may be asking for its password.
            with self._attempt.off_the_clock():
                self._known[key] = await in_thread(partial(_read, str(key)))
            self._remember_secrets(self._known[key])
        return self._known[key]

    async def compare_and_set(self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None, /) -> bool:
        self._remember_secrets(value)
        try:
            with self._attempt.off_the_clock():
                return await in_thread(partial(_swap, str(key), expected, value, ttl))
        finally:
            self._known.pop(key, None)

    def _remember_secrets(self, value: str | None) -> None:
        def remember(record: dict[str, Any]) -> None:
            for name in _SECRET_FIELDS & record.keys():
                if isinstance(record[name], str):
                    self._attempt.job.redactor.add(record[name])

        with contextlib.suppress(ValueError):
            json.loads(value or "null", object_hook=remember)


def _read(name: str) -> str | None:
    value, expires = _memory.get(name, (None, 0))
    return value if time.time() < expires else storage.stored(name, SERVICE)


def _swap(name: str, expected: str | None, value: str | None, ttl: int | None) -> bool:
    with _lock:
        if _read(name) != expected:
            return False
        if value is not None and ttl is None:
            with contextlib.suppress(ToolsiftError):
                storage.store(name, value, SERVICE)
                # Some backends take a value and keep nothing.
                if storage.stored(name, SERVICE) == value:
                    _memory.pop(name, None)
                    return True
        storage.forget(name, SERVICE)
        if value is None:
            _memory.pop(name, None)
        else:
            _memory[name] = (value, math.inf if ttl is None else time.time() + ttl)
        return True
