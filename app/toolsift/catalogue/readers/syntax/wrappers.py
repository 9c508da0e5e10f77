"""What gets copied along with a payload. It is blanked, not cut, so that every position holds."""

import re

from toolsift.io.json_text import blanked

_HTTP_HEAD = re.compile(r"\A\s*+HTTP/\d.*+\n(?:.*\S.*+\n)*+")
_EVENT_DATA = re.compile(r"^data: ?[{\[]", re.MULTILINE)
_OTHER_KEY = re.compile(r"^(?!(?:event|data|id|retry):)[\w-]++:", re.MULTILINE)
_EVENT_FRAME = re.compile(
    r"^(?:event: ?endpoint\s++data:.*|data: ?\[DONE\]|data:|(?:event|id|retry|):.*)", re.MULTILINE
)
# A row of a browser's EventStream table: the id, the type, the data and the time.
_EVENT_ROW = re.compile(r"^((?:[^\t\n]*+\t)?message\t)(\{[^\t\n]*+)(.*)", re.MULTILINE)
# `tools = [` in code, or a printed result whose last field is the list.
_ASSIGNMENT = re.compile(r"\A\s*+(?:\w++=[^\s\[{]++ )*+\w++ *+= *+(?=[\[{])")


def without_wrappers(text: str) -> str:
    for head in (_HTTP_HEAD, _ASSIGNMENT):
        text = head.sub(lambda match: blanked(match[0]), text)
    if _EVENT_DATA.search(text) and not _OTHER_KEY.search(text) and _EVENT_FRAME.match(text.lstrip()):
        return _EVENT_FRAME.sub(lambda match: blanked(match[0]), text)
    if _EVENT_ROW.match(text.lstrip("\r\n")):
        return _EVENT_ROW.sub(lambda match: blanked(match[1]) + match[2] + blanked(match[3]), text)
    return text
