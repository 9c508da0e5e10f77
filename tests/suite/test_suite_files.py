import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toolsift.errors import ToolsiftError
from toolsift.io.csv_text import as_text_cell, from_text_cell
from toolsift.io.guard import WriteGuard
from toolsift.suite.case import Case
from toolsift.suite.fields import FIELDS, text_of, with_texts
from toolsift.suite.files import load_suite, parse_suite, suite_text

SUFFIXES = [".jsonl", ".yaml", ".yml", ".csv"]
FULL = Case(
    id="007",
    prompt=' =SUM(1), "x";\r\n日本語 😀 ',
    expected=("a", "mail/b"),
    any_of=("c,d", "true"),
    never=("-e",),
    outranks=(("a", "b"), ("x > y", "z")),
    top=3,
    queries=("mail, unread", "a; b"),
    tags=("1.10",),
    core=("a",),
    results={"a": {"n": [1, None, 2.5, True]}, "b": "text"},
)
TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=8) | st.text(
    "'\"=-[]{},;: \n#?a1", max_size=6
)


def save_suite(path, cases):
    WriteGuard().write(path, suite_text(path, cases))


def loaded(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    return load_suite(tmp_path / name)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("cases", [[], [FULL], [FULL, Case(id="b", prompt="hello"), Case(id="c", prompt="")]])
def test_every_field_survives_a_round_trip_and_a_paste(tmp_path, suffix, cases):
    save_suite(path := tmp_path / f"suite{suffix}", cases)
    assert load_suite(path) == cases
    assert parse_suite(path.read_bytes().decode()) == cases


@pytest.mark.parametrize("suffix", [".jsonl", ".yaml", ".csv"])
@settings(max_examples=100, deadline=None)
@given(prompt=TEXT, names=st.lists(TEXT, max_size=2).map(tuple))
def test_any_text_survives(tmp_path_factory, suffix, prompt, names):
    cases = [Case(id="a", prompt=prompt, expected=names, queries=names, outranks=tuple((name, name) for name in names))]
    save_suite(path := tmp_path_factory.getbasetemp() / f"any{suffix}", cases)
    assert load_suite(path) == cases


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@me", "'=1", " =1"])
def test_a_formula_stays_text(tmp_path, text):
    save_suite(path := tmp_path / "s.csv", [Case(id="a", prompt=text)])
    assert list(csv.reader(path.read_text("utf-8").splitlines()))[1][1] == f"'{text}"
    assert load_suite(path)[0].prompt == from_text_cell(as_text_cell(text)) == text


@pytest.mark.parametrize("field", [field for field in FIELDS if field != "prompt"])
def test_a_field_is_read_back_from_the_text_that_the_window_shows(field):
    typed = with_texts(Case(id="a", prompt="b"), {field: text_of(FULL, field)})
    assert getattr(typed, field) == getattr(FULL, field)


def test_typed_fields():
    typed = with_texts(FULL, {"expected": "a; b, c", "queries": "x; y\nz", "top": " ", "results": "", "outranks": ""})
    assert (typed.expected, typed.queries) == (("a", "b", "c"), ("x; y", "z"))
    assert (typed.top, typed.results, typed.outranks, typed.prompt) == (None, {}, (), FULL.prompt)
    for texts, message in [({"outranks": "a, b"}, "winner > loser"), ({"prompt": " "}, "needs a prompt")]:
        with pytest.raises(ToolsiftError, match=message):
            with_texts(FULL, texts)


def test_a_real_spreadsheet(tmp_path):
    text = "\ufeffOur cases;;;\r\n;;;\r\n ID ;Prompt;Expected Tools;Score\r\n1;hi, you;a, b;3\r\n;;;\r\n1;bye;;\r\n"
    assert loaded(tmp_path, "s.csv", text) == [
        Case(id="1", prompt="hi, you", expected=("a", "b")),
        Case(id="1-2", prompt="bye"),
    ]


def test_a_row_of_totals_is_not_a_case(tmp_path):
    text = "id,prompt,expected,top\ntotal,add it up,sum,2\nTotal,,,2\n"
    assert loaded(tmp_path, "s.csv", text) == [Case(id="total", prompt="add it up", expected=("sum",), top=2)]


def test_loose_values_and_unrelated_keys(tmp_path):
    text = "cases:\n- {id: 4, prompt: hi, expected: a, outranks: a > b, owner: me}\n"
    assert loaded(tmp_path, "s.yaml", text) == [Case(id="4", prompt="hi", expected=("a",), outranks=(("a", "b"),))]


def test_a_missing_id_does_not_depend_on_the_other_cases():
    assert parse_suite("one\ntwo")[1].id == parse_suite("two")[0].id
    assert len({case.id for case in parse_suite("one\none")}) == 2


def test_pastes_need_no_header():
    cases = parse_suite('find mail, please\n\n"urgent" mail\tlist_mail\n[x] todo: this\ta\tb\n')
    assert [(case.prompt, case.expected) for case in cases] == [
        ("find mail, please", ()),
        ('"urgent" mail', ("list_mail",)),
        ("[x] todo: this", ("a", "b")),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.jsonl", '{"prompt":"a","expected":[]}\n{"prompt":"b","expcted":[]}', "line 2: expcted .* mean expected"),
        ("s.yaml", "- {prompt: a, expected: b}\n- {prompt: a, expected: b, nevr: c}", "line 2: nevr .* mean never"),
        ("s.csv", "Title\npromt,expected\na,b", "line 2: promt .* mean prompt"),
        ("s.jsonl", '{"prompt":"a"}', "line 1: expected is missing"),
        ("s.csv", "prompt\na", "line 1: expected is missing"),
        ("s.jsonl", '{"prompt":"a","expected":[]}\n{"prompt":', "line 2"),
        ("s.csv", 'prompt,expected\n"a,b\nc,d\n', "line 2: a quotation mark"),
        ("s.csv", "prompt,expected\na, b,c\n", "line 2: it has more cells"),
        ("s.csv", "prompt,expected,top\na,b,0\n", "line 2: top"),
        ("s.txt", "just a prompt", "expected cases as"),
    ],
)
def test_a_mistake_is_refused_with_its_line(tmp_path, name, text, message):
    with pytest.raises(ToolsiftError, match=message):
        loaded(tmp_path, name, text)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.csv", "prompt,expected\n<<<<<<< HEAD\na,b\n=======\nc,d\n>>>>>>> x\n", "line 2: .* merge conflict"),
        ("s.csv", "<<<<<<< HEAD\r\nprompt,expected\r\na,b\r\n", "line 1: .* merge conflict"),
        ("s.yaml", "- {prompt: a, expected: b}\n>>>>>>> x\n", "line 2: .* merge conflict"),
        ("s.jsonl", '<<<<<<< HEAD\n{"prompt": "a", "expected": []}\n', "line 1: .* merge conflict"),
        ("s.jsonl", '{"prompt":"a","expected":[]}\n{"prompt":"a","never":["b"],"never":[]}', "line 2: never is given"),
        ("s.json", '{"cases": [{"prompt": "a", "expected": []}],\n"cases": []}', "line 2: cases is given twice"),
        ("s.yaml", "- prompt: a\n  expected: b\n  expected: c\n", "line 3: repeats the key"),
        ("s.csv", "prompt,expected,must call\na,b,c\n", "line 1: must call reads as a condition"),
        ("s.csv", "prompt,expected,must not be first\na,b,c\n", "line 1: must not be first"),
        ("s.jsonl", '{"prompt": "a", "expected": [], "requiredTools": ["b"]}', "line 1: requiredTools reads as"),
        ("s.yaml", "never: [b]\ncases:\n- {prompt: a, expected: c}\n", "never is outside the cases"),
    ],
)
def test_no_condition_is_lost_silently(tmp_path, name, text, message):
    with pytest.raises(ToolsiftError, match=message):
        loaded(tmp_path, name, text)


