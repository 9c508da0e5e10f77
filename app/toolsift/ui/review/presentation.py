"""The full-screen presentation, which steps through the slides in large type."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal, SignalInstance
from PySide6.QtGui import QCloseEvent, QFont, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QPushButton, QSizePolicy, QStackedWidget, QWidget

from toolsift.catalogue.drafts import Draft, DraftPrompt
from toolsift.hosts.host import Host
from toolsift.project.review import NO_PROMPT, UNCONFIRMED_MISS, PromptRanking, own_ranking, rank_prompt, ranked_hosts
from toolsift.text.wording import shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.explorer.prompt_edit import word_markings
from toolsift.ui.explorer.ranking_chips import query_chips
from toolsift.ui.review.draft_pane import DraftPane
from toolsift.ui.review.own_effects import OwnEffects
from toolsift.ui.review.ranking_pane import RankingPane
from toolsift.ui.review.slides import TALLY, Slide, slides_of
from toolsift.ui.review.tally import TallyPage
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.suite.results import sent_style
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import Chip, ChipLine
from toolsift.ui.widgets.controls import ElidedLabel, button, label, resize_icon
from toolsift.ui.widgets.empty_state import EmptyState, NextStep
from toolsift.ui.widgets.layouts import card, column, panel, row
from toolsift.ui.widgets.marked_edit import MarkedEdit
from toolsift.ui.widgets.shortcuts import key_name
from toolsift.ui.widgets.table import Grid

_NO_DRAFTS = (
    "A presentation shows each draft with the prompt that it was made for, and there are none yet.\n\n"
    "In Explore, type a prompt, select a tool and edit its description. Then present again."
)
_LINES_ON_SCREEN = 40
_LETTERS_ACROSS = 64
_MOST_PROMPT_LINES = 3
_LONGEST_MEASURED = 1000
_BACK_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_PageUp)
_FORWARD_KEYS = (Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_PageDown)


class SlideEdit(MarkedEdit):
    """A slide's prompt or search. Unlike those of the prompt bar, typing here leaves the project alone."""

    # Enter was pressed.
    finished = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.textChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        width = self.viewport().width() - 2 * round(self.document().documentMargin())
        text = self.toPlainText()[:_LONGEST_MEASURED]
        height = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text).height()
        lines = min(max(round(height / metrics.lineSpacing()), 1), _MOST_PROMPT_LINES)
        return QSize(0, (metrics.lineSpacing() + 1) * lines + 12)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finished.emit()
        else:
            super().keyPressEvent(event)


