"""Sets up a batch, and says what it will cost before anything is sent."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ToolsiftError
from toolsift.live.endpoints import key_for
from toolsift.live.example import example_suite
from toolsift.live.plan import LivePlan
from toolsift.live.transcript import MODE_TITLES, Version
from toolsift.text.wording import plural, roughly
from toolsift.ui.context import WindowContext
from toolsift.ui.live.endpoint_form import EndpointForm
from toolsift.ui.widgets.controls import ComboBox, label, named
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.layouts import panel, row

# Among the choices of cases, the others are tags or "" for all. This is not text, so that no tag can equal it.
_EXAMPLE_CASES = 0
_VERSIONS: dict[tuple[Version, ...], str] = {
    ("drafts",): "With drafts",
    ("original",): "Original",
    ("original", "drafts"): "Original, and with drafts",
}


class RunDialog(Dialog):
    """Sets up a batch of live runs and estimates its cost. Submitting hands the plan to `start`."""

    def __init__(self, context: WindowContext, start: Callable[[LivePlan], None]) -> None:
        super().__init__(context.window, "Run on a Model", "Run")
        self._context = context
        self._start = start
        self.endpoint = EndpointForm(context.settings)
        self.cases = ComboBox("Cases")
        self.cases.offer(self._case_choices())
        self.versions = ComboBox("Which text")
        self.versions.offer(_VERSIONS)
        self.modes = {mode: QCheckBox(title) for mode, title in MODE_TITLES.items()}
        for mode, box in self.modes.items():
            box.setChecked(mode != "ranked")
        self.search_host = self._host_box("Host that answers searches", expects="keywords", default="hermes")
        self.ranking_host = self._host_box("Host that ranks first", expects="prompt", default="verb-gate")
        self.repeats = named(QSpinBox(minimum=1, maximum=100, suffix="× each"), "Repeats")
        self.turns = named(QSpinBox(minimum=1, maximum=100, value=15, suffix=" turns at most"), "Most turns")
        self.tokens = named(QSpinBox(minimum=1, maximum=10_000, value=500, suffix="k tokens a run"), "Most tokens")
        self.at_once = named(QSpinBox(minimum=1, maximum=32, value=4, suffix=" at once"), "Runs at once")
        self.folder = QLineEdit(str(user_data_path("toolsift") / "runs" / f"{datetime.now():%Y-%m-%d-%H%M%S}"))
        self.folder.setToolTip("Name the folder of an interrupted run to resume it")
        self.estimate = label(role="title", wrap=True)
        on, off, ranked = self.modes.values()
        options = form(
            ("Cases", panel(row((self.cases, 3), (self.versions, 2)))),
            ("Modes", panel(row(on, self.search_host, None, off, None, ranked, self.ranking_host))),
            ("Limits", panel(row(self.repeats, self.turns, self.tokens, self.at_once))),
            ("Save in", self.folder),
        )
        note = label(
            "The prompts and the tools’ definitions go to that endpoint. No real tool is called.", "muted", wrap=True
        )
        self.hold(self.endpoint, options, self.estimate, note, width=700)
        self.cases.currentIndexChanged.connect(self._show_estimate)
        self.versions.currentIndexChanged.connect(self._show_estimate)
        self.repeats.valueChanged.connect(self._show_estimate)
        self.endpoint.changed.connect(self._show_estimate)
        for box in self.modes.values():
            box.toggled.connect(self._show_estimate)
        self._show_estimate()

    def _case_choices(self) -> dict[str | int, str]:
        cases = self._context.project.contents.cases
        choices: dict[str | int, str] = {}
        if cases:
            choices[""] = f"The suite’s {plural(len(cases), 'case')}"
        for tag in sorted({tag for case in cases for tag in case.tags}):
            choices[tag] = f"Those tagged {tag}"
        choices[_EXAMPLE_CASES] = "The five sample scenarios, on their own tools"
        return choices

    def _host_box(self, title: str, expects: str, default: str) -> ComboBox:
        """It starts on the project's host, if that expects this kind of text."""
        hosts = self._context.project.hosts
        box = ComboBox(title)
        box.offer({name: name for name in hosts.by_name}, hosts.name if hosts.chosen.expects == expects else default)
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
        if not (modes and self.folder.text().strip()):
            raise ToolsiftError("Tick a mode, and name a folder.")
        return LivePlan(
            catalogue,
            cases,
            Path(self.folder.text().strip()),
            self.endpoint.endpoint(),
            modes=modes,
            versions=self.versions.chosen,
            search_profile=project.hosts.by_name[self.search_host.chosen],
            ranking_profile=project.hosts.by_name[self.ranking_host.chosen],
            repeats=self.repeats.value(),
            max_iterations=self.turns.value(),
            max_tokens=self.tokens.value() * 1000,
            concurrency=self.at_once.value(),
            guard=project.guard,
        )

    def _show_estimate(self) -> None:
        try:
            plan = self._plan()
            self.estimate.setText(
                f"{plural(plan.size, 'run')}, and {roughly(plan.estimated_tokens)} tokens by our estimate."
            )
        except ToolsiftError as error:
            self.estimate.setText(str(error))

    def submit(self) -> None:
        plan = self._plan()
        key_for(plan.endpoint)  # Explains a missing key while the dialog is still there to mend it in.
        self.endpoint.remember()
        self._start(plan)
