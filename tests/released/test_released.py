"""What Toolsift 0.1.0 wrote and answered, which every later release must still read and answer.

The files in `recorded` came from 0.1.0 (commit c55cf41) and are never recorded again: a failure here is a broken
promise. Each entry holds the command that gave it, run in a copy of `samples`. The tools are invented. 0.1.0 itself
wrote the projects, suites, edits, profile, transcripts, recovery files and settings, and exported.json.

A later release may add fields, so an object may gain keys. Where more than that may change, a recording has a mark:

    "<text>"                prose, which may be reworded but not left empty
    "<number>", "<any>"     a value that differs between runs or releases
    {"<includes>": [...]}   a list that may gain entries, in any order

A result that was wrong may be struck out, and is never replaced. One is: `why` offered a word on one prompt's evidence.

Only the command line, `import toolsift` and the window's stable object names are used, so no redesign needs an edit.
"""

import inspect
import io
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from xml.etree import ElementTree

import pytest

import toolsift
from toolsift.__main__ import main

HERE = Path(__file__).parent


def recorded(name):
    return json.loads((HERE / "recorded" / f"{name}.json").read_text("utf-8"))


COMMANDS, FLAGS, API, LIVE = map(recorded, ("commands", "flags", "api", "live"))


def differences(old, new, at="$"):
    """Each way in which `new` has lost or changed something of the recording `old`."""
    if isinstance(old, dict) and "<includes>" in old and isinstance(new, list):
        for entry in old["<includes>"]:
            if all(any(differences(entry, each)) for each in new):
                yield f"{at} has lost {entry}"
    elif isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from differences(value, new[key], f"{at}.{key}") if key in new else [f"{at}.{key} is gone"]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{at}[{index}]")
    elif not same_value(old, new):
        yield f"{at} was {old!r} and is {new!r}"


def same_value(old, new):
    is_number = isinstance(new, int | float) and not isinstance(new, bool)
    if old == "<any>":
        return True
    if old == "<text>":
        return isinstance(new, str) and bool(new.strip())
    if old == "<number>":
        return is_number
    if type(old) in (int, float):
        return is_number and new == pytest.approx(old)
    return type(old) is type(new) and old == new


def assert_kept(old, new):
    found = list(differences(old, new))
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("old", "added_to", "broken"),
    [
        ({"a": 1}, {"a": 1.0, "b": 2}, {"b": 2}),
        ([1, 2], [1, 2], [2, 1]),
        ([{}], [{"a": 1}], [{}, {}]),
        ({"<includes>": [1, 2]}, [2, 3, 1], [1, 3]),
        ("<text>", "Other words.", ""),
        (True, True, 1),
    ],
)
def test_the_comparison_allows_additions_and_nothing_else(old, added_to, broken):
    assert not list(differences(old, added_to))
    assert list(differences(old, broken))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Works in a copy of the samples, away from the user's own folders."""
    folder = shutil.copytree(HERE / "samples", tmp_path / "samples").resolve()
    monkeypatch.chdir(folder)
    for kind in ("config", "data", "cache", "state"):
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(tmp_path / kind))
    # The samples' local server names these in place of paths.
    monkeypatch.setenv("SAMPLE_PYTHON", sys.executable)
    monkeypatch.setenv("SAMPLE_FOLDER", str(folder))
    # So that no result depends on whether a model has been downloaded.
    monkeypatch.setenv("TOOLSIFT_EMBEDDING_MODEL", "nobody/no-model")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return folder


# The command line


def element_as_data(element):
    return {"tag": element.tag, **element.attrib, "children": [element_as_data(child) for child in element]}


def file_as_data(path):
    text = path.read_text("utf-8")
    if path.suffix == ".xml":
        return element_as_data(ElementTree.fromstring(text))
    if path.suffix == ".patch":
        return [line for line in text.splitlines() if line.startswith(("+", "-"))]
    return json.loads(text) if path.suffix in (".json", ".sarif") else text.splitlines()


def result_of(arguments, status, out, err):
    """A finished command in the form of a recording. A file that it writes is called `out`, with any suffix."""
    result = {"status": status}
    if status == 2:
        return result | {"stdout": out, "stderr": err}
    if arguments[0] == "rank":
        result["lines"] = [json.loads(line) for line in out.splitlines()]
    elif {"--json", "--as"} & set(arguments):
        result["json"] = json.loads(out)
    for name in arguments:
        if name.startswith("out."):
            result["file"] = file_as_data(Path(name))
    return result


