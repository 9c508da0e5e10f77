"""Tools by hosts, with each tool's rank and stage."""

from collections.abc import Mapping

from toolsift.ranking.selection import Selection, Stage
from toolsift.ranking.verdict import verdict
from toolsift.ui.theme import colours
from toolsift.ui.widgets.grid import CENTRE, Cell, Heading
from toolsift.ui.widgets.moves import rank_in
from toolsift.wording import joined, shortened

_MOST_FROM_A_HOST = 50


class HostGrid:
    def __init__(self, selections: Mapping[str, Selection], own: Selection, current: int | None) -> None:
        self._own = own
        self._ranked = list(selections.values())
        slots = {slot for each in self._ranked for slot in each.sent[:_MOST_FROM_A_HOST]}
        slots |= set() if current is None or own.is_blank else {current}
        self.slots = sorted(slots, key=lambda slot: (-self._senders(slot), self._mean_rank(slot), slot))
        self.headings = [
            Heading("Tool", "0" * 20, share=30),
            Heading("Sent by", "00 of 00", align=CENTRE, explanation="How many of the hosts send it"),
            *(host_heading(name, " ".join(each.profile.about)) for name, each in selections.items()),
        ]

    def _senders(self, slot: int) -> int:
        return sum(each.stage(slot) is Stage.SENT for each in self._ranked)

    def _mean_rank(self, slot: int) -> float:
        return sum(min(rank_in(each, slot) or 100, 100) for each in self._ranked)

    def finding(self, slot: int) -> str:
        """A sentence where hosts drop a tool that Toolsift's own rankers find."""
        finders = [each.profile.id for each in self._ranked if each.profile.fidelity == "own" and slot in each.sent]
        missers = [each.profile.id for each in self._ranked if each.profile.fidelity != "own" and slot not in each.sent]
        if not (finders and missers):
            return ""
        name = shortened(self._own.catalogue.tool(slot).name, 48)
        return f"{name} is found by {joined(finders)}, but missed by {joined(missers, most=5)}."

    def cell(self, row: int, column: int) -> Cell:
        scheme, slot = colours(), self.slots[row]
        tool, senders = self._own.catalogue.tool(slot), self._senders(slot)
        if column == 0:
            return Cell(tool.name, explanation=f"{tool.source}/{tool.name}\nDouble-click to open it in Explore.")
        if column == 1:
            return Cell(
                f"{senders} of {len(self._ranked)}", scheme.good if senders == len(self._ranked) else scheme.muted
            )
        selection = self._ranked[column - 2]
        stage, why = selection.stage(slot), f"{selection.profile.id}: {verdict(selection, slot)}"
        text = str(rank_in(selection, slot) or {Stage.GATED: "gated"}.get(stage, "–"))
        if stage is Stage.SENT:
            return Cell(text, scheme.good, scheme.good_tint, why)
        # A host stands out where it drops what most others send.
        if senders * 2 >= len(self._ranked):
            return Cell(
                text if stage is Stage.GATED else f"✗ {text}".removesuffix(" –"), scheme.bad, scheme.bad_tint, why
            )
        return Cell(text, scheme.muted, None, why)


def host_heading(name: str, explanation: str, widest: str = "✗ 000") -> Heading:
    """Broken at its last hyphen if it is long, so that a dozen fit across."""
    first, _, last = name.rpartition("-")
    title = f"{first}\n{last}" if first and len(name) > 9 else name
    return Heading(title, widest, share=1, align=CENTRE, explanation=explanation)
