"""Any input gives a result or a ToolsiftError. For a longer search: pytest --hypothesis-profile thorough

`guided.py` runs the same tests with coverage to steer by.
"""

import io
import json
import re
import shlex
import tempfile
import zipfile
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.code.placing import patch_of, write_files
from tests.code.test_idioms import DESCRIPTION, PARAMETER, examples
from tests.faults.mutations import ODD_TEXTS, TARGETS, fuzzed
from tests.importing.inputs import chat, executed, export, imported, lines, searched, used, user, write_workbook
from tests.live.runs import SAMPLES, call, run_of, search
from tests.support import definition, project_of, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.edits import apply_edits, load_edits, parse_edits
from toolsift.catalogue.file_loading import load_file
from toolsift.catalogue.loading import load_text
from toolsift.catalogue.readers.syntax import yaml_events
from toolsift.catalogue.readers.syntax.yaml import parse_yaml
from toolsift.catalogue.schema_check import schema_problems
from toolsift.catalogue.snapshot import snapshot_text
from toolsift.catalogue.source import LocalServer, RemoteServer
from toolsift.cli.commands.live_report import print_report, report_json
from toolsift.errors import ReadError, ToolsiftError
from toolsift.hosts.registry import host_of
from toolsift.importing.proposals import with_proposals
from toolsift.importing.rewordings import read_rewordings
from toolsift.importing.tool_names import ToolFinder
from toolsift.io import csv_text, files, json_stream
from toolsift.io.json_text import parse_json
from toolsift.io.plain_models import as_data
from toolsift.io.resources import resource
from toolsift.lint.linter import Linter, lint
from toolsift.lint.settings import LintSettings
from toolsift.live.apis.protocol import ModelRequest, ToolResult
from toolsift.live.client import ChatClient
from toolsift.live.endpoints import Endpoint
from toolsift.live.folder import load_transcript
from toolsift.live.results import timeline
from toolsift.live.searches import with_searches
from toolsift.project import arguments
from toolsift.project.contents import Contents
from toolsift.project.format import ProjectPaths, StoredProject, project_document
from toolsift.project.hosts import Hosts
from toolsift.project.project import Project
from toolsift.ranking.profile_files import builtin_profiles, load_profile
from toolsift.ranking.ranker import Ranker
from toolsift.shipping.write_back import rewrite
from toolsift.suite.case import Case
from toolsift.suite.files import load_suite, parse_suite, suite_text
from toolsift.suite.verdict import evaluate

