"""Departures from a host: the settings of a profile that an author may try changing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from toolsift.io.validation import validated
from toolsift.ranking.fields import FIELDS
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import merged
from toolsift.text.wording import number

# From a setting's dotted path in the profile to its changed value.
Overrides = Mapping[str, float | bool]


@dataclass(frozen=True)
class Tunable:
    path: str
    label: str
    help: str
    value: Any
    lowest: float = 0
    highest: float = 100
    step: float = 1

    def describe(self, value: float | bool) -> str:
        return f"{self.label} {('on' if value else 'off') if isinstance(value, bool) else number(value)}"


def tunables_of(profile: Profile) -> list[Tunable]:
    """The switches first, then the numbers, each with the host's own value."""
    switches, numbers = [], []
    for field, weight in profile.fields.items():
        label = FIELDS[field].label
        explanation = f"How much a word in the {label} counts."
        # rank-bm25 has no weights, so a field is repeated a whole number of times.
        value = int(weight) if profile.scorer.kind == "okapi" else float(weight)
        numbers.append(Tunable(f"fields.{field}", f"{label.capitalize()} weight", explanation, value))
    if verbs := profile.verbs:
        for name, label, explanation in (
            ("gate", "Verb gate", "Remove tools whose verb conflicts with the prompt, before any scoring."),
            (
                "list_accepts_read",
                "List accepts Read",
                "Let a prompt that searches keep the tools that read.",
            ),
            ("exact_first", "Exact verb first", "Put tools with the prompt’s own verb above all others."),
        ):
            switches.append(Tunable(f"verbs.{name}", label, explanation, getattr(verbs, name)))
        explanation = "Remove tools that score on their verb alone."
        match = profile.admission.require_match
        switches.append(Tunable("admission.require_match", "Require a word match", explanation, match))
        for name, label, explanation in (
            ("exact", "Exact verb bonus", "For a tool whose verb is one of the prompt’s intents."),
            ("accepted", "Accepted verb bonus", "For a Read tool when the intent is List."),
            ("conflict", "Conflicting verb bonus", "For any other verb. It shows only with the gate off."),
        ):
            numbers.append(Tunable(f"verbs.{name}", label, explanation, float(getattr(verbs, name)), -100))
    if profile.scorer.kind in ("bm25", "weighted-bm25", "okapi"):
        explanation = "How long repeats of a word keep adding to the score."
        numbers.append(Tunable("scorer.k1", "Repeats (k1)", explanation, profile.scorer.k1, step=0.1))
        explanation = "How much a long text is penalised, from 0 to 1."
        numbers.append(Tunable("scorer.b", "Length (b)", explanation, profile.scorer.b, highest=1, step=0.05))
    if evidence := profile.evidence:
        for name, label, explanation in (
            ("action", "Fitting action", "The share that a tool gains when it does what the prompt asks."),
            ("name_coverage", "Name covered", "The share that a tool gains when the prompt has all of its name."),
            ("word_pairs", "Word pairs", "What two neighbouring words count for, where one word counts 1."),
            ("content_search", "Content search", "How far words in no tool’s name lift the tools that search."),
        ):
            numbers.append(Tunable(f"evidence.{name}", label, explanation, float(getattr(evidence, name)), step=0.05))
    for name, label, explanation in (
        ("rarest_word", "Require the rarest word", "Remove tools that lack the prompt’s rarest word."),
        ("half_the_words", "Require half the words", "From four known words on, remove tools with under half."),
    ):
        if profile.admission.rarest_word or profile.admission.half_the_words:
            switches.append(Tunable(f"admission.{name}", label, explanation, getattr(profile.admission, name)))
    explanation = "With fewer results than this, the host sends the whole catalogue. 0 means never."
    return [
        *switches,
        *numbers,
        Tunable("top", "Top K", "How many tools are sent.", profile.top, 1, 250_000),
        Tunable("send_all_below", "Send all below", explanation, profile.send_all_below),
    ]


def nested(departures: Overrides) -> dict[str, Any]:
    """The departures as a profile file would hold them."""
    settings: dict[str, Any] = {}
    for path, value in departures.items():
        section, _, name = path.rpartition(".")
        (settings.setdefault(section, {}) if section else settings)[name] = value
    return settings


def overridden(profile: Profile, departures: Overrides) -> Profile:
    if not departures:
        return profile
    return validated(Profile, merged(profile.model_dump(), nested(departures)))
