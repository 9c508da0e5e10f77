"""What holds for every profile, with any what-if settings and any drafts."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import strategies
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.profile_files import builtin_ids
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.reasons import reason_for
from toolsift.ranking.selection import Stage

pytestmark = pytest.mark.parametrize("profile_id", builtin_ids())


def any_selection(data, profile_id):
    ranker = Ranker(data.draw(strategies.drafted_catalogues), data.draw(strategies.variations(profile_id)))
    return ranker.select(data.draw(strategies.searches), data.draw(strategies.tops))


def recombined(node):
    if node.operator == "value":
        return node.value
    value = {"sum": sum, "product": math.prod}[node.operator](map(recombined, node.children))
    assert value == pytest.approx(node.value), node.label
    return value


@given(data=st.data())
def test_any_selection_adds_up(profile_id, data):
    # Both on one example, since drawing it takes longer than either check.
    selection = any_selection(data, profile_id)
    check_that_components_add_up_and_explanations_recombine(selection)
    check_that_stages_add_up_to_the_catalogue_and_agree_with_the_ranks(selection)


def check_that_components_add_up_and_explanations_recombine(selection):
    for slot, score in enumerate(selection.scores):
        assert sum(part.value for part in selection.components(slot)) == pytest.approx(score)
        assert recombined(selection.explain(slot)) == pytest.approx(score)
        assert all(selection.series[part.series] == part.label for part in selection.components(slot))


def check_that_stages_add_up_to_the_catalogue_and_agree_with_the_ranks(selection):
    catalogue, counts, order = selection.catalogue, selection.counts, selection.order.tolist()
    assert sum(counts.values()) - counts[Stage.REMOVED] == len(catalogue) == len(catalogue.applied)
    assert sorted(order) == list(range(catalogue.slot_count))
    assert [selection.stage(slot) for slot in order] == [stage for stage in Stage for _ in range(counts[stage])]
    # A tool that is sent up front has no rank, unless the search names it.
    unranked = selection.up_front.difference(selection.sent)
    assert all(selection.is_sent(slot) and selection.rank(slot) is None for slot in unranked)
    order = [slot for slot in order if slot not in unranked]
    assert selection.sent == selection.ranked[: selection.top].tolist() == order[: counts[Stage.SENT] - len(unranked)]
    for place, slot in enumerate(order, 1):
        rank = place if selection.stage(slot) <= Stage.BELOW_CUT else None
        assert selection.rank(slot) == (selection.ranks[slot] or None) == rank


def all_that_is_shown(selection):
    catalogue = selection.catalogue
    rows = [
        (catalogue.tool(slot), selection.explain(slot), selection.ungated_rank(slot), reason_for(selection, slot))
        for slot in selection.order.tolist()
        if selection.stage(slot) is not Stage.REMOVED
    ]
    tools_sent = [catalogue.tool(slot) for slot in selection.sent]
    return rows, tools_sent, selection.query.words, selection.fallback, catalogue.estimated_tokens


@given(data=st.data(), history=strategies.histories(), prompt=strategies.searches, top=strategies.tops)
def test_any_sequence_of_drafts_ranks_exactly_as_a_rebuild(profile_id, data, history, prompt, top):
    profile = data.draw(strategies.variations(profile_id))
    # Ending on the first again shows that no draft has leaked into what the catalogue keeps.
    for drafted in [*history, history[0]]:
        overlaid = Ranker(drafted, profile)
        rebuilt = Ranker(DraftedCatalogue(Catalogue(drafted.applied.sources)), profile)
        assert all_that_is_shown(overlaid.select(prompt, top)) == all_that_is_shown(rebuilt.select(prompt, top))
        if not profile.points:
            assert overlaid.scorer.index.field_lengths.tolist() == rebuilt.scorer.index.field_lengths.tolist()


@given(data=st.data(), catalogue=strategies.drafted_catalogues, prompts=st.lists(strategies.searches, min_size=2))
def test_earlier_prompts_leave_no_trace_in_a_ranker(profile_id, data, catalogue, prompts):
    profile = data.draw(strategies.variations(profile_id))
    ranker = Ranker(catalogue, profile)
    for prompt in prompts:
        assert all_that_is_shown(ranker.select(prompt)) == all_that_is_shown(Ranker(catalogue, profile).select(prompt))