@pytest.fixture
def run(capfd, monkeypatch):
    def run(*arguments):
        if "-" in arguments:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path("shop.json").read_bytes())))
        capfd.readouterr()
        status = main([each.replace("@PYTHON@", Path(sys.executable).as_posix()) for each in arguments])
        return result_of(arguments, status, *capfd.readouterr())

    return run


@pytest.mark.parametrize("entry", COMMANDS, ids=lambda entry: " ".join(entry["command"]))
def test_a_command_gives_what_it_gave(entry, run):
    assert_kept(entry["result"], run(*entry["command"]))


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(command, capfd):
    assert main([*command.split()[1:], "--help"]) == 0
    assert set(FLAGS[command]) <= set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", capfd.readouterr().out))


def test_findings_that_were_off_or_waived_stay_out(run):
    # A recording cannot say this, since its findings may be added to.
    findings = run("lint", "team.toolsift", "--off", "name-without-verb", "--json")["json"]["findings"]
    assert not {"description-vague", "name-without-verb"} & {each["rule"] for each in findings}
    assert ("undescribed-parameter", "list_orders") not in [(each["rule"], each["tool"]) for each in findings]


def test_the_version_is_printed(capfd):
    assert main(["--version"]) == 0
    assert capfd.readouterr().out.split() == ["toolsift", toolsift.__version__]


def test_apply_leaves_the_rest_of_a_file_as_it_was(folder):
    (folder / "one.json").write_text('{"edits": [{"tool": "refund", "description": "Pays back."}]}')
    assert main(["apply", "shop.json", "--edits", "one.json", "--output", "out.json"]) == 0
    expected = (folder / "shop.json").read_bytes().replace(b"Reverses a charge.", b"Pays back.")
    assert (folder / "out.json").read_bytes() == expected


def test_a_report_has_the_projects_notes_prompt_and_drafts(folder):
    assert main(["report", "team.toolsift", "--live", "runs", "--output", "out.html"]) == 0
    page = (folder / "out.html").read_text("utf-8")
    for words in ("Ask Ines before renaming.", "give the customer their money back", "find_plants", "scripted-model"):
        assert words in page


