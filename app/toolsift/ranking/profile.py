"""A profile: how one host ranks, as data. docs/profiles.md describes the file."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, field_validator, model_validator

from toolsift.io.validation import StrictModel

FieldName = Literal[
    "name",
    "registered_name",
    "short_name",
    "path",
    "method",
    "safe_name",
    "source",
    "source_label",
    "title",
    "label",
    "description",
    "search_hint",
    "instructions",
    "parameter_names",
    "parameter_descriptions",
    "enum_values",
]
SplitName = Literal[
    "ascii",
    "ascii-camel-case",
    "unicode",
    "unicode-by-script",
    "camel-case",
    "unicode-words",
    "any-script",
    "whole-and-parts",
    "spaces",
    "name-parts",
]
StemmerName = Literal["none", "snowball-2", "snowball-3", "suffixes"]
SpellingName = Literal["underscores", "keep-hyphens", "claude", "hyphens", "identifier"]
CleanerName = Literal["none", "visible", "no-tags", "redacted"]
DropRuleName = Literal["no-object-schema", "hidden-from-model", "unsafe-input-name", "invalid-schema", "needs-tasks"]
DirectFormName = Literal["select", "full-name", "prefix", "path"]
Points = Annotated[float, Field(ge=0, le=1000)]
Weight = Annotated[float, Field(ge=-1000, le=1000)]
# One string of words is easier to write and to read than a list of strings.
Words = Annotated[
    frozenset[str],
    BeforeValidator(lambda words: words.split() if isinstance(words, str) else words),
    # Half of a surrogate pair would crash a stemmer.
    AfterValidator(lambda words: frozenset(word.encode(errors="replace").decode().lower() for word in words)),
    PlainSerializer(lambda words: " ".join(sorted(words))),
]


class LoadingRules(StrictModel):
    """The [loading] table: the names and texts that the host keeps for a tool, and which tools it leaves out."""

    spelling: SpellingName | None = None
    longest_server: int | None = Field(default=None, ge=10)
    # What becomes of a registered name that is longer than the profile's `longest_name`.
    long_names: Literal["keep", "drop", "cut", "hash"] = "keep"
    # Which of two tools with one name stays.
    clashes: Literal["keep", "first", "last", "error", "number"] = "keep"
    # A template like `registered_name`.
    path: str = ""
    longest_namespace: bool = False
    cleaning: CleanerName = "none"
    cleans_names: bool = False
    longest_description: int | None = Field(default=None, ge=1)
    cut_marker: str = ""
    missing_description: str = ""
    inputs: Literal["as-written", "safe-names", "follow-reference"] = "as-written"
    drops: tuple[DropRuleName, ...] = ()
    always_load: bool = False
    # Whether the host describes a top-level anyOf, oneOf or allOf in a sentence of its own.
    describes_branches: bool = False


class TextRules(StrictModel):
    """The [text] table: how any text, a tool's or a prompt's, becomes terms."""

    words: SplitName = "ascii"
    stemmer: StemmerName = "none"
    # Stems are cut to this many letters, which joins forms that the stemmer leaves apart: finance, financial.
    longest_stem: int | None = Field(default=None, ge=1)
    # Pairs of neighbouring terms take the place of the terms.
    pairs: bool = False
    stop_words: Words = frozenset()


class QueryRules(StrictModel):
    """The [query] table: what is done to the prompt's terms alone."""

    distinct: bool = False
    shortest: int = Field(default=1, ge=1)
    stop_words: Words = frozenset()
    # A term that at least this share of the tools hold, and at least two, is dropped.
    common_share: float | None = Field(default=None, gt=0, le=1)
    expand: dict[str, str] = Field(default_factory=dict)
    # In UTF-16 units. The rest of the text is not read.
    longest: int | None = Field(default=None, ge=1)
    most_words: int | None = Field(default=None, ge=1)
    # A word that starts with this must be matched.
    required_mark: str = ""
    # From words that fire a group to the words that it adds. Tools that match only added words come last.
    synonyms: dict[str, str] = Field(default_factory=dict)
    synonym_weight: float = Field(default=1, ge=0, le=1)
    # The rest is read by the weighted-bm25 scorer alone.
    light_words: Words = frozenset()
    light_weight: float = Field(default=1, gt=0, le=1)
    # The term after n others counts 1 / (1 + fade × n).
    fade: float = Field(default=0, ge=0, le=1)
    repeat_power: float = Field(default=1, ge=0, le=1)


