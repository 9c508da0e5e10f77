"""Finds the secrets in arguments, variables, headers and URLs, by their names and by their shapes.

Each `secrets_in_*` function gives positions in the text as it was typed, with its quotes and escapes, so that a secret
can be taken out and put back exactly. Positions may overlap. A `${NAME}` is never a secret, though its default may be.
"""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from toolsift.secrets.storage import REFERENCE

# Names are matched as lower-case words with a space between them: "X-ApiKey" is "x api key".
_SECRET_NAME = re.compile(
    r"secret|passw(or)?d|passphrase|credential|authorization|cookie|signature"
    r"|(key|token)s?(?![a-z])|(?<![a-z])(auth|creds|pass|pat|pwd|sig|dsn|jwt|bearer)(?![a-z])"
)
# Names that say something about a secret, or that use "key" or "token" in another sense.
_ORDINARY_NAME = re.compile(
    r"\b(file|filename|path|dir|directory|folder|name|type|mode|method|scheme|provider|scopes?|env|var|helper"
    r"|limit|count|budget|length|size|ttl|timeout|expiry|host|port|server|service|endpoint|enabled|stdin"
    r"|source|mechanism|through)$"
    r"|\b(auth|authorization|token) ur[il]$"
    r"|^(no|use|enable|disable|skip|allow|require) "
    r"|\b(max|min|num) (\w+ )?(tokens|keys)\b"
    r"|\b(public|primary|foreign|sort|partition|cache) keys?$"
)
_ORDINARY_VALUE = re.compile(
    r"true|false|yes|no|on|off|none|null|latest|oauth2?|basic|bearer"
    r"|(~|\.{0,2}|[a-z]:)[/\\][\w ./\\-]*\.(json|pem|key|txt|ya?ml|toml|env)",
    re.IGNORECASE,
)
_ORDINARY_HEADERS = frozenset({"accept", "content-type", "host", "origin", "referer", "user-agent"})

# In each, the one group is the secret.
_SECRET_SHAPES = (
    # The prefixes of well-known keys.
    re.compile(r"\b((?:[sr]k[-_]|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|hf_|AKIA|AIza)[\w.-]{12,})"),
    re.compile(r"\b((?:ntn_|lin_api_|sbp_|figd_|gsk_|tvly-|pplx-|xai-|xapp-|GOCSPX-|ya29\.)(?=[\w-]*\d)[\w.-]{20,})"),
    # JSON in Base64, such as a JWT.
    re.compile(r"\b(eyJ[\w.+/=%-]{12,})"),
    re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----(.+?)-----END", re.DOTALL),
    re.compile(r"\b(?:Bearer|Basic) +([^\s\"'\\]+)"),
    # In a URL: a password, a password with a slash that should have been escaped, and a key in place of a user.
    re.compile(r"://[^/\s:\"]*:([^/\s\"]+)@"),
    re.compile(r"://[^/\s:@\"]*:(?!\d+/)([^\s@\"/]*/[^\s@\"]*)@"),
    re.compile(r"(?<!ssh)://([^/\s:\"]+)@(?![^/\s\"]*@)"),
    # The connection strings of Go's MySQL driver, and of Oracle.
    re.compile(r"(?<![\w.-])[\w.-]+:(\S{1,200})@(?:tcp|unix)\("),
    re.compile(r"jdbc:oracle:\w+:\w+/(\S+)@"),
)
_URL_PATH = re.compile(r"https?://[^/\s\"']*(/[^\s\"'?#]*)")
# Long, with both cases and a digit, and not made of words.
_RANDOM_SEGMENT = re.compile(r"(?<=/)(?=[^/]*[a-z])(?=[^/]*[A-Z])(?=[^/]*\d)(?=[^/]*[^\W_]{16})[\w=%-]{24,}(?![^/])")
# Narrower than the shapes above, because it is applied to a model's prose.
_MODEL_KEY = re.compile(r"\bsk-(?=[\w-]*\d)[\w-]{20,}")
# Every secret that can be found in prose comes with one of these. Most prompts have none, and skip the slow scan.
_SIGN_OF_SECRET = re.compile(
    r"[=:@]|--|\b(?:Bearer|Basic|AKIA|AIza|eyJ|ya29)|\b[A-Za-z]{2,6}[-_][\w.-]{12}"
    r"|(?i:pass|secret|token|key|credential)"
)
_TOLD_PASSWORD = re.compile(
    r"""\b(?:password|passphrase|passwd|passcode)(?: for \S+)?(?: (?:is|was|to))? +["'`“]?"""
    r"""((?=[^\s"'`”]{0,80}[\d!@#$%^&*])[^\s"'`”]{5,}(?<![.,?]))""",
    re.IGNORECASE,
)
_TOLD_KEY = re.compile(
    r"""(?:key|token|secret|credential)(?: for \S+)?(?: (?:is|was|to))? +["'`“]?"""
    r"((?=[\w+/=.~-]{0,80}\d)[\w+/=.~-]{16,}(?<!\.))",
    re.IGNORECASE,
)
# A word, or the key of a ticket.
_ORDINARY_IN_PROSE = re.compile(r"(?:[A-Z]?[a-z-]{1,15}|[A-Z]{1,8}(?:-\d{1,6})?)[.,:!?)]*")

