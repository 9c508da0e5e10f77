from dataclasses import replace

import pytest

from tests.support import catalogue_of, select, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.profile_files import builtin_ids
from toolsift.ranking.rivals import place, rank_in_own_source, score_differences

TWO_SERVERS = Catalogue([source_of("a", send_mail="Sends mail."), source_of("b", ping="", post="Posts any mail.")])
INVOICES = catalogue_of(get_paid_invoice="Not for draft invoices.", get_draft_invoice="", ping="", pong="", pang="")


def test_a_tool_that_wins_alone_can_lose_beside_others():
    selection = select(TWO_SERVERS, "mail", "hermes")
    assert (place(selection, 2), place(*rank_in_own_source(selection, 2))) == ("2nd", "1st")
    assert place(*rank_in_own_source(selection, 1)) == "no score"


def test_alone_a_tool_keeps_its_own_draft_and_no_other_servers():
    drafted = DraftedCatalogue(TWO_SERVERS)
    for slot in (0, 1):
        draft = drafted.draft(slot)
        drafted = drafted.with_draft(replace(draft, tool=replace(draft.tool, description="mail mail")))
    own, slot = rank_in_own_source(select(drafted, "mail", "hermes"), 1)
    assert (len(own.catalogue), own.catalogue.tool(slot).name, place(own, slot)) == (2, "ping", "1st")


@pytest.mark.parametrize("profile", builtin_ids())
def test_a_margin_adds_up_to_both_scores_with_the_widest_difference_first(profile):
    selection = select(INVOICES, "get draft invoice", profile)
    differences = score_differences(selection, 0, 1)
    totals = [sum(each.first for each in differences), sum(each.second for each in differences)]
    assert totals == pytest.approx(selection.scores[:2])
    gaps = [abs(each.first - each.second) for each in differences]
    assert gaps == sorted(gaps, reverse=True)


def test_a_margin_names_the_field_where_the_host_scores_by_field():
    widest = score_differences(select(INVOICES, "draft invoice"), 0, 1)[0]
    assert (widest.label, widest.first, widest.second) == ("“draft” in the name", 0, 3)
