import csv
import io
import json
import pprint
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.catalogue.readers.reading import names, read
from tests.support import definition
from toolsift.catalogue.readers.documents import parse_sources
from toolsift.catalogue.readers.syntax.detection import parse_text
from toolsift.catalogue.schema_check import schema_problems
from toolsift.errors import ReadError
from toolsift.io import files

TOOLS = [
    definition("no", 'A café’s "menu", at https://example.com/* a */; [1,]', id="Which"),
    definition("on", "Two lines:\n```\nname,description\n```"),
]
PRETTY, LINE = json.dumps(TOOLS, indent=2, ensure_ascii=False), json.dumps({"id": 1, "result": {"tools": TOOLS}})
YAML = """\
# name, description, inputSchema
tools:
  - name: no
    description: 'A café’s "menu", at https://example.com/* a */; [1,]'
    inputSchema:
      <<: &object {type: object}
      properties:
        id: {type: string, description: Which}
  - name: on
    description: |-
      Two lines:
      ```
      name,description
      ```
    inputSchema: {<<: *object, properties: {}}
"""


def table(delimiter, above=(), between=()):
    rows = [[tool["name"], tool["description"], json.dumps(tool["inputSchema"])] for tool in TOOLS]
    stream = io.StringIO()
    heading = ["Tool name", " Description", "Input schema"]
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(
        [*above, heading, rows[0], *between, rows[1]]
    )
    return stream.getvalue()


