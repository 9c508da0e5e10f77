"""Where a model is served, and which key may go there."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from toolsift.errors import ToolsiftError
from toolsift.io import files
from toolsift.live.extra_fields import check_extra_fields
from toolsift.secrets import storage

MAX_REPLY_TOKENS = 2048

ApiName = Literal["chat", "responses", "messages"]
API_TITLES: dict[ApiName, str] = {
    "chat": "OpenAI’s Chat Completions",
    "responses": "OpenAI’s Responses API",
    "messages": "Anthropic’s Messages API",
}
# The id of the host whose limits hold at each of these domains.
_MAKERS = {"api.openai.com": "openai", "api.anthropic.com": "anthropic", "generativelanguage.googleapis.com": "gemini"}


@dataclass(frozen=True)
class Endpoint:
    """A model, the URL that serves it, and how to ask it. It holds no secret, so it may be stored."""

    base_url: str
    model: str
    # The name of the key, never its value. With no name, no key is sent.
    key_name: str = ""
    title: str = ""
    api: ApiName = "chat"
    extra_fields: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def maker(self) -> str:
        """Whose own endpoint this is, as a host's id. Nothing for a gateway, or for any other URL."""
        return _MAKERS.get(urlsplit(self.base_url).hostname or "", "")


PRESETS: dict[str, Endpoint] = {
    "openrouter": Endpoint(
        "https://openrouter.ai/api/v1", "anthropic/claude-haiku-4.5", "OPENROUTER_API_KEY", "OpenRouter"
    ),
    "openai": Endpoint("https://api.openai.com/v1", "gpt-4.1-mini", "OPENAI_API_KEY", "OpenAI"),
    "anthropic": Endpoint(
        "https://api.anthropic.com/v1", "claude-haiku-4-5", "ANTHROPIC_API_KEY", "Anthropic", "messages"
    ),
    "gemini": Endpoint(
        "https://generativelanguage.googleapis.com/v1beta/openai", "gemini-3.8-flash", "GEMINI_API_KEY", "Gemini"
    ),
    "ollama": Endpoint("http://127.0.0.1:11434/v1", "qwen3", "", "Ollama"),
    "llama.cpp": Endpoint("http://127.0.0.1:8080/v1", "default", "", "llama.cpp"),
}
DEFAULT_PRESET = "openrouter"


def endpoint_for(
    base_url: str | None = None,
    model: str | None = None,
    key_name: str | None = None,
    api: ApiName = "chat",
    extra_fields: Mapping[str, Any] | None = None,
) -> Endpoint:
    """A preset's key comes only with that preset's own URL. An empty `key_name` asks for no key at all."""
    url = PRESETS[DEFAULT_PRESET].base_url if base_url is None else base_url.strip().rstrip("/")
    check_url(url)
    # A server that holds one model takes any name for it.
    custom = Endpoint(url, "default", "", "Custom")
    known = next((each for each in PRESETS.values() if each.base_url == url), custom)
    key_name = known.key_name if key_name is None else key_name.strip()
    _check_key_name(key_name)
    check_extra_fields(extra_fields or {})
    model = (model or "").strip() or known.model
    return replace(known, model=model, key_name=key_name, api=api, extra_fields=extra_fields or {})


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
    with files.reading(f"{path.absolute()}, to look for {name}"):
        return files.read_variables(path).get(name, "").strip()