PROMPT = "List the mail in my inbox and send a reply"
SCHEMA = {
    "type": "object",
    "properties": {
        "q": {"type": "string", "description": "Words", "pattern": "^a+$", "default": "a"},
        "kind": {"anyOf": [{"enum": ["new", "old"]}, {"type": "null"}]},
        "to": {"type": "array", "items": {"$ref": "#/$defs/who"}},
    },
    "required": ["q"],
    "$defs": {"who": {"type": "object", "properties": {"age": {"type": "integer", "minimum": 0}}}},
}
HEAD = {"name": "list_mail", "description": "Lists mail."}
TOOLS = [HEAD | {"inputSchema": SCHEMA, "annotations": {"readOnlyHint": True}}, definition("send_mail", "Sends.")]
BODY = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Mail"}}}}
QUERY = {"name": "q", "in": "query", "required": True, "description": "Words", "schema": {"type": "string"}}
OPENAPI = {
    "openapi": "3.0.0",
    "info": {"title": "Mail"},
    "paths": {
        "/mail": {
            "parameters": [{"$ref": "#/components/parameters/q"}],
            "get": {"operationId": "list_mail", "summary": "Lists mail.", "parameters": [QUERY]},
            "post": {"operationId": "send_mail", "requestBody": BODY},
        }
    },
    "components": {"parameters": {"q": QUERY}, "schemas": {"Mail": {"allOf": [SCHEMA], "nullable": True}}},
}
SWAGGER_INPUTS = [{"name": "q", "in": "query", "type": "string"}, {"name": "b", "in": "body", "schema": SCHEMA}]
ARGUMENT = {"type": "named", "name": "-e", "value": "{a}", "isRequired": True, "variables": {"a": {"default": "b"}}}
PACKAGE = {"registryType": "oci", "identifier": "a", "version": "1", "transport": {"type": "stdio"}}
PACKAGE |= {"runtimeArguments": [ARGUMENT], "environmentVariables": [ARGUMENT]}
REMOTE = {"url": "http://a.invalid", "oauth": {"clientId": "a", "scopes": ["b"]}, "env_http_headers": {"A": "B"}}
DOCUMENTS = [
    TOOLS,
    {"jsonrpc": "2.0", "result": {"tools": TOOLS, "instructions": "Mail."}},
    {"tools": [{"type": "function", "function": HEAD | {"parameters": SCHEMA}}]},
    {"tools": [{"functionDeclarations": [HEAD | {"parameters": SCHEMA}]}]},
    {"toolConfig": {"tools": [{"toolSpec": HEAD | {"inputSchema": {"json": SCHEMA}}}]}},
    OPENAPI,
    {"swagger": "2.0", "paths": {"/": {"put": {"operationId": "list_mail", "parameters": SWAGGER_INPUTS}}}},
    [
        HEAD | {"args": SCHEMA["properties"]},
        {"Name": "send_mail", "desc": "Sends.", "args_schema": {"to": "str (Who)"}},
    ],
    [HEAD | {"kind": "tool", "parameters": [QUERY], "templateParameters": [QUERY | {"name": "r"}]}, {"kind": "source"}],
    # Only read: nothing here starts or reaches a server.
    {
        "name": "a/b",
        "packages": [PACKAGE],
        "remotes": [{"url": "http://{a}.invalid", "variables": {"a": {}}, "headers": [ARGUMENT]}],
    },
    {
        "mcp": {
            "a": {"command": ["none", "{env:A}"], "env_vars": ["A"], "envFile": "e", "includeTools": ["a"]},
            "b": REMOTE,
        }
    },
    {"mcpServers": {"a": {"command": "none", "args": ["b"], "env": {"K": "v"}}, "b": {"url": "http://a.invalid"}}},
]
TEXTS = [
    "\n".join(map(json.dumps, TOOLS)),
    f"// Mail\n{json.dumps(TOOLS, indent=1)}",
    f"Here:\n```json\n{json.dumps(TOOLS)}\n```\n",
    f"event: message\ndata: {json.dumps({'result': {'tools': TOOLS}})}\n\n",
    f"tools = {TOOLS!r}",
    "[Tool(name='list_mail', description='Lists mail.', inputSchema={'type': 'object'})]",
    'name,description,parameters\nlist_mail,"Lists, mail.","{""properties"":{""q"":{}}}"\nsend_mail,Sends.,\n',
    "name\tdescription\r\nlist_mail\tLists mail.\r\nsend_mail\tSends.\r\n",
    "| name | description |\n|---|---|\n| list_mail | Lists mail. |\n",
    "---\nname: list_mail\ndescription: >\n  Lists mail.\nwhen_to_use: Daily.\n---\n# Mail\n\nRead it.\n",
    '[[tools]]\nname = "list_mail"\ndescription = "Lists mail."\n[mcp_servers.a]\ncommand = "none"\n',
    "[{“name”: “list_mail”, “description”: “Lists mail.”}]",
    "tools:\n- name: list_mail # Ours\n  description: >\n    Lists mail.\n  inputSchema: &s\n    properties:\n"
    "      q: {type: string, description: 'Words'}\n- name: send_mail\n  inputSchema:\n    <<: *s\n",
]
EDITS = [
    {"tool": "list_mail", "description": "Lists the inbox.", "parameters": {"q": "A search"}},
    {"tool": "list_mail", "source": "mail", "occurrence": 1, "name": "find_mail", "input_schema": SCHEMA},
    {"tool": "send_mail", "remove": True},
    {"tool": "mail/ping", "add": True, "description": "Pings."},
]
CASE = {"id": "a", "prompt": PROMPT, "expected": ["list_mail"], "outranks": [["list_mail", "send_mail"]], "top": 2}
SUITES = [
    [CASE, {"prompt": "Send", "any_of": ["mail/send_mail"], "never": "list_mail", "results": {"send_mail": {"a": 1}}}],
    {"cases": [CASE | {"queries": ["mail"], "tags": ["x"], "core": ["send_mail"]}]},
    f"{json.dumps(CASE)}\n{json.dumps(CASE)}\n",
    "cases:\n- prompt: List mail\n  expected: [list_mail]\n  top: 3\n- prompt: 'Send'\n  never: list_mail\n",
    'prompt,expected,outranks,top,results\n"List, mail",list_mail;send_mail,list_mail > send_mail,2,"{""a"":1}"\n',
    "| prompt | expected |\n|---|---|\n| List mail | list_mail |\n",
    "List mail\tlist_mail\nSend it\n",
]
HOSTS = [profile for profile in builtin_profiles() if not profile.meaning]
PROFILES = [
    *(as_data(host) for host in HOSTS),
    *(resource("profiles", f"{host.id}.toml").read_text(encoding="utf-8") for host in HOSTS[:4]),
    'format = 1\nextends = "verb-gate"\ntop = 3\n[fields]\nname = 2.5\n[query.expand]\nmail = "inbox"\n',
]
MAIL = DraftedCatalogue(Catalogue([source_of("mail", *TOOLS)]))
WRITERS = (json.dumps, partial(json.dumps, indent=2, ensure_ascii=False))