@pytest.mark.parametrize("heading", ["must not", "Should NOT call", "not_expected", "forbiddenTools", "Don’t use"])
def test_other_names_for_never(tmp_path, heading):
    (case,) = loaded(tmp_path, "s.csv", f"prompt,expected,{heading}\na,b,c\n")
    assert case.never == ("c",)


def test_what_only_looks_like_a_lost_condition_is_read(tmp_path):
    text = 'prompt,expected,notes,excluded,expected answer\n"Mend this:\n<<<<<<< HEAD",b,x,no,y\n'
    assert loaded(tmp_path, "s.csv", text)[0].prompt == "Mend this:\n<<<<<<< HEAD"
    text = '{"prompt": "\\"id\\": {", "id": "a", "expected": [], "results": {"a": {"id": 1}}, "//": 1, "//": 2}'
    assert loaded(tmp_path, "s.jsonl", text)[0].id == "a"


@pytest.mark.parametrize("heading", ["search", "Search query", "Keywords"])
@pytest.mark.parametrize("above", ["", "Our cases\n\n", "```\n"])
def test_a_pasted_table_keeps_its_searches_under_a_looser_heading(heading, above):
    (case,) = parse_suite(f"{above}prompt\t{heading}\ttool\nWho wrote?\tlist mail\tlist_mail\n")
    assert (case.queries, case.expected) == (("list mail",), ("list_mail",))
