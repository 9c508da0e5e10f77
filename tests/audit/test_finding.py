"""The obvious searches: how they are made, which miss and why, siblings, and the safety net."""

import random
from dataclasses import replace

import pytest

from tests.audit.inputs import audit_of
from tests.support import catalogue_of, composio, definition, project_of, select, source_of
from toolsift.audit.searches import SearchMaker
from toolsift.catalogue.catalogue import Catalogue
from toolsift.project.auditing import keep_as_case, safety_net
from toolsift.report.assessment import Assessment
from toolsift.runtime.steps import run_to_end

PARTS = ("comments", "labels", "links", "votes", "watchers")
# Claude Code gives them all the same points for "get ticket", and get_ticket comes first in the alphabet.
TRACKER = {"get_ticket": "Gets a ticket."} | {f"get_ticket_{part}": f"Gets the {part} of a ticket." for part in PARTS}


def searches(*tools, source="tools"):
    catalogue = Catalogue(
        [source_of(source, *(each if isinstance(each, dict) else definition(each) for each in tools))]
    )
    return {each.text: each.kind for each in SearchMaker(catalogue).searches(catalogue.tools[0])}


def test_the_searches_come_from_the_name_and_the_title():
    titled = definition("desk_list_open_tickets_by_owner") | {"annotations": {"title": "Show a Queue"}}
    assert searches(titled, "desk_get_ticket", "desk_close_ticket") == {
        "desk list open tickets by owner": "name",
        "list open tickets by owner": "short-name",
        "show a queue": "title",
        "desk list open ticket by owner": "number",
        "desk get open tickets by owner": "synonym",
    }


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("deleteEntry", ["delete entry", "delete entries", "remove entry"]),
        ("boxes.search", ["boxes search", "box search", "boxes find"]),
        ("get_status", ["get status", "fetch status", "read status"]),
        ("hybrid_search", ["hybrid search", "hybrid find"]),
        ("desk_search", ["desk search"]),
        ("ping", ["ping"]),
        ("--", []),
    ],
)
def test_no_search_is_made_that_nobody_would_write(name, texts):
    assert list(searches(name, source="desk")) == texts


def not_found(done):
    return {each.cause: each for each in done.problems if each.kind == "not-found"}


def test_a_miss_names_its_cause_its_rivals_and_its_remedy():
    project = project_of(catalogue_of(**TRACKER | {"get_ticket": "Shows one."}))
    problem = not_found(audit_of(project, "claude-code"))["name:my-tools"]
    assert problem.summary == "get_ticket is not found by its own name: even among your own tools"
    assert problem.example.startswith("For “get ticket”, Claude Code puts get_ticket 6th, and sends 5.")
    assert problem.misses[0].rivals == list(TRACKER)[1:]
    assert problem.remedy == "Use “get” and “ticket” in its description. That would make it 1st on Claude Code."


@pytest.mark.parametrize(
    ("host", "text", "remedy"),
    [
        ("claude-code", "Get a ticket.", "Give it the search hint “get ticket”. That would make it 1st"),
        ("codex", "Gets a ticket. " + "It needs an account on the desk. " * 30, "Cut its description to a sentence"),
        ("codex", "Get one ticket by number, open or shut.", "Add a sentence on when to use it, with “get” and"),
    ],
)
def test_a_remedy_is_never_one_that_has_been_followed_already(host, text, remedy):
    rivals = {f"a_get_ticket_{at}": f"Get a ticket of kind {at}." for at in range(9)}
    done = audit_of(project_of(catalogue_of(get_ticket=text, **rivals)), host)
    assert next(miss for miss in done.findability.misses if miss.slot == 0).remedy.startswith(remedy)


def test_a_name_that_the_host_does_not_split():
    problem = not_found(audit_of(project_of(catalogue_of(fire_kiln="Heats it up.")), "codex"))["name:word-unmatched"]
    assert "does not split this name" in problem.why


def test_a_miss_beside_neighbours_says_so_and_their_own_misses_are_not_mine():
    rivals = source_of("rivals", **{name: text for name, text in TRACKER.items() if name != "get_ticket"})
    project = project_of(Catalogue([source_of("mine", get_ticket="Shows one."), rivals]))
    done = audit_of(project, "claude-code", neighbours={"rivals"})
    (miss,) = done.findability.misses
    assert (miss.cause, miss.is_only_beside_neighbours, miss.rivals[0]) == (
        "neighbours",
        True,
        "rivals/get_ticket_comments",
    )


