import re
from pathlib import Path

import pytest

from toolsift.errors import ToolsiftError
from toolsift.hosts.host import GROUPS, SEARCH_DEFAULTS
from toolsift.hosts.registry import RESERVED_IDS, builtin_hosts, host_of
from toolsift.ranking.profile_files import builtin_ids, load_profile, profile_from

HOSTS = builtin_hosts()


def test_every_ranker_belongs_to_a_host():
    assert {host.id for host in HOSTS.values() if host.has_ranker} == set(builtin_ids()) > RESERVED_IDS
    assert all(host_of(load_profile(each)) is HOSTS[each] for each in builtin_ids())


def test_every_host_has_its_own_name_and_says_what_is_known():
    assert len({host.title for host in HOSTS.values()}) == len(HOSTS)
    for host in HOSTS.values():
        assert host.group in GROUPS
        assert host.search in SEARCH_DEFAULTS
        assert {"The model first sees", "Search by the model", "Ranking"} <= dict(host.facts).keys()
        assert host.has_ranker or host.not_modelled or not host.is_product, host.id


def test_a_host_that_ranks_searches_says_when_the_model_must_search():
    assert all(host.ranks_searches == (host.search != "none") for host in HOSTS.values() if host.has_ranker)


def test_a_host_with_no_ranker_says_so():
    with pytest.raises(ToolsiftError, match="Cursor has no ranker"):
        _ = HOSTS["cursor"].profile


def test_a_profile_of_ones_own_never_passes_for_a_built_in_host():
    host = host_of(profile_from({"extends": "codex", "top": 2}, "cursor"))
    assert (host.id, host.fidelity, host.limits, host.profile.top) == ("cursor (yours)", "your own", (), 2)


def test_the_manual_names_every_host_with_its_fidelity():
    page = (Path(__file__).parents[2] / "docs" / "hosts.md").read_text("utf-8")
    for host in HOSTS.values():
        assert re.search(rf"^\|.*`{host.id}`.*\| {host.fidelity}", page, re.MULTILINE), host.id
