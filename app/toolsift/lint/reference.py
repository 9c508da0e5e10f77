"""Writes the rule reference: `python -m toolsift.lint.reference > docs/rules.md`."""

import json
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from toolsift.lint.linter import all_rules
from toolsift.lint.rule import Rule

_LONGEST_EXAMPLE = 400
_MOST_TOOLS_SHOWN = 3
_INTRODUCTION = """# Lint rules

This page is generated from the rules by `python -m toolsift.lint.reference > docs/rules.md`.
Every example runs as a test, on all hosts. Long examples are cut at `…`.

| Severity | Meaning |
|---|---|
| error | One of your hosts rejects the tool. `toolsift lint` exits with 1. |
| warning | The tool is likely to be missed, confused or misused. |
| advice | All the rest. `toolsift lint` counts it, and lists it with `--advice`. |

A rule has a usual severity, and a single finding may have another. `--off RULE` switches a rule off.
"""


def reference() -> str:
    rules = all_rules()
    index = ["| Rule | Severity | Finds |", "|---|---|---|"]
    index += [f"| [`{rule.id}`](#{rule.id}) | {rule.severity} | {rule.title} |" for rule in rules]
    return "\n\n".join([_INTRODUCTION.strip(), "\n".join(index), *map(_section, rules)]) + "\n"


def _section(rule: Rule) -> str:
    parts = [f"## {rule.id}", f"**{rule.title}** ({rule.severity})", f"{rule.why} {rule.remedy}"]
    for label, tools in (("Draws a finding:", rule.bad), ("Draws none:", rule.good)):
        if tools:
            parts += [label, _example(tools)]
    return "\n\n".join(parts)


def _example(tools: Sequence[Mapping[str, Any]]) -> str:
    lines = [_visible(json.dumps(tool, ensure_ascii=False)) for tool in tools[:_MOST_TOOLS_SHOWN]]
    lines = [line if len(line) <= _LONGEST_EXAMPLE else f"{line[:_LONGEST_EXAMPLE]}…" for line in lines]
    if len(tools) > _MOST_TOOLS_SHOWN:
        lines.append(f"… and {len(tools) - _MOST_TOOLS_SHOWN:,} more")
    return "\n".join(["```json", *lines, "```"])


def _visible(line: str) -> str:
    return "".join(character if character.isprintable() else json.dumps(character)[1:-1] for character in line)


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
