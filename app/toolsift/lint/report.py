"""What one run of the linter found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.lint.rule import SEVERITIES, Finding, Severity
from toolsift.lint.settings import Waiver


@dataclass(frozen=True, eq=False)
class LintReport:
    """What one run of a Linter found in one catalogue. It never changes, and is empty before the first run."""

    catalogue: DraftedCatalogue | None = None
    by_slot: Mapping[int, Sequence[Finding]] = field(default_factory=dict, repr=False)
    waived_by_slot: Mapping[int, Sequence[tuple[Finding, Waiver]]] = field(default_factory=dict, repr=False)
    counts: dict[Severity, int] = field(default_factory=lambda: dict.fromkeys(SEVERITIES, 0))
    # For each rule that is switched on and raised on this catalogue: its id, then the last such tool and the error.
    failures: Mapping[str, str] = field(default_factory=dict)

    def of(self, slot: int) -> Sequence[Finding]:
        """One tool's findings, the gravest first."""
        return self.by_slot.get(slot, ())

    @cached_property
    def findings(self) -> list[Finding]:
        """By severity, then in catalogue order."""
        groups: dict[Severity, list[Finding]] = {severity: [] for severity in SEVERITIES}
        for slot in self._slots():
            for finding in self.of(slot):
                groups[finding.severity].append(finding)
        return [finding for group in groups.values() for finding in group]

    @cached_property
    def waived(self) -> list[tuple[Finding, Waiver]]:
        return [pair for slot in sorted(self.waived_by_slot) for pair in self.waived_by_slot[slot]]

    def _slots(self) -> Sequence[int]:
        catalogue = self.catalogue
        if catalogue is None or not catalogue.added:
            return sorted(self.by_slot)
        # A new tool has a slot after the last, but stands at the end of its source.
        return [slot for source in catalogue.base.sources for slot in catalogue.slots_of(source.name)]