def test_no_claim_is_made_of_a_host_with_no_ranker_or_of_a_tool_that_needs_no_search():
    tools = TRACKER | {"get_ticket": "Shows one.", "fetch_ticket": "Gives it."}
    done = audit_of(project_of(catalogue_of(**tools)), "cursor", "vscode", "gemini")
    assert (not_found(done), done.siblings, done.findability.search_count) == ({}, [], 0)
    up_front = definition("get_ticket", "Shows one.") | {"_meta": {"anthropic/alwaysLoad": True}}
    project = project_of(catalogue_of(up_front, **{name: TRACKER[name] for name in list(TRACKER)[1:]}))
    assert 0 not in [miss.slot for miss in audit_of(project, "claude-code").findability.misses]


def test_ranking_bears_out_every_problem_on_real_tools():
    catalogue = composio()
    neighbours = {source.name for source in catalogue.sources} - {"gmail", "reddit"}
    hosts = ("claude-code", "codex", "opencode", "hermes-current", "verb-gate")
    problems = not_found(audit_of(project_of(catalogue), *hosts, neighbours=neighbours)).values()
    assert len(problems) > 3
    for problem in problems:
        assert problem.example_hosts
        assert not any(
            problem.slots[0] in select(catalogue, problem.search, each.id).sent for each in problem.example_hosts
        )


def sibling_names(**tools):
    done = audit_of(project_of(catalogue_of(*(definition(*each, id="Its id.") for each in tools.items()))))
    return [[done.scope.catalogue.tool(slot).name for slot in pair[:2]] for pair in done.siblings]


def test_siblings_that_never_say_which_to_prefer():
    tools = {"save_notes": "Saves the result of a session.", "store_notes": "Puts a live result in an empty vault."}
    tools |= {"measure": "Measures an earlier run.", "run_and_measure": "Starts a program once."}
    assert sibling_names(**tools) == [["save_notes", "store_notes"], ["measure", "run_and_measure"]]
    tools["store_notes"] += " Use it only when the server is about to restart."
    tools["measure"] += " For a new run, see run_and_measure."
    assert sibling_names(**tools) == []


@pytest.mark.parametrize(
    "names", [("lock_door", "unlock_door"), ("get_door", "get_doors"), ("get_door", "get_door_key")]
)
def test_names_that_tell_tools_apart_are_enough(names):
    assert sibling_names(**dict(zip(names, ("Acts on one.", "Works with another."), strict=True))) == []


def reworded(project, slot, description):
    project.set_tool(
        "Edit", project.catalogue.key(slot), replace(project.catalogue.tool(slot), description=description)
    )


@pytest.fixture
def crowded():
    """Four tools are ahead of get_ticket for its own name, and one word would put a fifth there."""
    tools = dict.fromkeys(TRACKER, "Shows a ticket.") | {"get_ticket": "Shows it.", "get_ticket_votes": "Shows."}
    return project_of(catalogue_of(**tools), "claude-code")


def test_the_net_tells_of_another_tool_that_an_edit_pushes_out(crowded):
    assert safety_net(crowded) is None
    reworded(crowded, 4, "Shows who is for it.")
    assert safety_net(crowded).summary == "no tool pushed out"
    reworded(crowded, 4, "Shows who is for a ticket.")
    net = safety_net(crowded)
    assert (net.summary, net.lost[0].search) == ("get_ticket pushed out", "get ticket")
    assert any("no longer sends get_ticket for “get ticket”" in each for each in Assessment(crowded).cautions)


def test_a_search_counts_with_the_cases_only_once_it_is_kept(crowded):
    reworded(crowded, 4, "Shows who is for a ticket.")
    assert run_to_end(crowded.verdict_steps()).tally.total == 0
    for _ in range(2):
        keep_as_case(crowded, crowded.catalogue.key(0), "get ticket")
    tally = run_to_end(crowded.verdict_steps()).tally
    assert (tally.total, tally.broken, tally.broken_unconfirmed) == (1, 1, 0)


@pytest.mark.parametrize("seed", range(3))
def test_the_net_finds_all_that_trying_every_search_finds(seed):
    chance = random.Random(seed)
    project = project_of(composio("gmail"), chance.choice(["codex", "claude-code", "openclaw"]))
    base, maker = project.catalogue.base, SearchMaker.of(project.catalogue)
    for slot in chance.sample(range(len(base)), 6):
        reworded(project, slot, " ".join(maker.searches(tool)[0].text for tool in chance.sample(base.tools, 3)))
    sides = project.rankers.original, project.rankers.drafted
    expected = [
        (slot, search.text)
        for slot, tool in enumerate(base)
        for search in maker.searches(tool)
        if [side.select(search.text).is_sent(slot) for side in sides] == [True, False]
    ]
    assert expected
    assert [change[:2] for change in safety_net(project).lost] == expected


@pytest.mark.parametrize("name", ["get_availability", "get_coverage"])
def test_a_noun_that_is_seldom_counted_gets_no_plural(name):
    assert "number" not in searches(name).values()
    assert searches("get_policy")["get policies"] == "number"
