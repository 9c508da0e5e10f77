"""What becomes of drafts when their source changes."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import definition, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.delta import same_but_for_wrapping
from toolsift.catalogue.drafts import DraftedCatalogue, DraftField, DraftState
from toolsift.catalogue.edits import apply_edits, parse_edits
from toolsift.catalogue.rebase import Rebaser

PAY = definition("pay", "Pays.", amount="Cents")
OLD = source_of("s", PAY, ping="Pings.")


class Drafted:
    """Drafts on a source that goes through several versions, retired as a project retires them."""

    def __init__(self, source, *edits):
        self.source = source
        self.drafts = apply_edits(DraftedCatalogue(Catalogue([source])), parse_edits(list(edits)))

    def reload(self, *definitions, **descriptions):
        return self.take(source_of("s", *definitions, **descriptions))

    def take(self, source):
        rebased = Rebaser(source).rebase(self.drafts, {})
        self.source, self.drafts = source, rebased.drafts.without(*rebased.to_retire)
        return list(self.drafts)

    def type(self, field, text):
        (draft,) = self.drafts
        self.drafts = self.drafts.including(draft.with_text(field, text, Catalogue([self.source])))

    @property
    def shipped(self):
        return DraftedCatalogue(Catalogue([self.source]), self.drafts).applied.sources[0]

    @property
    def texts(self):
        return [(tool.name, tool.description) for tool in self.shipped.tools]


def test_a_draft_whose_tool_is_unchanged_is_kept_quietly():
    (draft,) = Drafted(OLD, {"tool": "ping", "description": "Mine."}).reload(ping="Pings.", other="New.")
    assert (draft.tool.description, draft.conflict) == ("Mine.", "")


def test_each_kind_of_draft_is_retired_once_the_source_matches():
    assert Drafted(OLD, {"tool": "ping", "description": "Mine."}).reload(ping="Mine.") == []
    assert Drafted(OLD, {"tool": "ping", "name": "check"}).reload(check="Pings.") == []
    assert Drafted(OLD, {"tool": "fresh", "add": True, "description": "New."}).reload(fresh="New.") == []
    with_the_rest = Drafted(OLD, {"tool": "ping", "remove": True}, {"tool": "pay", "name": "settle"})
    assert with_the_rest.reload(PAY | {"name": "settle"}) == []


def test_a_rename_and_a_removal_wait_out_a_branch_without_their_tools():
    drafted = Drafted(OLD, {"tool": "pay", "name": "settle"}, {"tool": "ping", "remove": True})
    assert [draft.state for draft in drafted.reload(other="Else.")] == [DraftState.WAITING] * 2
    assert drafted.texts == [("other", "Else.")]
    assert [(draft.state, draft.conflict) for draft in drafted.take(OLD)] == [(DraftState.APPLIED, "")] * 2
    assert drafted.texts == [("settle", "Pays.")]


def test_a_tools_absence_alone_does_not_retire_its_removal():
    drafted = Drafted(OLD, {"tool": "ping", "remove": True})
    assert [draft.state for draft in drafted.reload(PAY)] == [DraftState.WAITING]
    drafted.take(OLD)
    assert drafted.texts == [("pay", "Pays.")]


def test_a_draft_that_is_partly_shipped_keeps_the_rest_and_is_whole_on_the_old_branch():
    drafted = Drafted(OLD, {"tool": "pay", "name": "settle", "description": "Mine.", "parameters": {"amount": "Euros"}})
    (draft,) = drafted.reload(definition("settle", "Mine.", amount="Cents"))
    assert (draft.key.name, draft.tool.parameters, draft.conflict) == ("settle", {"amount": "Euros"}, "")
    drafted.type(DraftField("input", "amount"), "Pounds")
    (draft,) = drafted.take(OLD)
    assert (draft.tool.definition, draft.conflict) == (definition("settle", "Mine.", amount="Pounds"), "")


def test_a_changed_original_is_a_conflict_that_keeps_both_texts_and_goes_with_its_cause():
    drafted = Drafted(OLD, {"tool": "ping", "description": "Mine."})
    (draft,) = drafted.reload(ping="Theirs.")
    assert (draft.original.description, draft.tool.description) == ("Theirs.", "Mine.")
    assert "It used to say “Pings.”" in draft.conflict
    assert drafted.take(OLD)[0].conflict == ""


def test_a_settled_conflict_stays_settled():
    drafted = Drafted(OLD, {"tool": "ping", "description": "Mine."})
    (draft,) = drafted.reload(ping="Theirs.")
    drafted.drafts = drafted.drafts.including(draft.with_conflict_settled())
    assert [(each.tool.description, each.conflict) for each in drafted.reload(ping="Theirs.")] == [("Mine.", "")]


def test_fields_that_the_draft_left_alone_follow_the_source():
    (draft,) = Drafted(OLD, {"tool": "pay", "description": "Mine."}).reload(definition("pay", "Pays.", total="Euros"))
    assert (draft.tool.description, draft.tool.parameters) == ("Mine.", {"total": "Euros"})
    assert "changed its inputs" in draft.conflict


def test_a_reworded_input_waits_for_its_input_and_does_not_bring_it_back():
    drafted = Drafted(OLD, {"tool": "pay", "parameters": {"amount": "Euros"}})
    (draft,) = drafted.reload(pay="Pays.")
    assert (draft.tool.parameters, draft.ships, "“Euros” waits" in draft.conflict) == ({}, False, True)
    drafted.type(DraftField("description"), "Mine.")
    assert drafted.take(OLD)[0].tool.definition == definition("pay", "Mine.", amount="Euros")


def test_a_new_tool_that_another_branch_has_too_is_new_again_afterwards():
    drafted = Drafted(OLD, {"tool": "fresh", "add": True, "description": "Mine."})
    assert "now has a tool of this name" in drafted.reload(fresh="Theirs.")[0].conflict
    assert [(draft.kind, draft.conflict) for draft in drafted.take(OLD)] == [("new", "")]


def test_a_namesake_that_was_there_all_along_is_not_taken_for_the_shipped_draft():
    second = Drafted(OLD, {"tool": "ping", "add": True, "description": "Pings twice."})
    second.reload(other="Else.")
    assert [draft.kind for draft in second.take(OLD)] == ["new"]
    clash = Drafted(OLD, {"tool": "pay", "name": "ping"})
    assert [draft.state for draft in clash.reload(ping="Pings.")] == [DraftState.WAITING]


LONG = "Finds the read-only copies of a customer's invoices, and well-formed receipts too. " * 3


@pytest.mark.parametrize("width", [17, 23, 80])
def test_a_draft_that_was_wrapped_in_the_source_is_retired(width):
    wrapped = textwrap.fill(LONG, width, subsequent_indent="    ")
    drafted = Drafted(OLD, {"tool": "pay", "description": LONG, "parameters": {"amount": LONG}})
    assert drafted.reload(definition("pay", wrapped, amount=wrapped)) == []


def test_a_source_that_only_wraps_anew_is_no_conflict():
    drafted = Drafted(source_of("s", ping=LONG), {"tool": "ping", "description": "Mine."})
    assert drafted.reload(ping=textwrap.fill(LONG))[0].conflict == ""


def test_a_draft_that_only_wraps_is_retired_only_by_its_own_wrapping():
    drafted = Drafted(source_of("s", ping="One. Two."), {"tool": "ping", "description": "One.\nTwo."})
    assert len(drafted.reload(ping="One. Two.")) == 1
    assert drafted.reload(ping="One.\nTwo.") == []


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("查找邮件", "查找\n邮件", True),
        ("a b\r\n  c", " a\nb c\n", True),
        ("now here", "nowhere", False),
        ({"pattern": "a b"}, {"pattern": "a\nb"}, False),
        ({"default": 1}, {"default": True}, False),
    ],
)
def test_what_counts_as_wrapping(first, second, same):
    assert same_but_for_wrapping(first, second) is same


def test_renames_that_hand_a_name_on_can_ship_one_at_a_time():
    drafted = Drafted(
        source_of("s", search="Old.", search_v2="New."),
        {"tool": "search", "name": "search_legacy"},
        {"tool": "search_v2", "name": "search"},
    )
    assert [draft.key.name for draft in drafted.reload(search_legacy="Old.", search_v2="New.")] == ["search_v2"]
    assert drafted.reload(search_legacy="Old.", search="New.") == []


def test_a_waiting_draft_never_takes_the_tool_that_took_its_name():
    old = source_of("s", search="Looks through archives.", search_v2="Finds anything.")
    drafted = Drafted(old, {"tool": "search", "name": "search_legacy"}, {"tool": "search_v2", "name": "search"})
    for _ in range(2):
        assert [draft.state for draft in drafted.reload(search="Finds anything.")] == [DraftState.WAITING]
    assert drafted.take(old)[0].tool.name == "search_legacy"


def test_a_removal_never_falls_on_the_tool_that_has_its_former_name():
    old = source_of("s", search="Looks through archives.", other="Finds anything.")
    drafted = Drafted(old, {"tool": "search", "name": "legacy", "description": "Mine."})
    (draft,) = drafted.reload(legacy="Looks through archives.", search="Finds anything.")
    drafted.drafts = drafted.drafts.including(draft.with_removed(True))
    drafted.reload(search="Finds anything.")
    assert drafted.texts == [("search", "Finds anything.")]


def test_a_reworded_tool_is_not_taken_for_the_absent_one_that_was_to_get_its_name():
    old = source_of("s", search="Finds old mail.", search_v2="Finds new mail.")
    for first in ({"name": "legacy"}, {"remove": True}):
        drafted = Drafted(old, {"tool": "search"} | first, {"tool": "search_v2", "name": "search"})
        assert [draft.state for draft in drafted.reload(search="Finds new mail too.")] == ["applied", "waiting"]


def test_a_waiting_removal_spares_a_stranger_of_its_name():
    drafted = Drafted(OLD, {"tool": "pay", "remove": True})
    drafted.reload(ping="Pings.")
    drafted.reload(definition("pay", "Something else.", card="Its number"))
    assert drafted.texts == [("pay", "Something else.")]


def test_a_removal_that_is_over_frees_no_name():
    drafted = Drafted(source_of("s", a="First.", b="Second."), {"tool": "a", "remove": True})
    drafted.reload(b="Second.")
    drafted.reload(definition("a", "A stranger.", x=""), b="Second.")
    catalogue = DraftedCatalogue(Catalogue([drafted.source]), drafted.drafts)
    drafted.drafts = apply_edits(catalogue, parse_edits([{"tool": "b", "name": "a"}]))
    assert [draft.state for draft in drafted.reload(definition("a", "A stranger.", x=""))] == ["waiting"] * 2


NAMES = "abcde"


@given(
    new_names=st.permutations([*NAMES, "x", "y", None, None]).map(lambda names: names[: len(NAMES)]),
    adds=st.booleans(),
)
def test_any_reshuffle_of_names_ships_once(new_names, adds):
    old = source_of("s", **{name: f"Does {name}{name}." for name in NAMES})
    edits = [
        {"tool": name, "name": new} if new else {"tool": name, "remove": True}
        for name, new in zip(NAMES, new_names, strict=True)
    ]
    freed = [name for name in NAMES if name not in new_names]
    edits += [{"tool": name, "add": True, "description": "Brand new."} for name in freed[:adds]]
    drafted = Drafted(old, *edits, {"tool": "z", "add": True, "description": "Last."})
    wanted, count = drafted.texts, len(drafted.drafts)

    assert (len(drafted.take(old)), drafted.texts) == (count, wanted)
    assert drafted.take(drafted.shipped) == []
    assert drafted.texts == wanted


def test_tools_that_say_the_same_hand_names_on_too():
    drafted = Drafted(
        source_of("s", a="Same.", b="Same.", c="Same."),
        *({"tool": old, "name": new} for old, new in (("a", "first"), ("b", "a"), ("c", "b"))),
    )
    assert drafted.take(drafted.shipped) == []
