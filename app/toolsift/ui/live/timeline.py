"""One run, as what the model did in turn."""

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QFrame

from toolsift.io.json_text import compact
from toolsift.live.results import outcome, queries_of, timeline
from toolsift.live.transcript import Transcript, TranscriptStep
from toolsift.text.wording import plural, quoted, shortened
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ComboBox, escaped
from toolsift.ui.widgets.layouts import column
from toolsift.ui.widgets.rich_pane import RichPane, inked, link, muted, paragraph, strong

_VERBS = {
    "search": "Searched",
    "describe": "Asked about",
    "call": "Called",
    "invented": "Invented",
    "empty": "Gave an empty reply",
    "retry": "Tried the provider again",
}


class Timeline(QFrame):
    # Each with the transcript. Exploring also gives the query.
    explore = Signal(object, object)
    keep_queries = Signal(object)
    # With the transcript and the name of a tool that it expects.
    open_tool = Signal(object, object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.runs, self.pane = ComboBox(name), RichPane(name)
        self.setLayout(column(self.runs, (self.pane, 1), gap=6, margin=8))
        self._transcripts: dict[str, Transcript] = {}
        self._queries: list[str] = []
        self._wanted: str | None = None
        self.runs.currentIndexChanged.connect(self._choose)
        self.pane.anchorClicked.connect(self._follow)

    def offer(self, transcripts: dict[str, Transcript], usual: str | None) -> None:
        """By their titles. One that the user chose stays chosen from one scenario to the next."""
        self._transcripts = transcripts
        self.runs.offer({title: title for title in transcripts}, self._wanted if self._wanted in transcripts else usual)
        self._show()

    def _choose(self) -> None:
        self._wanted = self.runs.chosen
        self._show()

    def _show(self) -> None:
        run, scheme = self._transcripts.get(self.runs.chosen), colours()
        if run is None:
            self.pane.show_markup("")
            return
        self._queries, result = queries_of(run), outcome(run)
        verdict = (
            inked("✓ Passed", scheme.good)
            if result.passed
            else inked(f"✗ {result.cause.label if result.cause else 'Failed'}", scheme.bad)
        )
        tokens = [f"{run.usage.prompt_tokens + run.usage.completion_tokens:,} tokens"] if run.usage else []
        calls = plural(len(run.bridge_calls) + len(run.underlying_tool_calls), "call")
        facts = " · ".join([calls, plural(run.n_iterations, "turn"), *tokens, f"{run.elapsed_seconds:.1f} s"])
        parts = [
            paragraph(f"<b>{verdict}</b>&nbsp; {muted(facts)}"),
            "" if result.passed else paragraph(escaped(result.detail)),
        ]
        parts += [
            paragraph(f"{muted(f'{at}.')} {self._step(step)}", above=6) for at, step in enumerate(timeline(run), 1)
        ]
        if run.final_response:
            parts.append(paragraph(f"{strong('Answered')} {escaped(shortened(run.final_response, 1200))}", above=6))
        if expected := run.expected_underlying_tools:
            names = (link(shortened(name), f"tool:{at}") for at, name in enumerate(expected))
            parts.append(paragraph(f"{strong('Expected')} {', '.join(names)}", above=6))
        if self._queries:
            parts.append(paragraph(link("Keep its searches as the case’s queries", "keep"), above=6))
        self.pane.show_markup("".join(parts))

    def _step(self, step: TranscriptStep) -> str:
        searches = [
            link(quoted(shortened(each, 120)), str(self._queries.index(each)))
            for each in step.queries
            if each in self._queries
        ]
        arguments = muted(shortened(compact(step.args), 300)) if step.kind in ("call", "invented") and step.args else ""
        subject = ", ".join(searches) if step.kind == "search" else escaped(step.name)
        lines = [f"{strong(_VERBS[step.kind])} {subject} {arguments}"]
        if step.fault:
            lines.append(inked(shortened(step.fault, 300), colours().bad))
        elif step.found or step.result:
            found = ", ".join(step.found) or ("nothing" if step.kind == "search" else shortened(step.result, 200))
            lines.append(muted(f"→ {found}"))
        return "<br>".join(lines)

    def _follow(self, target: QUrl) -> None:
        run = self._transcripts[self.runs.chosen]
        if target.toString() == "keep":
            self.keep_queries.emit(run)
        elif target.scheme() == "tool":
            self.open_tool.emit(run, run.expected_underlying_tools[int(target.path())])
        else:
            self.explore.emit(run, self._queries[int(target.toString())])
