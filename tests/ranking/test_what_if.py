import pytest

from tests.support import catalogue_of, select, sent
from toolsift.errors import ToolsiftError
from toolsift.ranking.overrides import overridden, tunables_of
from toolsift.ranking.profile_files import builtin_ids, builtin_profiles, load_profile

CATALOGUE = catalogue_of(list_labels="", get_mail="", delete_mail="mail", other="mail")
AS_THE_HOST = [("get_mail", 4), ("list_labels", 3), ("other", 1)]


@pytest.mark.parametrize(
    ("departures", "expected"),
    [
        ({"verbs.gate": False}, [("get_mail", 4), ("list_labels", 3), ("delete_mail", 2), ("other", 1)]),
        ({"verbs.gate": False, "verbs.conflict": -4}, AS_THE_HOST),
        ({"verbs.list_accepts_read": False}, [("list_labels", 3), ("other", 1)]),
        ({"verbs.exact_first": True}, [("list_labels", 3), ("get_mail", 4), ("other", 1)]),
        ({"verbs.exact_first": True, "verbs.exact": 0}, [("get_mail", 4), ("other", 1)]),
        ({"admission.require_match": True}, [("get_mail", 4), ("other", 1)]),
        ({"fields.name": 0.5}, [("list_labels", 3), ("get_mail", 1.5), ("other", 1)]),
        ({"fields.description": 5}, [("other", 5), ("get_mail", 4), ("list_labels", 3)]),
        ({"verbs.exact": 9}, [("list_labels", 9), ("get_mail", 4), ("other", 1)]),
        ({"verbs.accepted": -3}, [("list_labels", 3), ("other", 1)]),
        ({"top": 1}, [("get_mail", 4)]),
    ],
    ids=str,
)
def test_a_departure_changes_its_own_ranking_and_not_the_hosts(departures, expected):
    assert sent(select(CATALOGUE, "find mail", what_if=departures)) == expected
    assert sent(select(CATALOGUE, "find mail")) == AS_THE_HOST


def test_the_fallback_threshold():
    assert select(CATALOGUE, "find mail", what_if={"send_all_below": 4}).fallback
    assert not select(CATALOGUE, "nothing", what_if={"send_all_below": 0}).fallback


@pytest.mark.parametrize("profile", builtin_profiles(), ids=builtin_ids())
def test_each_setting_starts_at_the_hosts_value_and_takes_its_whole_range(profile):
    settings = tunables_of(profile)
    assert overridden(profile, {setting.path: setting.value for setting in settings}) == profile
    for setting in settings:
        for value in (False, True) if isinstance(setting.value, bool) else (setting.lowest, setting.highest):
            changed = {each.path: each.value for each in tunables_of(overridden(profile, {setting.path: value}))}
            assert changed == {each.path: each.value for each in settings} | {setting.path: value}


def test_a_departure_is_described_in_words():
    settings = {setting.path: setting for setting in tunables_of(load_profile("verb-gate"))}
    assert settings["verbs.gate"].describe(False) == "Drop tools with the wrong verb: off"
    assert settings["verbs.conflict"].describe(-1.5) == "Points for a wrong verb, if the tool is kept: −1.50"


@pytest.mark.parametrize(("path", "value"), [("top", 0), ("fields.name", -1), ("verbs.gaet", True)])
def test_an_impossible_departure_is_refused_by_name(path, value):
    with pytest.raises(ToolsiftError, match=path):
        overridden(load_profile("verb-gate"), {path: value})
