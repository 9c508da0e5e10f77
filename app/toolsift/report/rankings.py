"""A prompt's ranking with the originals and with the drafts, cut down to the rows worth reading."""

from collections.abc import Collection
from typing import NamedTuple

from toolsift.hosts.host import Host
from toolsift.project.review import MovedCase, PromptRanking
from toolsift.ranking.reasons import fallback_warning, reason_for
from toolsift.ranking.selection import Selection, Stage
from toolsift.report.assessment import Assessment
from toolsift.suite.verdict import HostVerdict
from toolsift.text.wording import number

_MOST_SENT = 8
# Beside a draft's own tool.
_MOST_RIVALS = 5
_MOST_GATED = 2
_MOST_OTHERS = 3


class BarSegment(NamedTuple):
    """One colour of a score's bar. `percent` is of the width of the highest score's bar."""

    label: str
    series: int
    percent: float


class RankingRow(NamedTuple):
    """One tool in a report's ranking."""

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
    """The ranking with the originals, or with the drafts, with the number of tools at each stage."""

    label: str
    rows: list[RankingRow]
    counts: str
    warning: str


class RankingTable(NamedTuple):
    """One text ranked by one host: two sides if any draft ships, and else one."""

    text: str
    host: str
    sides: list[RankingSide]
    # The label of each series that has a bar.
    legend: dict[int, str]


class _BarScale(NamedTuple):
    """What both sides share, so that their bars can be compared by eye."""

    highest_score: float
    # A draft can add a word to those that match, or take one away, so colours go by label and not by position.
    labels: list[str]


def ranking_of_prompt(assessment: Assessment) -> RankingTable | None:
    """That in the prompt bar, with all the drafts."""
    if assessment.prompt_host is None or not assessment.ranked_text.strip():
        return None
    starred = [] if assessment.star is None else [assessment.star]
    old, new = _selections(assessment.prompt_host, assessment.ranked_text, assessment.top)
    return _ranking(assessment.prompt_host.host, old, new, starred)


def ranking_of_draft(ranking: PromptRanking) -> RankingTable:
    own_tool = [] if ranking.slot is None else [ranking.slot]
    return _ranking(ranking.host, ranking.rankings.original, ranking.rankings.drafted, own_tool, most_sent=_MOST_RIVALS)


def ranking_of_case(assessment: Assessment, move: MovedCase) -> RankingTable:
    verdict = move.verdicts[0]
    old, new = _selections(verdict, move.text, move.case.top or assessment.top)
    return _ranking(verdict.host, old, new, {*move.original.wanted, *move.drafted.wanted}, move.worse.slot)


def _selections(verdict: HostVerdict, text: str, top: int | None) -> tuple[Selection, Selection]:
    return verdict.before.ranker.select(text, top), verdict.after.ranker.select(text, top)


def _ranking(
    host: Host,
    old: Selection,
    new: Selection,
    wanted: Collection[int],
    failed_slot: int | None = None,
    most_sent: int = _MOST_SENT,
) -> RankingTable:
    drafted_slots = new.catalogue.shipping_by_slot
    # Whatever else is cut, a tool that the case is about, or that a draft moved in or out, is on both sides.
    crossed = [slot for slot in drafted_slots if old.is_sent(slot) != new.is_sent(slot)]
    always_shown = {*sorted(wanted)[:_MOST_OTHERS], *crossed[:_MOST_OTHERS]}
    if failed_slot is not None:
        always_shown.add(failed_slot)
    labels = list(dict.fromkeys([*new.series, *old.series]))
    scale = _BarScale(max(old.highest_score, new.highest_score), labels)

    def side(label: str, selection: Selection, earlier: Selection | None = None) -> RankingSide:
        slots = _slots_to_show(selection, always_shown, most_sent)
        rows = []
        for slot in slots:
            stage = selection.stage(slot)
            needs_reason = stage is Stage.GATED or (stage is not Stage.SENT and slot in always_shown)
            row = RankingRow(
                rank=selection.rank(slot),
                name=selection.catalogue.tool(slot).name,
                score=number(float(selection.scores[slot])),
                bar=_bar(selection, slot, scale),
                stage=stage,
                wanted=slot in wanted,
                move=_move_text(earlier, selection, slot) if earlier else "",
                reason=reason_for(selection, slot) if needs_reason else "",
            )
            rows.append(row)
        return RankingSide(label, rows, _counts_text(selection, slots), fallback_warning(selection))

    sides = [side("Original", old), side("Draft", new, old)] if drafted_slots else [side("Ranking", new)]
    drawn = {segment.series for each in sides for row in each.rows for segment in row.bar}
    legend = {series: labels[series] for series in sorted(drawn)}
    return RankingTable(new.query.prompt, host.title, sides, legend)


def _slots_to_show(selection: Selection, always_shown: Collection[int], most_sent: int) -> list[int]:
    """The first tools that are sent, the best that are gated out, and `always_shown`, in the order of their rows."""
    gated = selection.order[selection.stages[selection.order] == Stage.GATED]
    slots = set(selection.sent[:most_sent])
    slots.update(slot for slot in gated[:_MOST_GATED].tolist() if selection.scores[slot] > 0)
    # A tool that a draft adds has no slot in the original.
    slots.update(slot for slot in always_shown if slot < selection.catalogue.slot_count)

    def place(slot: int) -> tuple[Stage, int, float, int]:
        return selection.stage(slot), selection.rank(slot) or 0, -selection.scores[slot], slot

    return sorted(slots, key=place)


def _counts_text(selection: Selection, shown: Collection[int]) -> str:
    counts = [f"{count:,} {stage.label.lower()}" for stage, count in selection.counts.items() if count]
    if unlisted := set(selection.sent).difference(shown):
        counts[0] += f" ({len(unlisted):,} not listed)"
    return " · ".join(counts)


def _move_text(old: Selection, new: Selection, slot: int) -> str:
    was = old.rank(slot) if slot < old.catalogue.slot_count else None
    now = new.rank(slot)
    if was == now:
        return ""
    if was is None or now is None:
        return "▲ new" if now else "▼ lost"
    return f"{'▲' if now < was else '▼'} {abs(was - now):,}"


def _bar(selection: Selection, slot: int, scale: _BarScale) -> list[BarSegment]:
    """A penalty has no length of its own: it shortens the parts that earn."""
    highest = scale.highest_score
    parts = [part for part in selection.components(slot) if part.value > 0]
    earned = sum(min(part.value, highest) for part in parts)
    score = max(float(selection.scores[slot]), 0)
    length = 100 * min(score, highest) / highest
    titles: dict[int, str] = {}
    widths: dict[int, float] = {}
    for part in parts:
        series = scale.labels.index(selection.series[part.series])
        titles.setdefault(series, f"{part.label} {number(part.value)}")
        widths[series] = widths.get(series, 0) + length * min(part.value, highest) / earned
    return [BarSegment(titles[series], series, round(width, 1)) for series, width in widths.items()]
