"""Keeps secrets out of text: masks them for people, or puts a `${NAME}` in their place for files."""

import contextlib
import json
import re
from collections.abc import Callable, Iterable
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from toolsift.secrets.detection import SecretSpan, model_keys_in, secrets_in_prose

MASK = "***"

# Masking a value such as "1" protects nothing and garbles every number.
_SHORTEST = 3
_SHORTEST_INSIDE_A_WORD = 8


def masked(text: str, secrets: Iterable[SecretSpan]) -> str:
    return _replaced(text, secrets, lambda _: MASK)


def masked_prose(text: str) -> str:
    return masked(text, secrets_in_prose(text))


def without_model_keys(text: str) -> str:
    """For a transcript, which marks them as Hermes does."""
    return _replaced(text, model_keys_in(text), lambda _: "[masked]")


class Redactor:
    """Remembers secret values, and masks them wherever they turn up, in any of their usual spellings."""

    def __init__(self) -> None:
        self._spellings: set[str] = set()

    def add(self, value: str) -> None:
        for decoded in _decodings(value):
            # Line by line too, because output is often cut into lines or indented.
            for part in map(str.strip, [decoded, *decoded.splitlines()]):
                if len(part) >= _SHORTEST:
                    self._spellings.update(_encodings(part))

    def add_spans(self, text: str, secrets: Iterable[SecretSpan]) -> None:
        for secret in secrets:
            self.add(text[secret.start : secret.end])

    def clean(self, text: str) -> str:
        matches = (match for spelling in self._spellings for match in re.finditer(_pattern(spelling), text))
        return masked(text, [SecretSpan(*match.span()) for match in matches])


class Placeholders:
    """Puts a `${NAME}` in the place of each secret, and holds the value that each name stands for.

    Names begin with the prefix, such as a source's name, so that one server is not handed another's key.
    """

    def __init__(self, prefix: str, taken: Iterable[str]) -> None:
        """`taken` are the names that already mean something else."""
        self._prefix = prefix
        self._taken = set(taken)
        self._names_by_value: dict[str, str] = {}
        self.values: dict[str, str] = {}

    def replace(self, text: str, secrets: Iterable[SecretSpan], label: str = "secret") -> str:
        """`label` goes into the name of a secret that has none of its own."""
        return _replaced(text, secrets, lambda span: self._reference(text[span.start : span.end], span.label or label))

    def replace_variable(self, name: str, value: str) -> str:
        """All of the value, under the variable's own name if possible, which the environment may have already."""
        if name in self._taken or not re.fullmatch(r"[\w.-]+", name):
            return self._reference(value, name)
        return self._add(name, value)

    def _reference(self, value: str, label: str) -> str:
        if value not in self._names_by_value:
            self._names_by_value[value] = self._unused_name(label)
        return self._add(self._names_by_value[value], value)

    def _add(self, name: str, value: str) -> str:
        self._taken.add(name)
        self.values[name] = value
        return f"${{{name}}}"

    def _unused_name(self, label: str) -> str:
        stem = "_".join(re.findall(r"[A-Z0-9]+", f"{self._prefix} {label}".upper())) or "SECRET"
        if stem[0].isdigit():
            stem = f"_{stem}"
        name = stem
        number = 1
        while name in self._taken:
            number += 1
            name = f"{stem}_{number}"
        return name


def _replaced(text: str, secrets: Iterable[SecretSpan], replacement: Callable[[SecretSpan], str]) -> str:
    pieces = []
    done = 0
    for secret in _merged(secrets):
        pieces += [text[done : secret.start], replacement(secret)]
        done = secret.end
    return "".join(pieces) + text[done:]


def _merged(secrets: Iterable[SecretSpan]) -> list[SecretSpan]:
    """In order, with those that overlap made one."""
    merged: list[SecretSpan] = []
    for secret in sorted(secrets, key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            last = merged[-1]
            merged[-1] = SecretSpan(last.start, max(last.end, secret.end), last.label or secret.label)
        else:
            merged.append(secret)
    return merged


def _decodings(value: str) -> set[str]:
    """A secret that was typed inside a URL or JSON reaches its server without the escapes."""
    decodings = {value, unquote(value), unquote_plus(value)}
    with contextlib.suppress(ValueError):
        while "\\" in value:
            value = json.loads(f'"{value}"')
            decodings.add(value)
    return decodings


def _encodings(value: str) -> list[str]:
    in_json = json.dumps(value)[1:-1]
    data = value.encode("utf-8", "replace")
    in_urls = [quote(data), quote(data, safe=""), quote_plus(data)]
    return [value, repr(value)[1:-1], in_json, in_json.replace("/", "\\/"), *in_urls]


def _pattern(value: str) -> str:
    literal = re.escape(value)
    return literal if len(value) >= _SHORTEST_INSIDE_A_WORD else rf"(?<![^\W_]){literal}(?![^\W_])"
