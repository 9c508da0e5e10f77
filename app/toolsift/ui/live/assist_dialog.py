"""Asks a model for prompts or for a new description. Nothing is taken until the author says so."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt

from toolsift.catalogue.drafts import Draft
from toolsift.errors import ToolsiftError
from toolsift.live.assist import paraphrases, rewritten
from toolsift.live.client import ChatClient
from toolsift.live.endpoints import Endpoint, key_for
from toolsift.suite.case import Case, unused_id
from toolsift.suite.evaluation import reference_to
from toolsift.suite.verdict import run_to_end
from toolsift.text.wording import shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.findings.dialogs import CheckboxList
from toolsift.ui.live.endpoint_form import EndpointForm
from toolsift.ui.suite.impact import impact_markup
from toolsift.ui.tasks import in_thread
from toolsift.ui.widgets.controls import button, label, named, showable
from toolsift.ui.widgets.dialogs import Dialog
from toolsift.ui.widgets.diff_markup import pair_markup
from toolsift.ui.widgets.layouts import card, column, row
from toolsift.ui.widgets.rich_pane import RichPane, muted, paragraph

MODEL_WRITTEN = "model-written"


class AssistDialog(Dialog):
    """Asks a model for prompts for one tool, or for a new description. Only submitting changes the project."""

    def __init__(self, context: WindowContext, slot: int, *, for_prompts: bool) -> None:
        title, action = ("Ask for Prompts", "Keep as Cases") if for_prompts else ("Ask for a Description", "Draft It")
        super().__init__(context.window, title, action)
        self._context = context
        self._for_prompts = for_prompts
        self._draft: Draft = context.project.catalogue.draft(slot)
        self._proposed = self._draft
        self._reference = reference_to(context.project.catalogue, slot)
        self.endpoint = EndpointForm(context.settings)
        self.ask = button("Ask", self._ask)
        self.prompts = named(CheckboxList(), "Prompts")
        self.answer = RichPane("The model’s description")
        self.answer.setPlaceholderText("Choose Ask, and the model’s description is shown here beside yours.")
        name = shortened(self._draft.tool.name, 48)
        note = label(showable(f"The definition of {name} goes to that endpoint."), "muted", wrap=True)
        result = card(column(self.prompts if for_prompts else self.answer, margin=8))
        self.hold(self.endpoint, row((note, 1), self.ask), (result, 1), width=680, height=500)
        self.action.setEnabled(False)
        self.finished.connect(self._stop)

    def _stop(self) -> None:
        self._context.tasks.cancel(AssistDialog)

    def _ask(self) -> None:
        self.error.hide()
        try:
            endpoint = self.endpoint.endpoint()
        except ToolsiftError as error:
            self.fail(error)
            return
        self.endpoint.remember()
        self._context.tasks.start(AssistDialog, "Asking the model", self._wait_for(endpoint), self.fail)

    async def _wait_for(self, endpoint: Endpoint) -> None:
        tool = self._draft.tool
        key = await in_thread(key_for, endpoint)
        async with ChatClient(endpoint, key) as client:
            if self._for_prompts:
                self._show_prompts(await paraphrases(client, tool))
            else:
                cases = self._context.project.contents.cases
                prompts = [case.prompt for case in cases if self._reference in case.expected]
                self._show_description(await rewritten(client, tool, prompts[:8]))
        self.action.setEnabled(True)

    def _show_prompts(self, prompts: Sequence[str]) -> None:
        self.prompts.clear()
        for prompt in prompts:
            self.prompts.add(prompt, showable(prompt), prompt, ticked=True)

    def _show_description(self, text: str) -> None:
        project = self._context.project
        self._proposed = replace(self._draft, tool=replace(self._draft.tool, description=text))
        impact = muted("none yet")
        if project.contents.cases:
            impact = impact_markup(run_to_end(project.trial_steps(self._proposed)))
        summary = paragraph(muted("Cases: ") + impact + muted(". Check that it is still true of the tool."))
        # The names serve as the titles of the two sides.
        now = replace(self._draft.tool, name="Now")
        proposed = replace(self._proposed.tool, name="Proposed")
        self.answer.show_markup(summary + pair_markup(now, proposed))

    def submit(self) -> None:
        project = self._context.project
        if not self._for_prompts:
            project.set_tool("Take the Model’s Description", self._proposed.key, self._proposed.tool)
            return
        case_id = unused_id(project.contents.cases)
        prompts = self.prompts.keys(Qt.CheckState.Checked)
        cases = [Case(id=case_id, prompt=each, expected=(self._reference,), tags=(MODEL_WRITTEN,)) for each in prompts]
        project.change("Add Cases", project.contents.with_cases_added(cases))
