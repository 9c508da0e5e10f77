"""What a batch is to run, and roughly what that will cost."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tokens import estimate
from toolsift.errors import ToolsiftError
from toolsift.io.guard import WriteGuard
from toolsift.live.endpoints import MAX_REPLY_TOKENS, Endpoint
from toolsift.live.stock import Stock, fingerprint
from toolsift.live.transcript import Mode, Transcript, Version
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import is_builtin, load_profile
from toolsift.suite.case import Case
from toolsift.suite.references import slot_of, why_not_found

MAX_ITERATIONS = 15
MAX_TOKENS = 500_000
CONCURRENCY = 4
# Tokens for the bridge's definitions, and a call with its result.
_OPENING, _BRIDGE, _TURN = 60, 330, 150


class Run(NamedTuple):
    case: Case
    stock: Stock
    # All that is known of the transcript before the model is asked.
    blank: Transcript


@dataclass(frozen=True)
class Plan:
    catalogue: DraftedCatalogue
    cases: Sequence[Case]
    folder: Path
    endpoint: Endpoint
    modes: Sequence[Mode] = ("enabled", "disabled")
    versions: Sequence[Version] = ("drafts",)
    search_profile: Profile = field(default_factory=lambda: load_profile("hermes"))
    ranking_profile: Profile = field(default_factory=lambda: load_profile("verb-gate"))
    repeats: int = 1
    max_iterations: int = MAX_ITERATIONS
    # For each run. It is checked between turns, so the last turn may pass it.
    max_tokens: int = MAX_TOKENS
    concurrency: int = CONCURRENCY
    max_reply_tokens: int = MAX_REPLY_TOKENS
    # Knows the files that the plan was read from. Every transcript and summary is written through it.
    guard: WriteGuard = field(default_factory=WriteGuard)

    @property
    def size(self) -> int:
        return len(self.cases) * len(set(self.modes)) * len(set(self.versions)) * self.repeats

    @cached_property
    def estimated_tokens(self) -> int:
        """If the model goes straight to each tool, and nothing is resumed."""
        total = 0
        for version in set(self.versions):
            catalogue = self.catalogue if version == "drafts" else DraftedCatalogue(self.catalogue.base)
            total += sum(self._tokens(catalogue, case, mode) for case in self.cases for mode in set(self.modes))
        return total * self.repeats

    def _tokens(self, catalogue: DraftedCatalogue, case: Case, mode: Mode) -> int:
        tools, calls = catalogue.estimated_tokens, len(case.expected) + bool(case.any_of)
        average, growth = tools // max(len(catalogue), 1), _TURN
        if mode == "enabled":
            # A search, a description and a call for each tool, and all their results stay in the conversation.
            tools, calls, growth = _BRIDGE + average * len(case.core), 3 * calls, _TURN + average // 3
        elif mode == "ranked":
            tools = min(tools, average * ((case.top or self.ranking_profile.top) + len(case.core)))
        turns = min(calls + 1, self.max_iterations)
        first = _OPENING + estimate(case.prompt) + tools
        return min(turns * first + growth * turns * (turns + 1) // 2, max(self.max_tokens, first))

    def profile_for(self, mode: Mode) -> Profile:
        return self.ranking_profile if mode == "ranked" else self.search_profile

    def check(self) -> None:
        """Refuse now what would otherwise be paid for and then fail."""
        if min(self.repeats, self.max_iterations, self.max_tokens, self.concurrency) < 1:
            raise ToolsiftError("Repeats, concurrency and the caps on iterations and tokens must be at least 1.")
        if not self.size:
            raise ToolsiftError("There is nothing to run: it takes at least one case, one mode and one version.")
        for case in self.cases:
            for name in (*case.expected, *case.any_of, *case.never, *case.core):
                if slot_of(self.catalogue, name) is None:
                    raise ToolsiftError(f"The case {case.id} cannot run. {why_not_found(self.catalogue, name)}")

    def runs(self) -> list[Run]:
        """Repeats come last, so that an interrupted batch has covered as many scenarios as it could."""
        stocks = {version: Stock(self.catalogue, original=version == "original") for version in self.versions}
        each = product(range(1, self.repeats + 1), self.cases, stocks, dict.fromkeys(self.modes))
        return [
            Run(case, stocks[version], self._blank(case, stocks[version], mode, version, repeat))
            for repeat, case, version, mode in each
        ]

    def _blank(self, case: Case, stock: Stock, mode: Mode, version: Version, repeat: int) -> Transcript:
        profile = self.profile_for(mode)
        # A profile can be edited and keep its id.
        settings = None if mode == "disabled" or is_builtin(profile) else profile.model_dump(mode="json")
        asked = case.model_dump(include={"prompt", "expected", "any_of", "never", "core", "results", "top"})
        return Transcript(
            scenario_id=case.id,
            scenario_description=", ".join(case.tags),
            tool_search_enabled=mode == "enabled",
            model=self.endpoint.model,
            prompt=case.prompt,
            expected_underlying_tools=stock.recorded(case.expected),
            n_fake_tools_registered=len(stock.slots),
            format=1,
            ranked_first=mode == "ranked",
            version=version,
            repeat=repeat,
            profile="" if mode == "disabled" else profile.id,
            endpoint=self.endpoint.base_url,
            catalogue_fingerprint=stock.fingerprint,
            case_fingerprint=fingerprint([asked, settings]),
            any_of=stock.recorded(case.any_of),
            never=stock.recorded(case.never),
            steps=(),
        )