def sample_project():
    sources = (
        *MAIL.base.sources,
        replace(source_of("near", pay="Pays."), address=LocalServer("none", ("a",), "", (("K", "${K}"),))),
        replace(source_of("far", bill="Bills."), address=RemoteServer("http://a.invalid/mcp")),
    )
    drafts = apply_edits(MAIL, parse_edits(EDITS))
    contents = Contents(sources, frozenset({"far"}), drafts=drafts, cases=(Case(**CASE),), notes="One\ntwo")
    project = StoredProject(contents, Hosts(host_of(HOSTS[0]), {"verbs.gate": False, "top": 3}), PROMPT)
    document = json.loads(json.dumps(project_document(project, ProjectPaths.beside(resource("a.toolsift")))))
    document["sources"].append({"name": "file", "file": "absent.json"})
    return document | {"lint": {"targets": ["openai"], "off": ["near-twin"]}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def written(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding, "backslashreplace"))
    return path


def use(drafted, folder):
    """What was accepted must work everywhere, with no error of any kind."""
    json.dumps(json.loads(snapshot_text(drafted.applied.sources)), allow_nan=False)
    for tool in drafted.applied:
        list(schema_problems(tool.input_schema))
    for host in ("verb-gate", "sift"):
        Ranker(drafted, load_profile(host)).select(PROMPT)
    assert not Linter().run(drafted, LintSettings()).failures
    project_of(drafted).save(folder / "saved.toolsift")
    Project.open(folder / "saved.toolsift")


@fuzzed([*DOCUMENTS, *TEXTS], WRITERS, encoding=["utf-8", "utf-16", "cp1252"])
@example(text=json.dumps(OPENAPI | {"paths": {"/": {"$ref": "\ud800"}}}), encoding="utf-8")
def test_source_files(folder, text, encoding):
    try:
        sources = load_file(written(folder / "mail.json", text, encoding)).sources
    except ToolsiftError:
        return
    use(DraftedCatalogue(Catalogue(sources)), folder)


@fuzzed([*DOCUMENTS, *TEXTS, *TEXTS], (json.dumps, repr))
@example(text=f"[{{'name': 'a', 'inputSchema': {{'type': 'object', 'default': 0x{'f' * 5000}}}}}]")
@example(text=json.dumps([HEAD | {"inputSchema": json.loads('{"not":' * 190 + "{}" + "}" * 190)}]))
def test_pasted_text(folder, text):
    try:
        sources = load_text(text, "pasted", "the clipboard").sources
    except ToolsiftError:
        return
    use(DraftedCatalogue(Catalogue(sources)), folder)


