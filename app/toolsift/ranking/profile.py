"""A profile: how one host ranks, as data. docs/profiles.md describes the file."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from toolsift.validation import Model

FieldName = Literal["name", "description", "parameter_names", "parameter_descriptions"]
Weight = Annotated[float, Field(ge=-1000, le=1000)]
# One string of words is easier to write and to read than a list of strings.
Words = Annotated[frozenset[str], BeforeValidator(lambda words: words.split() if isinstance(words, str) else words)]


class TextRules(Model):
    """How any text, a tool's or a prompt's, becomes terms."""

    words: Literal["ascii"] = "ascii"
    stop_words: Words = frozenset()


class QueryRules(Model):
    """What is done to the prompt's terms alone."""

    distinct: bool = False
    shortest: int = Field(default=1, ge=1)
    stop_words: Words = frozenset()
    expand: dict[str, str] = Field(default_factory=dict)


class ScorerRules(Model):
    kind: Literal["field-overlap"] = "field-overlap"


class VerbRules(Model):
    gate: bool = True
    list_accepts_read: bool = True
    exact_first: bool = False
    exact: Weight = 3
    accepted: Weight = 1
    conflict: Weight = -2


class AdmissionRules(Model):
    require_match: bool = False


class Profile(Model):
    id: str = Field(min_length=1)
    title: str = ""
    summary: str = ""
    fidelity: Literal["exact", "approximate", "own", "custom"] = "custom"
    follows: str = ""
    caveat: str = ""
    expects: Literal["prompt", "keywords"] = "prompt"
    top: int = Field(ge=1)
    send_all_below: int = Field(default=0, ge=0)
    fields: dict[FieldName, Annotated[Weight, Field(ge=0)]] = Field(min_length=1)
    text: TextRules = Field(default_factory=TextRules)
    query: QueryRules = Field(default_factory=QueryRules)
    scorer: ScorerRules = Field(default_factory=ScorerRules)
    verbs: VerbRules | None = None
    admission: AdmissionRules = Field(default_factory=AdmissionRules)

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
        follows = self.follows and f"It follows {self.follows}."
        sentences = [self.summary, follows, self.caveat, f"It expects {self.expected_text}."]
        return [sentence for sentence in sentences if sentence]
