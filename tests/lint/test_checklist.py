import pytest

import toolsift
from toolsift.catalogue.samples import samples
from toolsift.lint.checklist import checklist


def answers(text):
    return {each.label: text[slice(*each.span)] for each in checklist(text) if each.span}


def test_an_empty_description_answers_none_of_the_five():
    labels = ["what it does", "when to use it", "when not to", "its result", "its effects"]
    assert [(each.label, each.span) for each in checklist("")] == [(label, None) for label in labels]


def test_each_clear_tool_answers_each_question_in_a_sentence_of_its_own():
    (sample,) = (each for each in samples() if each.id == "payables-clear")
    for tool in toolsift.load(sample.path).tools:
        spans = [each.span for each in checklist(tool.description)]
        assert spans == sorted(set(filter(None, spans))), tool.name


def test_a_refusal_is_not_a_case_that_it_suits():
    assert answers("Do not use it when the ID is known.") == {"when not to": "Do not use it when the ID is known."}


def test_an_abbreviation_or_a_wrapped_line_ends_no_sentence():
    job = "Finds a file, e.g. a.txt,\n  by name."
    assert answers(f" {job}\nReturns its path") == {"what it does": job, "its result": "Returns its path"}


def test_a_verb_that_writes_says_that_something_changes():
    assert answers("Deletes a draft.") == {"what it does": "Deletes a draft.", "its effects": "Deletes a draft."}


@pytest.mark.parametrize(
    "text", ["請求書を検索します", "Busca las facturas de un proveedor.", "Rechnung löschen", "Sucht eine Rechnung."]
)
def test_it_keeps_quiet_on_other_languages(text):
    assert checklist(text) is None
