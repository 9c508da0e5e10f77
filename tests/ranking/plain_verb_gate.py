"""The verb gate in plain Python, from its specification. It shares no code and no table with the package."""

import re

PROMPT_WORDS = {
    "create": "create make new add start write post draft",
    "send": "send reply forward notify",
    "read": "read get fetch show view see retrieve",
    "list": "list search find lookup browse",
    "update": "update edit modify change rename move set",
    "delete": "delete remove drop archive unsubscribe",
    "merge": "merge accept approve",
}
NAME_SEGMENTS = {
    "create": "create add new post draft start insert",
    "send": "send reply forward notify",
    "read": "get fetch show read retrieve describe check",
    "list": "list search find browse count query",
    "update": "update edit modify rename move set patch upsert",
    "delete": "delete remove drop archive unsubscribe",
    "merge": "merge approve accept dismiss",
}
STOP_WORDS = "the a an to from for of with my me i and or on in at is are by this that it about all any some new old"
EXPANSIONS = {
    "pr": "pull request",
    "prs": "pull requests",
    "dm": "direct message",
    "dms": "direct messages",
    "repo": "repository",
    "repos": "repositories",
    "org": "organization",
    "orgs": "organizations",
    "msg": "message",
    "ch": "channel",
}


def words(text: str) -> set[str]:
    return {word.lower() for word in re.findall("[A-Za-z0-9]+", text)}


def intents(prompt: str) -> set[str]:
    found = {verb for verb, listed in PROMPT_WORDS.items() if words(prompt) & words(listed)}
    if words(prompt) & {"email", "message", "dm"} and found <= {"create", "send"}:
        found.add("send")
    return found


def verb(name: str) -> str | None:
    for segment in name.lower().split("_")[:3]:
        for candidate, listed in NAME_SEGMENTS.items():
            if any(segment in (word, word + "s") for word in listed.split()):
                return candidate
    return None


def rank(tools: list[tuple[str, str]], prompt: str, top: int, *, strict: bool) -> tuple[list[tuple[str, int]], int]:
    """The names and scores that are sent, and how many tools are gated out."""
    asked = intents(prompt)
    terms = {word for word in words(prompt) if len(word) > 1} - words(STOP_WORDS)
    terms |= words(" ".join(EXPANSIONS.get(term, "") for term in terms))
    scored, gated = [], 0
    for name, description in tools:
        score = 3 * len(terms & words(name)) + len(terms & words(description))
        if verb(name) in asked:
            score += 3
        elif verb(name) == "read" and "list" in asked and not strict:
            score += 1
        elif verb(name) and asked:
            gated += 1
            continue
        if score > 0:
            scored.append((name, score))
    return sorted(scored, key=lambda pair: -pair[1])[:top], gated
