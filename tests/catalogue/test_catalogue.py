import pytest
from hypothesis import given

from tests import strategies
from tests.support import definition, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.errors import ToolsiftError

CATALOGUE = Catalogue(
    [
        source_of("mail", definition("twin"), definition("twin"), search="Mail"),
        source_of("acme/docs", definition("pages/get", "Page"), search="Docs"),
    ]
)


@pytest.mark.parametrize(
    ("reference", "description"),
    [("mail/search", "Mail"), ("acme/docs/search", "Docs"), ("pages/get", "Page"), ("acme/docs/pages/get", "Page")],
)
def test_a_tool_is_found_by_name_or_by_source_and_name(reference, description):
    assert CATALOGUE.find(reference).description == description


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("search", "ambiguous. Write mail/search or acme/docs/search"),
        ("mail/twin", "its source has 2 tools of that name"),
        ("serach", "No tool is called serach. Did you mean search"),
    ],
)
def test_an_unclear_name_is_an_error(reference, message):
    with pytest.raises(ToolsiftError, match=message):
        CATALOGUE.find(reference)


def test_tools_that_share_a_name_are_kept_and_reported():
    assert len(CATALOGUE) == 5
    assert [problem.message.partition(".")[0] for problem in CATALOGUE.problems] == [
        "twin: 2 tools have this name, in mail",
        "search: 2 tools have this name, in mail and acme/docs",
    ]


@given(strategies.drafted_catalogues)
def test_every_slot_has_a_key_that_leads_back_to_it(catalogue):
    slots = list(range(catalogue.slot_count))
    assert [catalogue.slot(catalogue.key(slot)) for slot in slots] == slots
