"""Where a model is served, and which key may go there."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from toolsift.errors import ToolsiftError
from toolsift.secrets import storage

MAX_REPLY_TOKENS = 2048


@dataclass(frozen=True)
class Endpoint:
    """A model and the OpenAI-compatible URL that serves it. It holds no secret, so it may be stored."""

    base_url: str
    model: str
    # The name of the key, never its value. With no name, no key is sent.
    key_name: str = ""
    title: str = ""


PRESETS: dict[str, Endpoint] = {
    "openrouter": Endpoint(
        "https://openrouter.ai/api/v1", "anthropic/claude-haiku-4.5", "OPENROUTER_API_KEY", "OpenRouter"
    ),
    "openai": Endpoint("https://api.openai.com/v1", "gpt-4.1-mini", "OPENAI_API_KEY", "OpenAI"),
    "ollama": Endpoint("http://127.0.0.1:11434/v1", "qwen3", "", "Ollama"),
    "llama.cpp": Endpoint("http://127.0.0.1:8080/v1", "default", "", "llama.cpp"),
}
DEFAULT_PRESET = "openrouter"


def endpoint_for(base_url: str | None = None, model: str | None = None, key_name: str | None = None) -> Endpoint:
    """A preset's key comes only with that preset's own URL. An empty `key_name` asks for no key at all."""
    url = PRESETS[DEFAULT_PRESET].base_url if base_url is None else base_url.strip().rstrip("/")
    check_url(url)
    # A server that holds one model takes any name for it.
    custom = Endpoint(url, "default", "", "Custom")
    known = next((each for each in PRESETS.values() if each.base_url == url), custom)
    key_name = known.key_name if key_name is None else key_name.strip()
    _check_key_name(key_name)
    return replace(known, model=(model or "").strip() or known.model, key_name=key_name)


def check_url(url: str) -> None:
    """The URL is never quoted back, in case it holds a key."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        raise ToolsiftError("The endpoint must be an http or https URL, such as http://127.0.0.1:8080/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ToolsiftError(
            "The endpoint's URL is written into transcripts, so it cannot hold a password or a query. "
            "Give the name of a key instead."
        )


def key_for(endpoint: Endpoint) -> str | None:
    """From the environment, a .env file in the working folder, or the keyring, which may block."""
    name = endpoint.key_name
    if not name:
        return None
    _check_key_name(name)
    key = os.environ.get(name, "").strip() or _from_dotenv(name) or (storage.stored(name) or "").strip()
    if not key:
        raise ToolsiftError(
            f"{endpoint.base_url} needs a key, and {name} has no value. Set it as an environment variable, "
            f"put it in a .env file in the working folder, or keep it in the system keyring under the service "
            f"“{storage.SERVICE}”. A local model, on Ollama or llama.cpp, needs no key."
        )
    if not (key.isascii() and key.isprintable()):
        raise ToolsiftError(f"{name} holds a line break or another character that a key cannot have.")
    return key


def _check_key_name(name: str) -> None:
    # Not quoted back: the likeliest mistake is to give the key itself.
    if name and not (name.isascii() and name.isidentifier()):
        raise ToolsiftError("Give the name of the key, such as MY_API_KEY, and not the key itself.")


def _from_dotenv(name: str) -> str:
    path = Path(".env")
    if not path.is_file():
        return ""
    from dotenv import dotenv_values

    try:
        # Without interpolation, or a checkout's .env could pass off another secret as this key.
        return (dotenv_values(path, interpolate=False, encoding="utf-8-sig").get(name) or "").strip()
    except (OSError, UnicodeError):
        raise ToolsiftError(f"Cannot read {path.absolute()} as UTF-8 text, to look for {name}.") from None
