"""The dialogs that use a model: to run cases on it, and to ask it for prompts or a description."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from toolsift.catalogue.drafts import Draft, DraftedCatalogue
from toolsift.catalogue.source import RemoteServer
from toolsift.errors import ToolsiftError
from toolsift.live.assist import paraphrases, rewritten
from toolsift.live.client import ChatClient
from toolsift.live.endpoints import PRESETS, Endpoint, endpoint_for, key_for
from toolsift.live.example import example_suite
from toolsift.live.history import new_batch_folder
from toolsift.live.plan import LivePlan
from toolsift.live.transcript import MODE_MEANINGS, MODE_TITLES, Version
from toolsift.suite.case import Case, unused_id
from toolsift.suite.evaluation import reference_to
from toolsift.suite.verdict import run_to_end
from toolsift.text.wording import plural, roughly, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.settings import Settings
from toolsift.ui.sources.server_dialogs import KeyDialog
from toolsift.ui.suite.results import verdict_markup
from toolsift.ui.tasks import in_thread
from toolsift.ui.widgets.controls import CheckboxList, ComboBox, button, label, named, set_icon, set_role, showable
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.layouts import card, column, panel, row
from toolsift.ui.widgets.rich_pane import RichPane, muted, pair_markup, paragraph

_CUSTOM = "custom"
# Among the choices of cases, the others are tags or "" for all. This is not text, so that no tag can equal it.
_EXAMPLE_CASES = 0
_VERSIONS: dict[tuple[Version, ...], str] = {
    ("drafts",): "With my drafts",
    ("original",): "As in the original",
    ("original", "drafts"): "Both, to compare the original with my drafts",
}
_PROMPTS_PURPOSE = "A model writes prompts that need {}. Those that you tick become cases."
_DESCRIPTION_PURPOSE = "A model writes a new description of {}. You see what it fixes and breaks before you take it."
MODEL_WRITTEN = "model-written"


class EndpointForm(QWidget):
    """Which model to ask, where, and with which key. The choice is remembered, but of the key only its name."""

    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.preset = ComboBox("Provider")
        self.url = QLineEdit(placeholderText="http://localhost:8080/v1")
        self.model = QLineEdit()
        self.key_name = named(QLineEdit(placeholderText="None. Or the name of a variable that holds it"), "Key’s name")
        key = panel(row((self.key_name, 1), button("Store…", self._store_key, "Put the key in the system keyring")))
        rows = ("Provider", self.preset), ("Endpoint", self.url), ("Model", self.model), ("Key’s name", key)
        self.setLayout(form(*rows))
        self._fields = (self.url, self.model, self.key_name)
        preset, *texts = settings.texts("model") or [next(iter(PRESETS))]
        titles = {name: each.title for name, each in PRESETS.items()}
        self.preset.offer({**titles, _CUSTOM: "Another endpoint"}, preset)
        self._fill_from_preset()
        for field, text in zip(self._fields, texts, strict=False):
            field.setText(text)
        self.preset.currentIndexChanged.connect(self._fill_from_preset)
        # A key belongs to its endpoint, so it does not follow an edit of the address.
        self.url.textEdited.connect(self.key_name.clear)
        self.url.textChanged.connect(self.changed)

    def _fill_from_preset(self) -> None:
        preset = PRESETS.get(self.preset.chosen)
        self.url.setText(preset.base_url if preset else "")
        self.model.setText(preset.model if preset else "")
        self.key_name.setText(preset.key_name if preset else "")

    def _store_key(self) -> None:
        KeyDialog(self, self.key_name.text()).open()

    def endpoint(self) -> Endpoint:
        url, model, key_name = (field.text().strip() for field in self._fields)
        if not url:
            raise ToolsiftError("Give the endpoint’s address.")
        if key_name and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", key_name):
            raise ToolsiftError("Key takes the name of a variable, such as MY_API_KEY, and not the key itself.")
        return endpoint_for(url, model or None, key_name or None)

    def remember(self) -> None:
        url, model, key_name = (field.text().strip() for field in self._fields)
        self._settings.keep("model", [self.preset.chosen, str(RemoteServer(url)), model, key_name])


class RunDialog(Dialog):
    """Sets up a batch of live runs and estimates its cost. Submitting hands the plan to `start`."""

    def __init__(self, context: WindowContext, start: Callable[[LivePlan], None]) -> None:
        super().__init__(context.window, "Run on a Model", "Run")
        self._context = context
        self._start = start
        self.endpoint = EndpointForm(context.settings)
        self.cases = ComboBox("Cases")
        self.cases.offer(self._case_choices())
        self.versions = ComboBox("Tools")
        self.versions.offer(_VERSIONS)
        self.modes = {mode: QCheckBox(title) for mode, title in MODE_TITLES.items()}
        for mode, box in self.modes.items():
            box.setChecked(mode != "ranked")
        self.search_host = self._host_box("Host that answers searches", expects="keywords", default="hermes")
        self.ranking_host = self._host_box("Host that picks the tools", expects="prompt", default="verb-gate")
        self.repeats = named(QSpinBox(minimum=1, maximum=100, suffix="×"), "Repeats")
        self.turns = named(QSpinBox(minimum=1, maximum=100, value=15, suffix=" turns"), "Most turns")
        self.tokens = named(QSpinBox(minimum=1, maximum=10_000, value=500, suffix="k tokens"), "Most tokens")
        self.at_once = named(QSpinBox(minimum=1, maximum=32, value=4), "Runs at once")
        self.folder = QLineEdit(str(new_batch_folder()))
        self.folder.setToolTip("Name the folder of an interrupted run to resume it")
        self.estimate = label(role="title", wrap=True)
        repeats = row(
            label("Run each case"), self.repeats, label("in each mode,"), self.at_once, label("at once"), None
        )
        limits = row(label("Stop a run after"), self.turns, label("or"), self.tokens, None)
        options = form(
            ("Cases", self.cases),
            ("Tools", self.versions),
            ("Modes", panel(self._mode_rows())),
            ("Repeats", panel(repeats)),
            ("Limits", panel(limits)),
            ("Save in", self.folder),
        )
        note = label(
            "The prompts and the tools’ definitions are sent to the endpoint above. No real tool is called.",
            "muted",
            wrap=True,
        )
        self.hold(self.endpoint, options, column(self.estimate, note, gap=2), width=800)
        self.cases.currentIndexChanged.connect(self._show_estimate)
        self.versions.currentIndexChanged.connect(self._show_estimate)
        self.repeats.valueChanged.connect(self._show_estimate)
        self.endpoint.changed.connect(self._show_estimate)
        for box in self.modes.values():
            box.toggled.connect(self._show_estimate)
        self._show_estimate()

    def _mode_rows(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(14)
        grid.setColumnStretch(1, 1)
        hosts = {"enabled": self.search_host, "ranked": self.ranking_host}
        for at, (mode, box) in enumerate(self.modes.items()):
            grid.setRowMinimumHeight(at, self.search_host.sizeHint().height())
            grid.addWidget(box, at, 0)
            grid.addWidget(label(MODE_MEANINGS[mode], "muted"), at, 1)
            if host := hosts.get(mode):
                grid.addWidget(host, at, 2)
                host.setEnabled(box.isChecked())
                box.toggled.connect(host.setEnabled)
        return grid

    def _case_choices(self) -> dict[str | int, str]:
        cases = self._context.project.contents.cases
        choices: dict[str | int, str] = {}
        if cases:
            choices[""] = f"My {plural(len(cases), 'case')}"
        for tag in sorted({tag for case in cases for tag in case.tags}):
            choices[tag] = f"My cases tagged {tag}"
        choices[_EXAMPLE_CASES] = "The example’s 5 cases, on its own tools"
        return choices

    def _host_box(self, title: str, expects: str, default: str) -> ComboBox:
        """It starts on the project's host, if that expects this kind of text."""
        hosts = self._context.project.hosts
        box = ComboBox(title, letters=14)
        ranked = {host.id: host for host in hosts.by_id.values() if host.has_ranker}
        suits = hosts.viewed.id in ranked and hosts.viewed.profile.expects == expects
        box.offer({host.id: host.title for host in ranked.values()}, hosts.viewed.id if suits else default)
        return box

    def _plan(self) -> LivePlan:
        project = self._context.project
        tag = self.cases.chosen
        if tag == _EXAMPLE_CASES:
            base, cases = example_suite()
            catalogue = DraftedCatalogue(base)
        else:
            catalogue = project.catalogue
            cases = [case for case in project.contents.cases if not tag or tag in case.tags]
        modes = tuple(mode for mode, box in self.modes.items() if box.isChecked())
        if not modes:
            raise ToolsiftError("Tick at least one mode.")
        if not self.folder.text().strip():
            raise ToolsiftError("Name a folder to save the runs in.")
        return LivePlan(
            catalogue,
            cases,
            Path(self.folder.text().strip()),
            self.endpoint.endpoint(),
            modes=modes,
            versions=("drafts",) if tag == _EXAMPLE_CASES else self.versions.chosen,
            search_profile=project.hosts.by_id[self.search_host.chosen].profile,
            ranking_profile=project.hosts.by_id[self.ranking_host.chosen].profile,
            repeats=self.repeats.value(),
            max_iterations=self.turns.value(),
            max_tokens=self.tokens.value() * 1000,
            concurrency=self.at_once.value(),
            guard=project.guard,
        )

    def _show_estimate(self) -> None:
        self.versions.setEnabled(self.cases.chosen != _EXAMPLE_CASES)
        try:
            plan = self._plan()
            self.estimate.setText(
                f"{plural(plan.size, 'run')}, and {roughly(plan.estimated_tokens)} tokens in all (an estimate)."
            )
        except ToolsiftError as error:
            self.estimate.setText(str(error))

    def submit(self) -> None:
        plan = self._plan()
        key_for(plan.endpoint)  # Explains a missing key while the dialog is still there to mend it in.
        self.endpoint.remember()
        self._start(plan)