_SCHEME = re.compile(r"\s*(?:(?:Bearer|Basic|Token) +)?", re.IGNORECASE)
_FLAG = re.compile(r"--?[A-Za-z][\w.-]*")
_NOT_A_VALUE = re.compile(r"--(?!---).*|-[A-Za-z]+", re.DOTALL)
_SCRIPT_FLAG = re.compile(r"-[eilux]*c|/[ck]|-command", re.IGNORECASE)
_SHELL_EXPANSION = re.compile(r"\$[A-Z_][A-Z0-9_]*\Z|\$\(|%[A-Z_][A-Z0-9_]*%\Z")
_LEADING_NAME = re.compile(r"(?P<name>[\w.-]+)=|(?P<short>-H)(?=.)|(?P<header>[\w-]+):(?!/) *")
_HEADER = re.compile(r"\s*(?P<name>[\w-]+)\s*[:=](?!//)")
# Not a Windows path, as in python -u C:\server.py.
_USER_AND_PASSWORD = re.compile(r"(?![A-Za-z]:[\\/])[^:\s]+:(?!\d+\Z)(.+)")

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_STRING = re.compile(rf"(?P<quoted>{_QUOTED})(?P<colon>\s*:)?", re.DOTALL)
_NAME_AND_SIGN = re.compile(
    r"""["'](?P<quoted>[\w. -]++)["']\s*[:=]\s*"""
    r"|(?<![\w.-])(?P<assigned>[\w.-]++)(?:=| = )"
    # Not a host and its port, an image and its tag, or a volume and its folder.
    r"|(?<![\w./:@-])(?P<header>[\w-]++):(?!/) *"
)
# As Kubernetes lists variables: {"name": "API_KEY", "value": "abc"}.
_NAME_THEN_VALUE = re.compile(r'"(?:name|key)"\s*:\s*"(?P<name>[\w.-]+)"\s*,\s*"value"\s*:\s*')
_BARE_VALUE = re.compile(r"""[^\s&#;"']+""")
_BARE_VALUE_IN_DATA = re.compile(r"""[^\s&#;"',}\]\\]+""")
# Between semicolons a value may hold spaces. It stops before a flag, which is no part of a connection string.
_CONNECTION_VALUE = re.compile(r"(?:(?! -)[^;])+")
_DATA_TOKEN = re.compile(rf"""(?P<item>{_QUOTED}|[^\s"'{{}}\[\],:]+)(?P<colon>\s*:)?|[{{}}\[\]]""", re.DOTALL)
_SHELL_WORD = re.compile(r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|\\.|[^\s;&|])+""", re.DOTALL)
_SHELL_QUOTING = re.compile(r""""(?P<double>(?:[^"\\]|\\.)*+)"|'(?P<single>[^']*+)'|\\(?P<escaped>.)""", re.DOTALL)
_SHELL_ESCAPE = re.compile(r"""\\["\\$`]""")
_JSON_ESCAPE = re.compile(r"""\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])""")
_PERCENT_ESCAPE = re.compile(r"%[0-7][0-9a-fA-F]")
# How many layers of quoting are opened, such as JSON in a string in JSON in a script.
_DEEPEST = 6
_SHORTEST_REPEAT = 13


