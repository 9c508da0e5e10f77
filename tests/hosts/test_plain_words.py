"""What is said of a host or a ranking needs no manual."""

import re

import pytest

from tests.support import catalogue_of, select
from toolsift.advice.diagnosis import diagnose, second_opinion
from toolsift.advice.suggestions import advise
from toolsift.hosts.registry import builtin_hosts
from toolsift.ranking.overrides import tunables_of

JARGON = re.compile(
    r"pull requests? \d|okapi|\bintents?\b|\bterms?\b|\bIDF\b|\bleak|\bquer(y|ies)|stemm|cosine|embedding|"
    r"\bdeferred|the gate\b|fitting action|honest|partly the host|send all below|top k|last place|[←→]",
    re.IGNORECASE,
)
TOOLS = catalogue_of(
    list_mail="Lists mail in the inbox.",
    get_mail="Gets one mail. Do not use it to find the inbox.",
    delete_mail="Deletes mail from the inbox.",
    ping="Pings.",
)


def labels_in(explanation):
    yield explanation.label
    for child in explanation.children:
        yield from labels_in(child)


def texts_of(host):
    yield from (host.title, host.summary, host.first_sight, *(text for _, text in host.facts))
    if not host.has_ranker:
        return
    yield from (host.profile.title, *host.profile.about)
    for setting in tunables_of(host.profile):
        yield from (setting.label, setting.help)
    if host.profile.meaning:
        return
    for prompt in ("find mail inbox", "find zebra mail"):
        selection = select(TOOLS, prompt, host.id, top=1)
        for slot in range(len(TOOLS)):
            diagnosis = diagnose(selection, slot)
            yield from (diagnosis.reason, diagnosis.gap, *diagnosis.notes, advise(selection, slot).shortfall)
            yield second_opinion(selection, slot)
            yield from labels_in(selection.explain(slot))


@pytest.mark.parametrize("title", [host.title for host in builtin_hosts().values()])
def test_no_jargon_is_said_of_a_host_or_its_rankings(title, monkeypatch):
    monkeypatch.setenv("TOOLSIFT_EMBEDDING_MODEL", "nobody/no-model")
    host = next(host for host in builtin_hosts().values() if host.title == title)
    assert [text for text in texts_of(host) if JARGON.search(text)] == []
