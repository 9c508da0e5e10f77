"""The full-screen presentation, which steps through the drafts and the cases in large type."""

import math
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QFont, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QPushButton, QWidget

from toolsift.catalogue.drafts import Decision, Draft
from toolsift.catalogue.tool import ToolKey
from toolsift.project.project import Project
from toolsift.ranking.selection import Stage
from toolsift.suite.verdict import EFFECTS, HostVerdict, Verdict
from toolsift.text.wording import number
from toolsift.ui.context import WindowContext
from toolsift.ui.editor.side_by_side import SideBySide
from toolsift.ui.explorer.prompt_edit import PromptEdit
from toolsift.ui.explorer.ranking_chips import funnel_chips, query_chips
from toolsift.ui.explorer.search_row import SearchRow
from toolsift.ui.explorer.star_line import StarRanks
from toolsift.ui.suite.results import sent_style, verdict_role
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import ChipLine
from toolsift.ui.widgets.controls import ElidedLabel, button, label, named, set_role, showable
from toolsift.ui.widgets.layouts import card, column, panel, row, tabs
from toolsift.ui.widgets.slope_chart import RankMove, rank_in
from toolsift.ui.widgets.table import RIGHT, Cell, Grid, Heading

_HEADINGS = (
    Heading("", "000", align=RIGHT),
    Heading("", "▼000"),
    Heading("", "0" * 16, share=3),
    Heading("", share=1),
    Heading("", "00.00", align=RIGHT),
)
_KEY_HELP = "← → step   ·   Space flips before and after   ·   Type for a new prompt   ·   Esc leaves"
_HINT_LINE = "Search hint: {}\n\n"
_LINES_ON_SCREEN = 40
_BACK_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_PageUp)
_FORWARD_KEYS = (Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_PageDown)


class Slide(NamedTuple):
    """One step of a presentation: a draft or a case."""

    title: str
    # The case to open, by its position in the suite and the host to show it on. None leaves the prompt as it is.
    case: tuple[HostVerdict, int] | None
    # None leaves the tool that the case is about.
    tool: ToolKey | None = None


def slides_of(project: Project, verdict: Verdict | None) -> list[Slide]:
    """The drafts, each with the first case that is about its tool, and then the cases."""
    case_slides = _case_slides(verdict) if verdict and verdict.by_host else []
    first_cases: dict[ToolKey, tuple[HostVerdict, int]] = {}
    for host, at in (slide.case for slide in case_slides if slide.case):
        for slot in host.after.by_case[at].wanted:
            first_cases.setdefault(host.after.ranker.catalogue.key(slot), (host, at))
    drafts = project.drafts_to_review()
    draft_slides = []
    for place, draft in enumerate(drafts, 1):
        draft_slides.append(Slide(f"Edit {place:,} of {len(drafts):,}", first_cases.get(draft.key), draft.key))
    return draft_slides + case_slides


def _case_slides(verdict: Verdict) -> list[Slide]:
    """The broken come first, then the fixed, then those that moved, then the rest."""
    suffixes = {at: f" · {effect}" for effect in EFFECTS for at in verdict.cases_that_are(effect)}
    unmoved = [at for at in range(len(verdict.cases)) if at not in suffixes]
    slides = []
    for place, at in enumerate([*suffixes, *unmoved], 1):
        title = f"Prompt {place:,} of {len(verdict.cases):,}{suffixes.get(at, '')}"
        slides.append(Slide(title, (verdict.telling_host(at), at)))
    return slides


