"""The contents of Compare's grid of tools by hosts."""

from collections.abc import Mapping

from toolsift.hosts.host import Host
from toolsift.project.project import Project
from toolsift.ranking.reasons import reason_for
from toolsift.ranking.selection import Selection, Stage
from toolsift.suite.evaluation import UNCONFIRMED
from toolsift.text.wording import joined, shortened
from toolsift.ui.hosts.host_table import host_heading
from toolsift.ui.suite.results import sent_style
from toolsift.ui.theme import colours
from toolsift.ui.widgets.slope_chart import rank_in
from toolsift.ui.widgets.table import CENTRE, Cell, Heading

_MOST_FROM_A_HOST = 25
# In the order of the rows, no rank and any worse rank count as this one.
_WORST_RANK = 100
_TOOL_COLUMN = 0
_SENT_BY_COLUMN = 1
FIRST_HOST_COLUMN = 2
_PLACE_MEANINGS = {
    "": "A dash is no score.",
    "gated": "Gated: ruled out whatever its score.",
    "loaded": "Loaded: sent without a search.",
    "dropped": "Dropped: the host does not load it.",
}


class HostGrid:
    """A column for each host, and a row for each tool that any sends. Only the starred tool's row has colours."""

    def __init__(self, project: Project, selections: Mapping[Host, Selection], *, is_narrow: bool) -> None:
        """The starred tool has the first row, and the current one has a row even if no host sends it."""
        self._catalogue = project.catalogue
        self._selections = list(selections.items())
        self._star = project.star_slot
        self._is_narrow = is_narrow
        self._is_unconfirmed = project.working.is_unconfirmed_miss
        slots: set[int] = set()
        for selection in selections.values():
            slots.update(selection.sent[:_MOST_FROM_A_HOST])
        if not project.working.is_blank:
            slots.update(slot for slot in (self._star, project.current_slot) if slot is not None)
        self.slots = sorted(slots, key=self._row_order)
        self.headings = [
            Heading("Tool", "0" * 28, share=3),
            Heading("Sent by", "00 of 00", align=CENTRE, tooltip="How many of the hosts send it"),
            *(host_heading(host, self._widest_cell(selection)) for host, selection in selections.items()),
        ]

    def _widest_cell(self, selection: Selection) -> str:
        if not self._is_narrow:
            return "✗ dropped"
        texts = ["✗ 000", *(_place(selection, slot) for slot in self.slots)]
        if self._star is not None:
            texts.append(f"✗ {rank_in(selection, self._star) or ''}")
        return max(texts, key=len)

    def _hosts_sending(self, slot: int) -> int:
        return sum(selection.stage(slot) is Stage.SENT for _, selection in self._selections)

    def _row_order(self, slot: int) -> tuple[bool, int, int, int]:
        """After the star, the tools that most hosts send, and among those the best ranked."""
        ranks = [rank_in(selection, slot) or _WORST_RANK for _, selection in self._selections]
        rank_total = sum(min(rank, _WORST_RANK) for rank in ranks)
        return slot != self._star, -self._hosts_sending(slot), rank_total, slot

    @property
    def legend(self) -> str:
        """What the cells mean. It explains only the words that some cell has."""
        places = {_place(selection, slot) for _, selection in self._selections for slot in self.slots}
        parts = ["A number is a rank, shaded if the tool is sent."]
        if self._star is not None:
            parts.append("The starred tool is ✓ sent or ✗ missed.")
        if self.has_unconfirmed_miss:
            parts.append("? is unconfirmed: the host ranks a search, and none is given.")
        parts += [meaning for place, meaning in _PLACE_MEANINGS.items() if place in places]
        return " ".join(parts)

    @property
    def has_unconfirmed_miss(self) -> bool:
        star = self._star
        return star is not None and any(self._is_unconfirmed(selection, star) for _, selection in self._selections)

    def disagreement(self, slot: int) -> str:
        """A sentence where hosts surely miss a tool that Toolsift's own rankers find."""
        found_by = []
        missed_by = []
        for host, selection in self._selections:
            is_sent = selection.is_sent(slot)
            if host.group == "own" and is_sent:
                found_by.append(host.title)
            elif host.group != "own" and not is_sent and not self._is_unconfirmed(selection, slot):
                missed_by.append(host.title)
        if not (found_by and missed_by):
            return ""
        name = shortened(self._catalogue.tool(slot).name, 48)
        return f"{name} is found by {joined(found_by)}, but missed by {joined(missed_by, most=5)}."

    def cell(self, row: int, column: int) -> Cell:
        slot = self.slots[row]
        if column == _TOOL_COLUMN:
            tool = self._catalogue.tool(slot)
            name = f"★ {tool.name}" if slot == self._star else tool.name
            return Cell(name, tooltip=f"{tool.source}/{tool.name}\nDouble-click to open it in Explore.")
        if column == _SENT_BY_COLUMN:
            return Cell(f"{self._hosts_sending(slot)} of {len(self._selections)}", colours().muted)
        return self._rank_cell(*self._selections[column - FIRST_HOST_COLUMN], slot)

    def _rank_cell(self, host: Host, selection: Selection, slot: int) -> Cell:
        scheme = colours()
        is_sent = selection.stage(slot) is Stage.SENT
        unconfirmed = self._is_unconfirmed(selection, slot)
        text = _place(selection, slot)
        why = f"{host.title}: {reason_for(selection, slot)}"
        if unconfirmed:
            why += f" {UNCONFIRMED}"
        if slot != self._star:
            return (
                Cell(text, scheme.text, scheme.border, why) if is_sent else Cell(text or "–", scheme.muted, None, why)
            )
        sign, foreground, background = sent_style(is_sent=is_sent, unconfirmed=unconfirmed)
        if self._is_narrow and not text.isdigit():
            text = ""
        return Cell(f"{sign} {text}".strip(), foreground, background, why)


def _place(selection: Selection, slot: int) -> str:
    if rank := rank_in(selection, slot):
        return str(rank)
    if slot in selection.up_front:
        return "loaded"
    if selection.why_dropped(slot):
        return "dropped"
    return "gated" if selection.stage(slot) is Stage.GATED else ""
