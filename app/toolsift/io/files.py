"""Reads files within the size limit, and decodes text in the encodings that editors save it in."""

import codecs
import contextlib
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from toolsift import limits
from toolsift.errors import ReadError, ToolsiftError

# UTF-32 first: its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# A zip archive, as .xlsx and .ods are, and the container of .xls.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Each starts with its marker, and only then looks back for the start of a line, which is many times quicker.
_CONFLICT_MARKERS = [re.compile(rf"{sign * 7}(?<![^\r\n].{{7}})(?:[ \t,;\r]|$)", re.MULTILINE) for sign in "<>"]
# Read as Windows-1252, other alphabets come out as runs of accented letters, and other Latin ones as signs within
# words, or as letters that Western languages hardly use.
_GARBLED = re.compile(r"[À-ÿ]{3}|[³¹£¥¯¾ì][a-z]|[a-z]¿[a-z]|[ýþð\ufffd]")
# Its é, ü, ä and apostrophe come out as capitals within a word.
_GARBLED_MAC_ROMAN = re.compile(r"[a-z][ŽŸŠÕ]")
_CODE_PAGES = [f"cp{number}" for number in (*range(1250, 1259), 874, 932, 949, 950)] + ["gbk"]


class Decoded(NamedTuple):
    """A file's text, with the encoding and the byte order mark that are needed to write it back alike."""

    text: str
    encoding: str
    mark: bytes = b""
    # Whether it is not Unicode, and does not read as a Western language in Windows-1252 either.
    is_guessed: bool = False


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


def as_file_name(text: str) -> str:
    """Its last part, without what Windows refuses in a name."""
    return re.sub(r'\s*[<>:"\\|?*\x00-\x1f]+\s*', "-", text.rstrip("/").rpartition("/")[2])


def is_stray(name: str) -> bool:
    """Whether a file is hidden, or one that a system or Excel leaves in a folder."""
    return name.startswith((".", "~$")) or name.lower() in ("desktop.ini", "thumbs.db", "icon\r")


def can_be_path(text: str) -> bool:
    """The system takes no name with a NUL, or with half an emoji."""
    try:
        return b"\0" not in os.fsencode(text)
    except UnicodeEncodeError:
        return False


def read_stream(stream: BinaryIO) -> bytes:
    chunks = []
    size = 0
    while chunk := stream.read(2**24):
        size += len(chunk)
        if size > limits.FILE_BYTES:
            raise ReadError(f"{limits.FILE_TOO_LARGE}.")
        chunks.append(chunk)
    return b"".join(chunks)


def read_bytes(path: Path) -> bytes:
    if not can_be_path(str(path)):
        raise ReadError("no file can have that name.")
    if path.stat().st_size > limits.FILE_BYTES:
        raise ReadError(f"{limits.FILE_TOO_LARGE}.")
    with path.open("rb") as stream:
        return read_stream(stream)


def read_text(path: Path) -> str:
    return sure_text(read_bytes(path))


def read_variables(path: Path) -> dict[str, str]:
    """From a .env file. Without interpolation, or the file could hand over a secret that nobody has named."""
    from dotenv import dotenv_values

    values = dotenv_values(stream=io.StringIO(read_text(path), newline=None), interpolate=False)
    return {name: value for name, value in values.items() if value is not None}


def sure_text(data: bytes) -> str:
    """For a reader that has no way to warn of a guess."""
    decoded = decode(data)
    if decoded.is_guessed and decoded.encoding != "cp1252":
        raise ReadError(f"it is not in UTF-8, and may be in {encoding_title(decoded.encoding)}. Save it as UTF-8.")
    return decoded.text


def encoding_title(encoding: str) -> str:
    return encoding.upper().replace("CP", "Windows-")


def may_be_workbook(start: bytes) -> bool:
    return start.startswith(_WORKBOOK_STARTS)


@contextlib.contextmanager
def as_text(stream: BinaryIO) -> Iterator[TextIO]:
    """The stream's text from its start, for a file that is too large to decode at once. The stream stays open."""
    stream.seek(0)
    mark, encoding = _mark_and_encoding(stream.read(512))
    stream.seek(len(mark))
    # A log that is still being written may end inside a character.
    text = io.TextIOWrapper(stream, encoding, errors="replace", newline="")
    try:
        yield text
    finally:
        text.detach()


def check_no_conflict(text: str, first_line: int = 1) -> None:
    """Both sides of an unfinished merge would otherwise be read as if they were meant."""
    if starts := [found.start() for marker in _CONFLICT_MARKERS if (found := marker.search(text))]:
        line = first_line + text.count("\n", 0, min(starts))
        raise ReadError("this is the marker of a merge conflict. Settle the conflict first.", line)


def decode(data: bytes) -> Decoded:
    if may_be_workbook(data):
        raise ReadError("it is a spreadsheet or an archive, not text. Save the sheet as CSV, or unpack the archive.")
    mark, encoding = _mark_and_encoding(data)
    body = data[len(mark) :]
    try:
        decoded = Decoded(body.decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        # Valid multi-byte UTF-8 elsewhere means a damaged file, which a code page would garble silently.
        if mark or encoding != "utf-8" or not body.decode(encoding, "ignore").isascii():
            line = body[: error.start].decode(encoding, "replace").count("\n") + 1
            raise ReadError(f"this is not valid {encoding.upper()}. Save it as UTF-8.", line) from error
        decoded = _from_code_page(body)
    if "\0" in decoded.text:
        raise ReadError("it holds binary data, not text.")
    return decoded


def _from_code_page(data: bytes) -> Decoded:
    western = data.decode("cp1252", "replace")
    if "\0" in western or not _GARBLED.search(western):
        if _GARBLED_MAC_ROMAN.search(western):
            return Decoded(data.decode("mac-roman"), "mac-roman", is_guessed=True)
        return Decoded(western, "cp1252")
    from charset_normalizer import from_bytes

    # Only the words that tell, since keys and names in English would outweigh them.
    words = b" ".join(word for word in re.findall(rb"[A-Za-z\x80-\xff]+", data) if not word.isascii())
    best = from_bytes(words, cp_isolation=_CODE_PAGES).best()
    encoding = best.encoding if best else "cp1252"
    return Decoded(data.decode(encoding, "replace"), encoding, is_guessed=True)


def _mark_and_encoding(data: bytes) -> tuple[bytes, str]:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return mark, encoding
    return b"", _guess_encoding(data[:512])


def _guess_encoding(start: bytes) -> str:
    """In UTF-16, one half of each ASCII character is a zero byte."""
    even_zeros = start[0::2].count(0)
    odd_zeros = start[1::2].count(0)
    fewer, more = sorted((even_zeros, odd_zeros))
    if more * 4 > len(start) and fewer * 4 < more:
        return "utf-16-le" if odd_zeros > even_zeros else "utf-16-be"
    return "utf-8"
