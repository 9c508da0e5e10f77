"""Asks a model behind an OpenAI-compatible endpoint, and reads its replies. The key is known here and nowhere else."""

import asyncio
import json
import logging
import random
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from urllib.parse import urlsplit

from toolsift import __version__
from toolsift.errors import ToolsiftError
from toolsift.io.json_text import compact
from toolsift.live.endpoints import MAX_REPLY_TOKENS, PRESETS, Endpoint, check_url
from toolsift.live.transcript import TokenUsage
from toolsift.runtime.garbage_collection import collecting_here
from toolsift.secrets.redaction import Redactor
from toolsift.text.wording import shortened

if TYPE_CHECKING:
    import httpx2

log = logging.getLogger(__name__)

# Seconds before each further attempt.
RETRY_WAITS: tuple[float, ...] = (1, 3, 8)
_LONGEST_WAIT = 60
# A local model on a CPU can take minutes to read a catalogue.
_REPLY_SECONDS = 600
_CONNECT_SECONDS = 10


class ProviderError(ToolsiftError):
    """The endpoint gave no usable reply. `transient` if another try may work, after `wait` seconds if it said so."""

    def __init__(self, message: str, *, transient: bool = False, wait: float | None = None) -> None:
        super().__init__(message)
        self.transient = transient
        self.wait = wait


class ToolCall(NamedTuple):
    """A call that the model asks for in a reply."""

    id: str
    name: str
    # As the model wrote them, which need not be JSON.
    arguments: str


