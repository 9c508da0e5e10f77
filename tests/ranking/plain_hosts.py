"""The three hosts that give points, written slowly and plainly from their rules. It shares no code with Toolsift's.

Each takes (server, definition) pairs, and gives (position, score) pairs in the host's order.
"""

import math
import re
import unicodedata
from functools import cache

SPACE = "[\t\n\v\f\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]"
ORDER = " _-:.$0123456789abcdefghijklmnopqrstuvwxyz"


def collated(text):
    return [ORDER.index(character) for character in text.lower()], [character.isupper() for character in text]


def safe(text):
    return "".join(c if re.fullmatch("[A-Za-z0-9_-]", c) else "__" if ord(c) > 0xFFFF else "_" for c in text)


def in_order(scored):
    """From (path, position, score)."""
    return [(at, score) for path, at, score in sorted(scored, key=lambda each: (-each[2], collated(each[0])))]


def visible(text):
    cleaned = "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) not in ("Cf", "Co"))
    return text if cleaned == text else visible(cleaned)


def claude_points(word, server, tool):
    wholes = [server.lower(), visible(tool["name"]).lower()]
    parts = [part for whole in wholes for part in re.split(f"[_.]|{SPACE}", whole)]
    hint = tool.get("_meta", {}).get("anthropic/searchHint", "")
    bounded = re.compile(rf"\b{re.escape(word)}\b", re.ASCII)
    return (
        (12 if word in parts else 6 if any(word in part for part in parts) else 0)
        + (12 if word in wholes else 4 if any(word in whole for whole in wholes) else 0)
        + 4 * bool(bounded.search(visible(hint).lower()))
        + 2 * bool(bounded.search(visible(tool["description"]).lower()))
    )


def claude_code(tools, search):
    words = [word for word in re.split(SPACE, search.lower()) if word][:32]
    required = [word[1:] for word in words if word.startswith("+") and len(word) > 1]
    words = [word[1:] if word.startswith("+") and len(word) > 1 else word for word in words]
    registered = {}
    for at, (server, tool) in enumerate(tools):
        registered.setdefault(f"mcp__{safe(server)}__{safe(visible(tool['name']))}", (at, server, tool))
    scored = []
    for name, (at, server, tool) in registered.items():
        score = sum(claude_points(word, server, tool) for word in words)
        is_deferred = not tool.get("_meta", {}).get("anthropic/alwaysLoad")
        if score and is_deferred and all(claude_points(word, server, tool) for word in required):
            scored.append((name, at, score))
    return in_order(scored)


def camel_split(text):
    return re.sub("([a-z0-9])([A-Z])", r"\1 \2", text)


def opencode(tools, search):
    words = re.findall("[a-z0-9]+", camel_split(search).lower())
    servers = [safe(server) for server, _ in tools]
    registered = {f"{safe(server)}_{safe(tool['name'])}": (at, tool) for at, (server, tool) in enumerate(tools)}
    scored = []
    for name, (at, tool) in registered.items():
        namespace = max((server for server in servers if name.startswith(f"{server}_")), key=len)
        rest = name[len(namespace) + 1 :]
        path = f"{namespace}.{rest}"
        inputs = [
            text for key, each in tool["inputSchema"]["properties"].items() for text in (key, each["description"])
        ]
        everything = "\n".join([path, tool["description"], *inputs])
        score = 0
        for word in words:
            forms = [word]
            forms += [word[:-2]] if word.endswith("es") and len(word) > 3 else []
            forms += [word[:-1]] if word.endswith("s") and len(word) > 2 else []
            score += 20 * (rest.lower() in forms)
            for text, points in ((path, 8), (tool["description"], 4), (everything, 2)):
                score += points * any(form in text.lower() for form in forms)
        if score or not words:
            scored.append((path, at, score))
    return in_order(scored)


@cache
def plain(text):
    return re.sub(f"^{SPACE}+|{SPACE}+\\Z", "", re.sub("[_./:-]+", " ", camel_split(text)).lower())


@cache
def tokens_of(text):
    return re.findall("[a-z0-9]+", plain(text))


def method_of(name):
    method = re.sub("[^A-Za-z0-9_$]", "", re.sub(f"[-.]|{SPACE}", "_", name))
    return f"_{method}" if not method or method[0].isdigit() else f"{method}_" if method == "delete" else method


def cloudflare_points(word, text):
    if word in tokens_of(text):
        return 4
    if any(token.startswith(word) or word.startswith(token) for token in tokens_of(text)):
        return 2
    return 1 if word in plain(text) else 0


def cloudflare(tools, search):
    words, phrase = tokens_of(search), plain(search)
    paths = [f"{server}.{method_of(tool['name'])}" for server, tool in tools]
    scored = []
    for at, (server, tool) in enumerate(tools):
        names = [paths[at], method_of(tool["name"])]
        score, matched, has_phrase = 0, set(), False
        for text, weight in zip([*names, server, tool["description"]], (12, 10, 8, 5), strict=True):
            form = plain(text)
            phrase_points = 14 if form == phrase else 9 if form.startswith(phrase) else 6 if phrase in form else 0
            has_phrase |= phrase_points > 0
            score += weight * (phrase_points + sum(cloudflare_points(word, text) for word in words))
            matched |= {word for word in words if cloudflare_points(word, text)}
        if not matched or paths.count(paths[at]) > 1:
            continue
        coverage = len(matched) / len(words)
        if has_phrase or coverage >= (1 if len(words) <= 2 else 0.6):
            score += 25 if coverage == 1 else math.floor(10 * coverage + 0.5)
            score += 8 * any(tokens_of(name)[:1] == words[:1] for name in names)
            score += 20 * any(plain(name) == phrase for name in names)
            scored.append((paths[at], at, score))
    return in_order(scored)
