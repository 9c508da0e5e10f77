"""What the sidebar offers while a sample is open: its tour, or else its prompts."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from toolsift.catalogue.samples import Sample, TourStep, sample_at
from toolsift.hosts.registry import default_host
from toolsift.project.samples import try_prompt
from toolsift.ui.context import WindowContext
from toolsift.ui.widgets.controls import button, icon_button, label, named, set_role, tooltip_markup
from toolsift.ui.widgets.layouts import column, panel, row
from toolsift.ui.widgets.shortcuts import ItemList

# The setting that says that the tour has been finished or dismissed.
TOUR_SEEN = "guided"


class SampleGuide(QWidget):
    """The tour has a place of its own here, so that no notice can take it away. Hidden with no sample open."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        self._sample: Sample | None = None
        self._step = 0
        # The note that is on show. It is true only of the ranking that it came with.
        self._note = ""
        self._progress = label(role="title")
        self.step_text = label(wrap=True)
        self.step_text.setMinimumWidth(1)
        self.step_text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.back = icon_button("chevron-left", self._go_back, "The step before")
        self.next = button("Next", self._go_on)
        self.end = icon_button("close", self._end_tour, "End the tour")
        set_role(self.end, "bare")
        steps = column(
            row(self._progress, None, self.end), self.step_text, row(self.back, (self.next, 1), gap=4), margin=8
        )
        self.tour = panel(steps, "tinted")
        self.prompts = named(ItemList(), "Prompts to try")
        self.prompts.setWordWrap(True)
        self.prompts.setSpacing(1)
        self.prompts.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.prompts.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.prompts.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.own_tools = button("Use My Own Tools", context.start_wanted.emit, icon="plug")
        self._to_try = panel(column(label("Prompts to try", "heading"), (self.prompts, 1), self.own_tools, gap=4))
        self.setLayout(column(None, (self._to_try, 100), self.tour, gap=0))
        self.prompts.itemClicked.connect(self._try)
        self.prompts.itemActivated.connect(self._try)
        context.session.sources_changed.connect(self._refresh)
        context.session.contents_changed.connect(self._follow_cases)
        context.session.opened.connect(self._start_afresh)
        context.session.ranked.connect(self._follow_ranking)
        self.hide()

    def _refresh(self) -> None:
        samples = (sample_at(source.location) for source in self._context.project.contents.included_sources)
        self._sample = next(filter(None, samples), None)
        self.prompts.clear()
        for prompt in self._sample.prompts if self._sample else ():
            QListWidgetItem(prompt.text, self.prompts).setToolTip(tooltip_markup(prompt.note))
        self.setVisible(self._sample is not None)

    def _start_afresh(self) -> None:
        self._step = 0
        self._show_step()

    @property
    def _steps(self) -> tuple[TourStep, ...]:
        return self._sample.tour if self._sample and not self._context.settings.text(TOUR_SEEN) else ()

    def _show_step(self) -> None:
        self.tour.setVisible(bool(self._steps))
        self._to_try.setVisible(not self._steps)
        if self._steps:
            self._progress.setText(f"Tour: {self._step + 1} of {len(self._steps)}")
            self.step_text.setText(self._steps[self._step].text)
            self.back.setEnabled(self._step > 0)
            self.next.setText("Next" if self._step + 1 < len(self._steps) else "Done")

    def pass_step(self, done: str) -> None:
        """Go on, if the step on show asks for what the author has just done."""
        if self._steps and self._steps[self._step].until == done:
            self._go_on()

    def _follow_cases(self) -> None:
        if self._context.project.contents.cases:
            self.pass_step("pin")

    def _go_back(self) -> None:
        self._step -= 1
        self._show_step()

    def _go_on(self) -> None:
        self._step += 1
        if self._step < len(self._steps):
            self._show_step()
        else:
            self._end_tour()

    def _end_tour(self) -> None:
        self._step = 0
        self._context.settings.keep(TOUR_SEEN, "yes")
        self._show_step()

    def _follow_ranking(self) -> None:
        texts = [prompt.text for prompt in self._sample.prompts] if self._sample else []
        current = self._context.project.prompt
        self.prompts.setCurrentRow(texts.index(current) if current in texts else -1)
        if self._note and self._note == self._context.notice.text():
            self._context.notice.hide()

    def _try(self, item: QListWidgetItem) -> None:
        assert self._sample is not None
        prompt = self._sample.prompts[self.prompts.row(item)]
        project = self._context.project
        try_prompt(project, prompt)
        self._context.explorer_wanted.emit()
        is_changed = project.hosts.overrides or project.catalogue.shipping
        if project.hosts.viewed == default_host() and not is_changed:
            self._note = prompt.note
            self._context.notice.say(prompt.note)
