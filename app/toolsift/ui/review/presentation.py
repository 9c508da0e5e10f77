"""Full screen, large type, and only what a room needs in order to decide."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFont, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QPushButton, QWidget

from toolsift.catalogue.drafts import Decision, Draft
from toolsift.catalogue.tool import ToolKey
from toolsift.project.project import Project
from toolsift.project.rankings import Rankings
from toolsift.ranking.selection import Stage
from toolsift.suite.verdict import Verdict
from toolsift.text.wording import number
from toolsift.ui.context import WindowContext
from toolsift.ui.editor.side_by_side import SideBySide
from toolsift.ui.explorer.prompt_chips import funnel_chips, reading_chips
from toolsift.ui.explorer.prompt_edit import PromptEdit
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import ChipLine
from toolsift.ui.widgets.controls import ElidedLabel, button, label, named, set_role, showable
from toolsift.ui.widgets.grid import RIGHT, Cell, Grid, Heading
from toolsift.ui.widgets.layouts import card, column, row, tabs
from toolsift.ui.widgets.moves import RankMove, rank_in

_HEADINGS = (
    Heading("", "000", align=RIGHT),
    Heading("", "▼000"),
    Heading("", "0" * 16, share=3),
    Heading("", share=1),
    Heading("", "00.00", align=RIGHT),
)
_KEYS = "← → step   ·   Space flips before and after   ·   Type for a new prompt   ·   Esc leaves"
_LINES_ON_SCREEN = 40
_BACK, _FORWARD = (
    (Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_PageUp),
    (Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_PageDown),
)


class Slide(NamedTuple):
    title: str
    # None leaves the prompt, or the tool, as it is.
    prompt: str | None
    tool: ToolKey | None


def slides_of(project: Project, verdict: Verdict | None) -> list[Slide]:
    """An edit comes with a prompt that shows it at work. Of the cases, the broken come first, then the fixed."""
    cases = []
    if verdict:
        moves = dict.fromkeys(verdict.broken, " · broken") | dict.fromkeys(verdict.fixed, " · fixed")
        numbers = list(dict.fromkeys([*moves, *range(len(verdict.after.cases))]))
        for place, at in enumerate(numbers, 1):
            result = verdict.after.by_case[at]
            tool = None if result.slot is None else verdict.after.ranker.catalogue.key(result.slot)
            cases.append(Slide(f"Prompt {place:,} of {len(numbers):,}{moves.get(at, '')}", result.text, tool))
    prompts = {step.tool: step.prompt for step in reversed(cases)}
    drafts = project.drafts_to_review()
    edits = [
        Slide(f"Edit {at:,} of {len(drafts):,}", prompts.get(each.key), each.key) for at, each in enumerate(drafts, 1)
    ]
    return edits + cases


class TopTools(Grid):
    def __init__(self) -> None:
        super().__init__("Top tools")
        self.horizontalHeader().hide()
        self.slots: list[int] = []

    def show_ranking(self, rankings: Rankings, current: int | None, *, after: bool) -> None:
        selection, scheme = rankings.after if after else rankings.before, colours()
        room = max(self.viewport().height() // self.verticalHeader().defaultSectionSize(), 2)
        slots = selection.ranked[:room].tolist()
        if (
            current is not None
            and current < selection.catalogue.slots
            and current not in slots
            and not selection.is_blank
        ):
            slots[room - 1 :] = [current]
        rows = []
        for slot in slots:
            move, is_sent = (
                RankMove(rank_in(rankings.before, slot), rank_in(rankings.after, slot)),
                selection.stage(slot) is Stage.SENT,
            )
            ink, scale = scheme.text if is_sent else scheme.muted, selection.highest_score
            name = selection.catalogue.tool(slot).name + (
                "" if is_sent else f"  ({selection.stage(slot).label.lower()})"
            )
            bar = [part._replace(value=part.value / scale) for part in selection.components(slot)]
            rank, score = (
                Cell(str(rank_in(selection, slot) or "–"), scheme.muted),
                Cell(number(selection.scores[slot]), ink),
            )
            rows.append(
                [rank, Cell(move.text if after else "", move.colour(scheme)), Cell(name, ink), Cell("", bar=bar), score]
            )
        self.slots = slots
        self.placeholder = "Type a prompt." if selection.is_blank else "No tool scores."
        self.show_rows(_HEADINGS, rows, slots.index(current) if current in slots else None)


class Presentation(QWidget):
    def __init__(self, window: QWidget, context: WindowContext) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Toolsift")
        self.setAccessibleName("Presentation")
        self._context = context
        self._slides, self._at = slides_of(context.project, context.checks.suite.verdict), 0
        self.title, self.tool, self.totals, keys = (
            ElidedLabel("title"),
            ElidedLabel("title"),
            label(role="muted"),
            ElidedLabel("muted"),
        )
        self.side = tabs("Before or after", "Before", "With drafts")
        self.side.setCurrentIndex(1)
        self.prompt = PromptEdit(context)
        self.reading, self.funnel, self.top = ChipLine("How the prompt was read"), ChipLine("Funnel"), TopTools()
        self.texts = SideBySide("description")
        self.texts.draft.setReadOnly(True)
        self.decisions: dict[Decision, QPushButton] = {
            "accepted": button("&Accept", partial(self._decide, "accepted")),
            "rejected": button("&Reject", partial(self._decide, "rejected")),
        }
        self.note = named(QLineEdit(placeholderText="A note on this edit (Alt+N)"), "Note")
        keys.say(_KEYS)
        sides = row((label("Original", "heading"), 1), (label("Draft", "heading"), 1))
        edit = column(self.tool, sides, (self.texts, 1), row(*self.decisions.values(), (self.note, 1)), margin=12)
        body = row((card(column(self.top, margin=6)), 1), (card(edit), 1), gap=14)
        heading = row((self.title, 1), self.totals, self.side, gap=16)
        self.setLayout(column(heading, self.prompt, self.reading, self.funnel, (body, 1), keys, gap=10, margin=22))
        # The keys are this window's own, unless someone is typing.
        for each in (self.side, self.top, self.texts.original, self.texts.draft, *self.findChildren(QAbstractButton)):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

        self.prompt.finished.connect(self.setFocus)
        self.note.returnPressed.connect(self.setFocus)
        self.note.textEdited.connect(self._annotate)
        self.top.picked.connect(self._pick)
        for signal in (
            self.side.currentChanged,
            context.session.ranked,
            context.session.current_changed,
            context.checks.suite.finished,
        ):
            signal.connect(self._refresh)
        self._go(0)
        self.setFocus()

    @property
    def _draft(self) -> Draft | None:
        return self._context.project.current_draft

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, is_plain = (
            event.key(),
            not event.modifiers() & (Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier),
        )
        if key == Qt.Key.Key_N and not is_plain:
            self.note.setFocus()
        elif self.focusWidget() in (self.prompt, self.note):
            if key == Qt.Key.Key_Escape:
                self.setFocus()
        elif key in (Qt.Key.Key_Escape, Qt.Key.Key_F11):
            self.close()
        elif key in _BACK + _FORWARD:
            self._go(self._at + (1 if key in _FORWARD else -1))
        elif key == Qt.Key.Key_Space:
            self.side.setCurrentIndex(1 - self.side.currentIndex())
        elif is_plain and event.text() and event.text().isprintable():
            self.prompt.setFocus()
            self.prompt.selectAll()
            self.prompt.insertPlainText(event.text())

    def resizeEvent(self, event: QResizeEvent) -> None:
        # On each child, since fonts are not inherited under a style sheet.
        for child in self.findChildren(QWidget):
            font = QFont(child.font())
            font.setPixelSize(max(round(self.height() / _LINES_ON_SCREEN * (1.3 if child is self.prompt else 1)), 12))
            child.setFont(font)
        self.top.verticalHeader().setDefaultSectionSize(round(self.top.fontMetrics().height() * 1.4))
        QTimer.singleShot(0, self, self._refresh)

    def _go(self, at: int) -> None:
        if self._slides:
            self._at = min(max(at, 0), len(self._slides) - 1)
            _, prompt, tool = self._slides[self._at]
            self._context.project.set_prompt(self._context.project.prompt if prompt is None else prompt)
            if tool:
                self._context.project.choose(tool)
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
        project, after, verdict = (
            self._context.project,
            bool(self.side.currentIndex()),
            self._context.checks.suite.verdict,
        )
        selection = project.rankings.after if after else project.rankings.before
        host = project.hosts.name + (", with what-if changes" if project.hosts.overrides else "")
        self.title.say(" · ".join([*(step.title for step in self._slides[self._at :][:1]), host]))
        self.totals.setText(f"{len(verdict.fixed):,} fixed, {len(verdict.broken):,} broken" if verdict else "")
        self.prompt.refresh()
        self.reading.show_chips(reading_chips(selection))
        self.funnel.show_chips(funnel_chips(selection))
        self.top.show_ranking(project.rankings, project.current_slot, after=after)
        self._show_edit(self._draft)

    def _show_edit(self, draft: Draft | None) -> None:
        is_edit = draft is not None and not draft.changes_nothing
        for each in (*self.decisions.values(), self.note):
            each.setEnabled(is_edit)
        for decision, each in self.decisions.items():
            set_role(each, decision if draft and draft.decision == decision else "")
        if self.note.text() != showable(draft.note if draft else ""):
            self.note.setText(showable(draft.note if draft else ""))
        if draft is None:
            self.tool.say("")
            self.texts.show_texts(None, "", "")
            return
        kinds = draft.change.kinds or ["unchanged"]
        self.tool.say(" · ".join(filter(None, [draft.tool.name, *kinds, draft.decision])))
        original, text = (
            draft.original.description if draft.original else "",
            "" if draft.removed else draft.tool.description,
        )
        self.texts.show_texts(draft.key, original, text, self._context.project.selection.marks(text, "description"))