@dataclass(frozen=True)
class ModelReply:
    """One turn of the model: its text, the calls that it asks for, and the tokens that it used."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    usage: TokenUsage = field(default_factory=TokenUsage)
    # Some reasoning models refuse the next turn unless this comes back to them.
    reasoning_details: Any = None


def _is_transient(status: int) -> bool:
    return status in (408, 429) or status >= 500


def _error_message_in(body: str) -> str:
    """The provider's own words for an error, or else the start of whatever it sent."""
    try:
        return _describe_error(json.loads(body)["error"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return shortened(body, 300)


def _read_reply(body: str) -> ModelReply:
    """Allows for the ways in which providers depart from the format."""
    try:
        document = _as_object(json.loads(body))
    except (ValueError, RecursionError):
        raise ProviderError(f"sent a reply that is not JSON: {shortened(body, 200)}", transient=True) from None
    choices = document.get("choices")
    choice = _as_object(choices[0]) if isinstance(choices, list) and choices else {}
    # OpenRouter has already said 200 by the time that the model behind it fails.
    error = document.get("error") or choice.get("error")
    if error or choice.get("finish_reason") == "error":
        code = str(_as_object(error).get("code"))
        is_http_status = code.isdecimal() and len(code) == 3
        transient = not is_http_status or _is_transient(int(code))
        raise ProviderError(f"sent an error in its reply: {_describe_error(error)}", transient=transient)
    if "choices" not in document:
        raise ProviderError(f"sent something other than a chat completion: {shortened(body, 200)}")
    message = _as_object(choice.get("message"))
    usage = _as_object(document.get("usage"))
    counts = {name: usage[name] for name in TokenUsage.model_fields if isinstance(usage.get(name), int)}
    calls = message.get("tool_calls")
    return ModelReply(
        _read_content(message.get("content") or message.get("refusal")),
        tuple(_read_call(_as_object(call)) for call in calls) if isinstance(calls, list) else (),
        TokenUsage(**counts),
        message.get("reasoning_details"),
    )


def _read_call(call: dict[str, Any]) -> ToolCall:
    function = _as_object(call.get("function"))
    arguments = arguments_text(function.get("arguments"))
    return ToolCall(str(call.get("id") or ""), str(function.get("name") or ""), arguments)


def arguments_text(arguments: object) -> str:
    """A call's arguments may come as JSON text, as an object, or not at all."""
    if arguments is None:
        return ""
    return arguments if isinstance(arguments, str) else compact(arguments)


def _read_content(content: object) -> str:
    if isinstance(content, list):
        texts = [_as_object(part).get("text") for part in content]
        return "".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def _describe_error(error: object) -> str:
    said = _as_object(error).get("message") or error or "no reason given"
    # OpenRouter's message is often only "Provider returned error".
    detail = _as_object(_as_object(error).get("metadata")).get("raw")
    return shortened(f"{said} ({detail})" if detail else str(said), 500)


def _as_object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


class ChatClient:
    """Posts chat completions to one endpoint, inside `async with`. Whatever it gives back has the key masked."""

    def __init__(self, endpoint: Endpoint, key: str | None) -> None:
        check_url(endpoint.base_url)
        self.endpoint = endpoint
        self._key = key
        self._redactor = Redactor()
        self._redactor.add(key or "")

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            # Held throughout, because host names are looked up on other threads too.
            stack.enter_context(collecting_here())
            self._http = await asyncio.to_thread(self._new_http_client)
            stack.push_async_callback(self._http.aclose)
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    def redacted(self, text: str) -> str:
        return self._redactor.clean(text)

    async def reply(
        self,
        messages: Sequence[Mapping[str, Any]],
        tools: Sequence[Mapping[str, Any]] = (),
        *,
        retrying: Callable[[str], None] | None = None,
        max_reply_tokens: int = MAX_REPLY_TOKENS,
    ) -> ModelReply:
        """Raises ProviderError. `retrying` hears of each failure that is tried again."""
        # A model can run on for ever. OpenAI has renamed the cap, and most others know only the old name.
        cap = "max_completion_tokens" if self.endpoint.base_url == PRESETS["openai"].base_url else "max_tokens"
        request = {"model": self.endpoint.model, "messages": list(messages), cap: max_reply_tokens}
        if tools:
            request["tools"] = list(tools)
        # A whole catalogue takes long enough to stall the window.
        content = await asyncio.to_thread(lambda: json.dumps(request).encode())
        waits = list(RETRY_WAITS)
        while True:
            try:
                return _read_reply(await self._post(content))
            except ProviderError as error:
                failure = error
            # Raised anew out here, so that nothing unredacted is chained to it.
            message = self.redacted(f"{self.endpoint.base_url} {failure}")
            if not failure.transient or not waits:
                raise ProviderError(message)
            if retrying:
                retrying(message)
            usual_wait = waits.pop(0) * random.uniform(0.75, 1.25)
            wait = usual_wait if failure.wait is None else failure.wait
            log.info("Asking the model again in %.1f s", wait)
            await asyncio.sleep(wait)

    async def _post(self, content: bytes) -> str:
        import httpx2

        started = time.monotonic()
        try:
            response = await self._http.post(f"{self.endpoint.base_url.rstrip('/')}/chat/completions", content=content)
        except httpx2.TimeoutException:
            raise ProviderError("did not answer in time.", transient=True) from None
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
            log.info("The model could not be reached: %s", type(error).__name__)
            raise ProviderError(f"could not be reached: {str(error) or 'Connection error.'}", transient=True) from None
        log.debug("HTTP %d for %d bytes, after %.2f s", response.status_code, len(content), time.monotonic() - started)
        if not response.is_success:
            raise self._refusal(response)
        return self.redacted(response.text)

    def _refusal(self, response: "httpx2.Response") -> ProviderError:
        status = response.status_code
        if 300 <= status < 400:
            return ProviderError(f"redirects elsewhere ({status}), which is not followed. Give the final URL.")
        # Redacted before it is shortened, which could leave half a key.
        message = f"answered {status}: {_error_message_in(self.redacted(response.text)) or response.reason_phrase}"
        if status in (401, 403):
            message += f" (Check {self.endpoint.key_name or 'the key'}.)" if self._key else " (No key was sent.)"
        try:
            wait = min(_LONGEST_WAIT, max(0, float(response.headers.get("retry-after", ""))))
        except ValueError:
            wait = None
        return ProviderError(message, transient=_is_transient(status), wait=wait)

    def _new_http_client(self) -> "httpx2.AsyncClient":
        """On a worker thread, since the import and loading the system's certificates are slow."""
        import httpx2

        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json",
            "User-Agent": f"toolsift/{__version__}",
        }
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        is_local = urlsplit(self.endpoint.base_url).hostname in ("localhost", "127.0.0.1", "::1")
        return httpx2.AsyncClient(
            headers=headers,
            timeout=httpx2.Timeout(_REPLY_SECONDS, connect=_CONNECT_SECONDS),
            # The key goes to this URL only, and a local model is not reached through a proxy.
            follow_redirects=False,
            trust_env=not is_local,
        )
