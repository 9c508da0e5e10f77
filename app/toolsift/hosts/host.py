"""A host: a product that loads tools and may rank them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from toolsift.errors import ToolsiftError
from toolsift.ranking.profile import LoadingRules, Profile
from toolsift.ranking.profile_files import builtin_ids, load_profile

# In the order that they are offered.
GROUPS = {
    "clients": "Clients",
    "apis": "Model APIs",
    "frameworks": "Frameworks",
    "older": "Older versions",
    "yours": "Your profiles",
    "own": "Toolsift’s own",
}
# Whether the model must search for tools, unless someone changes a setting.
SEARCH_DEFAULTS = {
    "on": "on by default",
    "off": "off by default",
    "large": "on for large catalogues",
    "none": "not used",
    "unknown": "not known",
}
# What a host does with a tool that breaks a limit, worst first. The last four are ways of changing it.
Effect = Literal["fails-all", "dropped", "cut", "flattened", "trimmed", "renamed"]
# How a limit is known: by running the host, by reading its maker's code or specification, or from others' reports.
Sureness = Literal["run", "read", "reported"]
SURENESS: tuple[Sureness, ...] = ("run", "read", "reported")


@dataclass(frozen=True)
class Limit:
    """One thing that a host rejects or cuts as it loads tools. resources/hosts.toml explains the fields."""

    host: str
    kind: str
    says: str
    evidence: str
    as_of: str
    effect: Effect | None = None
    doubtful: bool = False
    soft: bool = False
    most: int = 0
    most_after_search: int = 0
    allowed: str = ""
    first: str = ""
    keywords: Sequence[str] = ()

    @property
    def sureness(self) -> Sureness:
        return next(each for each in SURENESS if self.evidence.startswith(each))


@dataclass(frozen=True)
class Host:
    """An entry of resources/hosts.toml, which explains the fields, or a user's own profile."""

    id: str
    title: str
    group: str
    summary: str
    sees: str = "whatever the host shows"
    sees_more: str = ""
    search: str = "unknown"
    search_more: str = ""
    not_modelled: str = ""
    lists: Literal["nothing", "names", "lines", "signatures"] = "nothing"
    listing_tokens: int = 0
    bridge: str = "plain"
    form: str = "mcp"
    has_namespaces: bool = False
    # False for MCP clients at large, of which nobody expects a ranking.
    is_product: bool = True
    limits: tuple[Limit, ...] = ()
    own_profile: Profile | None = None

    def __hash__(self) -> int:
        # A profile holds dicts, and so has no hash.
        return hash(self.id)

    def limit(self, kind: str) -> Limit | None:
        return next((limit for limit in self.limits if limit.kind == kind), None)

    @property
    def has_known_limits(self) -> bool:
        """Whether anything is known of what it rejects or changes as it loads tools."""
        return bool(self.limits) or (self.has_ranker and self.profile.loading != LoadingRules())

    @property
    def has_ranker(self) -> bool:
        return self.own_profile is not None or self.id in builtin_ids()

    @cached_property
    def profile(self) -> Profile:
        """How it ranks. For a host with no ranker, this raises an error that says so."""
        if not self.has_ranker:
            raise ToolsiftError(self.why_unranked)
        return self.own_profile or load_profile(self.id)

    @property
    def ranks_searches(self) -> bool:
        """Whether it ranks what the model writes, and never sees the user's prompt."""
        return self.has_ranker and self.profile.expects == "keywords"

    @property
    def fidelity(self) -> str:
        return self.profile.fidelity_label if self.has_ranker else "not modelled"

    @property
    def why_unranked(self) -> str:
        return f"{self.title} has no ranker that Toolsift can reproduce."

    @property
    def has_optional_search(self) -> bool:
        return self.search in ("off", "large")

    @property
    def search_caveat(self) -> str:
        """A sentence to go with a miss, if some of its users would never see one."""
        return f"This matters only where {self.title} has its search on." if self.has_optional_search else ""

    @property
    def first_sight(self) -> str:
        """In one line, what the model sees before it searches, and whether it must."""
        if self.search in ("none", "unknown"):
            return f"The model first sees {self.sees}"
        condition = "" if self.search == "on" else "with it on, "
        return f"Search is {SEARCH_DEFAULTS[self.search]} · {condition}the model first sees {self.sees}"

    @property
    def facts(self) -> list[tuple[str, str]]:
        """What an author should know before trusting it: sentences under a few headings."""
        search = SEARCH_DEFAULTS[self.search]
        condition = "with search on, " if self.has_optional_search else ""
        facts = {
            "The model first sees": [_sentence(condition + self.sees), self.sees_more],
            "Search by the model": [_sentence(search), self.search_more],
            "Ranking": self._ranking_sentences(),
            "Not modelled": [self.not_modelled],
            "Limits that are checked": [f"{each.says[:-1]} ({each.sureness})." for each in self.limits] or ["None."],
        }
        return [(title, " ".join(filter(None, sentences))) for title, sentences in facts.items() if any(sentences)]

    def _ranking_sentences(self) -> list[str]:
        if not self.has_ranker:
            return ["Not modelled: Toolsift cannot rank as it does, so no case is judged on it."]
        profile = self.profile
        follows = f": it follows {profile.follows}" if profile.follows else ""
        ranked = "the model’s searches" if self.ranks_searches else "the user’s prompt"
        return [_sentence(self.fidelity + follows), profile.caveat, f"It ranks {ranked}, and sends {profile.top:,}."]


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