class TopTools(Grid):
    """As many of the best tools as fit without scrolling. The current and starred tools take the last rows."""

    resized = Signal()

    def __init__(self) -> None:
        super().__init__("Top tools")
        self.horizontalHeader().hide()
        self.slots: list[int] = []

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().height() != event.oldSize().height():
            self.resized.emit()

    def show_ranking(self, project: Project, *, after: bool) -> None:
        rankings = project.rankings
        current = project.current_slot
        selection = rankings.drafted if after else rankings.original
        room = max(self.viewport().height() // self.verticalHeader().defaultSectionSize(), 2)
        slots = selection.ranked[:room].tolist()
        # A tool that a draft adds has no slot in the original.
        wanted = [each for each in (project.star_slot, current) if each is not None]
        wanted = [each for each in dict.fromkeys(wanted) if each < selection.catalogue.slot_count]
        if not selection.is_blank:
            lower = [each for each in wanted if each not in slots[: room - len(wanted)]]
            slots = [each for each in slots if each not in lower][: room - len(lower)] + lower
            slots.sort(key=lambda slot: selection.rank(slot) or math.inf)
        self.slots = slots
        self.empty.say("Type a prompt." if selection.is_blank else "No tool scores.")
        if not project.hosts.viewed.has_ranker:
            self.empty.say(project.hosts.viewed.why_unranked)
        rows = [_ranking_row(project, slot, after=after) for slot in slots]
        self.show_rows(_HEADINGS, rows, slots.index(current) if current in slots else None)


def _ranking_row(project: Project, slot: int, *, after: bool) -> list[Cell]:
    rankings = project.rankings
    selection = rankings.drafted if after else rankings.original
    scheme = colours()
    name = selection.catalogue.tool(slot).name
    foreground = scheme.text
    stage = selection.stage(slot)
    if stage is not Stage.SENT:
        name += f"  ({stage.label.lower()})"
        foreground = scheme.muted
    if slot == project.star_slot:
        name = f"★ {name}"
        unconfirmed = project.working.is_unconfirmed_miss(selection, slot)
        foreground = sent_style(is_sent=stage is Stage.SENT, unconfirmed=unconfirmed).foreground
    move = RankMove(rank_in(rankings.original, slot), rank_in(rankings.drafted, slot))
    bar = [part._replace(value=part.value / selection.highest_score) for part in selection.components(slot)]
    return [
        Cell(str(rank_in(selection, slot) or "–"), scheme.muted),
        Cell(move.text if after else "", move.colour(scheme)),
        Cell(name, foreground),
        Cell("", bar=bar),
        Cell(number(selection.scores[slot]), foreground),
    ]


class Presentation(QWidget):
    """A window with the ranking beside the current draft, which can be accepted, rejected or annotated."""

    def __init__(self, window: QWidget, context: WindowContext) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Toolsift")
        self.setAccessibleName("Presentation")
        self._context = context
        self._slides = slides_of(context.project, context.checks.suite.verdict)
        self._slide_index = 0
        self._host_before = context.project.hosts.viewed
        self.title = ElidedLabel("title")
        self.tool = ElidedLabel("title")
        self.totals = ElidedLabel()
        self.side = tabs("Before or after", "Before", "With drafts")
        self.side.setCurrentIndex(1)
        self.prompt = PromptEdit(context)
        self.searches = SearchRow(context)
        self._search_row = panel(row(label("Search", "heading"), (self.searches, 1)))
        self.star = StarRanks(context)
        self.reading = ChipLine("How the prompt was read")
        self.funnel = ChipLine("Funnel")
        self.top = TopTools()
        self.texts = SideBySide("description")
        self.texts.draft.setReadOnly(True)
        self.decisions: dict[Decision, QPushButton] = {
            "accepted": button("&Accept", partial(self._decide, "accepted")),
            "rejected": button("&Reject", partial(self._decide, "rejected")),
        }
        self.note = named(QLineEdit(placeholderText="A note on this edit (Alt+N)"), "Note")
        self._lay_out()
        self._connect()
        self._go_to_slide(0)
        self.star.refresh()
        self.setFocus()

    def _lay_out(self) -> None:
        keys = ElidedLabel("muted")
        keys.say(_KEY_HELP)
        sides = row((label("Original", "heading"), 1), (label("Draft", "heading"), 1))
        edit = column(self.tool, sides, (self.texts, 1), row(*self.decisions.values(), (self.note, 1)), margin=12)
        body = row((card(column(self.top, margin=6)), 1), (card(edit), 1), gap=14)
        heading = column(row((self.title, 1), self.side, gap=16), self.totals, gap=0)
        asked = column(self.prompt, self._search_row, self.reading, self.funnel, self.star, gap=6)
        self.setLayout(column(heading, asked, (body, 1), keys, gap=10, margin=18))
        # The keys are this window's own, unless someone is typing.
        for each in (self.side, self.top, self.texts.original, self.texts.draft, *self.findChildren(QAbstractButton)):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _connect(self) -> None:
        context = self._context
        self.prompt.finished.connect(self.setFocus)
        self.searches.finished.connect(self.setFocus)
        context.search_wanted.connect(self.searches.start_typing)
        self.note.returnPressed.connect(self.setFocus)
        self.note.textEdited.connect(self._annotate)
        self.top.picked.connect(self._pick)
        self.top.resized.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        for signal in (
            self.side.currentChanged,
            context.session.ranked,
            context.session.current_changed,
            context.checks.suite.finished,
        ):
            signal.connect(self._refresh)

    @property
    def _draft(self) -> Draft | None:
        return self._context.project.current_draft

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        is_plain = not event.modifiers() & (Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier)
        if key == Qt.Key.Key_N and not is_plain:
            self.note.setFocus()
        elif self.focusWidget() in (self.prompt, self.note, *self.searches.edits):
            if key == Qt.Key.Key_Escape:
                self.setFocus()
        elif key in (Qt.Key.Key_Escape, Qt.Key.Key_F11):
            self.close()
        elif key in _BACK_KEYS:
            self._go_to_slide(self._slide_index - 1)
        elif key in _FORWARD_KEYS:
            self._go_to_slide(self._slide_index + 1)
        elif key == Qt.Key.Key_Space:
            self.side.setCurrentIndex(1 - self.side.currentIndex())
        elif is_plain and event.text() and event.text().isprintable():
            self.prompt.setFocus()
            self.prompt.selectAll()
            self.prompt.insertPlainText(event.text())

    def closeEvent(self, event: QCloseEvent) -> None:
        # The slides went from host to host, and the project keeps the viewed one.
        self._context.view_host(self._host_before)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # On each child, since fonts are not inherited under a style sheet.
        for child in self.findChildren(QWidget):
            font = QFont(child.font())
            size = self.height() / _LINES_ON_SCREEN
            if child is self.prompt:
                size *= 1.3
            font.setPixelSize(max(round(size), 12))
            child.setFont(font)
        self.top.verticalHeader().setDefaultSectionSize(round(self.top.fontMetrics().height() * 1.4))
        QTimer.singleShot(0, self, self._refresh)

    def _go_to_slide(self, index: int) -> None:
        if self._slides:
            self._slide_index = min(max(index, 0), len(self._slides) - 1)
            slide = self._slides[self._slide_index]
            if slide.case:
                self._context.open_case(*slide.case)
            if slide.tool:
                self._context.project.choose(slide.tool)
        self._refresh()

    def _pick(self, at: int) -> None:
        self._context.project.choose_slot(self.top.slots[at])

    def _decide(self, decision: Decision) -> None:
        if draft := self._draft:
            self._context.project.decide(draft, "" if draft.decision == decision else decision)

    def _annotate(self, note: str) -> None:
        if draft := self._draft:
            self._context.project.annotate(draft, note)

    def _refresh(self) -> None:
        project = self._context.project
        verdict = self._context.checks.suite.verdict
        after = self.side.currentIndex() == 1
        selection = project.rankings.drafted if after else project.rankings.original
        title = project.hosts.viewed.title
        if project.hosts.overrides:
            title += ", with what-if changes"
        if self._slides:
            title = f"{self._slides[self._slide_index].title} · {title}"
        self.title.say(title)
        if verdict:
            self.totals.say(verdict.summary, verdict_role(verdict))
        self.totals.setVisible(verdict is not None)
        self.prompt.refresh()
        self._search_row.setVisible(any(host.ranks_searches for host in project.hosts_in_sight))
        self.star.setVisible(project.star_slot is not None)
        self.reading.show_chips(query_chips(selection))
        self.funnel.show_chips(funnel_chips(selection))
        self.top.show_ranking(project, after=after)
        self._show_edit(self._draft)

    def _show_edit(self, draft: Draft | None) -> None:
        is_edit = draft is not None and not draft.changes_nothing
        for each in (*self.decisions.values(), self.note):
            each.setEnabled(is_edit)
        for decision, each in self.decisions.items():
            set_role(each, decision if draft and draft.decision == decision else "")
        note = showable(draft.note) if draft else ""
        if self.note.text() != note:
            self.note.setText(note)
        if draft is None:
            self.tool.say("")
            self.texts.show_texts(None, "", "")
            return
        kinds = draft.change.kinds or ["unchanged"]
        self.tool.say(" · ".join(filter(None, [draft.tool.name, *kinds, draft.decision])))
        original = draft.original.description if draft.original else ""
        text = "" if draft.removed else draft.tool.description
        marks = self._context.project.selection.marks(text, "description")
        original_hint = draft.original.search_hint if draft.original else ""
        if draft.tool.search_hint != original_hint and not draft.removed:
            # First, since a long description would push it out of sight.
            hint = _HINT_LINE.format(draft.tool.search_hint)
            marks = [mark._replace(start=mark.start + len(hint), end=mark.end + len(hint)) for mark in marks]
            original = _HINT_LINE.format(original_hint) + original
            text = hint + text
        self.texts.show_texts(draft.key, original, text, marks)
