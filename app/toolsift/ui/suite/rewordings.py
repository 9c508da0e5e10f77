"""The panel in which a model's descriptions are compared with the author's, and judged, before they are drafts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from toolsift.catalogue.diff import ToolChange
from toolsift.project.assisting import rewording_verdict_steps
from toolsift.ui.context import WindowContext
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.suite.results import verdict_role
from toolsift.ui.widgets.controls import CheckboxList, ElidedLabel, label, named, showable
from toolsift.ui.widgets.layouts import card, column, row
from toolsift.ui.widgets.rich_pane import RichPane, changes_markup, muted


class RewordingPanel(QWidget):
    """It changes nothing in the project."""

    changed = Signal()

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        self._descriptions: Mapping[int, str] = {}
        self._why_empty = ""
        self._job = SlicedJob(self)
        self.tools = named(CheckboxList(), "Tools to reword")
        self.changes = RichPane("The model’s descriptions")
        self.verdict = ElidedLabel()
        self.notes = label(role="muted", wrap=True)
        sides = card(row((self.tools, 1), (self.changes, 2), margin=8))
        self.setLayout(column((sides, 1), self.verdict, self.notes, gap=6))
        self.tools.itemChanged.connect(self._show_ticked)

    @property
    def ticked(self) -> dict[int, str]:
        return {slot: self._descriptions[slot] for slot in map(int, self.tools.keys(Qt.CheckState.Checked))}

    def show_rewordings(self, descriptions: Mapping[int, str], notes: Sequence[str], why_empty: str) -> None:
        self._descriptions, self._why_empty = descriptions, why_empty
        self.tools.blockSignals(True)
        self.tools.clear()
        for slot in descriptions:
            name = self._context.project.catalogue.tool(slot).name
            self.tools.add(str(slot), showable(name), name, ticked=True)
        self.tools.blockSignals(False)
        self.tools.setVisible(len(descriptions) > 1)
        notes = [*notes, "A model wrote this: check that it is true."] if descriptions else notes
        self.notes.setText(showable("\n".join(notes)))
        self.notes.setVisible(bool(notes))
        self._show_ticked()

    def _show_ticked(self) -> None:
        project, ticked = self._context.project, self.ticked
        tools = [(project.catalogue.tool(slot), text) for slot, text in ticked.items()]
        changes = [ToolChange(tool, replace(tool, description=text)) for tool, text in tools]
        self.changes.show_markup(changes_markup(changes) or muted("" if self._descriptions else self._why_empty))
        self._job.stop()
        if ticked and project.contents.cases:
            self.verdict.say("Judging the cases…", "muted")
            self._job.start(self._judging(ticked))
        else:
            self.verdict.say("There are no cases to judge it by." if ticked else "", "")
        self.changed.emit()

    def _judging(self, descriptions: Mapping[int, str]) -> Iterator[None]:
        project = self._context.project
        verdict = yield from rewording_verdict_steps(project, descriptions)
        subject = "With your other drafts" if project.catalogue.shipping else "As a draft"
        self.verdict.say(f"{subject}: {verdict.summary}.", verdict_role(verdict))
