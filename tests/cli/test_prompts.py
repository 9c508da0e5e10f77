import pytest

from toolsift.cli.commands.rank import load_prompts
from toolsift.errors import ToolsiftError

RECORDS = '{"id": 1, "prompt": "one"}\n{"prompt": "two"}\n'


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "prompts").write_bytes(text.encode())
        return load_prompts(tmp_path / "prompts")

    return load


@pytest.mark.parametrize(
    "text",
    [
        "one\ntwo",
        "\ufeff one \r\n\r\ntwo\r\n",
        "one\rtwo",
        RECORDS,
        f"\n{RECORDS}\n".replace("\n", "\r\n"),
        f"// exported today\n{RECORDS}# the end",
        f"```jsonl\n{RECORDS}```\n",
    ],
)
def test_plain_text_and_json_lines(load, text):
    assert load(text) == ["one", "two"]


def test_plain_prompts_may_look_a_little_like_json_or_comments(load):
    prompts = ["[urgent] find mail", "{name} is late", "#general has a message", '{"id": 4} is what?']
    assert load("\n".join(prompts)) == prompts


def test_a_line_separator_inside_a_prompt_does_not_end_the_line(load):
    assert load('{"prompt": "one\u2028two"}') == ["one\u2028two"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n \n", "it holds no prompts"),
        ('[{"prompt": "one"}]', "it is one JSON document"),
        ('{\n"prompt": "one"\n}', "it is one JSON document"),
        ('{"query": "one"}', 'line 1: expected an object whose "prompt" is text'),
        (RECORDS + '\n{"prompt": 3}', 'line 4: expected an object whose "prompt" is text'),
        (RECORDS + '{"prompt": "thr', "line 3, column 12: not valid JSON"),
        ("My prompts\n" + RECORDS, "line 1, column 1: not valid JSON"),
    ],
)
def test_a_broken_file_gives_the_line_and_the_cause(load, text, cause):
    with pytest.raises(ToolsiftError, match=cause):
        load(text)
