from tests.support import definition, source_of
from toolsift.catalogue.diff import changes_between, summary_of


def test_each_kind_of_change_is_told_apart():
    old = source_of(
        "v1",
        definition("pay", "Pays.", amount="Cents", note="Why"),
        same="Stays.",
        worded="Before.",
        get_user="Gives one user of the account by id.",
        gone="Deletes all.",
    )
    paying = definition("pay", "Pays.", amount="Euros", to="Whom")
    paying["inputSchema"]["required"] = ["amount"]
    new = source_of(
        "v2",
        paying,
        same="Stays.",
        worded="After.",
        fetch_user="Gives one user of the account by id. Fast.",
        fresh="Hi.",
    )
    changes = changes_between(old.tools, new.tools)
    assert {change.tool.name: change.kinds for change in changes} == {
        "pay": ["inputs changed"],
        "worded": ["reworded"],
        "fetch_user": ["renamed", "reworded"],
        "fresh": ["added"],
        "gone": ["removed"],
    }
    assert changes[0].inputs == ["to added", "note removed", "amount reworded", "amount is now required"]
    assert summary_of(changes) == "1 added, 1 removed, 1 renamed, 2 reworded, 1 with inputs changed"


def test_tools_with_nothing_to_compare_are_not_taken_for_a_rename():
    changes = changes_between(source_of("s", a="").tools, source_of("s", b="").tools)
    assert summary_of(changes) == "1 added, 1 removed"
