import pytest
from hypothesis import given

from tests import strategies
from tests.support import catalogue_of, definition
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.text_filter import TextFilter

CATALOGUE = DraftedCatalogue(catalogue_of(definition("get_mail", "Reads it", thread="Which Straße"), ping="Reads"))


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        (" ", [0, 1]),
        ("T_MA", [0]),
        ("reads", [0, 1]),
        ("thread", [0]),
        ("STRASSE", [0]),
        ("reads ping", [1]),
        (".*", []),
    ],
)
def test_every_word_must_be_in_a_name_a_description_or_an_input(text, slots):
    assert TextFilter().matches(CATALOGUE, text).nonzero()[0].tolist() == slots


@given(strategies.drafted_catalogues, strategies.prompts)
def test_typing_and_deleting_finds_what_a_plain_scan_does(catalogue, text):
    tools = map(catalogue.tool, range(catalogue.slot_count))
    texts = [" ".join([t.name, t.description, *t.parameters, *t.parameters.values()]).casefold() for t in tools]
    text_filter = TextFilter()
    text_filter.matches(CATALOGUE, text[0])
    for typed in [text[:at] for at in range(1, len(text))] + [text[at:] for at in range(len(text))]:
        expected = [all(word in each for word in typed.casefold().split()) for each in texts]
        assert text_filter.matches(catalogue, typed).tolist() == expected
