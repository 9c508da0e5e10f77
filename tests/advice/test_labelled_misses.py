"""Each miss of a labelled set gets its stage and cause, worked out again here from the raw text and scores."""

import re

import pytest

from tests.support import json_lines, select, shared_data
from toolsift.advice.diagnosis import diagnose
from toolsift.advice.suggestions import advise
from toolsift.catalogue.loading import load_catalogue
from toolsift.ranking.verbs import NAME_SEGMENTS, PROMPT_WORDS, Verb
from toolsift.text.wording import ordinal


def conflict(name, prompt):
    """The tool's verb, if the prompt's intents rule it out."""
    words = re.findall(r"[a-z0-9]+", prompt.lower())
    intents = {PROMPT_WORDS[word] for word in words if word in PROMPT_WORDS}
    if {"email", "message", "dm"} & set(words) and intents <= {Verb.CREATE, Verb.SEND}:
        intents.add(Verb.SEND)
    if Verb.LIST in intents:
        intents.add(Verb.READ)
    forms = [form for part in name.lower().split("_")[:3] for form in (part, part.removesuffix("s"))]
    verb = next((NAME_SEGMENTS[form] for form in forms if form in NAME_SEGMENTS), None)
    return verb if intents and verb not in intents else None


@pytest.mark.parametrize("profile", ["verb-gate", "hermes"])
def test_every_miss_gets_its_stage_and_cause(profile):
    folder = shared_data("labelled", "azure-mcp")
    catalogue = load_catalogue([folder / "tools.json"])
    misses = 0
    for case in json_lines((folder / "cases.jsonl").read_text(encoding="utf-8")):
        prompt = case["prompt"]
        selection = select(catalogue, prompt, profile)
        scores = selection.scores.tolist()
        for slot in set(map(selection.catalogue.find, case["expected"])).difference(selection.sent):
            misses += 1
            gated = [profile == "verb-gate" and conflict(tool.name, prompt) for tool in catalogue]
            reason = diagnose(selection, slot).reason
            if verb := gated[slot]:
                assert reason.startswith(f"Gated out: the host drops it because its name says {verb.label}, but")
                assert all(word in prompt for word in re.findall("“(.+?)”", reason))
            elif scores[slot] <= 0:
                assert reason.startswith("No score: none of the prompt’s words")
            else:
                ties = [tool.name if selection.profile.ties == "name" else "" for tool in catalogue]
                order = sorted((-score, ties[at], at) for at, score in enumerate(scores) if not gated[at])
                rank = [at for *_, at in order].index(slot) + 1
                assert reason.startswith(f"Below the cut: it is {ordinal(rank)},")
                gap = -order[selection.top - 1][0] - scores[slot]
                stated = re.search(r"Its score is ([\d.]+) below", reason)
                assert (float(stated[1]) if stated else 0) == pytest.approx(gap, abs=0.006)
            suggestions, shortfall = advise(selection, slot)
            assert bool(suggestions) != bool(shortfall)
    assert misses