class SecretSpan(NamedTuple):
    """Where a secret is in some text, and the name that it was given there, if any."""

    start: int
    end: int
    label: str = ""


def secrets_in_text(text: str) -> list[SecretSpan]:
    return _literal_spans(text, _scan_text(_Excerpt.of(text)))


def secrets_in_prose(text: str) -> list[SecretSpan]:
    """For what a user says, in which "Basic plan" holds no secret and "my password is hunter2" does."""
    if not _SIGN_OF_SECRET.search(text):
        return []
    told = [SecretSpan(*match.span(1)) for pattern in (_TOLD_PASSWORD, _TOLD_KEY) for match in pattern.finditer(text)]
    return told + [span for span in secrets_in_text(text) if not _is_ordinary_word(text, span)]


def _is_ordinary_word(text: str, span: SecretSpan) -> bool:
    is_loosely_named = span.label == "key" or text.endswith(" ", 0, span.start)
    is_password = "pass" in span.label.lower()
    return is_loosely_named and not is_password and bool(_ORDINARY_IN_PROSE.fullmatch(text, span.start, span.end))


def secrets_in_variable(name: str, value: str) -> list[SecretSpan]:
    return _literal_spans(value, _scan_named(name, _Excerpt.of(value)))


def secrets_in_header(name: str, value: str) -> list[SecretSpan]:
    """All of the value but a scheme such as Bearer, whatever the name: a server may take its key in any header."""
    return _literal_spans(value, _whole(_Excerpt.of(value), name))


def secrets_in_arguments(arguments: Sequence[str]) -> list[list[SecretSpan]]:
    """A list for each argument."""
    found = _scan_arguments([_Excerpt.of(argument) for argument in arguments])
    values = set()
    for argument, spans in zip(arguments, found, strict=True):
        values |= {argument[span.start : span.end] for span in spans}
    return [
        _literal_spans(argument, spans + _repeats(argument, values))
        for argument, spans in zip(arguments, found, strict=True)
    ]


def secrets_in_url(url: str) -> list[SecretSpan]:
    """For a server's own URL, in which the user, the password and every value of the query count."""
    excerpt = _Excerpt.of(url)
    place_end = len(excerpt.text.partition("?")[0])
    spans = _scan_text(excerpt.cut(0, place_end))
    if user := re.search(r"(?<=://)[^/]*(?=@)", excerpt.text[:place_end]):
        spans.insert(0, SecretSpan(*user.span(), "userinfo"))
    for parameter in re.compile(r"(?:([^&=]*)=)?([^&]*)").finditer(excerpt.text, place_end + 1):
        spans += _whole(excerpt.cut(*parameter.span(2)), parameter[1] or "query")
    return _literal_spans(url, spans)


def model_keys_in(text: str) -> list[SecretSpan]:
    """Whatever looks like the key of a model's provider."""
    return [SecretSpan(*match.span()) for match in _MODEL_KEY.finditer(text)]


def is_secret_name(name: str) -> bool:
    words = _words_of(name)
    return bool(_SECRET_NAME.search(words)) and not _ORDINARY_NAME.search(words)


def _words_of(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z])", " ", name)
    return " ".join(re.findall(r"[a-z0-9]+", spaced.lower()))


def _names_headers(name: str) -> bool:
    return name == "-H" or _words_of(name).endswith(("header", "headers"))


