"""A verdict, as a cell of a table."""

from toolsift.suite.evaluation import Status, Verdict
from toolsift.ui.theme import colours
from toolsift.ui.widgets.grid import Cell
from toolsift.wording import ordinal


def verdict_cell(verdict: Verdict, *, brief: bool = False) -> Cell:
    scheme = colours()
    place = "" if verdict.rank is None else f" {verdict.rank if brief else ordinal(verdict.rank)}"
    text, ink, ground = {
        Status.PASSED: (f"✓{place}", scheme.good, scheme.good_tint),
        Status.FAILED: (f"✗{place}", scheme.bad, scheme.bad_tint),
        Status.FALLBACK: ("all" if brief else "all sent", scheme.warning, scheme.warning_tint),
        Status.LIVE_ONLY: ("live" if brief else "live only", scheme.muted, None),
    }[verdict.status]
    return Cell(text, ink, ground, verdict.reason)
