"""Finds and reads profiles."""

import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Any

from toolsift.errors import ToolsiftError
from toolsift.ranking.profile import Profile
from toolsift.resources import resource
from toolsift.validation import validated
from toolsift.wording import did_you_mean

DEFAULT_PROFILE = "verb-gate"


@cache
def builtin_ids() -> tuple[str, ...]:
    ids = (path.stem for path in resource("profiles").glob("*.toml"))
    return tuple(sorted(ids, key=lambda name: (not name.startswith(DEFAULT_PROFILE), name)))


def builtin_profiles() -> list[Profile]:
    return [load_profile(name) for name in builtin_ids()]


@cache
def load_profile(name: str) -> Profile:
    return validated(Profile, _builtin_settings(name))


def _builtin_settings(name: str) -> dict[str, Any]:
    if name not in builtin_ids():
        raise ToolsiftError(
            f"There is no profile called {name}.{did_you_mean(name, builtin_ids())} "
            f"The profiles are: {', '.join(builtin_ids())}."
        )
    settings = tomllib.loads(resource("profiles", f"{name}.toml").read_text(encoding="utf-8"))
    parent = settings.pop("extends", None)
    return merged(_builtin_settings(parent) if parent else {}, {"id": name, **settings})


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if nested else value
    return result