PART = {
    "get": {"$ref": "#/x-list"},
    "x-list": OPENAPI["paths"]["/mail"]["get"],
    "parameters": [{"$ref": "api.json#/components/parameters/q"}],
}
PART["post"] = {"summary": "Send", "requestBody": {"content": {"a": {"schema": {"allOf": [{"$ref": "#/x-mail"}]}}}}}
PART["x-mail"] = {"title": "Mail", "properties": {"q": {"readOnly": True}, "again": {"$ref": "part.json#/x-mail"}}}


@fuzzed([PART], WRITERS, naming=["ids", "fastmcp"], edit=EDITS)
def test_a_part_of_a_specification(folder, text, naming, edit):
    written(folder / "part.json", text)
    spec = json.dumps(OPENAPI | {"paths": {"/mail": {"$ref": "part.json"}}})
    with suppress(ToolsiftError):
        drafted = DraftedCatalogue(Catalogue(load_file(written(folder / "api.json", spec), naming).sources))
        use(drafted, folder)
        rewrite(drafted.base.sources, apply_edits(drafted, parse_edits([edit])))


@given(data=st.binary(max_size=40))
def test_bytes(data):
    with suppress(ToolsiftError):
        files.decode(data)


@fuzzed(SUITES, WRITERS, suffix=["", "", "", ".txt", ".jsonl", ".yaml", ".csv"])
@example(text=r"""[{'prompt': 'a', 'top': 0, 'b': r"\UFFFFFFFF"}]""", suffix="")
@example(text='%YAML 1.3\n---\n```json\n[{"prompt": "a", "top": 0}]\n```', suffix=".json")
def test_suites(folder, text, suffix):
    try:
        cases = load_suite(written(folder / f"suite{suffix}", text)) if suffix else parse_suite(text)
    except ToolsiftError:
        return
    evaluate(Ranker(MAIL, HOSTS[0]), cases)
    for name in ("saved.jsonl", "saved.yaml"):
        written(folder / name, suite_text(folder / name, cases))
    with suppress(ToolsiftError):  # CSV cannot hold every character, and says so.
        suite_text(folder / "saved.csv", cases).encode()


@fuzzed([EDITS, {"edits": EDITS[1:]}], WRITERS)
def test_edits(folder, text):
    try:
        drafts = load_edits(written(folder / "edits.json", text), MAIL)
    except ToolsiftError:
        return
    use(DraftedCatalogue(MAIL.base, drafts), folder)


@fuzzed([sample_project()], WRITERS)
@example(text=json.dumps(sample_project() | {"sources": [{"name": "a", "file": "\ud800"}]}))
def test_projects(folder, text):
    try:
        project = Project.open(written(folder / "work.toolsift", text))
    except ToolsiftError:
        return
    project.rankers.drafted.select(PROMPT)
    lint(project.catalogue)
    project.save(folder / "saved.toolsift")
    Project.open(folder / "saved.toolsift")


@fuzzed(PROFILES, WRITERS)
@example(text=f"format{'.a' * 1500} = 1")
@example(text=f"format = 0x{'f' * 5000}")
@example(text=f"extends = 'sift'\ntop = 0x{'f' * 5000}")
@example(text=json.dumps({"extends": "codex", "query": {"stop_words": "\ud800"}}))
def test_profiles(folder, text):
    try:
        profile = load_profile(written(folder / "own.toml", text))
    except ToolsiftError:
        return
    if not profile.meaning:  # That would look for a model.
        Ranker(MAIL, profile).select(PROMPT)
    Project(StoredProject(hosts=Hosts(host_of(profile), own=(profile,)))).save(folder / "saved.toolsift")


