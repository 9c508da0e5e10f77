"""Reads text as editors really save it."""

import codecs
import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from toolsift import limits
from toolsift.errors import ReadError, ToolsiftError

# UTF-32 first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Decoded(NamedTuple):
    text: str
    encoding: str
    mark: bytes = b""


@contextlib.contextmanager
def reading(label: object) -> Iterator[None]:
    """Say which file a failure is about."""
    try:
        yield
    except ReadError as error:
        raise ToolsiftError(f"Cannot read {label}: {error}") from error
    except OSError as error:
        raise ToolsiftError(f"Cannot read {label}: {(error.strerror or str(error)).lower()}.") from error


def exists(path: str | Path) -> bool:
    """Unlike `Path.exists`, this answers for any text, even one too long to be a path."""
    return os.path.exists(path)  # noqa: PTH110


def read_stream(stream: BinaryIO) -> bytes:
    chunks, size = [], 0
    while chunk := stream.read(2**24):
        size += len(chunk)
        if size > limits.FILE_BYTES:
            raise ReadError(f"{limits.FILE_TOO_LARGE}.")
        chunks.append(chunk)
    return b"".join(chunks)


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > limits.FILE_BYTES:
        raise ReadError(f"{limits.FILE_TOO_LARGE}.")
    with path.open("rb") as stream:
        return read_stream(stream)


def read_text(path: Path) -> str:
    return decode(read_bytes(path)).text


def decode(data: bytes) -> Decoded:
    mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", _unmarked(data)))
    body = data[len(mark) :]
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        # Valid multi-byte UTF-8 elsewhere means a damaged file, which Windows-1252 would garble silently.
        if mark or encoding != "utf-8" or not body.decode(encoding, "ignore").isascii():
            line = body[: error.start].decode(encoding, "replace").count("\n") + 1
            raise ReadError(f"this is not valid {encoding.upper()}. Save it as UTF-8.", line) from error
        text, encoding = body.decode("cp1252", "replace"), "cp1252"
    if "\0" in text:
        raise ReadError("it holds binary data, not text.")
    return Decoded(text, encoding, mark)


def _unmarked(data: bytes) -> str:
    """UTF-16 gives itself away by the zero half of each ASCII character."""
    even, odd = data[0:512:2].count(0), data[1:512:2].count(0)
    if max(even, odd) * 4 > len(data[:512]) and min(even, odd) * 4 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"
