import pytest

from tests.importing.inputs import finder_of, imported, lines, pairs, used, user
from tests.support import source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.profile_files import builtin_profiles
from toolsift.ranking.registration import Registrar
from toolsift.suite.evaluation import reference_to

LONG = "list_every_message_that_has_been_received_since_the_last_time_of_asking"
OFFICE = Catalogue(
    [
        source_of("my-mail", **{"search": "", "mail.send": "", "delete_mail": "", LONG: ""}),
        source_of("wiki", search="", getPage=""),
    ]
)


@pytest.mark.parametrize(
    "profile",
    [each for each in builtin_profiles() if "__" in each.registered_name or each.id in ("hermes", "opencode")],
    ids=lambda each: f"on {each.id}",
)
def test_every_name_that_a_host_registers_leads_back_to_its_tool(profile):
    registrar, finder = Registrar(profile, OFFICE.sources), finder_of(OFFICE)
    for slot, tool in enumerate(OFFICE):
        registration = registrar.register(tool)
        name = (
            f"mcp__{registration.server}__{registration.method}"
            if profile.id == "codex"
            else registration.registered_name
        )
        assert finder.references(name) == [reference_to(DraftedCatalogue(OFFICE), slot)], name


@pytest.mark.parametrize(
    ("name", "references"),
    [
        ("mcp__claude_ai_Wiki__search", ["wiki/search"]),
        ("mcp__other__search", ["my-mail/search", "wiki/search"]),
        ("mcp__other__delete_mail", ["delete_mail"]),
        ("functions.get_page", ["getPage"]),
        ("mcp__wiki__delete_mail", []),
        ("mcp__other__bulk_delete_mail", []),
        ("bulk_delete_mail", []),
        ("mcp__delete__mail", []),
        ("", []),
    ],
)
def test_names(name, references):
    assert finder_of(OFFICE).references(name) == references


def test_another_servers_tool_of_the_same_name_is_not_taken_for_mine(tmp_path):
    content = lines(user("Mine"), used("mcp__pond__feed_fish"), user("Theirs"), used("mcp__tank__feed_fish"))
    assert pairs(imported(tmp_path / "log.jsonl", content)) == [("Mine", "feed_fish"), ("Theirs",)]


def test_an_ambiguous_name_is_left_to_the_author(tmp_path):
    preview = imported(tmp_path / "e.json", [{"question": "Find it", "tool": "search"}], catalogue=OFFICE)
    assert preview.proposals[0].case.needs_tool
    assert preview.notes == ["search may be my-mail/search or wiki/search. Choose one."]