@fuzzed(
    [*DOCUMENTS[:-3], *TEXTS],
    WRITERS,
    edit=[*EDITS, {"tool": "list_mail", "name": "find_mail"}],
    odd=ODD_TEXTS,
)
@example(text=f'event: a", "b": {{"c\ndata: {json.dumps({"result": {"tools": TOOLS}})}\n\n', edit=EDITS[3], odd="")
@example(text=TEXTS[-1].replace("name: list", "name:\xa0 list"), edit=EDITS[2], odd="")
def test_write_back(folder, text, edit, odd):
    with suppress(ToolsiftError):
        sources = load_file(written(folder / "mail.json", text)).sources
        edits = parse_edits([edit | {"description": f"Finds{odd}mail{odd}"}])
        rewrite(sources, apply_edits(DraftedCatalogue(Catalogue(sources)), edits))


IMPORTED = [
    [user("a"), searched("b"), used("mcp__mail__list_mail", isSidechain=True)],
    [
        {"type": "event_msg", "payload": {"type": "user_message", "message": "a"}},
        {"type": "function_call", "name": "b"},
    ],
    export(chat("1", "a"), executed("1", "list_mail")),
    {"eval_cases": [{"eval_id": "a", "conversation": [{"user_content": {"parts": [{"text": "a"}]}}]}]},
    {"prompts": ["{{a}}"], "tests": [{"vars": {"a": ["b"]}, "assert": [{"type": "tool-call-f1", "value": ["c"]}]}]},
    {"evals": [{"name": "a", "input": "b", "tool": {"name": "c"}, "searches": ["d"], "description": "e"}]},
]


@fuzzed(IMPORTED, WRITERS, suffix=[".md", ".jsonl", ".yaml", ".csv"], talk=[False, True])
def test_imports(folder, text, suffix, talk):
    content = f"Sure!\n- {text}" if talk else text
    with suppress(ToolsiftError):
        read_rewordings(content, ToolFinder(MAIL))
    try:
        preview = imported(written(folder / f"imported{suffix}", content), catalogue=MAIL.base)
    except ToolsiftError:
        return
    cases = with_proposals([], preview.proposals)
    assert load_suite(written(folder / "saved.jsonl", suite_text(folder / "saved.jsonl", cases))) == cases


ANSWERS = [
    *(lines(*log) for log in IMPORTED[:2]),
    "**list_mail**\n1. “List my mail”\n   - search: mail\n2. Show the inbox → list_mail\n\n### send_mail\n- Reply\n",
    "| Tool | Prompt | Searches |\n|---|---|---|\n| `list_mail` | List my mail | mail; inbox |\n",
    'Here:\n```json\n[{"tool": "list_mail", "prompts": ["List my mail"], "description": "Shows."}]\n```\nMore?',
    "prompts: ['{{a}}']\ntests:\n- vars: {a: [b, c]}\n  assert:\n  - type: javascript\n    value: a == 'list_mail'\n",
    "Question;Tool;Must not\nList my mail;list_mail;send_mail\n",
]


@fuzzed(ANSWERS, suffix=[".md", ".jsonl", ".yaml", ".csv", ".txt"])
def test_logs_and_answers(folder, text, suffix):
    TARGETS["imports"].test(folder, text, suffix, talk=False)


@fuzzed([TOOLS, TEXTS[0], TEXTS[1], '[1, "a\\"//", /* b */ {"c": [1e999, NaN,],},\xa0] // d\r'], WRITERS)
def test_json(text):
    with suppress(ReadError):
        json.dumps(parse_json(text), allow_nan=False)
    with suppress(ValueError, RecursionError, ReadError):
        plain = json.dumps(json.loads(text), allow_nan=False)
        assert json.dumps(parse_json(text)) == json.dumps(parse_json(f"/* a */{text}// b")) == plain


@fuzzed([*IMPORTED[:3], *ANSWERS[:2]], WRITERS, chunk=[70, 97, 256])
def test_a_json_stream_reads_the_same_in_chunks_of_any_size(text, chunk):
    def read():
        streams = [json_stream.JsonStream(io.StringIO(text)) for _ in range(2)]
        found = [list(streams[0].objects()), list(streams[1].items_under("spans"))]
        return repr(found), [(each.damaged, each.first_damaged_line) for each in streams]

    whole = read()
    with mock.patch.object(json_stream, "_CHUNK_CHARACTERS", chunk):
        assert read() == whole


