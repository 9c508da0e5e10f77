"""Says in plain words why a server could not be listed."""

import re
import signal
import socket
import ssl
from collections.abc import Iterator

import httpx2
from mcp import MCPError
from mcp.client.oauth import OAuthError, PreRegistrationRequiredError
from mcp.types import CONNECTION_CLOSED, UNSUPPORTED_PROTOCOL_VERSION
from pydantic import ValidationError

from toolsift.errors import ToolsiftError
from toolsift.servers.job import Attempt, Job
from toolsift.servers.secrecy import location_of
from toolsift.text.wording import printable

_ERROR_LINES = 30
_ERROR_CHARACTERS = 4000
_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_STAND_INS = ("Not Found", "Server returned an error response")
_HTTP_ADVICE = {
    401: " Check its token or key.",
    403: " Check its token or key, and what that may do.",
    404: " Check the address: many end in /mcp or /sse.",
    405: " Check the address and the transport.",
}


def refusal(job: Job, cause: str) -> ToolsiftError:
    cause = job.redactor.clean(cause)
    return ToolsiftError(printable(f"Cannot list {job.name or location_of(job.server)}: {cause}", keep_lines=True))


def explain(attempt: Attempt) -> ToolsiftError:
    parts = [_cause(attempt), *attempt.stray_lines]
    if output := attempt.job.redactor.clean(_COLOURS.sub("", attempt.standard_error)).strip():
        lines = output[-_ERROR_CHARACTERS:].expandtabs(4).splitlines()
        parts += ["Its standard error:", *lines[-_ERROR_LINES:]]
    return refusal(attempt.job, "\n".join(parts))


def _cause(attempt: Attempt) -> str:
    chain = list(_chain(attempt.failure))
    quote = attempt.job.quote
    if own := next((error for error in chain if isinstance(error, ToolsiftError)), None):
        return str(own)
    if attempt.exit_status is not None:
        return f"it {_ending(attempt.exit_status)} before it listed its tools."
    if not chain:
        return f"it did not answer within {attempt.job.timeout:g} s."
    if sign_in := next((error for error in chain if isinstance(error, OAuthError)), None):
        return _sign_in_cause(sign_in, attempt.job)
    if any(isinstance(error, httpx2.TransportError) and not isinstance(error, httpx2.SSEError) for error in chain):
        return _network_cause(chain, attempt.job)
    error = chain[0]
    if isinstance(error, MCPError) and error.code == UNSUPPORTED_PROTOCOL_VERSION:
        return f"it speaks no protocol version that Toolsift knows: {quote(str(error.data or error.message))}"
    if (status := attempt.http_status or 0) >= 400:
        said = f" It said: {quote(str(error))}" if isinstance(error, MCPError) and str(error) not in _STAND_INS else ""
        heading = f"HTTP {status} {httpx2.codes.get_reason_phrase(status)}".strip()
        return f"it answered {heading}.{_HTTP_ADVICE.get(status, '')}{said}"
    if status >= 300:
        return f"it redirects elsewhere (HTTP {status}), and headers are not sent on. Give the new address itself."
    if isinstance(error, MCPError):
        if error.code == CONNECTION_CLOSED:
            return "it closed the connection before it listed its tools."
        return f"it answered with an error: {quote(error.message, 500)}"
    if isinstance(error, ValidationError):
        # Not its own text, which quotes the input cut short.
        fault = error.errors()[0]
        return f"its answer is not valid MCP: {quote('.'.join(map(str, fault['loc'])))}: {quote(fault['msg'])}."
    if isinstance(error, OSError) and error.strerror:
        return f"it could not be started: {error.strerror.lower()}."
    return quote(str(error) or type(error).__name__, 500)


def _ending(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"


def _sign_in_cause(error: OAuthError, job: Job) -> str:
    if isinstance(error, PreRegistrationRequiredError):
        return "it lets only registered programs sign in. Give it a token in an Authorization header instead."
    if error.reason == "access_denied":
        return "the sign-in was declined."
    detail = job.quote(f"{error} ({error.description})" if error.description else str(error), 500).rstrip(".")
    return f"it asks for authorisation, and signing in failed: {detail}. If it takes a key, give that in a header."


def _network_cause(chain: list[BaseException], job: Job) -> str:
    for error in chain:
        if isinstance(error, ssl.SSLCertVerificationError):
            return f"its certificate is not trusted: {job.quote(getattr(error, 'verify_message', '') or str(error))}."
        if isinstance(error, socket.gaierror):
            return "its host name was not found."
        if isinstance(error, ConnectionRefusedError):
            return "the connection was refused. Is the server running?"
    return f"the connection failed: {job.quote(next(filter(None, map(str, chain)), 'it was cut'))}"


def _chain(error: BaseException | None, depth: int = 0) -> Iterator[BaseException]:
    """Each error with its causes, out of the groups that the SDK nests them in."""
    if isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            yield from _chain(member, depth + 1)
    elif isinstance(error, Exception) and depth < 20:
        yield error
        # The HTTP library hides the system's own error, and keeps it only as the context.
        is_network = type(error).__module__.startswith("httpcore")
        yield from _chain(error.__cause__ or (error.__context__ if is_network else None), depth + 1)