class AssistDialog(Dialog):
    """Asks a model for prompts for one tool, or for a new description. Only submitting changes the project."""

    def __init__(self, context: WindowContext, slot: int, *, for_prompts: bool) -> None:
        title, action = (
            ("Ask for Prompts", "Keep as Cases") if for_prompts else ("Ask for a Description", "Use as Draft")
        )
        super().__init__(context.window, title, action)
        self._context = context
        self._for_prompts = for_prompts
        self._draft: Draft = context.project.catalogue.draft(slot)
        self._proposed = self._draft
        self._reference = reference_to(context.project.catalogue, slot)
        self.endpoint = EndpointForm(context.settings)
        self.ask = button("Ask the Model", self._ask, icon="sparkle", primary=True)
        self.prompts = named(CheckboxList(), "Prompts")
        self.answer = RichPane("The model’s description")
        name = shortened(self._draft.tool.name, 48)
        purpose = label(showable((_PROMPTS_PURPOSE if for_prompts else _DESCRIPTION_PURPOSE).format(name)), wrap=True)
        sent = "The tool’s definition is" if for_prompts else "The tool’s definition and its cases’ prompts are"
        note = label(f"{sent} sent to the endpoint above.", "muted", wrap=True)
        result = card(column(self.prompts if for_prompts else self.answer, margin=8))
        self.hold(purpose, self.endpoint, row(self.ask, (note, 1)), (result, 1), width=720, height=520)
        self._show_main_action(has_answer=False)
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
        self._show_main_action(has_answer=True)

    def _show_main_action(self, *, has_answer: bool) -> None:
        self.action.setEnabled(has_answer)
        set_role(self.action, "primary" if has_answer else "")
        set_role(self.ask, "" if has_answer else "primary")
        set_icon(self.ask, "sparkle")

    def _show_prompts(self, prompts: Sequence[str]) -> None:
        self.prompts.clear()
        for prompt in prompts:
            self.prompts.add(prompt, showable(prompt), prompt, ticked=True)

    def _show_description(self, text: str) -> None:
        project = self._context.project
        self._proposed = replace(self._draft, tool=replace(self._draft.tool, description=text))
        impact = muted("none yet")
        if project.contents.cases:
            impact = verdict_markup(run_to_end(project.trial_steps(self._proposed)))
        summary = paragraph(muted("Cases: ") + impact + muted(". Check that it is still true of the tool."))
        # The names serve as the titles of the two sides.
        now = replace(self._draft.tool, name="Yours")
        proposed = replace(self._proposed.tool, name="The model’s")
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
