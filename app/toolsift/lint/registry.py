"""Finds the rules, so that adding one takes nothing but writing it."""

import importlib
import pkgutil
from functools import cache

from toolsift.lint import rules
from toolsift.lint.rule import SEVERITIES, Rule


def all_rules() -> list[Rule]:
    """By severity, then by id."""
    return list(_discovered_rules())


@cache
def _discovered_rules() -> tuple[Rule, ...]:
    modules = [
        importlib.import_module(f"{rules.__name__}.{each.name}") for each in pkgutil.iter_modules(rules.__path__)
    ]
    found = {value for module in modules for value in vars(module).values() if isinstance(value, Rule)}
    return tuple(sorted(found, key=lambda rule: (SEVERITIES.index(rule.severity), rule.id)))
