import asyncio
from types import SimpleNamespace

import pytest

from toolsift.catalogue.tool import Tool
from toolsift.errors import ToolsiftError
from toolsift.live.assist import paraphrases, rewritten

TOOL = Tool("evt_create", "Adds an event.")


class Saying:
    def __init__(self, text):
        self.text, self.asked = text, ""

    async def reply(self, messages, tools=()):
        self.asked = messages[-1]["content"]
        return SimpleNamespace(text=self.text)


@pytest.mark.parametrize(
    "answer",
    [
        "Book lunch\nbook lunch\n\n3 pm with Al\nOne too many",
        'Sure! Here are two:\n1. "Book lunch"\n2) **“3 pm with Al”**\nThese vary in tone.',
        "<think>1. Hmm</think>Requests:\r\n- Book lunch\r\n* 3 pm with Al",
        'Here you go\n```json\n["Book lunch", "3 pm with Al"]\n```',
    ],
)
def test_prompts(answer):
    assert asyncio.run(paraphrases(Saying(answer), TOOL, 2)) == ["Book lunch", "3 pm with Al"]


@pytest.mark.parametrize(
    "answer",
    [
        "Books a meeting.",
        'Sure, here\'s a better one:\n\n"Books a meeting."\n\nIt is clearer.',
        "**Description:** Books a meeting.\nLet me know if that helps!",
        "```\nBooks a meeting.\n```",
        '{"description": "Books a meeting."}',
    ],
)
def test_descriptions(answer):
    model = Saying(answer)
    assert asyncio.run(rewritten(model, TOOL, ["Book lunch"])) == "Books a meeting."
    assert all(part in model.asked for part in ("evt_create", "Adds an event.", "Book lunch"))


@pytest.mark.parametrize("ask", [paraphrases, rewritten])
@pytest.mark.parametrize("answer", ["", "```\n```", '""', "Sure! Here it is:", "<think>Cut short"])
def test_an_empty_answer(ask, answer):
    with pytest.raises(ToolsiftError, match="held no"):
        asyncio.run(ask(Saying(answer), TOOL))