class ScorerRules(StrictModel):
    """The [scorer] table: which formula turns matched terms into a score, and its constants."""

    kind: Literal["field-overlap", "word-overlap", "bm25", "weighted-bm25", "okapi", "points"] = "field-overlap"
    k1: float = Field(default=1.5, ge=0, le=100)
    b: float = Field(default=0.75, ge=0, le=1)
    form: Literal["A", "B", "C", "D"] = "A"
    least_average_length: float = Field(default=0, ge=0)
    # The exponent of the IDF, in the weighted-bm25 scorer.
    rarity_power: float = Field(default=1, ge=0, le=4)
    # Whether a word also matches without its plural ending, in the points scorer.
    plurals: bool = False


class PointRules(StrictModel):
    """A [[points]] table: the price of each way to match in ranking/word_matches.py. A word earns only its best."""

    label: str = Field(min_length=1)
    fields: tuple[FieldName, ...] = Field(min_length=1, max_length=20)
    # How the fields are split, if not as the search is.
    words: SplitName | None = None
    whole: Points = 0
    equal: Points = 0
    prefix: Points = 0
    inside: Points = 0
    bounded: Points = 0


class PhraseRules(StrictModel):
    """The [phrases] table: what a search earns as a whole, and how much of it a tool must match."""

    # For each field, times its weight.
    equal: Points = 0
    starts: Points = 0
    inside: Points = 0
    # Times the share of the words that a tool matches, rounded. One that matches all gets `full_coverage` instead.
    coverage: Points = 0
    full_coverage: Points = 0
    least_coverage: float = Field(default=0, ge=0, le=1)
    # For a search that starts with the first word of one of `name_fields`, and for one that is all of it.
    name_fields: tuple[FieldName, ...] = ()
    first_word: Points = 0
    whole_name: Points = 0


class NameRules(StrictModel):
    """The [names] table: how a prompt that is a tool's whole name, or a part of it, scores."""

    exact_first: bool = False
    # As `exact_first`, but also for a path, and the tool keeps the score of its words.
    exact_leads: bool = False
    direct: tuple[DirectFormName, ...] = ()
    # What a tool whose name holds the whole prompt scores, when no tool scores otherwise.
    substring_score: float = Field(default=0, ge=0)


class MeaningRules(StrictModel):
    """The [meaning] table: embeddings of the prompt and of each tool, compared by their cosine."""

    # A name on Hugging Face, or a folder.
    model: str = Field(min_length=1)
    # What the words count for beside the cosine, with the best tool's word score scaled to 1.
    words: float = Field(default=0, ge=0, le=100)


class EvidenceRules(StrictModel):
    """The [evidence] table: the weight of each boost in ranking/boosts.py."""

    # The share of its word score that a tool gains when it does what the prompt asks.
    action: float = Field(default=0, ge=0, le=100)
    # The share of its word score that a tool gains when the prompt has every word of its name.
    name_coverage: float = Field(default=0, ge=0, le=100)
    # The share of a new word's rarity that a content search is lifted to when no name has a word of the prompt.
    content_search: float = Field(default=0, ge=0, le=100)
    # What a pair of neighbouring words counts for, where a single word counts 1.
    word_pairs: float = Field(default=0, ge=0, le=100)
    named_first: bool = False


class VerbRules(StrictModel):
    """The [verbs] table: the verb gate, and the bonus for each way that a tool's verb can fit the prompt."""

    gate: bool = True
    list_accepts_read: bool = True
    exact_first: bool = False
    exact: Weight = 3
    accepted: Weight = 1
    conflict: Weight = -2


class AdmissionRules(StrictModel):
    """The [admission] table: which rules remove a tool whatever its score."""

    require_match: bool = False
    rarest_word: bool = False
    half_the_words: bool = False
    all_without_words: bool = False