class _Excerpt(NamedTuple):
    """Part of the typed text, perhaps with quotes and escapes undone. It knows where each character was typed."""

    text: str
    # The start and the end of each character, in the typed text.
    places: list[tuple[int, int]]
    depth: int = 0

    @classmethod
    def of(cls, typed: str) -> "_Excerpt":
        """Each reference is blanked out, so that its name and its braces are not taken for syntax."""
        blanked = REFERENCE.sub(lambda reference: "_" * len(reference[0]), typed)
        return cls(blanked, [(index, index + 1) for index in range(len(typed))])

    @property
    def is_data(self) -> bool:
        """Whether it is JSON, or something like it."""
        return self.text.lstrip().startswith(("{", "["))

    def cut(self, start: int, end: int | None = None) -> "_Excerpt":
        return _Excerpt(self.text[start:end], self.places[start:end], self.depth)

    def deeper(self) -> "_Excerpt":
        return self._replace(depth=self.depth + 1)

    def span(self, label: str = "") -> SecretSpan:
        return SecretSpan(self.places[0][0], self.places[-1][1], label)

    def unescaped(self, escape: re.Pattern[str], decode: Callable[[str], str]) -> "_Excerpt":
        """`decode` gives the one character that an escape stands for."""
        places: list[tuple[int, int]] = []
        done = 0
        for match in escape.finditer(self.text):
            start, end, _ = self.cut(*match.span()).span()
            places += [*self.places[done : match.start()], (start, end)]
            done = match.end()
        text = escape.sub(lambda match: decode(match[0]), self.text)
        return _Excerpt(text, places + self.places[done:], self.depth)


def _literal_spans(typed: str, spans: Iterable[SecretSpan]) -> list[SecretSpan]:
    """The spans with the references cut out of them, and the defaults that are secret."""
    references = list(REFERENCE.finditer(typed))
    pieces = []
    for start, end, label in spans:
        for reference in references:
            if start < reference.end() and reference.start() < end:
                pieces.append(SecretSpan(start, reference.start(), label))
                if _has_literal_default(reference):
                    pieces.append(SecretSpan(*reference.span("default"), label))
                start = reference.end()
        pieces.append(SecretSpan(start, end, label))
    for reference in filter(_has_literal_default, references):
        if _scan_named(reference["name"], _Excerpt.of(reference["default"])):
            pieces.append(SecretSpan(*reference.span("default"), reference["name"]))
    # What only separates two references, as in ${USER}:${PASSWORD}, is no secret.
    return [piece for piece in pieces if typed[piece.start : piece.end].strip(" :")]


def _repeats(text: str, secrets: Iterable[str]) -> list[SecretSpan]:
    """Where a secret is given again, with nothing to mark it. A short one, such as "postgres", may be just a word."""
    distinctive = sorted(secret for secret in secrets if len(secret) >= _SHORTEST_REPEAT)
    return [SecretSpan(*match.span()) for secret in distinctive for match in re.finditer(re.escape(secret), text)]


def _has_literal_default(reference: re.Match[str]) -> bool:
    default = reference["default"]
    return bool(default) and default != f"${reference['name']}" and not REFERENCE.fullmatch(default)


def _whole(value: _Excerpt, label: str) -> list[SecretSpan]:
    """All of the value but its scheme."""
    scheme = _SCHEME.match(value.text)
    secret = value.cut(scheme.end() if scheme else 0)
    return [secret.span(label)] if secret.text else []


def _is_secret(name: str, value: str) -> bool:
    is_count = value.isdecimal() and name.lower().endswith("tokens")
    return is_secret_name(name) and not is_count and not _ORDINARY_VALUE.fullmatch(value)


def _scan_named(name: str, value: _Excerpt) -> list[SecretSpan]:
    """The value of a flag or a variable, whose end is known."""
    if _is_secret(name, value.text):
        # A server may quote one field of it, so the fields are found too.
        return _whole(value, name) + (_scan_text(value) if value.is_data else [])
    spans = []
    if _names_headers(name):
        spans = _scan_fields(value, name) if value.is_data else _scan_header(value)
    elif name in ("-u", "--user") and (login := _USER_AND_PASSWORD.fullmatch(value.text)):
        spans = [value.cut(login.start(1)).span("password")]
    return spans + _scan_text(value)


def _scan_header(line: _Excerpt) -> list[SecretSpan]:
    header = _HEADER.match(line.text)
    if not header or header["name"].lower() in _ORDINARY_HEADERS:
        return []
    value = line.cut(header.end())
    # To many programs, -H gives a host and a port.
    if value.text.isdecimal() and not is_secret_name(header["name"]):
        return []
    return _whole(value, header["name"])