FORMS = {
    "clean": PRETTY,
    "comments and commas": f'// A " and a [\n{PRETTY[:-1]}, /* the end */\n] // of it',
    "JSON Lines": "\n\n".join(map(json.dumps, TOOLS)),
    "one after another": "\n".join(json.dumps(tool, indent=1) for tool in TOOLS),
    "YAML": YAML,
    "YAML from a web page": YAML.replace("  - name: ", "\xa0\xa0-\xa0name:\xa0"),
    "JSON from a web page": PRETTY.replace("  ", "\xa0 "),
    "YAML 1.1": f"%YAML 1.1\n---\n{YAML}",
    "fence": f"Here they are: all of them.\n\n```json\n{PRETTY}\n```\nAnything else?",
    "fence in a list": f"1. Tools:\n   ```\n{textwrap.indent(PRETTY, '   ')}\n   ```",
    "fenced YAML": f"Tools:\n````yaml\n{YAML}````",
    "a fence each": "".join(f"## Tool\n```json\n{json.dumps(tool)}\n```\n" for tool in TOOLS),
    "event": f": ping\nevent: message\nid: 7\ndata: {LINE}\n\ndata: [DONE]\n",
    "event on several lines": textwrap.indent(PRETTY, "data: "),
    "event after an endpoint": f"event: endpoint\ndata: /messages?id=1\n\nevent: message\ndata: {LINE}\n",
    "event with headers": f"HTTP/1.1 200 OK\ncontent-type: text/event-stream\n\ndata: {LINE}\n",
    "event row": f"message\t{LINE}\t12:00:01.123",
    "Python": repr(TOOLS),
    "Python assignment": f"tools = {pprint.pformat(TOOLS, width=40)}",
    "Python objects": "meta=None nextCursor=None tools=[{}]".format(
        ", ".join(
            "Tool(name={name!r}, title=None, description={description!r}, inputSchema={inputSchema})".format(**tool)
            for tool in TOOLS
        )
    ),
    "schema in a string": json.dumps([tool | {"inputSchema": json.dumps(tool["inputSchema"])} for tool in TOOLS]),
    "all in a string": json.dumps(LINE),
    "CSV": table(","),
    "TSV": table("\t"),
    "semicolons, title and blank rows": table(";", [["Our tools", "", ""], []], [[], ["", "", ""]]),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_tools_of_the_clean_file(form, line_end, encoding):
    source = read(files.decode(FORMS[form].replace("\n", line_end).encode(encoding)).text)
    assert [tool.definition for tool in source.tools] == TOOLS
    assert not source.problems
    assert not any(tool.problems for tool in source.tools)


def test_the_places_of_a_payload_and_its_records_are_kept():
    text = "\ufeffTools:\n```csv\nname;description\n\na;First\n```"
    parsed = parse_text(text)
    (record,) = parsed.records
    assert (parsed.syntax, parsed.delimiter, text[record.start : record.end], record.line) == (
        "CSV",
        ";",
        "a;First\n",
        5,
    )
    assert read(text).tools[0].origin == (0,)


@pytest.mark.parametrize(
    "text",
    [
        r'[{"name": "a", "description": null}, {"name": "b", "description": "\ud83d \ud83d\ude00"}]',
        r"[{'name': 'a', 'description': None}, {'name': 'b', 'description': '\ud83d \ud83d\ude00'}]",
        '- {name: a, description: }\n- {name: b, description: "\\ud83d \\ud83d\\ude00"}',
    ],
)
def test_a_null_description_and_half_an_emoji_load(text):
    assert [tool.description for tool in read(text).tools] == ["", "\ud83d 😀"]


def test_yaml_gives_only_what_json_can_hold():
    (tool,) = read("name: 007\ninputSchema: {default: 2024-01-31, maximum: .inf, properties: {1: {}, on: {}}}").tools
    schema = {"default": "2024-01-31", "maximum": ".inf", "properties": {"1": {}, "on": {}}}
    assert (tool.name, tool.input_schema) == ("007", schema)


A, B = (json.dumps(definition(name)) for name in "ab")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f'{A}\n{{"name": "x\n{B}', "Line 2 was skipped: not valid JSON"),
        (f'{{"name": x}}\n{A}\n{B}', "Line 1 was skipped: not valid JSON"),
        (f"{A}\n\n{{}}\n{B}", "Line 3 was skipped: it has no name."),
        ("name,description\na,A\n,Nameless\nb,B", "Line 3 was skipped: it has no name"),
        ("name,description\na,One, two\nb,B", "Line 2 has cells past the last heading"),
        ('name,description\na,"Open\nb,"B"', "Line 2 has a stray quotation mark"),
        ("- name: a\n  description: A\n- name: x\n  name: b", "Line 4 repeats the key name"),
        (f"```sh\nrun it\n```\n```\n[{A}, {B}]\n```", "Line 1 opens a block that was skipped"),
        (f"Our tools\n[{A}, {B}]", "Line 2 is where the data starts"),
    ],
)
def test_what_is_skipped_is_listed_with_its_line(text, problem):
    source = read(text)
    assert (names(source), [message[: len(problem)] for message in source.problems]) == (["a", "b"], [problem])


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\ufeff", "it is empty"),
        (f'{{"tools": [\n{A}\n{B}\n]}}', "line 3, column 1: not valid JSON"),
        ('// note\n{"name": "a", /* b */\n description: "A"}', "line 3, column 2: not valid JSON"),
        ('{"name": "a", "inputSchema": {"required": ["x" "y"]}}', "line 1, column 48: not valid JSON"),
        (f"{A}\n}}", "line 2, column 1: not valid JSON: extra data"),
        ('Look:\n```json\n[\n{"name" "a"}]\n```', "line 4, column 9: not valid JSON"),
        ("tools:\n  - name: a\n    description: Use: never", "line 3, column 21: not valid YAML"),
        ("[{'name': 'a',\n 'description': make()()}]", "line 2: found Python code"),
        ("id,text\n1,Hello", "found a table headed “id” and “text”, but expected columns called name and description"),
        ("tools:\n\t- name: a", "line 2, column 1: not valid YAML: it is indented with a tab"),
        ("name,description\n" + 'a",b,"c\n' * 1000, "too many of its quotation marks are never closed"),
        ("Dear Sam", "found the text “Dear Sam”, but expected tools"),
        ('{"name": "app", "description": "A package", "version": "1"}', "found an object with name, description and"),
        ('{"id": 1, "error": {"message": "No session"}}', "found a reply with the error “No session”"),
        (BOMB, "with its aliases expanded, it is larger than the limit of 256 MiB"),
        (CHAIN, "limit of 200 levels"),
        ("a: &a [*a]", "limit of 200 levels"),
        ("- " * 5000 + "x", "limit of 200 levels"),
        ("[{'a': " * 5000, "limit of 200 levels"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_text_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(ReadError, match=cause):
        parse_sources(text, "file")


@pytest.mark.parametrize("write", [json.dumps, repr, lambda tool: f"tool: 1\ntools: [{tool}]"])
def test_nesting_just_within_the_limit_loads(write):
    schema = {}
    for _ in range(196):
        schema = {"items": schema}
    (tool,) = read(write({"name": "a", "parameters": schema})).tools
    assert (tool.input_schema, schema_problems(tool.input_schema)) == (schema, ())


VOCABULARY = """tools name description inputSchema parameters arguments function type functionDeclarations mcpServers
servers command url args env openapi paths get requestBody content schema $ref #/paths # properties allOf in body"""
WORDS = st.sampled_from(VOCABULARY.split())
DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
)
OPERATIONS = DOCUMENTS.map(lambda operation: {"openapi": "3.0", "paths": {"/": {"get": operation}}})


@st.composite
def damaged_forms(draw):
    text = draw(st.sampled_from(list(FORMS.values())))
    start = draw(st.integers(0, len(text)))
    return (
        text[:start]
        + draw(st.text("[]{}\"'\\,:\n\r\t `#*&!%|-?<\0a1", max_size=4))
        + text[start + draw(st.integers(0, 9)) :]
    )


@settings(max_examples=max(300, settings().max_examples))
@given(st.text() | damaged_forms() | (DOCUMENTS | OPERATIONS).map(json.dumps))
def test_any_text_gives_a_reading_or_a_read_error(text):
    try:
        reading = parse_sources(text, "file")
    except ReadError:
        return
    assert reading.sources or reading.servers
    json.dumps([[tool.raw, tool.definition] for source in reading.sources for tool in source.tools], allow_nan=False)
