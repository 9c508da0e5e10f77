"""A prompt's ranking before and after, cut down to the rows worth reading."""

from collections.abc import Collection
from typing import NamedTuple

from toolsift.ranking.reasons import fallback_warning, reason_for
from toolsift.ranking.selection import Selection, Stage
from toolsift.report.assessment import Assessment, MovedCase
from toolsift.suite.verdict import Verdict
from toolsift.text.wording import number

_MOST_SENT = 8
_MOST_OTHERS = 3


class BarSegment(NamedTuple):
    label: str
    series: int
    percent: float


class RankingRow(NamedTuple):
    rank: int | None
    name: str
    score: str
    bar: list[BarSegment]
    stage: Stage
    wanted: bool
    move: str
    # Why a tool that the case wants is not sent, or why one is gated out.
    reason: str


class RankingSide(NamedTuple):
    label: str
    rows: list[RankingRow]
    counts: str
    warning: str


class RankingTable(NamedTuple):
    text: str
    profile: str
    sides: list[RankingSide]
    # The label of each series that has a bar.
    legend: dict[int, str]


class _Scale(NamedTuple):
    full: float
    labels: list[str]


def ranking_of_prompt(assessment: Assessment) -> RankingTable:
    return _ranking(assessment, assessment.main, assessment.prompt, assessment.top, ())


def ranking_of_case(assessment: Assessment, move: MovedCase) -> RankingTable:
    verdict, case = move.verdicts[0], assessment.cases[move.at]
    # The side that fails knows which search and which tool went wrong.
    failed = (verdict.before if move.kind == "fixed" else verdict.after).by_case[move.at]
    wanted = {*verdict.before.by_case[move.at].wanted, *verdict.after.by_case[move.at].wanted}
    return _ranking(assessment, verdict, failed.text, case.top or assessment.top, wanted, failed.slot)


def _ranking(
    assessment: Assessment,
    verdict: Verdict,
    text: str,
    top: int | None,
    wanted: Collection[int],
    fault: int | None = None,
) -> RankingTable:
    old, new = verdict.before.ranker.select(text, top), verdict.after.ranker.select(text, top)
    # Whatever else is cut, a tool that the case is about, or that an edit moved in or out, is on both sides.
    crossed = [slot for slot in assessment.after.changes if (slot in old.sent) != (slot in new.sent)]
    followed = [*([] if fault is None else [fault]), *sorted(wanted)[:_MOST_OTHERS], *crossed[:_MOST_OTHERS]]
    # One scale, so that the two sides can be compared by eye.
    full = max(old.highest_score, new.highest_score)
    sides = [("Before", old, None), ("After", new, old)] if assessment.shipping else [("Now", new, None)]
    # An edit can add a word to those that match, or take one away, so colours go by label and not by position.
    labels = list(dict.fromkeys([*new.series, *old.series]))
    shown = [_side(label, each, earlier, followed, wanted, _Scale(full, labels)) for label, each, earlier in sides]
    series = sorted({part.series for side in shown for row in side.rows for part in row.bar})
    return RankingTable(text, verdict.profile.id, shown, {each: labels[each] for each in series})


def _side(
    label: str, now: Selection, earlier: Selection | None, followed: list[int], wanted: Collection[int], scale: _Scale
) -> RankingSide:
    gated = [slot for slot in now.order[now.stages[now.order] == Stage.GATED][:2].tolist() if now.scores[slot] > 0]
    slots = {*now.sent[:_MOST_SENT], *gated, *(slot for slot in followed if slot < now.catalogue.slots)}
    rows = []
    for slot in sorted(slots, key=lambda slot: (now.stage(slot), now.rank(slot) or 0, -now.scores[slot], slot)):
        stage = now.stage(slot)
        reason = reason_for(now, slot) if stage is Stage.GATED or (stage and slot in followed) else ""
        name, score = now.catalogue.tool(slot).name, number(float(now.scores[slot]))
        rank, move = now.rank(slot), _move(earlier, now, slot) if earlier else ""
        rows.append(RankingRow(rank, name, score, _bar(now, slot, scale), stage, slot in wanted, move, reason))
    counts = [f"{count:,} {stage.label.lower()}" for stage, count in now.counts.items() if count]
    if unlisted := len(set(now.sent) - slots):
        counts[0] += f" ({unlisted:,} not listed)"
    return RankingSide(label, rows, " · ".join(counts), fallback_warning(now))


def _move(old: Selection, new: Selection, slot: int) -> str:
    was, now = old.rank(slot) if slot < old.catalogue.slots else None, new.rank(slot)
    if was == now:
        return ""
    if was is None or now is None:
        return "▲ in" if now else "▼ out"
    return f"{'▲' if now < was else '▼'} {abs(was - now):,}"


def _bar(selection: Selection, slot: int, scale: _Scale) -> list[BarSegment]:
    """A penalty has no length of its own: it shortens the parts that earn."""
    full, labels = scale
    parts = [part for part in selection.components(slot) if part.value > 0]
    earned = sum(min(part.value, full) for part in parts)
    length = 100 * min(max(float(selection.scores[slot]), 0), full) / full
    widths: dict[int, list[tuple[str, float]]] = {}
    for part in parts:
        share = length * min(part.value, full) / earned
        series = labels.index(selection.series[part.series])
        widths.setdefault(series, []).append((f"{part.label} {number(part.value)}", share))
    return [BarSegment(each[0][0], series, round(sum(w for _, w in each), 1)) for series, each in widths.items()]