def _scan_arguments(arguments: Sequence[_Excerpt]) -> list[list[SecretSpan]]:
    found = []
    second_last = last = ""
    for argument in arguments:
        is_value = not _NOT_A_VALUE.fullmatch(argument.text)
        if _SCRIPT_FLAG.fullmatch(last) and not argument.is_data:
            spans = _scan_script(argument)
        elif is_value and _FLAG.fullmatch(last):
            spans = _scan_named(last, argument) + _scan_argument(argument)
        elif is_value and second_last.startswith("-") and _names_headers(second_last) and re.fullmatch(r"[\w-]+", last):
            # As mcp-proxy takes a header: --headers NAME VALUE.
            spans = _scan_named(last, argument)
        else:
            spans = _scan_argument(argument)
        found.append(list(dict.fromkeys(spans)))
        second_last, last = last, argument.text
    return found


def _scan_argument(argument: _Excerpt) -> list[SecretSpan]:
    """In NAME=VALUE, the value is all the rest of the argument, even if it has spaces."""
    leading = _LEADING_NAME.match(argument.text)
    if not leading or argument.depth > _DEEPEST:
        return _scan_text(argument)
    name = leading["name"] or leading["short"] or leading["header"]
    value = argument.cut(leading.end()).deeper()
    if name.startswith("-H") and name != "-H":
        return _scan_named("-H", argument.cut(2))
    spans = _scan_named(name, value) + _scan_shapes(argument)
    if name.startswith("-"):
        # As in --env=TOKEN=abc.
        spans += _scan_argument(value)
    return spans


def _scan_script(script: _Excerpt) -> list[SecretSpan]:
    """What a shell would expand, such as $TOKEN, only names a secret."""
    expansions = set()
    for word in _SHELL_WORD.finditer(script.text):
        for sign in re.finditer(r"[$%]", word[0]):
            if _SHELL_EXPANSION.match(word[0].rstrip('"'), sign.start()):
                expansions.add(script.places[word.start() + sign.start()][0])
    spans = _scan_shapes(script) + _scan_pairs(script, is_script=True) + _scan_words(script)
    return [span for span in spans if span.start not in expansions]


def _scan_text(excerpt: _Excerpt) -> list[SecretSpan]:
    """Text of any kind: JSON, a URL, a connection string, or a list of options."""
    spans = _scan_pairs(excerpt) + _scan_shapes(excerpt)
    if excerpt.depth > _DEEPEST:
        return spans
    if excerpt.is_data:
        spans += _scan_strings(excerpt)
    elif re.search(r"[\s\"']", excerpt.text):
        spans += _scan_words(excerpt)
    for parameter in re.finditer(r"[?&][\w.-]+=([^&#\s\"']*%[^&#\s\"']*)", excerpt.text):
        value = excerpt.cut(*parameter.span(1)).unescaped(_PERCENT_ESCAPE, unquote)
        spans += _scan_text(value.deeper())
    return spans


def _scan_shapes(excerpt: _Excerpt) -> list[SecretSpan]:
    places = [match.span(1) for shape in _SECRET_SHAPES for match in shape.finditer(excerpt.text)]
    for path in _URL_PATH.finditer(excerpt.text):
        places += [segment.span() for segment in _RANDOM_SEGMENT.finditer(excerpt.text, *path.span(1))]
    return [excerpt.cut(*place).span() for place in places]


