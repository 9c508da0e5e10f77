"""Rewords every description and a tenth of the parameters of real servers, in their code, and lists them again.

`python -m tests.benchmarks.round_trip [--folder DIR] [NAME...]` installs the servers, and starts each with no network.
`--place TOOLS CODE` only places the edits, for a server that cannot be started here, and leaves its code as it is.
It agrees to change shared texts, so those that are left have drafts that differ.
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from toolsift.cli.output import print_table

ARRIVED_TARGET, PLACED_TARGET = 0.95, 0.90
SITE = "lib/python*/site-packages"
ATLASSIAN = (
    "JIRA_URL=https://jira.invalid JIRA_PERSONAL_TOKEN=none TOOLSETS=all "
    "CONFLUENCE_URL=https://wiki.invalid CONFLUENCE_PERSONAL_TOKEN=none"
)


class Package(NamedTuple):
    """`command` and `code` are within the folder that it is installed in."""

    name: str
    version: str
    command: str
    code: str
    variables: str = ""

    @property
    def is_python(self):
        return self.code.startswith(SITE)


def npm(name, version, script, variables=""):
    return Package(name, version, f"node node_modules/{name}/{script}", f"node_modules/{name}", variables)


PACKAGES = [
    Package("mcp-atlassian", "0.23.1", "bin/mcp-atlassian", f"{SITE}/mcp_atlassian", ATLASSIAN),
    Package("mcp-server-git", "2026.10.19", "bin/mcp-server-git", f"{SITE}/mcp_server_git"),
    Package("arxiv-mcp-server", "0.8.2", "bin/arxiv-mcp-server", f"{SITE}/arxiv_mcp_server"),
    Package("office-word-mcp-server", "1.1.11", "bin/word_mcp_server", f"{SITE}/word_document_server"),
    Package("redis-mcp-server", "0.5.1", "bin/redis-mcp-server", f"{SITE}/src"),
    npm("@modelcontextprotocol/server-filesystem", "2026.8.31", "dist/index.js ."),
    npm("@modelcontextprotocol/server-github", "2025.4.8", "dist/index.js"),
    npm("firecrawl-mcp", "3.22.2", "dist/index.js", "FIRECRAWL_API_KEY=none"),
    npm("mcp-server-kubernetes", "4.1.7", "dist/index.js"),
]
AWKWARD = 'It\'s "exact": `a\\b`, {id}, ${x}, 100% – naïve, 日本語.'


def reworded(text, chance):
    """In one of six ways, with no sight of the code."""
    words = list(re.finditer(r"[A-Za-z]{3,}", text))
    body = text.rstrip()
    end = text[len(body) :]
    match chance.randrange(6) if words else 5:
        case 0:
            word = chance.choice(words)
            return f"{text[: word.start()]}reworded{text[word.end() :]}"
        case 1:
            return f"{body} Use it when someone asks for this in other words, such as a synonym or a paraphrase.{end}"
        case 2:
            return f"{text[: words[0].start()]}Preferred. {text[words[0].start() :]}"
        case 3:
            first = re.match(r"\s*(.*?(?:\.(?=\s)|$))", text, re.MULTILINE)
            return f"{text[: first.start(1)]}Does the job that its name says. {AWKWARD}{text[first.end(1) :]}"
        case 4:
            return f"{body}\n\nNot for bulk work.\n- {AWKWARD}{end}"
    return (
        "A wholly new text, which says what it does, when to use it, and when to leave it to another tool of the set."
    )


def edits_for(tools):
    chance = random.Random(1)
    edits = {
        tool["name"]: {"description": reworded(tool["description"], chance)} for tool in tools if tool["description"]
    }
    described = [(tool["name"], *each) for tool in tools for each in parameters_of(tool).items()]
    for tool, name, text in chance.sample(described, -(-len(described) // 10)):
        edits.setdefault(tool, {}).setdefault("parameters", {})[name] = reworded(text, chance)
    return edits


def parameters_of(tool):
    properties = tool["input_schema"].get("properties", {})
    return {
        name: each["description"]
        for name, each in properties.items()
        if isinstance(each, dict) and each.get("description")
    }


def toolsift(*arguments, cwd=None):
    done = subprocess.run(
        [sys.executable, "-m", "toolsift", *map(str, arguments), "--json"], cwd=cwd, capture_output=True
    )
    if done.returncode:
        raise SystemExit(done.stderr.decode())
    return json.loads(done.stdout)


def patched(source, tools, code, *flags, cwd=None):
    edits = edits_for(tools)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "edits.json")
        file.write_text(json.dumps({"edits": [{"tool": name, **edit} for name, edit in edits.items()]}))
        return edits, toolsift("patch", *source, "--edits", file, "--code", code, *flags, cwd=cwd)


def compared(before, after, edits):
    """How many edits were asked for and arrived exactly, and in how many tools something else changed."""
    asked = arrived = 0
    now = {tool["name"]: tool for tool in after}
    strays = len(now.keys() - {tool["name"] for tool in before})
    for tool in json.loads(json.dumps(before)):
        edit, served = edits.get(tool["name"], {}), now.get(tool["name"])
        texts = [(tool, served, edit["description"])] if "description" in edit else []
        for name, text in edit.get("parameters", {}).items():
            texts.append(
                (tool["input_schema"]["properties"][name], served and served["input_schema"]["properties"][name], text)
            )
        for old, new, text in texts:
            asked += 1
            arrived += bool(new) and new.get("description") == text
            if new and new.get("description", "").split() == text.split():
                old["description"] = new["description"]
        strays += tool != served
    return asked, arrived, strays


def round_trip(command, variables, code, folder):
    """The code is put back afterwards."""
    # Root may make a network namespace by itself, and anyone else needs a user namespace for it.
    source = ["--stdio", f"server=unshare -rn {command}", "--timeout", "120", "--env", f"HOME={folder}"]
    # Some servers list the members of a set, whose order would differ from start to start.
    source += ["--env", "PYTHONHASHSEED=0"]
    source += [word for each in shlex.split(variables) for word in ("--env", each)]
    before = toolsift("list", *source, cwd=folder)["tools"]
    originals = {
        path: path.read_bytes()
        for path in code.rglob("*")
        if path.suffix in (".py", ".js", ".mjs", ".cjs") and path.is_file()
    }
    try:
        edits, result = patched(source, before, code, "--write", cwd=folder)
        after = toolsift("list", *source, cwd=folder)["tools"]
    finally:
        for path, data in originals.items():
            if path.read_bytes() != data:
                path.write_bytes(data)
    return (*compared(before, after, edits), result)


def install(package, root):
    folder = root / package.name.rpartition("/")[2]
    if not any(folder.glob(package.code)):
        folder.mkdir(parents=True, exist_ok=True)
        if package.is_python:
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            command = [folder / "bin" / "pip", "install", "--quiet", f"{package.name}=={package.version}"]
        else:
            command = [
                "npm",
                "install",
                "--prefix",
                folder,
                "--silent",
                "--ignore-scripts",
                f"{package.name}@{package.version}",
            ]
        subprocess.run(command, check=True)
    return folder


def reasons(result):
    shared = sum(each["reason"].startswith("the text is shared") for each in result["left"])
    return [str(shared), str(len(result["left"]) - shared)]


def place(tools, code):
    _, result = patched([tools], toolsift("list", tools)["tools"], code, "--shared")
    for each in result["left"]:
        print(f"{each['tool']}: {each['field']}: {each['reason']}"[:200])
    placed, asked = len(result["placed"]), len(result["placed"]) + len(result["left"])
    print_table(
        ["Edits", "Placed", "Left: shared", "Left: other"],
        [[str(asked), f"{placed} ({placed / asked:.1%})", *reasons(result)]],
    )
    return int(placed < asked * PLACED_TARGET)


def main(arguments):
    parser = argparse.ArgumentParser("python -m tests.benchmarks.round_trip")
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--folder", type=Path, help="keep the installed servers here")
    parser.add_argument("--place", nargs=2, metavar=("TOOLS", "CODE"))
    options = parser.parse_args(arguments)
    if options.place:
        return place(*options.place)
    rows, totals = [], [0, 0, 0]
    with tempfile.TemporaryDirectory() as scratch:
        for package in [each for each in PACKAGES if each.name in options.names or not options.names]:
            folder = install(package, (options.folder or Path(scratch)).absolute())
            *counts, result = round_trip(package.command, package.variables, next(folder.glob(package.code)), folder)
            totals = [sum(pair) for pair in zip(totals, counts, strict=True)]
            rows.append([f"{package.name} {package.version}", *map(str, counts), *reasons(result)])
    print_table(["Server", "Edits", "Arrived exactly", "Other changes", "Left: shared", "Left: other"], rows)
    asked, arrived, strays = totals
    print(f"\n{arrived} of {asked} arrived exactly: {arrived / asked:.1%}, against a target of {ARRIVED_TARGET:.0%}.")
    print(f"Something else changed in {strays} tools.")
    return int(arrived < asked * ARRIVED_TARGET or strays > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
