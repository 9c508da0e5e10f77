"""A model behind an OpenAI-compatible endpoint. The key is known here and nowhere else."""

import asyncio
import json
import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urlsplit

from toolsift import __version__
from toolsift.live.endpoints import MAX_REPLY_TOKENS, PRESETS, Endpoint, check_url
from toolsift.live.replies import ProviderError, Reply, complaint_in, is_transient, read_reply
from toolsift.runtime.garbage_collection import collecting_here
from toolsift.secrets.redaction import Redactor

if TYPE_CHECKING:
    import httpx2
    import openai

# Seconds before each further attempt.
RETRY_WAITS: tuple[float, ...] = (1, 3, 8)
_LONGEST_WAIT = 60
# A local model on a CPU can take minutes to read a catalogue.
_REPLY_SECONDS = 600
_CONNECT_SECONDS = 10
_JSON = "application/json"
_HEADERS = frozenset({"host", "accept-encoding", "connection", "content-length"})


class ChatClient:
    def __init__(self, endpoint: Endpoint, key: str | None) -> None:
        check_url(endpoint.base_url)
        self.endpoint, self._key = endpoint, key
        self._redactor = Redactor()
        self._redactor.add(key or "")

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            # Held throughout, because host names are looked up on other threads too.
            stack.enter_context(collecting_here())
            self._client = await asyncio.to_thread(self._new_client)
            stack.push_async_callback(self._client.close)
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
        longest: int = MAX_REPLY_TOKENS,
    ) -> Reply:
        """Raises ProviderError. `retrying` hears of each failure that is tried again."""
        # A model can run on for ever. OpenAI has renamed the cap, and most others know only the old name.
        cap = "max_completion_tokens" if self.endpoint.base_url == PRESETS["openai"].base_url else "max_tokens"
        request = {"model": self.endpoint.model, "messages": list(messages), cap: longest} | (
            {"tools": list(tools)} if tools else {}
        )
        content = await asyncio.to_thread(lambda: json.dumps(request).encode())
        waits = iter(RETRY_WAITS)
        while True:
            try:
                return read_reply(await self._post(content))
            except ProviderError as error:
                failure, transient, asked = (
                    self.redacted(f"{self.endpoint.base_url} {error}"),
                    error.transient,
                    error.wait,
                )
            # Raised out here, so that nothing unredacted is chained to it.
            if not transient or (wait := next(waits, None)) is None:
                raise ProviderError(failure)
            if retrying:
                retrying(failure)
            await asyncio.sleep(wait * random.uniform(0.75, 1.25) if asked is None else asked)

    async def _post(self, content: bytes) -> str:
        import httpx2
        import openai

        try:
            # Not `chat.completions.create`, which walks every schema in Python and would stall the window.
            response = await self._client.post("/chat/completions", cast_to=httpx2.Response, content=content)
        except openai.APIStatusError as error:
            raise self._refusal(error.response) from None
        except openai.APITimeoutError:
            raise ProviderError("did not answer in time.", transient=True) from None
        except (openai.OpenAIError, httpx2.HTTPError, OSError) as error:
            cause = str(error.__cause__ or "") or str(error)
            raise ProviderError(f"could not be reached: {cause}", transient=True) from None
        return self.redacted(response.text)

    def _refusal(self, response: "httpx2.Response") -> ProviderError:
        status = response.status_code
        if 300 <= status < 400:
            return ProviderError(f"redirects elsewhere ({status}), which is not followed. Give the final URL.")
        # Redacted before it is shortened, which could leave half a key.
        message = f"answered {status}: {complaint_in(self.redacted(response.text)) or response.reason_phrase}"
        if status in (401, 403):
            message += f" (Check {self.endpoint.key_name or 'the key'}.)" if self._key else " (No key was sent.)"
        try:
            wait = min(_LONGEST_WAIT, max(0, float(response.headers.get("retry-after", ""))))
        except ValueError:
            wait = None
        return ProviderError(message, transient=is_transient(status), wait=wait)

    def _new_client(self) -> "openai.AsyncOpenAI":
        import httpx2
        import openai

        local = urlsplit(self.endpoint.base_url).hostname in ("localhost", "127.0.0.1", "::1")
        http = httpx2.AsyncClient(follow_redirects=False, trust_env=not local, event_hooks={"request": [self._sign]})
        return openai.AsyncOpenAI(
            # A stand-in, so that the SDK does not take OPENAI_API_KEY, and cannot log the real one.
            api_key="unused",
            base_url=self.endpoint.base_url,
            max_retries=0,
            timeout=httpx2.Timeout(_REPLY_SECONDS, connect=_CONNECT_SECONDS),
            http_client=http,
        )

    async def _sign(self, request: "httpx2.Request") -> None:
        """The SDK adds headers from several OPENAI_ variables, whatever the endpoint. Only known ones may leave."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        request.headers.update({"Content-Type": _JSON, "Accept": _JSON, "User-Agent": f"toolsift/{__version__}"})
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