def _scan_pairs(excerpt: _Excerpt, *, is_script: bool = False) -> list[SecretSpan]:
    """Names with values anywhere in the text, where the end of a value must be told from what is around it."""
    text = excerpt.text
    pairs = [(pair["quoted"] or pair["assigned"] or pair["header"], pair) for pair in _NAME_AND_SIGN.finditer(text)]
    pairs += [(pair["name"], pair) for pair in _NAME_THEN_VALUE.finditer(text)]
    spans: list[SecretSpan] = []
    for name, pair in pairs:
        is_inside_last_secret = spans and spans[-1].start <= excerpt.places[pair.start()][0] < spans[-1].end
        if is_inside_last_secret or not (is_secret_name(name) or _names_headers(name)):
            continue
        rest = excerpt.cut(pair.end())
        if rest.is_data:
            spans += _scan_fields(rest, name)
            continue
        if excerpt.is_data:
            bare_value = _BARE_VALUE_IN_DATA
        elif not is_script and _is_in_connection_string(pair):
            bare_value = _CONNECTION_VALUE
        else:
            bare_value = _BARE_VALUE
        value = _leading_value(rest, bare_value)
        if _is_secret(name, value.text) and not _names_next_value(pair):
            spans += _whole(value, name)
    return spans


def _is_in_connection_string(pair: re.Match[str]) -> bool:
    follows_semicolon = pair.string[: pair.start()].rstrip().endswith(";")
    opens_list = pair.start() == 0 and re.search(r";[\w ]+=", pair.string)
    return bool(follows_semicolon or opens_list)


def _names_next_value(pair: re.Match[str]) -> bool:
    """In {"key": "API_KEY", "value": "abc"}, the "key" is a name."""
    return pair.re is _NAME_AND_SIGN and bool(_NAME_THEN_VALUE.match(pair.string, pair.start()))


def _leading_value(rest: _Excerpt, bare_value: re.Pattern[str]) -> _Excerpt:
    if string := _STRING.match(rest.text):
        return rest.cut(1, string.end("quoted") - 1)
    scheme = _SCHEME.match(rest.text)
    start = scheme.end() if scheme and scheme[0].strip() else 0
    bare = bare_value.match(rest.text, start)
    return rest.cut(0, bare.end() if bare else 0)


def _scan_fields(data: _Excerpt, name: str) -> list[SecretSpan]:
    """Every value in the object or the list that `data` begins with, since its name says that it holds secrets."""
    spans = []
    field = name
    open_brackets = 0
    for token in _DATA_TOKEN.finditer(data.text):
        if not token["item"]:
            open_brackets += 1 if token[0] in "{[" else -1
            if not open_brackets:
                break
            continue
        item = data.cut(*token.span("item"))
        if item.text.startswith(("'", '"')):
            item = item.cut(1, -1)
        if token["colon"]:
            field = item.text
            continue
        is_ordinary = field.lower() in _ORDINARY_HEADERS or _ORDINARY_NAME.search(_words_of(field))
        if not is_ordinary and not _ORDINARY_VALUE.fullmatch(item.text):
            spans += _whole(item, field)
    return spans


def _scan_strings(data: _Excerpt) -> list[SecretSpan]:
    """Each string may hold more, and a list of them may be a command's arguments."""
    strings = []
    for string in _STRING.finditer(data.text):
        if string["colon"]:
            # The name of a field, which must not be taken for the value of a flag before it.
            strings.append(data.cut(0, 0))
        else:
            inner = data.cut(string.start() + 1, string.end() - 1)
            strings.append(inner.unescaped(_JSON_ESCAPE, lambda escape: json.loads(f'"{escape}"')).deeper())
    return [span for spans in _scan_arguments(strings) for span in spans]


def _scan_words(line: _Excerpt) -> list[SecretSpan]:
    """As a shell would split and unquote them."""
    words = [_unquoted(line.cut(*word.span())).deeper() for word in _SHELL_WORD.finditer(line.text)]
    if line.depth > _DEEPEST:
        return []
    return [span for spans in _scan_arguments(words) for span in spans]


def _unquoted(word: _Excerpt) -> _Excerpt:
    pieces = []
    done = 0
    for quoting in _SHELL_QUOTING.finditer(word.text):
        kind = str(quoting.lastgroup)
        inner = word.cut(*quoting.span(kind))
        if kind == "double":
            inner = inner.unescaped(_SHELL_ESCAPE, lambda escape: escape[1])
        pieces += [word.cut(done, quoting.start()), inner]
        done = quoting.end()
    pieces.append(word.cut(done))
    places = [place for piece in pieces for place in piece.places]
    return _Excerpt("".join(piece.text for piece in pieces), places, word.depth)
