"""Edits the current tool's name, description, input descriptions, schema and search hint."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QLineEdit, QStackedWidget, QWidget

from toolsift.advice.diagnosis import leaks
from toolsift.catalogue.drafts import Draft, DraftField, DraftState, parse_schema
from toolsift.catalogue.schema_check import schema_problems
from toolsift.catalogue.tool import Schema, Tool, ToolKey
from toolsift.errors import ReadError
from toolsift.io.json_text import compact, pretty
from toolsift.project.rankings import Rankings
from toolsift.project.shipping_status import why_not_shipped
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import number, ordinal
from toolsift.ui.context import WindowContext
from toolsift.ui.editor.checklist import Checklist
from toolsift.ui.editor.commands import DraftCommands
from toolsift.ui.editor.side_by_side import DraftEdit, DraftLine, SideBySide
from toolsift.ui.findings.styles import markings
from toolsift.ui.suite.impact import Impact
from toolsift.ui.theme import code_font, colours
from toolsift.ui.widgets.controls import ElidedLabel, flat_button, label, named, showable
from toolsift.ui.widgets.layouts import card, column, row, splitter, tabs
from toolsift.ui.widgets.marked_edit import marking
from toolsift.ui.widgets.menu import MenuAction, pop_up
from toolsift.ui.widgets.slope_chart import SlopeChart, TitledRanking, rank_in

_NO_TOOL = Tool("")
_NO_DRAFT = Draft(ToolKey("", ""), _NO_TOOL, _NO_TOOL)
_NAME, _DESCRIPTION, _SCHEMA = DraftField("name"), DraftField("description"), DraftField("schema")
_HINT = DraftField("search_hint")


class EditorPane(QWidget):
    """The current tool's original beside its draft, and the ranking before and after the drafts.

    Each key goes straight to `Project.type_text`, and the pane redraws from the project.
    """

    def __init__(self, context: WindowContext, commands: DraftCommands) -> None:
        super().__init__()
        self._context = context
        self._commands = commands
        # The project keeps a valid schema as a value. This is how the author laid it out.
        self._typed_schema = ""

        self.tabs = tabs("Field to edit", "Description", "Inputs", "Schema", "Search hint")
        self.input_names = named(QComboBox(minimumContentsLength=6, maxVisibleItems=20), "Input to describe")
        self.input_names.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.checklist = Checklist()
        self.more = flat_button("More", self._open_menu, "Duplicate this tool, remove it, or add another")
        self.keep = flat_button("Keep Draft", commands.keep, "Settle the conflict: the draft stands")
        self.reconsider = flat_button("Reconsider", commands.reconsider, "Take back the rejection")
        self.revert = flat_button("Revert", commands.revert, "Drop this tool’s draft")

        self.original_name = named(QLineEdit(readOnly=True), "Original name")
        self.name = named(DraftLine(), "Draft name")
        self.description = SideBySide("description")
        self.description.draft.setObjectName("draft")
        self.description.draft.setPlaceholderText("Say what it does, when to use it and what it returns")
        self.input = SideBySide("input description")
        self.schema = SideBySide("input schema")
        for editor in (self.schema.original, self.schema.draft):
            editor.setFont(code_font(self.font()))
        self.hint = SideBySide("search hint")
        self.hint.draft.setPlaceholderText("Words that a search might use, and that the description lacks")
        self.about_hint = ElidedLabel("muted")
        self.about_hint.say("Only Claude Code searches the hint. The model never sees it.")
        self._pages = QStackedWidget()
        for page in self._editors:
            self._pages.addWidget(page)

        self.note = ElidedLabel("muted")
        self.slope_chart = SlopeChart("Ranking before and after the drafts")
        self.impact = Impact(context)
        self._lay_out()
        self._connect()

    @property
    def _editors(self) -> tuple[SideBySide, ...]:
        """In the order of the tabs."""
        return self.description, self.input, self.schema, self.hint

    def _lay_out(self) -> None:
        buttons = (self.keep, self.reconsider, self.revert, self.more)
        tools = row(self.tabs, (self.input_names, 4), None, *buttons, gap=2)
        names = row(
            (row(label("Original", "heading"), (self.original_name, 1)), 1),
            (row(label("Draft", "heading"), (self.name, 1)), 1),
        )
        pages = column((self._pages, 1), row(None, self.checklist), self.about_hint, gap=0)
        self._fields = card(column(tools, names, (pages, 1), self.note, gap=4, margin=7))
        rankings = card(column((self.slope_chart, 1), self.impact, gap=2, margin=7))
        self.setLayout(column(splitter("editor-and-moves", (self._fields, 650), (rankings, 420))))

    def _connect(self) -> None:
        self.name.textChanged.connect(self._type_name)
        self.name.undo_wanted.connect(self._undo_in_name)
        self.name.redo_wanted.connect(self._redo)
        for page in self._editors:
            page.draft.edited.connect(self._type_in_page)
            page.draft.undo_wanted.connect(self._undo_in_page)
            page.draft.redo_wanted.connect(self._redo)
        self.slope_chart.picked.connect(self._choose)
        self._commands.tool_added.connect(self.edit_name)
        self._context.checks.lint.finished.connect(self._show_findings)
        for signal in (
            self.tabs.currentChanged,
            self.input_names.currentIndexChanged,
            self.checklist.pointed,
            self._context.session.current_or_ranking_changed,
            self._context.appearance.changed,
        ):
            signal.connect(self._refresh)

    def edit_description(self) -> None:
        self.tabs.setCurrentIndex(0)
        self.description.draft.setFocus()

    def edit_name(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _open_menu(self) -> None:
        commands = self._commands
        removal = "&Restore" if self._draft.removed else "&Remove"
        entries = [
            MenuAction("&Duplicate", commands.duplicate, enabled=commands.has_tool),
            MenuAction(removal, commands.remove_or_restore, enabled=commands.has_tool),
            MenuAction("&New Tool", commands.add),
        ]
        pop_up(self.more, self.more.rect().bottomLeft(), entries)

    def _choose(self, slot: int) -> None:
        self._context.project.choose_slot(slot)

    @property
    def _draft(self) -> Draft:
        return self._context.project.current_draft or _NO_DRAFT

    @property
    def _input_field(self) -> DraftField:
        names, at = list(self._draft.tool.parameters), self.input_names.currentIndex()
        return DraftField("input", names[at] if 0 <= at < len(names) else "")

    def _field_of(self, editor: object) -> DraftField:
        if editor is self.input.draft:
            return self._input_field
        if editor is self.hint.draft:
            return _HINT
        return _SCHEMA if editor is self.schema.draft else _DESCRIPTION

    def _type_name(self, text: str) -> None:
        self._context.project.type_text(_NAME, text, merge_id=0)

    def _type_in_page(self, text: str) -> None:
        editor = self.sender()
        assert isinstance(editor, DraftEdit)
        if editor is self.schema.draft:
            self._typed_schema = text
        self._context.project.type_text(self._field_of(editor), text, merge_id=editor.typing_run)

    def _undo_in_name(self) -> None:
        self._context.project.undo_in(_NAME)

    def _undo_in_page(self) -> None:
        self._typed_schema = ""
        self._context.project.undo_in(self._field_of(self.sender()))

    def _redo(self) -> None:
        self._context.project.redo()

    def _refresh(self) -> None:
        project, draft = self._context.project, self._draft
        is_rejected = draft.decision == "rejected"
        self._fields.setEnabled(draft is not _NO_DRAFT)
        self._show_rankings()
        self._show_name(draft)
        self._show_page(draft)

        is_read_only = draft.removed or not project.can_edit(draft)
        self.name.setReadOnly(is_read_only)
        self.description.draft.setReadOnly(is_read_only)
        self.schema.draft.setReadOnly(is_read_only)
        self.hint.draft.setReadOnly(is_read_only)
        self.input.draft.setReadOnly(is_read_only or not draft.tool.parameters)

        self.checklist.setVisible(draft is not _NO_DRAFT and self.tabs.currentIndex() == 0)
        self.keep.setVisible(bool(draft.conflict) and draft.state is DraftState.APPLIED)
        self.reconsider.setVisible(is_rejected)
        self.revert.setEnabled(not draft.is_empty)
        self.note.say(*self._note(draft))

    def _show_findings(self) -> None:
        self._show_page(self._draft)

    def _show_rankings(self) -> None:
        project = self._context.project
        rankings = project.rankings
        if not project.hosts.viewed.has_ranker:
            self.slope_chart.show_placeholder(project.hosts.viewed.why_unranked)
        elif rankings.drafted.is_blank:
            self.slope_chart.show_placeholder("Type a prompt to see the ranking before and after your drafts.")
        elif not project.catalogue.shipping_by_slot:
            self.slope_chart.show_placeholder("With a draft, the ranking before and after is shown here.")
        else:
            before, after = TitledRanking("Before", rankings.original), TitledRanking("With drafts", rankings.drafted)
            self.slope_chart.show_rankings(before, after, project.current_slot)

    def _show_name(self, draft: Draft) -> None:
        original_name = showable(draft.original.name if draft.original else "")
        if self.original_name.text() != original_name:
            self.original_name.setText(original_name)
            self.original_name.setCursorPosition(0)
        self.original_name.setPlaceholderText("" if draft.original else "A new tool")
        name = showable(draft.text(_NAME))
        # The space after a word that is still being typed is no part of the name, but must stay in the field.
        if self.name.text().strip() != name.strip():
            with QSignalBlocker(self.name):
                self.name.setText(name)
                self.name.setCursorPosition(0)

    def _show_page(self, draft: Draft) -> None:
        self._pages.setCurrentIndex(self.tabs.currentIndex())
        page = self._pages.currentWidget()
        self.input_names.setVisible(page is self.input)
        self.about_hint.setVisible(page is self.hint)
        # Always, since automation reads the `draft` editor whichever tab is in front.
        self._show_description(draft)
        if page is self.input:
            self._show_input(draft)
        elif page is self.schema:
            self._show_schema(draft)
        elif page is self.hint:
            self._show_hint(draft)

    def _show_description(self, draft: Draft) -> None:
        project, text = self._context.project, draft.tool.description
        slot = project.current_slot
        findings = () if slot is None else self._context.checks.lint.of(slot)
        more = list(markings(findings, draft.tool))
        if slot is not None and project.catalogue.tool(slot).description == text:
            leaked = marking(colours().bad_tint, underline=colours().bad, foreground=colours().bad)
            more += [(start, end, leaked) for start, end in leaks(project.selection, slot)]
        self.checklist.check(text)
        if self.checklist.span:
            more.append((*self.checklist.span, marking(colours().selection)))
        original = (draft.original or _NO_TOOL).description
        self.description.show_texts(draft.key, original, text, project.selection.marks(text, "description"), more)

    def _show_input(self, draft: Draft) -> None:
        names = [showable(name) for name in draft.tool.parameters]
        if names != [self.input_names.itemText(at) for at in range(self.input_names.count())]:
            with QSignalBlocker(self.input_names):
                self.input_names.clear()
                self.input_names.addItems(names)
        field = self._input_field
        original = (draft.original or _NO_TOOL).parameters.get(field.input_name, "")
        text = draft.text(field)
        self.input.draft.setPlaceholderText("Describe this input" if names else "It has no inputs. Add one in Schema.")
        marks = self._context.project.selection.marks(text, "parameter_descriptions")
        self.input.show_texts((draft.key, field), original, text, marks)

    def _show_schema(self, draft: Draft) -> None:
        text = draft.text(_SCHEMA)
        if "schema" not in draft.invalid_text and _spells(self._typed_schema, draft.tool.input_schema):
            text = self._typed_schema
        self.schema.show_texts(draft.key, pretty(draft.original.input_schema) if draft.original else "", text)

    def _show_hint(self, draft: Draft) -> None:
        original, text = (draft.original or _NO_TOOL).search_hint, draft.text(_HINT)
        marks = self._context.project.selection.marks(text, "search_hint")
        self.hint.show_texts(draft.key, original, text, marks)

    def _note(self, draft: Draft) -> tuple[str, str]:
        """The one thing that the author most needs to know, and the style role that colours it."""
        project = self._context.project
        slot = project.current_slot
        if draft is _NO_DRAFT:
            return "Pick a tool to edit it.", "muted"
        if not project.is_mine(draft.key):
            return "This is a neighbour’s tool. To edit it, right-click its source and choose Mine.", "warning"
        if draft.invalid_text:
            is_out_of_sight = "name" not in draft.invalid_text and self._pages.currentWidget() is not self.schema
            start = "The schema is not applied yet" if is_out_of_sight else "Not applied yet"
            return f"{start}: {draft.why_invalid()}", "error"
        if self._pages.currentWidget() is self.schema and (problems := schema_problems(draft.tool.input_schema)):
            return problems[0], "error"
        if draft.state is DraftState.WAITING:
            return _waiting_note(draft), "warning"
        if draft.conflict and draft.decision != "rejected":
            return f"Conflict. {draft.conflict}", "warning"
        if slot is None or not (draft.ships or draft.is_empty):
            return f"This draft is not ranked or shipped: {why_not_shipped(project, draft)}.", "warning"
        return _effect_note(project.rankings, slot, draft)


def _spells(text: str, schema: Schema) -> bool:
    try:
        return compact(parse_schema(text)) == compact(schema)
    except ReadError:
        return False


def _waiting_note(draft: Draft) -> str:
    if draft.removed:
        return "Waiting: the source lacks this tool. If you have removed it for good, choose Revert."
    return "Waiting: the source lacks this tool. The draft applies again when it returns."


def _effect_note(rankings: Rankings, slot: int, draft: Draft) -> tuple[str, str]:
    after = rankings.drafted
    if draft.removed:
        return "This draft removes the tool. Restore it to edit it.", "warning"
    gate = after.failed_gate(slot) if after.stage(slot) is Stage.GATED else None
    if gate and not gate.reads_description:
        return "Gated out by the verb in its name. No description can bring it back.", "warning"
    if len(after.catalogue.matching(f"{draft.key.source}/{draft.tool.name}")) > 1:
        return "Another tool in this source has the same name.", "warning"
    if draft.changes_nothing:
        return "Type in the draft and watch the ranking move. The source is not changed.", "muted"
    facts = []
    if not after.is_blank:
        facts.append(f"{_place(rankings.original, slot)} → {_place(after, slot)}")
    tokens = draft.tool.estimated_tokens - (draft.original.estimated_tokens if draft.original else 0)
    facts.append(f"about {number(tokens, signed=True)} tokens")
    if draft.original and draft.tool.name != draft.original.name:
        facts.append("a rename breaks callers that use the old name")
    return " · ".join(facts), ""


def _place(selection: Selection, slot: int) -> str:
    if slot >= selection.catalogue.slot_count:
        return "New"
    rank = rank_in(selection, slot)
    return ordinal(rank) if rank else selection.stage(slot).label