def test_the_self_test_passes():
    # It has no --json. A process of its own, since it starts Qt.
    finished = subprocess.run(
        [sys.executable, "-m", "toolsift", "self-test"],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
        timeout=180,
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr


# Live runs


class ScriptedModel(BaseHTTPRequestHandler):
    """Lists the orders whatever the prompt is, searching for the tool first if it must."""

    def do_POST(self):
        self.server.requests += 1
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        moves = [("list_orders", {"status": "open"})]
        if "list_orders" not in [tool["function"]["name"] for tool in body["tools"]]:
            moves = [
                ("tool_search", {"query": "list orders"}),
                ("tool_call", {"name": "list_orders", "arguments": {"status": "open"}}),
            ]
        made = sum(each["role"] == "tool" for each in body["messages"])
        message = {"role": "assistant", "content": "Done."}
        if made < len(moves):
            function = {"name": moves[made][0], "arguments": json.dumps(moves[made][1])}
            message |= {"content": None, "tool_calls": [{"id": f"c{made}", "type": "function", "function": function}]}
        reply = {"choices": [{"message": message}], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with HTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        server.requests, server.url = 0, f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_live_run_gives_and_writes_what_it_did(model, run, folder):
    assert_kept(LIVE["result"], run(*LIVE["command"], "--base-url", model.url, "--out", "fresh"))
    assert_kept(LIVE["files"], {path.name: file_as_data(path) for path in (folder / "fresh").glob("*.json")})


def test_a_released_folder_of_transcripts_resumes_with_nothing_run_again(model, run, folder):
    for path in (folder / "runs").iterdir():
        path.write_text(path.read_text("utf-8").replace("@ENDPOINT@", model.url), "utf-8")
    assert_kept(LIVE["result"], run(*LIVE["command"], "--base-url", model.url, "--out", "runs"))
    assert model.requests == 0


# The Python API


def api_objects():
    catalogue = toolsift.load("shop.json")
    selector = toolsift.Selector(catalogue)
    ranking = selector.select("list my open orders")
    hit = ranking.ranked[0]
    return {"Catalogue": catalogue, "Tool": hit.tool, "Selector": selector, "Ranking": ranking, "Hit": hit}


def parameters_of(name):
    function = toolsift
    for part in name.split("."):
        function = getattr(function, part)
    return [
        {"name": each.name, "kind": each.kind.name, "required": each.default is each.empty}
        for each in inspect.signature(function).parameters.values()
    ]


def attributes(thing, names):
    return {name: getattr(thing, name) for name in names.split()}


def tool_as_data(tool):
    names = "name description input_schema source title annotations raw parameters definition estimated_tokens"
    return attributes(tool, names)


def hit_as_data(hit):
    return attributes(hit, "name stage rank score components reason") | {"json": hit.to_json()}


def ranking_as_data(ranking):
    return attributes(ranking, "prompt profile verbs fallback gated") | {
        "tools": [tool.name for tool in ranking.tools],
        "ranked": [hit_as_data(hit) for hit in ranking.ranked],
        "json": ranking.to_json(),
    }


def api_results():
    catalogue = toolsift.load("shop.json", Path("couriers.yaml"))
    ranking = toolsift.Selector(catalogue).select("list my open orders", top=2)
    definitions = [{"type": "function", "function": {"name": "water", "description": "Waters the plants."}}]
    entries = json.loads(Path("edits.json").read_text("utf-8"))["edits"]

    def money_back(profile, **more):
        return ranking_as_data(toolsift.Selector(catalogue, profile, **more).select("money back for an order", 3))

    results = {
        "profiles": toolsift.profiles(),
        "length": len(catalogue),
        "tools": [tool_as_data(tool) for tool in catalogue],
        "sources": [[source.name, len(source.tools)] for source in catalogue.sources],
        "found": catalogue.find("couriers/getParcel").name,
        "problems": [attributes(each, "source message") for each in toolsift.load("flawed.json").problems],
        "project": [[tool.source, tool.name, tool.description] for tool in toolsift.load("team.toolsift").tools],
        "ranking": ranking_as_data(ranking),
        "explained": [hit_as_data(ranking.explain(tool.name)) for tool in catalogue],
        "profile file": money_back(Path("gateway.toml")),
        "edits file": money_back("sift", edits="edits.json"),
        "edits entries": money_back("sift", edits=entries),
        "definitions": [tool.raw for tool in toolsift.Selector(definitions, "sift").select("water plants").tools],
    }
    return json.loads(json.dumps(results))


def test_the_public_names_remain():
    assert set(API["names"]) <= set(toolsift.__all__)
    assert [name for name in API["names"] if not hasattr(toolsift, name)] == []


@pytest.mark.parametrize("name", API["attributes"])
def test_an_object_keeps_its_class_and_attributes(name):
    thing = api_objects()[name]
    assert isinstance(thing, getattr(toolsift, name))
    assert [each for each in API["attributes"][name] if not hasattr(thing, each)] == []


@pytest.mark.parametrize("name", API["signatures"])
def test_a_call_that_worked_still_fits(name):
    old, new = API["signatures"][name], {each["name"]: each for each in parameters_of(name)}
    for place, was in enumerate(old):
        now = new[was["name"]]
        assert now["kind"] == was["kind"]
        assert was["required"] or not now["required"]
        assert was["kind"] == "KEYWORD_ONLY" or list(new).index(was["name"]) == place
    added = [each for each in new.values() if each["name"] not in [was["name"] for was in old]]
    assert [each for each in added if each["required"] and not each["kind"].startswith("VAR_")] == []


def test_the_api_gives_what_it_gave():
    assert_kept(API["results"], api_results())


@pytest.mark.parametrize(
    "call",
    [
        lambda: toolsift.load("missing.json"),
        lambda: toolsift.Selector("shop.json"),
        lambda: toolsift.Selector(toolsift.load("shop.json"), "no-such-host"),
        lambda: toolsift.Selector(toolsift.load("shop.json"), edits=[{"tool": "missing", "remove": True}]),
        lambda: toolsift.Selector(toolsift.load("shop.json")).select("orders").explain("missing"),
    ],
    ids=["file", "path for tools", "profile", "edit", "tool"],
)
def test_bad_input_raises_the_public_error(call):
    with pytest.raises(toolsift.ToolsiftError, match=r"\w"):
        call()


# The window, which alone reads the settings and recovery files

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, XDG variables do not move the user's folders")
SETTINGS = "config/toolsift/toolsift.ini"
# A recovery file is named for its process and when that started. No running process started in 2001.
RECOVERY = "state/toolsift/recovery/4242-1000000000-0a1b2c3d.recovery"


def install(folder, sample, place):
    path = folder.parent / place
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((folder / sample).read_bytes().replace(b"@FOLDER@", bytes(folder)))
    return path


def seen_in_window(folder, *arguments, **steps):
    """What window_driver.py saw, in a process of its own since Qt reads the user's folders only once."""
    screen = {"name": "large", "x": 0, "y": 0, "width": 1920, "height": 1080, "logicalDpi": 96, "dpr": 1}
    (folder / "screens.json").write_text(json.dumps({"screens": [screen]}))
    finished = subprocess.run(
        [sys.executable, HERE / "window_driver.py", json.dumps(steps), *arguments],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def assert_commands_give_what_they_gave(project, run):
    entries = [each for each in COMMANDS if project in each["command"] and "--allow-server" not in each["command"]]
    assert entries
    for entry in entries:
        assert_kept(entry["result"], run(*entry["command"]))


@on_linux
def test_the_settings_bring_back_the_look_the_memories_and_the_last_project(folder):
    settings = install(folder, "settings.ini", SETTINGS)
    seen = seen_in_window(folder, tools=["refund"])
    assert "team" in seen["title"]
    assert seen["prompt"] == "give the customer their money back"
    assert seen["drafts"] == {"refund": "Gives a customer their money back."}
    assert seen["is_dark"]
    assert seen["size"] == [1412, 834]
    for remembered in ("couriers.yaml", "which ferns like shade", "gateway"):
        assert any(remembered in text for text in seen["offered"]), remembered
    # Only a dialog shows the model, so it is enough that it is not lost.
    assert "remembered-model" in settings.read_text("utf-8")


@on_linux
def test_the_settings_can_start_with_the_sample_in_a_light_window(folder):
    settings = install(folder, "settings.ini", SETTINGS)
    settings.write_text(settings.read_text().replace("start=project", "start=sample").replace("=dark", "=light"))
    seen = seen_in_window(folder)
    assert "team" not in seen["title"]
    assert seen["prompt"] != "give the customer their money back"
    assert not seen["is_dark"]


@on_linux
def test_a_server_that_was_agreed_to_is_listed_with_no_question(folder):
    install(folder, "settings.ini", SETTINGS)
    # The project's snapshot lacks this tool, so only the server can have supplied it.
    seen = seen_in_window(folder, "review.toolsift", keys=["F5"], tools=["move_pots", "list_orders"])
    # The second is a rejected draft, which is kept to be looked at.
    assert seen["drafts"] == {"move_pots": "Moves pots to another shelf.", "list_orders": "Rejected words."}


@on_linux
def test_untitled_work_is_recovered(folder):
    install(folder, "untitled.recovery", RECOVERY)
    seen = seen_in_window(folder, tools=["refund", "water_bed"])
    assert seen["prompt"] == "water the ferns"
    # One is of a file, and one of a paste that only the recovery file holds.
    assert seen["drafts"] == {"refund": "The last words before the crash.", "water_bed": "Waters the ferns."}
    assert seen["is_modified"]


@on_linux
def test_a_projects_unsaved_work_is_recovered_and_saves_with_nothing_lost(folder, run):
    install(folder, "team.recovery", RECOVERY)
    seen = seen_in_window(folder, keys=["Ctrl+S"], tools=["refund"])
    assert "team" in seen["title"]
    assert seen["drafts"] == {"refund": "Gives a customer their money back."}
    assert not seen["is_modified"]
    # The unsaved change was a line of the notes. No command prints the others, whatever format they are now in.
    saved = (folder / "team.toolsift").read_text("utf-8")
    for words in (
        "Typed just before the crash.",
        "Ask Ines before renaming.",
        "Agreed on Tuesday.",
        "accepted",
        "Changed by a colleague after this draft began.",
        "Old orders, unchecked.",
        "smoke",
        "A-17",
        "${TICKETS_AUTHORIZATION}",
        "https://tickets.invalid/mcp",
        "https://later.invalid/mcp",
        "${projectFolder}/stock_server.py",
    ):
        assert words in saved
    assert_commands_give_what_they_gave("team.toolsift", run)
