"""Runs a whole audit, a little at a time."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from toolsift.audit.avoidable_costs import cost_problems
from toolsift.audit.costs import server_cost_steps
from toolsift.audit.grouping import (
    case_problems,
    definition_problems,
    loading_problems,
    miss_problems,
    sibling_problems,
)
from toolsift.audit.loading import Loading, loading_steps
from toolsift.audit.misses import Findability, findability_steps
from toolsift.audit.problem import AuditProblem
from toolsift.audit.scope import AuditScope
from toolsift.audit.siblings import Siblings, sibling_steps
from toolsift.lint.linter import LintReport
from toolsift.lint.rule import SEVERITIES
from toolsift.lint.settings import LintSettings
from toolsift.runtime.steps import Steps
from toolsift.suite.verdict import Verdict
from toolsift.text.wording import joined, plural


@dataclass(frozen=True, eq=False)
class Audit:
    """All that was found for one scope. There is no overall grade: none that we know predicts anything."""

    scope: AuditScope
    loading: Loading
    findability: Findability
    siblings: Sequence[Siblings]
    # The worst first.
    problems: Sequence[AuditProblem]

    @property
    def count_text(self) -> str:
        """As in "1 error and 2 warnings"."""
        counts = Counter(problem.severity for problem in self.problems)
        nouns = {"error": ("error",), "warning": ("warning",), "advice": ("piece of advice", "pieces of advice")}
        return joined(plural(counts[each], *nouns[each]) for each in SEVERITIES if counts[each]) or "No problems"

    @property
    def search_text(self) -> str:
        """What was tried, so that silence about a host is not taken for a pass."""
        scope = self.scope
        sentences = []
        if scope.searched_hosts:
            tried = plural(self.findability.search_count, "obvious search was", "obvious searches were")
            sentences.append(f"{tried} tried on {joined(host.title for host in scope.searched_hosts)}.")
        if others := [host.title for host in scope.hosts if host.is_product and host not in scope.searched_hosts]:
            sentences.append(f"Nothing is claimed of search on {joined(others, 'or')}.")
        return " ".join(sentences) or "No search was tried, since none of these hosts ranks tools."


def audit_steps(
    scope: AuditScope,
    report: LintReport,
    settings: LintSettings,
    verdict: Verdict | None = None,
    progress: Callable[[float], object] = lambda share: None,
) -> Steps[Audit]:
    """`report` and `verdict` must be of the scope's catalogue. `progress` is told the share that is done."""
    done = count(1)
    total = len(scope.my_slots) * (1 + len(scope.searched_hosts))

    def advance() -> None:
        progress(next(done) / total)

    loading = yield from loading_steps(scope, advance)
    findability = yield from findability_steps(scope, advance)
    siblings = yield from sibling_steps(scope)
    servers = yield from server_cost_steps(scope)
    problems = []
    for found in (
        loading_problems(scope, loading, settings),
        case_problems(scope, verdict),
        miss_problems(scope, findability.misses),
        definition_problems(scope, report, loading),
        sibling_problems(scope, siblings, report),
        cost_problems(scope, servers),
    ):
        for problem in found:
            problems.append(problem)
            yield
    return Audit(scope, loading, findability, siblings, sorted(problems, key=lambda problem: problem.order))
