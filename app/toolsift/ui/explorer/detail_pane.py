"""All about the current tool: why it ranks as it does, its inputs, and its definition as it was loaded."""

from collections.abc import Callable

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget

from toolsift.io.json_text import pretty
from toolsift.text.wording import plural, roughly
from toolsift.ui.context import WindowContext
from toolsift.ui.explorer.detail_markup import host_markup, why_markup
from toolsift.ui.explorer.inputs_tree import InputsTree
from toolsift.ui.explorer.suggestions import SuggestionFinder
from toolsift.ui.findings.listing import draft_fix
from toolsift.ui.findings.styles import tool_markup
from toolsift.ui.theme import code_font
from toolsift.ui.widgets.controls import ElidedLabel, flat_button
from toolsift.ui.widgets.layouts import column, row, tabs
from toolsift.ui.widgets.marked_edit import MarkedEdit
from toolsift.ui.widgets.rich_pane import RichPane, muted


class DetailPane(QFrame):
    # With the name of the tool.
    findings_wanted = Signal(object)

    def __init__(self, context: WindowContext, pin: Callable[[], None]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setMinimumWidth(240)
        self._context = context
        self.title, self.facts = ElidedLabel("title"), ElidedLabel("muted")
        self.pin = flat_button("Pin", pin, "Keep this prompt as a case that must send this tool (Ctrl+P)")
        self.why = RichPane("Why it ranks as it does")
        self.host = RichPane("As this host sees it")
        self.suggestions = SuggestionFinder(context, self)
        self.inputs = InputsTree()
        self.raw = MarkedEdit("Raw definition")
        self.raw.setReadOnly(True)
        self.raw.setFont(code_font(self.font()))
        self.tabs = tabs("Detail", "Why", "Inputs", "Raw", "Host")
        self.tabs.setTabToolTip(3, "As this host sees it")
        self._pages = QStackedWidget()
        for page in (self.why, self.inputs, self.raw, self.host):
            self._pages.addWidget(page)
        self.setLayout(
            column(
                column(self.title, self.facts, gap=0),
                row(self.tabs, None, self.pin, gap=0),
                (self._pages, 1),
                gap=6,
                margin=9,
            )
        )
        self._shown_key = context.project.current
        self.tabs.currentChanged.connect(self._refresh)
        self.why.anchorClicked.connect(self._follow)
        self.suggestions.ready.connect(self._refresh)
        context.checks.lint.finished.connect(self._refresh)
        context.checks.schemas.finished.connect(self._refresh)
        context.session.current_or_ranking_changed.connect(self._refresh)
        context.appearance.changed.connect(self._refresh)

    def _follow(self, target: QUrl) -> None:
        project, slot, number = self._context.project, self._context.project.current_slot or 0, int(target.path())
        match target.scheme():
            case "suggestion":
                self.suggestions.accept(number)
            case "fix":
                draft_fix(self._context, self._context.checks.lint.of(slot)[number])
            case "findings":
                self.findings_wanted.emit(project.catalogue.tool(slot).name)
            case "tool":
                project.choose_slot(number)

    def _refresh(self) -> None:
        project, slot = self._context.project, self._context.project.current_slot
        self.tabs.setEnabled(slot is not None)
        self.pin.setEnabled(slot is not None and not project.selection.is_blank)
        self._pages.setCurrentIndex(0 if slot is None else self.tabs.currentIndex())
        if slot is None:
            self._show_no_tool()
            return
        tool, page = project.catalogue.tool(slot), self._pages.currentWidget()
        self.title.say(tool.name)
        facts = [tool.source, plural(len(tool.parameters), "input"), f"{roughly(tool.estimated_tokens)} tokens"]
        self.facts.say(" · ".join(facts))
        if page is self.why:
            findings = tool_markup(self._context.checks.lint.of(slot))
            markup = why_markup(
                project.selection, slot, self._context.checks.schemas.problems(tool), self.suggestions.markup, findings
            )
            self.why.show_markup(markup, keep_place=project.current == self._shown_key)
        elif page is self.inputs:
            self.inputs.show_schema(tool.input_schema)
        elif page is self.host:
            self.host.show_markup(host_markup(project.selection, slot), keep_place=project.current == self._shown_key)
        else:
            self.raw.show_text(pretty(tool.definition if tool.raw is None else tool.raw))
        self._shown_key = project.current

    def _show_no_tool(self) -> None:
        project = self._context.project
        if draft := project.current_draft:
            self.title.say(draft.tool.name)
            self.facts.say(draft.key.source)
            self.why.show_markup(muted(f"This draft is kept, but has no rank: {project.why_not_shipped(draft)}."))
        else:
            self.title.say("No tool selected")
            self.facts.say("")
            self.why.show_markup(muted("Pick a row to see why it ranks as it does."))
