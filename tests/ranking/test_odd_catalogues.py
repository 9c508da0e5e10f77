"""Seeded catalogues of awkward names and texts, on the hosts that rename tools or look inside words."""

import random
from dataclasses import replace

import pytest

from tests.ranking import plain_hosts
from tests.ranking.test_properties import all_that_is_shown, recombined
from tests.support import definition, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.ranking.profile_files import load_profile
from toolsift.ranking.ranker import Ranker

# Raise it for a longer search.
ROUNDS = 4
PIECES = (
    *("a", "b", "ab", "Ab", "aB", "AB", "abs", "abes", "ba", "2", "a2", "delete", "cab", "say", "send", "movies"),
    *("é", "caf\u00e9", "İa", "\u212a", "ｂ", "字", "😀", "a\u00adb", "c++", "(a)", "a's", "$"),
)
JOINS = (" ", " ", " ", "_", "_", "-", ".", "", "/", ", ", "  ", "\u00a0", "\u0085", "\n")
SERVERS = ("a", "a_b", "A", "b.ab", "a b")
METAS = ({}, {}, {}, {}, {"anthropic/searchHint": "ab  c++, cab"}, {"anthropic/alwaysLoad": True})
# Several hosts make these into one name, and some cut, number or drop them.
CLASHING = ("b_a", "b.a", "b-a", "B-a", "b a", "b-a-2", "a", "ab_" * 20, "ab_" * 21, "ab_" * 22, "ab_" * 45)
BY_NAME = ("select:b_a,a,b.a", "mcp__a__b_a", "MCP__a__B-A", "mcp__a", "a__b-a-2", "a.b_a", "a_b.a")


def text(chance, most):
    pieces = chance.choices(PIECES, k=chance.randint(1, most))
    return pieces[0] + "".join(chance.choice(JOINS) + piece for piece in pieces[1:])


def odd_definition(chance, *, clashes):
    name = chance.choice(CLASHING if clashes else CLASHING[:7]) if chance.random() < 0.4 else text(chance, 3)
    description = text(chance, 8) if chance.random() < 0.9 else ""
    return definition(name, description, **{chance.choice(("x", "cab")): text(chance, 2)}) | {
        "_meta": chance.choice(METAS)
    }


def odd_catalogue(chance, *, clashes=False):
    return Catalogue(
        source_of(server, *(odd_definition(chance, clashes=clashes) for _ in range(6))) for server in SERVERS
    )


def odd_search(chance):
    return chance.choice(("", "", "", "+")) + text(chance, chance.choice((1, 2, 4)))


@pytest.mark.parametrize("host", ["claude-code", "opencode", "cloudflare"])
def test_the_index_agrees_with_reading_every_tool(host):
    chance = random.Random(15)
    plain_ranking = getattr(plain_hosts, host.replace("-", "_"))
    for _ in range(ROUNDS):
        catalogue = odd_catalogue(chance)
        ranker = Ranker(DraftedCatalogue(catalogue), load_profile(host))
        tools = [(tool.source, tool.raw) for tool in catalogue]
        for search in (odd_search(chance) for _ in range(20)):
            selection = ranker.select(search)
            if not selection.direct:
                ranked = [(slot, selection.scores[slot]) for slot in selection.ranked.tolist()]
                assert ranked == plain_ranking(tools, search), search


def edited(catalogue, chance):
    new = odd_definition(chance, clashes=True)
    draft = catalogue.draft(chance.randrange(catalogue.slot_count))
    match chance.choice(("add", "remove", "rename", "rename", "describe", "hint", "schema")):
        case "add":
            source = chance.choice(SERVERS)
            tool = Tool(new["name"], new["description"], new["inputSchema"], source, meta=new["_meta"])
            return catalogue.with_draft(catalogue.new_draft(tool))
        case "remove":
            return catalogue.with_draft(replace(draft, removed=not draft.removed))
        case "rename":
            tool = replace(draft.tool, name=new["name"])
        case "describe":
            tool = replace(draft.tool, description=new["description"])
        case "hint":
            tool = draft.tool.with_search_hint(new["description"])
        case "schema":
            tool = replace(draft.tool, input_schema=chance.choice(({}, new["inputSchema"])))
    return catalogue.with_draft(replace(draft, tool=tool))


@pytest.mark.parametrize("host", ["claude-code", "openclaw", "opencode", "cloudflare", "hermes-current"])
def test_drafts_that_clash_rank_as_a_rebuild_and_are_explained(host):
    """There are enough of them to pass the number at which drafted tools get an index of their own."""
    chance = random.Random(15)
    profile = load_profile(host)
    for _ in range(ROUNDS // 4):
        catalogue = DraftedCatalogue(odd_catalogue(chance, clashes=True))
        for _ in range(10):
            catalogue = edited(edited(edited(catalogue, chance), chance), chance)
            overlaid = Ranker(catalogue, profile)
            rebuilt = Ranker(DraftedCatalogue(Catalogue(catalogue.applied.sources)), profile)
            slots = [slot for server in SERVERS for slot in catalogue.slots_of(server) if slot not in catalogue.removed]
            assert [overlaid.registry[slot] for slot in slots] == rebuilt.registry.originals
            for search in (odd_search(chance), chance.choice(BY_NAME)):
                selection = overlaid.select(search)
                assert all_that_is_shown(selection) == all_that_is_shown(rebuilt.select(search))
                assert [recombined(selection.explain(slot)) for slot in slots] == pytest.approx(selection.scores[slots])
                assert sorted(selection.order) == list(range(catalogue.slot_count))
                stages = selection.stages[selection.order].tolist()
                assert stages == sorted(stages)