class Presentation(QWidget):
    """A window of slides. It ranks their prompts by itself, so only a decision, a note or a kept prompt is a change."""

    # Each is sent once it has closed.
    report_wanted = Signal()
    ship_wanted = Signal()

    def __init__(self, window: QWidget, context: WindowContext) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Toolsift")
        self.setAccessibleName("Presentation")
        self._context = context
        self._slides, self._cases_left_out = slides_of(context.project, context.checks.suite.verdict)
        self._at = 0
        # The slide's own prompt and host, until someone types another or picks one.
        self._asked = DraftPrompt("")
        self._ranking: PromptRanking | None = None
        self.effects = OwnEffects(self, context)
        self.ranks_job = SlicedJob(self)

        self.title = ElidedLabel("title")
        self.previous = button("Previous", partial(self._step, -1), "Left arrow", "arrow-left")
        self.next = button("Next", partial(self._step, 1), "Right arrow", "arrow-right", primary=True)
        self.to_tally = button("Skip to Tally", self._go_to_last, "End", "checklist")
        self.leave = button("Leave", self.close, "Esc", "screen-normal")
        self.prompt = SlideEdit("Prompt")
        self.search = SlideEdit("Search")
        self.search.setPlaceholderText("What a model would search for. Until it is given, a miss is unconfirmed")
        self.keep_prompt = button("Keep for This Draft", self._keep_prompt, key_name("Alt+K"), "pin")
        self.reading = ChipLine("How the host read it", most_lines=2)
        self.ranks = ChipLine("The tool’s rank on each host", most_lines=2)
        self.ranking_pane = RankingPane()
        self.draft_pane = DraftPane(context)
        self.empty = EmptyState()
        self.empty.say(
            _NO_DRAFTS, NextStep("Go to Explore", partial(self._leave_for, context.explorer_wanted), "search")
        )
        report, ship = partial(self._leave_for, self.report_wanted), partial(self._leave_for, self.ship_wanted)
        self.tally = TallyPage(context, report, ship)
        self._keys = ElidedLabel("muted")
        self._lay_out()
        self._connect()
        self._go_to(0)
        self.setFocus()

    def _lay_out(self) -> None:
        self._captions = [label(text, "heading") for text in ("Prompt", "Search", "", "Rank")]
        prompt_caption, search_caption, no_caption, rank_caption = self._captions
        self._search_row = panel(row(search_caption, (self.search, 1)))
        self._reading_row = panel(row(no_caption, (self.reading, 1)))
        self._ranks_row = panel(row(rank_caption, (self.ranks, 1)))
        prompt_row = row(prompt_caption, (self.prompt, 1), self.keep_prompt)
        asked = column(prompt_row, self._search_row, self._reading_row, self._ranks_row, gap=6)
        right = card(column(self.draft_pane, self.empty, margin=12))
        for half in (self.ranking_pane, right):
            half.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._slide_page = panel(column(asked, (row((self.ranking_pane, 1), (right, 1), gap=14), 1), gap=12))
        self._pages = QStackedWidget()
        self._pages.addWidget(self._slide_page)
        self._pages.addWidget(self.tally)
        heading = row((self.title, 1), self.previous, self.next, self.to_tally, self.leave)
        self.setLayout(column(heading, (self._pages, 1), self._keys, gap=12, margin=18))
        # The keys are this window's own, unless someone is typing.
        texts = self.draft_pane.texts
        lookers = [*self.findChildren(QAbstractButton), *self.findChildren(Grid), texts.original, texts.draft]
        for each in (self.ranking_pane.side, *lookers):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _connect(self) -> None:
        context = self._context
        for finished in (self.prompt.finished, self.search.finished, self.draft_pane.note.returnPressed):
            finished.connect(self.setFocus)
        self.prompt.edited.connect(self._type_prompt)
        self.search.edited.connect(self._type_search)
        self.ranks.clicked.connect(self._look_at)
        self.tally.drafts.clicked.connect(self._go_to_clicked_draft)
        self.effects.found.connect(self._show_effects)
        context.appearance.changed.connect(self._show_slide)
        context.session.indexed.connect(self._show_slide)
        for signal in (context.session.contents_changed, context.session.host_changed, context.checks.suite.finished):
            signal.connect(self._follow_project)

    @property
    def _slide(self) -> Slide:
        return self._slides[self._at]

    @property
    def _drafts(self) -> list[Draft]:
        return [slide.reviewed.draft for slide in self._slides if slide.reviewed]

    @property
    def _hosts(self) -> list[Host]:
        """The slide's own first, whichever is being looked at."""
        return ranked_hosts(self._context.project, self._slide.prompt.host_id)

    # Events

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self._take_shortcut(key)
        elif self.focusWidget() in (self.prompt, self.search, self.draft_pane.note):
            if key == Qt.Key.Key_Escape:
                self.setFocus()
        elif key in (Qt.Key.Key_Escape, Qt.Key.Key_F11):
            self.close()
        elif key in _BACK_KEYS:
            self._step(-1)
        elif key in _FORWARD_KEYS:
            self._step(1)
        elif key == Qt.Key.Key_Home:
            self._go_to(0)
        elif key == Qt.Key.Key_End:
            self._go_to_last()
        elif key == Qt.Key.Key_Space:
            self.ranking_pane.flip()
        elif _is_typing(event) and self.prompt.isVisible():
            self.prompt.setFocus()
            self.prompt.selectAll()
            self.prompt.insertPlainText(event.text())

    def _take_shortcut(self, key: int) -> None:
        """Not as mnemonics: Qt clicks those a moment later, when the next draft may be on screen."""
        pane = self.draft_pane
        buttons: dict[int, QAbstractButton] = {
            Qt.Key.Key_A: pane.decisions["accepted"],
            Qt.Key.Key_R: pane.decisions["rejected"],
            Qt.Key.Key_K: self.keep_prompt,
        }
        if self.tally.isVisible():  # macOS has no mnemonics.
            buttons = {Qt.Key.Key_R: self.tally.report, Qt.Key.Key_S: self.tally.ship}
        if key in buttons and buttons[key].isVisible():
            buttons[key].click()
        elif key == Qt.Key.Key_N and pane.note.isVisible():
            pane.note.setFocus()
        elif key == Qt.Key.Key_H:
            self._look_at_next_host()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.effects.job.stop()
        self.ranks_job.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = min(self.height() / _LINES_ON_SCREEN, self.width() / _LETTERS_ACROSS)
        tally = self.tally
        scales: dict[QWidget, float] = {self.title: 1.15, self.prompt: 1.2, tally.decisions: 1.8, self._keys: 0.85}
        scales |= {tally.verdict.summary: 1.2, tally.tokens: 1.2}
        # On each child, since fonts are not inherited under a style sheet.
        for child in self.findChildren(QWidget):
            font = QFont(child.font())
            font.setPixelSize(max(round(size * scales.get(child, 1)), 12))
            child.setFont(font)
        for each in self.findChildren(QPushButton):
            resize_icon(each, max(round(size), 12))
        for caption in self._captions:
            caption.setFixedWidth(round(size * 4.2))
        for grid in self.findChildren(Grid):
            grid.verticalHeader().setDefaultSectionSize(round(grid.fontMetrics().height() * 1.4))
        self.ranking_pane.refit.start()

    # What the presenter does

    def _step(self, by: int) -> None:
        if 0 <= self._at + by < len(self._slides):
            self._go_to(self._at + by)

    def _go_to_last(self) -> None:
        self._go_to(len(self._slides) - 1)

    def _go_to_clicked_draft(self) -> None:
        self._go_to(self.tally.drafts.current_row or 0)

    def _go_to(self, at: int) -> None:
        self._at = at
        self._asked = self._slide.prompt
        if host := self._host_where_it_moves():
            self._asked = self._asked._replace(host_id=host.id)
        self.setFocus()
        self.ranks.show_chips([])
        self.ranking_pane.side.setCurrentIndex(1)
        self._judge_drafts()
        self._show_slide()

    def _host_where_it_moves(self) -> Host | None:
        """A draft may do nothing on the host that it was made on, and be for another."""
        if not (self._slide.reviewed and self._asked.text.strip()):
            return None
        indexed = filter(self._context.project.has_index, self._hosts)
        return next((host for host in indexed if self._rank_on(host).has_moved), None)

    def _type_prompt(self, text: str) -> None:
        """The searches belong to the slide's own prompt."""
        own = self._slide.prompt
        self._asked = self._asked._replace(prompt=text, searches=own.searches if text == own.prompt else ())
        self._show_slide()

    def _type_search(self, text: str) -> None:
        self._asked = self._asked._replace(searches=(text,) if text.strip() else ())
        self._show_slide()

    def _look_at(self, host: Host) -> None:
        self._asked = self._asked._replace(host_id=host.id)
        self._show_slide()

    def _look_at_next_host(self) -> None:
        if self._ranking:
            hosts = self._hosts
            self._look_at(hosts[(hosts.index(self._ranking.host) + 1) % len(hosts)])

    def _keep_prompt(self) -> None:
        if reviewed := self._slide.reviewed:
            self._asked = self._asked._replace(prompt=self._asked.prompt.strip())
            self._context.project.set_draft_prompt(reviewed.draft, self._asked)
            self.setFocus()

    def _leave_for(self, wanted: SignalInstance) -> None:
        self.close()
        wanted.emit()

    # Drawing

    def _follow_project(self) -> None:
        """A decision changes the verdict, and with it which cases have slides. The one on screen stays if it can."""
        subject = self._slide.subject
        self._slides, self._cases_left_out = slides_of(self._context.project, self._context.checks.suite.verdict)
        subjects = [slide.subject for slide in self._slides]
        if subject in subjects:
            self._at = subjects.index(subject)
            self._judge_drafts()
            self._show_slide()
        else:
            self._go_to(min(self._at, len(subjects) - 1))

    def _judge_drafts(self) -> None:
        """The one on screen first."""
        drafts = self._drafts
        self.effects.judge(drafts[self._at :] + drafts[: self._at])

    def _show_slide(self) -> None:
        slide = self._slide
        is_last = self._at == len(self._slides) - 1
        self.title.say(slide.title)
        self.previous.setEnabled(self._at > 0)
        self.next.setEnabled(not is_last)
        self.to_tally.setEnabled(not is_last)
        self._pages.setCurrentWidget(self.tally if slide.subject == TALLY else self._slide_page)
        self.draft_pane.setVisible(bool(slide.reviewed or slide.move))
        self.empty.setVisible(not (slide.reviewed or slide.move))
        self._ranking = None
        if slide.subject != TALLY:
            self._show_ranking()
        self._show_asked()
        self._show_effects()
        self._keys.say("   ·   ".join(self._key_help()))

    def _rank_on(self, host: Host) -> PromptRanking:
        project, slide = self._context.project, self._slide
        if slide.reviewed:
            return own_ranking(project, slide.reviewed.draft, host, self._asked)
        top = slide.move.case.top if slide.move else None
        return rank_prompt(project.rankers_on(host), host, self._asked, slide.tool, top)

    def _show_ranking(self) -> None:
        project = self._context.project
        hosts = ranked_hosts(project, self._asked.host_id)
        if not hosts:
            self.ranking_pane.show_no_ranking(project.my_hosts[0].why_unranked)
            return
        if not project.has_index(hosts[0]):
            self.ranking_pane.show_no_ranking("Indexing the tools…")
            return
        self._ranking = self._rank_on(hosts[0])
        has_overrides = project.hosts.overrides and hosts[0] == project.hosts.viewed
        title = f"{hosts[0].title}, with what-if settings" if has_overrides else hosts[0].title
        self.ranking_pane.show_ranking(self._ranking, title)

    def _show_asked(self) -> None:
        slide, ranking, asked = self._slide, self._ranking, self._asked
        self.prompt.setPlaceholderText(f"{NO_PROMPT} Type one." if slide.reviewed else "What the user says")
        self.prompt.show_text(asked.prompt)
        if not self.search.hasFocus():
            self.search.show_text(ranking.asked.searches[0] if ranking else "")
        self._search_row.setVisible(ranking is not None and ranking.host.ranks_searches)
        is_another = (asked.prompt, asked.searches) != (slide.prompt.prompt, slide.prompt.searches)
        self.keep_prompt.setVisible(slide.reviewed is not None and is_another and bool(asked.text.strip()))
        selection = ranking.rankings.drafted if ranking and not ranking.rankings.drafted.is_blank else None
        for edit in (self.prompt, self.search):
            edit.show_markings(word_markings(selection) if selection and edit.text == selection.query.prompt else ())
        self.reading.show_chips(query_chips(selection) if selection else [])
        self._reading_row.setVisible(selection is not None)
        has_ranks = selection is not None and ranking is not None and ranking.slot is not None
        self._ranks_row.setVisible(has_ranks)
        self.ranks_job.start(self._rank_steps() if has_ranks else iter(()))

    def _rank_steps(self) -> Iterator[None]:
        shown = self._ranking
        assert shown is not None
        assert shown.slot is not None
        chips = []
        if not self._slide.reviewed:
            name = shown.rankings.drafted.catalogue.tool(shown.slot).name
            chips.append(Chip(f"★ {shortened(name, 40)}", colours().text, strong=True))
        for host in self._hosts:
            yield from self._context.project.index_steps(host)
            chips.append(_rank_chip(shown if host == shown.host else self._rank_on(host), is_shown=host == shown.host))
            yield
        self.ranks.show_chips(chips)

    def _show_effects(self) -> None:
        slide = self._slide
        self.tally.show_tally(self._drafts, self.effects.of, self._cases_left_out)
        if slide.reviewed:
            self.draft_pane.show_draft(slide.reviewed.draft, self.effects.of(slide.reviewed.draft))
        elif move := slide.move:
            catalogue = self._context.project.catalogue
            judged = ((draft, self.effects.of(draft)) for draft in catalogue.shipping)
            causes = [draft for draft, effects in judged if effects and effects.by_position.get(move.at) == move.kind]
            slot = slide.tool and catalogue.slot(slide.tool)
            own = None if slot is None else catalogue.draft(slot)
            self.draft_pane.show_case(move, causes, own)

    def _key_help(self) -> Iterator[str]:
        yield "← → step"
        if self._slide.reviewed:
            yield f"{key_name('Alt+A')} accepts, {key_name('Alt+R')} rejects"
        if self._ranking:
            if self._ranking.rankings.drafted.catalogue.shipping_by_slot:
                yield "Space shows the original"
            if len(self._hosts) > 1:
                yield f"{key_name('Alt+H')} next host"
            yield "Type to try a prompt"
        elif self._slide.subject == TALLY and self._drafts:
            yield "Click a draft to go back to it"
        yield "Esc leaves"


def _is_typing(event: QKeyEvent) -> bool:
    is_command = event.modifiers() & Qt.KeyboardModifier.ControlModifier
    return bool(event.text()) and event.text().isprintable() and not is_command


def _rank_chip(ranking: PromptRanking, *, is_shown: bool) -> Chip:
    is_unconfirmed = ranking.is_unconfirmed_miss
    sign, foreground, background = sent_style(is_sent=ranking.is_sent, unconfirmed=is_unconfirmed)
    has_drafts = bool(ranking.rankings.drafted.catalogue.shipping_by_slot)
    place = ranking.move_text if has_drafts else ranking.places[1]
    outcome = ", unconfirmed" if is_unconfirmed else f" {sign}"
    text = f"{shortened(ranking.host.title, 24)}: {place}{outcome}"
    tooltip = UNCONFIRMED_MISS if is_unconfirmed else f"Click to see the ranking on {ranking.host.title}."
    return Chip(text, foreground, background, tooltip, strong=is_shown, target=ranking.host)
