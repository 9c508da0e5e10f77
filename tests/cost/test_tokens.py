from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cost.recorded import SENTENCES, TOKENIZER, TOOLKITS
from tests.support import composio
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tokens import estimate
from toolsift.catalogue.tool import Tool
from toolsift.io.json_text import compact
from toolsift.lint.cost import breakdown


@pytest.mark.parametrize(("toolkit", "real"), TOOLKITS.items())
def test_a_toolkit_is_within_a_tenth_of_a_real_tokenizer(toolkit, real):
    assert DraftedCatalogue(composio(toolkit)).estimated_tokens == pytest.approx(real, rel=0.1), TOKENIZER


@pytest.mark.parametrize("language", SENTENCES)
def test_other_scripts_are_roughly_right(language):
    text, real = SENTENCES[language]
    assert estimate(text) == pytest.approx(real, rel=0.35), TOKENIZER


def test_odd_text_has_an_estimate():
    assert estimate("") == 0
    assert estimate("half of a pair: \ud83d") > 0


@given(st.text(), st.text(), st.dictionaries(st.text(), st.text()))
def test_the_parts_add_up_to_the_whole(name, description, schema):
    tool = Tool(name, description, schema)
    assert breakdown(tool).total == tool.estimated_tokens == estimate(compact(tool.definition))
    assert min(breakdown(tool)) > 0


def test_a_tool_is_estimated_once_and_a_changed_copy_afresh(monkeypatch):
    tool = Tool("get_mail", "Gets one.")
    first = tool.estimated_tokens
    assert replace(tool, description="Gets one message by its id, with its attachments.").estimated_tokens > first
    monkeypatch.setattr("toolsift.catalogue.tool.estimate", None)
    assert tool.estimated_tokens == first