class Profile(StrictModel):
    """A whole profile file, validated and frozen. Its field names are the file's keys, so they never change."""

    id: str = Field(min_length=1)
    title: str = ""
    summary: str = ""
    fidelity: Literal["exact", "approximate", "own", "custom"] = "custom"
    follows: str = ""
    caveat: str = ""
    expects: Literal["prompt", "keywords"] = "prompt"
    top: int = Field(ge=1)
    send_all_below: int = Field(default=0, ge=0)
    ties: Literal["catalogue", "name", "registered-name", "collated", "unknown"] = "catalogue"
    registered_name: str = "{name}"
    longest_name: int | None = Field(default=None, ge=1)
    invents_descriptions: bool = False
    fields: dict[FieldName, Annotated[Weight, Field(ge=0)]] = Field(min_length=1)
    loading: LoadingRules = Field(default_factory=LoadingRules)
    text: TextRules = Field(default_factory=TextRules)
    query: QueryRules = Field(default_factory=QueryRules)
    scorer: ScorerRules = Field(default_factory=ScorerRules)
    points: tuple[PointRules, ...] = ()
    phrases: PhraseRules | None = None
    names: NameRules = Field(default_factory=NameRules)
    # Ranking by embeddings.
    meaning: MeaningRules | None = None
    # The boosts.
    evidence: EvidenceRules | None = None
    verbs: VerbRules | None = None
    admission: AdmissionRules = Field(default_factory=AdmissionRules)

    @field_validator("registered_name")
    @classmethod
    def _has_known_placeholders(cls, template: str) -> str:
        if set(re.findall(r"\{.*?\}", template)) - {"{source}"} != {"{name}"}:
            raise ValueError("it must hold {name}, and may also hold {source}, as in mcp__{source}__{name}.")
        return template

    @model_validator(mode="after")
    def _suits_the_library(self) -> Self:
        if self.scorer.kind == "okapi" and any(weight % 1 for weight in self.fields.values()):
            raise ValueError("with the okapi scorer, each of fields says how often it is repeated: use whole numbers.")
        return self

    @model_validator(mode="after")
    def _has_what_its_parts_need(self) -> Self:
        gives_points = self.scorer.kind == "points"
        if gives_points != bool(self.points):
            raise ValueError("the points scorer needs a [[points]] table, and no other scorer reads one.")
        if missing := [field for table in self.points for field in table.fields if field not in self.fields]:
            raise ValueError(f"a [[points]] table reads {missing[0]}, which has no weight in fields.")
        if gives_points and (self.evidence or self.text.pairs):
            raise ValueError("evidence and text.pairs do not work with the points scorer.")
        if self.phrases and not (gives_points and self.text == TextRules(words="ascii-camel-case")):
            raise ValueError("phrases needs the points scorer, and text with only words = ascii-camel-case.")
        if self.query.synonyms and self.scorer.kind != "bm25":
            raise ValueError("query.synonyms needs the bm25 scorer.")
        if self.loading.long_names != "keep" and not self.longest_name:
            raise ValueError("loading.long_names needs longest_name.")
        return self

    @property
    def ranked_text(self) -> str:
        """What messages call the text that this host ranks."""
        return "prompt" if self.expects == "prompt" else "search"

    @property
    def scores_words(self) -> bool:
        """False where only embeddings count."""
        return not self.meaning or self.meaning.words > 0

    @property
    def scores_by_field(self) -> bool:
        return self.scorer.kind == "field-overlap"

    @property
    def fidelity_label(self) -> str:
        return {"own": "Toolsift’s own", "custom": "your own"}.get(self.fidelity, self.fidelity)

    @property
    def expected_text(self) -> str:
        if self.expects == "prompt":
            return "the user’s whole prompt"
        return "the search that a model would write"

    @property
    def about(self) -> list[str]:
        """What an author should know before trusting it, as sentences."""
        follows = f"It follows {self.follows}." if self.follows else ""
        sentences = [self.summary, follows, self.caveat, f"It ranks {self.expected_text}."]
        return [sentence for sentence in sentences if sentence]
