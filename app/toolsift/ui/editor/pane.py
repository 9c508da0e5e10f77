"""Edits the current tool's name, description, input descriptions and schema."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QLineEdit, QStackedWidget, QWidget

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.schema_check import schema_problems
from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.errors import ReadError
from toolsift.io.json_text import compact, parse_json, pretty
from toolsift.ranking.selection import Stage
from toolsift.text.wording import number, ordinal
from toolsift.ui.editor.checklist import Checklist
from toolsift.ui.editor.drafting import Drafting
from toolsift.ui.editor.side_by_side import DraftLine, SideBySide
from toolsift.ui.findings.styles import markings
from toolsift.ui.session import Outcome, Session
from toolsift.ui.suite.impact import Impact
from toolsift.ui.suite.runs import SuiteRuns
from toolsift.ui.theme import code_font, colours
from toolsift.ui.widgets.controls import ElidedLabel, flat_button, label, named, showable
from toolsift.ui.widgets.layouts import card, column, row, splitter, tabs
from toolsift.ui.widgets.marked_edit import marking
from toolsift.ui.widgets.menu import MenuAction, pop_up
from toolsift.ui.widgets.moves import rank_in
from toolsift.ui.widgets.slope_chart import SlopeChart, TitledRanking

_NO_TOOL = Tool("")


class EditorPane(QWidget):
    def __init__(self, session: Session, drafting: Drafting, runs: SuiteRuns) -> None:
        super().__init__()
        self._session = session
        self._drafting = drafting
        # Schemas that are typed but not yet valid, with the schema that each began from and its fault.
        self._unfinished: dict[ToolKey, tuple[str, str, str]] = {}
        self._typed_schema: tuple[object, str] = (None, "")
        self._named: tuple[ToolKey | None, str] = (None, "")

        self.tabs = tabs("Field to edit", "Description", "Inputs", "Schema")
        self.input_names = named(QComboBox(minimumContentsLength=14, maxVisibleItems=20), "Input to describe")
        self.input_names.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.checklist = Checklist()
        self.more = flat_button("More", self._open_menu, "Duplicate this tool, remove it, or add another")
        self.keep = flat_button("Keep Draft", drafting.keep, "Settle the conflict: the draft stands")
        self.revert = flat_button("Revert", drafting.revert, "Drop this tool’s draft")
        self.original_name = named(QLineEdit(readOnly=True), "Original name")
        self.name = DraftLine("Draft name", session.history)
        self.description = SideBySide("description", session.history)
        self.description.draft.setObjectName("draft")
        self.description.draft.setPlaceholderText("Say what it does, when to use it and what it returns")
        self.input = SideBySide("input description", session.history)
        self.schema = SideBySide("input schema", session.history)
        for editor in (self.schema.original, self.schema.draft):
            editor.setFont(code_font(self.font()))
        self._pages = QStackedWidget()
        for page in (self.description, self.input, self.schema):
            self._pages.addWidget(page)
        self.note = ElidedLabel("muted")
        self.slope_chart = SlopeChart("Ranking before and after the drafts")
        self.impact = Impact(runs)
        self._lay_out()

        self.tabs.currentChanged.connect(self._refresh)
        self.input_names.currentIndexChanged.connect(self._refresh)
        self.name.textChanged.connect(self._rename)
        self.description.draft.edited.connect(self._describe)
        self.input.draft.edited.connect(self._describe_input)
        self.schema.draft.edited.connect(self._change_schema)
        self.slope_chart.picked.connect(self._pick)
        drafting.tool_added.connect(self.edit_name)
        self.checklist.pointed.connect(self._refresh)
        session.linting.finished.connect(self._show_findings)
        self._drawn: object = None
        session.ranked.connect(self._follow_session)
        session.current_changed.connect(self._follow_session)

    def _lay_out(self) -> None:
        tools = row(self.tabs, self.input_names, None, self.checklist, self.keep, self.revert, self.more, gap=2)
        names = row(
            (row(label("Original", "heading"), (self.original_name, 1)), 1),
            (row(label("Draft", "heading"), (self.name, 1)), 1),
        )
        self._fields = card(column(tools, names, (self._pages, 1), self.note, gap=5, margin=7))
        rankings = card(column((self.slope_chart, 1), self.impact, gap=2, margin=7))
        self.setLayout(column(splitter("editor-and-moves", (self._fields, 650), (rankings, 420))))

    def edit_description(self) -> None:
        self.tabs.setCurrentIndex(0)
        self.description.draft.setFocus()

    def edit_name(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _open_menu(self) -> None:
        drafting = self._drafting
        removal = "&Restore" if drafting.current and drafting.current.removed else "&Remove"
        entries = [
            MenuAction("&Duplicate", drafting.duplicate),
            MenuAction(removal, drafting.remove_or_restore),
            MenuAction("&New Tool", drafting.add),
        ]
        pop_up(self.more, self.more.rect().bottomLeft(), entries)

    def _show_findings(self) -> None:
        if draft := self._drafting.current:
            self._show_field(draft)

    def _pick(self, slot: int) -> None:
        self._session.set_current(self._session.catalogue.key(slot))

    def _commit(self, label: str, tool: Tool, *burst: object) -> None:
        if draft := self._drafting.current:
            self._session.draft(label, replace(draft, tool=tool), (label, *burst))

    @property
    def _tool(self) -> Tool:
        return draft.tool if (draft := self._drafting.current) else _NO_TOOL

    @property
    def _input_name(self) -> str | None:
        names, at = list(self._tool.parameters), self.input_names.currentIndex()
        return names[at] if 0 <= at < len(names) else None

    def _rename(self, name: str) -> None:
        if name.strip() and name.strip() != self._tool.name:
            self._named = (self._session.current, name.strip())
            self._commit("Rename Tool", replace(self._tool, name=name.strip()))
        else:
            self._refresh()

    def _describe(self, text: str) -> None:
        self._commit("Edit Description", replace(self._tool, description=text), self.description.draft.burst)

    def _describe_input(self, text: str) -> None:
        if (name := self._input_name) is not None:
            tool = self._tool.with_parameter_descriptions({name: text})
            self._commit("Edit Input", tool, name, self.input.draft.burst)

    def _change_schema(self, text: str) -> None:
        if (key := self._session.current) is None:
            return
        try:
            schema = parse_json(text)
            if not isinstance(schema, dict):
                raise ReadError("a schema must be a JSON object.")
        except ReadError as error:
            self._unfinished[key] = (compact(self._tool.input_schema), text, f"Not applied yet: {error}")
            self._refresh()
            return
        self._unfinished.pop(key, None)
        self._typed_schema = (schema, text)
        self._commit("Edit Schema", replace(self._tool, input_schema=schema), self.schema.draft.burst)

    def _follow_session(self) -> None:
        # A key that changes both the ranking and the first tool signals twice.
        state = (self._session.outcome, self._session.current, colours())
        if state != self._drawn:
            self._drawn = state
            self._refresh()

    def _refresh(self) -> None:
        slot, draft = self._session.current_slot, self._drafting.current
        self._fields.setEnabled(draft is not None)
        self._show_rankings(slot)
        shown = draft or Draft(ToolKey("", ""), _NO_TOOL, _NO_TOOL)
        self._show_name(shown)
        fault = self._show_field(shown)
        self.checklist.setVisible(draft is not None and self.tabs.currentIndex() == 0 and not shown.conflict)
        self.keep.setVisible(bool(shown.conflict))
        self.revert.setEnabled(not shown.changes_nothing)
        if draft is None or slot is None:
            self.note.say("Pick a tool to edit it.", "muted")
        elif fault or not self.name.text().strip():
            self.note.say(fault or "Not applied yet: a tool needs a name.", "error")
        else:
            self.note.say(*editing_note(self._session.outcome, slot, draft))

    def _show_rankings(self, slot: int | None) -> None:
        outcome = self._session.outcome
        if outcome.after.is_blank:
            self.slope_chart.show_placeholder("Type a prompt to see the ranking before and after your drafts.")
        else:
            self.slope_chart.show_rankings(
                TitledRanking("Before", outcome.before), TitledRanking("With drafts", outcome.after), slot
            )

    def _show_name(self, draft: Draft) -> None:
        self.original_name.setText(showable(draft.original.name if draft.original else ""))
        self.original_name.setPlaceholderText("" if draft.original else "A new tool")
        self.original_name.setCursorPosition(0)
        self.name.setReadOnly(draft.removed)
        if self._named != (draft.key, draft.tool.name):
            self._named = (draft.key, draft.tool.name)
            with QSignalBlocker(self.name):
                self.name.setText(showable(draft.tool.name))
                self.name.setCursorPosition(0)

    def _show_field(self, draft: Draft) -> str:
        """Gives the fault that keeps what is typed from being applied, if there is one."""
        selection, tool, original = self._session.selection, draft.tool, draft.original or _NO_TOOL
        self._pages.setCurrentIndex(self.tabs.currentIndex())
        page = self._pages.currentWidget()
        self.input_names.setVisible(page is self.input)
        self.checklist.check(tool.description)
        slot, span = self._session.current_slot, self.checklist.span
        more = [*markings(() if slot is None else self._session.linting.of(slot), tool)]
        more += [(*span, marking(colours().selection))] if span else []
        marks = selection.marks(tool.description, "description")
        self.description.show_texts(draft.key, original.description, tool.description, marks, more)
        for each in (self.description, self.input, self.schema):
            each.draft.setReadOnly(draft.removed or (each is self.input and not tool.parameters))
        if page is self.input:
            self._show_input(draft.key, original, tool)
        return self._show_schema(draft) if page is self.schema else ""

    def _show_input(self, key: ToolKey, original: Tool, tool: Tool) -> None:
        names = [showable(name) for name in tool.parameters]
        if names != [self.input_names.itemText(at) for at in range(self.input_names.count())]:
            with QSignalBlocker(self.input_names):
                self.input_names.clear()
                self.input_names.addItems(names)
        name = self._input_name or ""
        text = tool.parameters.get(name, "")
        self.input.draft.setPlaceholderText("Describe this input" if names else "It has no inputs. Add one in Schema.")
        marks = self._session.selection.marks(text, "parameter_descriptions")
        self.input.show_texts((key, name), original.parameters.get(name, ""), text, marks)

    def _show_schema(self, draft: Draft) -> str:
        schema = draft.tool.input_schema
        began_from, text, fault = self._unfinished.get(draft.key, ("", "", ""))
        if began_from != compact(schema):
            typed, typed_text = self._typed_schema
            text, fault = typed_text if compact(typed) == compact(schema) else pretty(schema), ""
        self.schema.show_texts(draft.key, pretty(draft.original.input_schema) if draft.original else "", text)
        return fault or next(iter(schema_problems(schema)), "")


def editing_note(outcome: Outcome, slot: int, draft: Draft) -> tuple[str, str]:
    """A sentence, and the role that colours it."""
    after = outcome.after
    if draft.conflict:
        return f"Conflict. {draft.conflict}", "warning"
    if draft.removed:
        return "This draft removes the tool. Restore it to edit it.", "warning"
    refusal = after.refusal(slot) if after.stage(slot) is Stage.GATED else None
    if refusal and not refusal.reads_description:
        return "Gated out by the verb in its name. No description can bring it back.", "warning"
    if len(after.catalogue.matching(f"{draft.key.source}/{draft.tool.name}")) > 1:
        return "Another tool in this source has the same name.", "warning"
    if draft.changes_nothing:
        return "Type in the draft and watch the ranking move. The source is not changed.", "muted"
    tokens = draft.tool.estimated_tokens - (draft.original.estimated_tokens if draft.original else 0)
    facts = [] if after.is_blank else [f"{_place(outcome, slot, before=True)} → {_place(outcome, slot, before=False)}"]
    facts.append(f"about {number(tokens, signed=True)} tokens")
    if draft.original and draft.tool.name != draft.original.name:
        facts.append("a rename breaks callers that use the old name")
    return " · ".join(facts), ""


def _place(outcome: Outcome, slot: int, *, before: bool) -> str:
    selection = outcome.before if before else outcome.after
    if slot >= selection.catalogue.slots:
        return "New"
    rank = rank_in(selection, slot)
    return ordinal(rank) if rank else selection.stage(slot).label