@fuzzed([*TEXTS[6:9], *SUITES[4:]], delimiter=list(csv_text.DELIMITERS))
def test_csv_rows_cover_every_line_and_can_be_written_again(text, delimiter):
    list(csv_text.header_candidates(text))
    all_lines = csv_text.split_lines(text)
    with suppress(ReadError):
        rows = list(csv_text.read_rows(all_lines, 0, delimiter))
        assert [at for row in rows for at in range(row.first_line, row.end_line)] == list(range(len(all_lines)))
        cells = [row.cells for row in rows]
        again = csv_text.split_lines(csv_text.written_table(["a"], cells))
        assert [row.cells for row in csv_text.read_rows(again, 1, ",")] == cells


YAML_TEXTS = [
    TEXTS[-1],
    SUITES[3],
    "a: [1, 0o7, 1.10, ~, !!str true, {b: , 'c': \"\\t\"}]\n? d\n: |+\n  e\t\n\n---\n- &f é😀\n  g\n- *f # \t\n...\n",
]


@fuzzed(YAML_TEXTS)
@example(text="a: \ud800")
@example(text="a# \t\nb")
@example(text="- a\n...\n...\n")
def test_the_compiled_yaml_parser_changes_no_result(text):
    def read():
        with suppress(ReadError):
            return repr(parse_yaml(text))
        return None

    compiled = read()
    with mock.patch.object(yaml_events, "_compiled_events", yaml_events._python_events):
        assert read() == compiled


def workbook_parts():
    table = [["name", "description", "prompt", "expected"], ["list_mail", "Lists mail.", "List", "list_mail"], ["b", 1]]
    with zipfile.ZipFile(write_workbook(io.BytesIO(), {"A": table}, merged="C2:C3", used_range="A1:D3")) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


WORKBOOK = workbook_parts()
SHEET = WORKBOOK["xl/worksheets/0.xml"]


@fuzzed([SHEET, SHEET, WORKBOOK["xl/workbook.xml"]], damaged_byte=[0] * 60 + list(range(1, 300, 5)))
def test_workbooks(folder, text, damaged_byte):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as parts:
        for name, xml in (WORKBOOK | {"xl/workbook.xml" if "<sheets" in text else "xl/worksheets/0.xml": text}).items():
            parts.writestr(name, xml.encode(errors="replace"))
    data = bytearray(archive.getvalue())
    data[-damaged_byte] ^= len(text) % 256 if damaged_byte else 0
    (folder / "book.xlsx").write_bytes(data)
    for read in (load_file, load_suite, imported):
        with suppress(ToolsiftError):
            read(folder / "book.xlsx")


RUN = run_of(search("mail", "send"), call("send"), format=2, usage={"prompt_tokens": 9}, ended="answer", repeat=2)
TRANSCRIPTS = [
    *(json.loads(path.read_bytes()) for path in sorted(SAMPLES.glob("*/greet*"))),
    RUN.model_dump(mode="json"),
]


@fuzzed(TRANSCRIPTS, WRITERS)
@example(text=json.dumps(TRANSCRIPTS[-1] | {"usage": {"prompt_tokens": 10**400}}))
@example(text=json.dumps(TRANSCRIPTS[-1] | {"elapsed_seconds": 1.7e308}))
def test_transcripts(folder, text):
    try:
        run = load_transcript(written(folder / "a__enabled.json", text))
    except ToolsiftError:
        return
    runs = [run, run.model_copy(update={"tool_search_enabled": not run.tool_search_enabled})]
    timeline(run)
    json.dumps(report_json(runs), allow_nan=False)
    with redirect_stdout(io.StringIO()):
        print_report(runs)
    with suppress(ToolsiftError):
        with_searches([Case(id="greet", prompt=PROMPT, expected=())], runs)


