"""A profile: how one host ranks, as data. docs/profiles.md describes the file."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, field_validator, model_validator

from toolsift.io.validation import StrictModel

FieldName = Literal[
    "name",
    "registered_name",
    "safe_name",
    "source",
    "source_label",
    "title",
    "description",
    "instructions",
    "parameter_names",
    "parameter_descriptions",
    "enum_values",
]
SplitName = Literal["ascii", "unicode", "unicode-by-script", "camel-case", "unicode-words", "any-script"]
StemmerName = Literal["none", "snowball-2", "snowball-3"]
Weight = Annotated[float, Field(ge=-1000, le=1000)]
# One string of words is easier to write and to read than a list of strings.
Words = Annotated[
    frozenset[str],
    BeforeValidator(lambda words: words.split() if isinstance(words, str) else words),
    # Half of a surrogate pair would crash a stemmer.
    AfterValidator(lambda words: frozenset(word.encode(errors="replace").decode().lower() for word in words)),
    PlainSerializer(lambda words: " ".join(sorted(words))),
]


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
    # The rest is read by the weighted-bm25 scorer alone.
    light_words: Words = frozenset()
    light_weight: float = Field(default=1, gt=0, le=1)
    # The term after n others counts 1 / (1 + fade × n).
    fade: float = Field(default=0, ge=0, le=1)
    repeat_power: float = Field(default=1, ge=0, le=1)


class ScorerRules(StrictModel):
    """The [scorer] table: which formula turns matched terms into a score, and its constants."""

    kind: Literal["field-overlap", "word-overlap", "bm25", "weighted-bm25", "okapi"] = "field-overlap"
    k1: float = Field(default=1.5, ge=0, le=100)
    b: float = Field(default=0.75, ge=0, le=1)
    form: Literal["A", "B", "C"] = "A"
    least_average_length: float = Field(default=0, ge=0)
    # The exponent of the IDF, in the weighted-bm25 scorer.
    rarity_power: float = Field(default=1, ge=0, le=4)


class NameRules(StrictModel):
    """The [names] table: how a prompt that is a tool's whole name, or a part of it, scores."""

    exact_first: bool = False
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
    # The share of the best score that a content search is lifted to when no name has a word of the prompt.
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
    ties: Literal["catalogue", "name"] = "catalogue"
    registered_name: str = "{name}"
    longest_name: int | None = Field(default=None, ge=1)
    invents_descriptions: bool = False
    fields: dict[FieldName, Annotated[Weight, Field(ge=0)]] = Field(min_length=1)
    text: TextRules = Field(default_factory=TextRules)
    query: QueryRules = Field(default_factory=QueryRules)
    scorer: ScorerRules = Field(default_factory=ScorerRules)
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
        return "the few keywords that a model would search for"

    @property
    def about(self) -> list[str]:
        """What an author should know before trusting it, as sentences."""
        follows = f"It follows {self.follows}." if self.follows else ""
        sentences = [self.summary, follows, self.caveat, f"It expects {self.expected_text}."]
        return [sentence for sentence in sentences if sentence]
