"""Overrides: the settings of a profile that an author may try changing, and the profile with them changed."""

from collections.abc import Iterator, Mapping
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
    """A setting that can be overridden, with the profile's own value and the range for its control."""

    path: str
    label: str
    help: str
    value: Any
    lowest: float = 0
    highest: float = 100
    step: float = 1

    def describe(self, value: float | bool) -> str:
        if isinstance(value, bool):
            return f"{self.label} {'on' if value else 'off'}"
        return f"{self.label} {number(value)}"


def tunables_of(profile: Profile) -> list[Tunable]:
    """The switches first, then the numbers."""
    help_text = "With fewer results than this, the host sends the whole catalogue. 0 means never."
    return [
        *(_word_settings(profile) if profile.scores_words else ()),
        Tunable("top", "Top K", "How many tools are sent.", profile.top, lowest=1, highest=250_000),
        Tunable("send_all_below", "Send all below", help_text, profile.send_all_below),
    ]


def _word_settings(profile: Profile) -> Iterator[Tunable]:
    yield from _verb_switches(profile)
    yield from _admission_switches(profile)
    yield from _field_weights(profile)
    yield from _verb_bonuses(profile)
    yield from _bm25_constants(profile)
    yield from _boost_weights(profile)
    if profile.query.synonyms:
        help_text = "What a word that the host adds counts for, where the search’s own count 1."
        weight = float(profile.query.synonym_weight)
        yield Tunable("query.synonym_weight", "Synonym weight", help_text, weight, highest=1, step=0.05)
    if profile.phrases:
        help_text = "The share of the search’s words that a tool must match. 0 removes no tool."
        share = float(profile.phrases.least_coverage)
        yield Tunable("phrases.least_coverage", "Least coverage", help_text, share, highest=1, step=0.05)


def _verb_switches(profile: Profile) -> Iterator[Tunable]:
    if not profile.verbs:
        return
    for name, label, help_text in (
        ("gate", "Verb gate", "Remove tools whose verb conflicts with the prompt, before any scoring."),
        ("list_accepts_read", "List accepts Read", "Let a prompt that searches keep the tools that read."),
        ("exact_first", "Exact verb first", "Put tools with the prompt’s own verb above all others."),
    ):
        yield Tunable(f"verbs.{name}", label, help_text, getattr(profile.verbs, name))
    help_text = "Remove tools that score on their verb alone."
    yield Tunable("admission.require_match", "Require a word match", help_text, profile.admission.require_match)


def _admission_switches(profile: Profile) -> Iterator[Tunable]:
    if not (profile.admission.rarest_word or profile.admission.half_the_words):
        return
    for name, label, help_text in (
        ("rarest_word", "Require the rarest word", f"Remove tools that lack the {profile.ranked_text}’s rarest word."),
        ("half_the_words", "Require half the words", "From four known words on, remove tools with under half."),
    ):
        yield Tunable(f"admission.{name}", label, help_text, getattr(profile.admission, name))


def _field_weights(profile: Profile) -> Iterator[Tunable]:
    for field, weight in profile.fields.items():
        label = FIELDS[field].label
        # rank-bm25 has no weights, so a field is repeated a whole number of times.
        value = int(weight) if profile.scorer.kind == "okapi" else float(weight)
        yield Tunable(
            f"fields.{field}", f"{label.capitalize()} weight", f"How much a word in the {label} counts.", value
        )


def _verb_bonuses(profile: Profile) -> Iterator[Tunable]:
    if not profile.verbs:
        return
    for name, label, help_text in (
        ("exact", "Exact verb bonus", "For a tool whose verb is one of the prompt’s intents."),
        ("accepted", "Accepted verb bonus", "For a Read tool when the intent is List."),
        ("conflict", "Conflicting verb bonus", "For any other verb. It shows only with the gate off."),
    ):
        yield Tunable(f"verbs.{name}", label, help_text, float(getattr(profile.verbs, name)), lowest=-100)


def _bm25_constants(profile: Profile) -> Iterator[Tunable]:
    if profile.scorer.kind not in ("bm25", "weighted-bm25", "okapi"):
        return
    help_text = "How long repeats of a word keep adding to the score."
    yield Tunable("scorer.k1", "Repeats (k1)", help_text, profile.scorer.k1, step=0.1)
    help_text = "How much a long text is penalised, from 0 to 1."
    yield Tunable("scorer.b", "Length (b)", help_text, profile.scorer.b, highest=1, step=0.05)


def _boost_weights(profile: Profile) -> Iterator[Tunable]:
    if not profile.evidence:
        return
    for name, label, help_text in (
        ("action", "Fitting action", "The share that a tool gains when it does what the prompt asks."),
        ("name_coverage", "Name covered", "The share that a tool gains when the prompt has all of its name."),
        ("word_pairs", "Word pairs", "What two neighbouring words count for, where one word counts 1."),
        ("content_search", "Content search", "How far words in no tool’s name lift the tools that search."),
    ):
        yield Tunable(f"evidence.{name}", label, help_text, float(getattr(profile.evidence, name)), step=0.05)


def nested(overrides: Overrides) -> dict[str, Any]:
    """The overrides as a profile file would hold them."""
    settings: dict[str, Any] = {}
    for path, value in overrides.items():
        section, _, name = path.rpartition(".")
        table = settings.setdefault(section, {}) if section else settings
        table[name] = value
    return settings


def overridden(profile: Profile, overrides: Overrides) -> Profile:
    if not overrides:
        return profile
    return validated(Profile, merged(profile.model_dump(), nested(overrides)))