CALL = {"name": "list_mail", "arguments": '{"q": "a"}'}
USAGE = {"prompt_tokens": 9, "input_tokens": 9, "output_tokens": 2, "prompt_tokens_details": {"cached_tokens": 1}}
REPLIES = [
    {"choices": [{"message": {"content": "a", "tool_calls": [{"id": "1", "function": CALL}]}}], "usage": USAGE},
    {"content": [{"type": "text", "text": "a"}, {"type": "tool_use", "id": "1", "name": "b", "input": {"q": 1}}]},
    {"output": [{"type": "function_call", **CALL}, {"type": "message", "content": [{"text": "a"}]}], "usage": USAGE},
    {"error": {"message": "Unknown max_tokens", "code": 400, "param": "a", "metadata": {"raw": "b"}}},
]


@fuzzed(REPLIES, WRITERS, api=["chat", "messages", "responses"])
@example(text=json.dumps(REPLIES[0] | {"usage": {"prompt_tokens": 10**400}}), api="chat")
@example(text='{"output": [{"type": "function_call", "a": 2e308, "b": NaN}]}', api="responses")
@example(text=r'{"content": [{"type": "tool_use", "input": "{\"a\": 1e999}"}]}', api="messages")
def test_model_replies(text, api):
    client = ChatClient(Endpoint("http://a.invalid", "a", api=api), None)  # Never opened, so it sends nothing.
    request = ModelRequest("a", [], [], "", 100)
    with suppress(ToolsiftError):
        reply = client._read(text, request)
        history = client.api.turn(reply, [ToolResult(each, "a") for each in reply.calls])
        json.dumps(client.api.body(replace(request, history=history)), allow_nan=False)


CODE = [
    "".join(f"--- {name}\n{code}" for name, code in each.values[2].items()).replace("§", "")
    for each in examples()
    if each.values[0] == "list_hives"
]


@fuzzed(CODE, odd=ODD_TEXTS)
def test_code(folder, text, odd):
    parts = re.split(r"^--- ((?:\w{1,30}/){0,3}\w{1,30}\.\w{1,4})\n", text, flags=re.MULTILINE)[1:]
    code = {name: each.encode(errors="replace") for name, each in zip(parts[::2], parts[1::2], strict=True)}
    edit = {
        "tool": "list_hives",
        "description": f"Shows{odd}the hives{odd}",
        "parameters": {"apiary": f"Its{odd}name."},
    }
    with tempfile.TemporaryDirectory(dir=folder) as server, suppress(ToolsiftError):
        tool = definition("list_hives", DESCRIPTION, apiary=PARAMETER)
        assert isinstance(patch_of(write_files(Path(server), code), [tool], edit, agrees=True).diff, str)


UNDESCRIBED = [
    f"{imports}\n@server.tool()\ndef weigh(hive: {kind}, days=1):\n    'Weighs.'\n"
    for imports in ("import os  # a\n\nfrom mcp import FastMCP", "from typing import (\n    Any,\n)\nimport FastMCP")
    for kind in ("str", "t.Annotated[list[str], 1,] = None")
]


@fuzzed(UNDESCRIBED, odd=ODD_TEXTS)
def test_first_descriptions(folder, text, odd):
    edit = {"tool": "weigh", "parameters": {"hive": f"Its{odd}name."}}
    with tempfile.TemporaryDirectory(dir=folder) as server, suppress(ToolsiftError):
        code = write_files(Path(server), {"a.py": text.encode(errors="replace")})
        patch = patch_of(code, [definition("weigh", "Weighs.", hive="", days="")], edit)
        assert len(patch.placed) + len(patch.rest_once_written) == 1


COMMANDS = [r"""KEY='a b' "C:\Program Files\a" C:\O'Brien\b.py --config "{\"b\": 1}" "C:\my dir\" '' """, "npx -y a"]


@fuzzed(COMMANDS, platform=["win32", "win32", "linux"])
def test_commands(text, platform):
    with mock.patch.object(arguments, "sys", SimpleNamespace(platform=platform)):
        with suppress(ToolsiftError):
            arguments.parse_command(text)
        # A stored command is shown joined, and is split again when its dialog is accepted.
        words = text.split(" ")
        assert arguments.split_command(shlex.join(words), "It") == words
        assert arguments.split_command(shlex.join([text]), "It") == [text]
