"""Edits the current tool's name, description, input descriptions, schema and search hint."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent, QTextCursor
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit, QStackedWidget

from toolsift.advice.diagnosis import leaks
from toolsift.catalogue.drafts import Draft, DraftField, DraftState, parse_schema
from toolsift.catalogue.tool import SEARCH_HINT_KEY, Schema, Tool, ToolKey
from toolsift.errors import ReadError
from toolsift.io.json_text import compact, pretty
from toolsift.ranking.explanation import Mark
from toolsift.ranking.profile import FieldName
from toolsift.suite.verdict import Verdict
from toolsift.ui.context import WindowContext
from toolsift.ui.editor.checklist import Checklist
from toolsift.ui.editor.commands import DraftCommands
from toolsift.ui.editor.note import note_on, unread_characters
from toolsift.ui.editor.side_by_side import DraftEdit, DraftLine, SideBySide
from toolsift.ui.findings.styles import markings
from toolsift.ui.suite.results import verdict_role
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import (
    ElidedLabel,
    button,
    icon_button,
    label,
    named,
    set_role,
    showable,
    tooltip_markup,
)
from toolsift.ui.widgets.json_edit import colour_json
from toolsift.ui.widgets.layouts import column, panel, row, tabs
from toolsift.ui.widgets.marked_edit import marking
from toolsift.ui.widgets.menu import MenuAction, pop_up

_NO_TOOL = Tool("")
_NO_DRAFT = Draft(ToolKey("", ""), _NO_TOOL, _NO_TOOL)
_NAME, _DESCRIPTION, _SCHEMA = DraftField("name"), DraftField("description"), DraftField("schema")
_HINT = DraftField("search_hint")
_USUAL_NOTE = "100th → 100th · +100 tokens"
_ABOUT_HINT = f"Only Claude Code searches it, and no model sees it. It ships in the tool’s _meta, as {SEARCH_HINT_KEY}."
_TAB_TITLES = ("Description", "Inputs", "Schema", "Search hint")


class EditorPane(QFrame):
    """The current tool's text, with the original beside it once there is a draft, over what the draft does.

    Each key goes straight to `Project.type_text`, and the pane redraws from the project.
    """

    def __init__(self, context: WindowContext, commands: DraftCommands) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._context = context
        self._commands = commands
        # The project keeps a valid schema as a value. This is how the author laid it out.
        self._typed_schema = ""
        self._is_roomy = False
        self._last_shown = _NO_DRAFT

        self.tabs = tabs("Field to edit", *_TAB_TITLES)
        self.input_names = named(QComboBox(minimumContentsLength=6, maxVisibleItems=20), "Input to describe")
        self.input_names.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.checklist = Checklist()
        self.more = icon_button("ellipsis", self._open_menu, "Duplicate this tool, remove it, or add another")
        self.keep = button("Keep Draft", commands.keep, "Settle the conflict: the draft stands", "check")
        self.reconsider = button("Reconsider", commands.reconsider, "Take back the rejection", "redo")
        self.claim = button(
            "It Is Mine", commands.claim, "Make its source one of your own, so that you can edit it", "edit"
        )
        self.revert = button("Revert", commands.revert, "Drop this tool’s draft", "discard")

        self.original_name = named(QLineEdit(readOnly=True), "Original name")
        self.name = named(DraftLine(), "Draft name")
        self.description = SideBySide("description")
        self.description.draft.setObjectName("draft")
        self.description.draft.setPlaceholderText("Say what it does, when to use it and what it returns")
        self.input = SideBySide("input description")
        self.schema = SideBySide("input schema")
        for editor in (self.schema.original, self.schema.draft):
            colour_json(editor)
        self.hint = SideBySide("search hint")
        self.hint.draft.setPlaceholderText("Words that a search might use. They count even if the description has them")
        self.about_hint = label(_ABOUT_HINT, "muted", wrap=True)
        self._pages = QStackedWidget()
        for page in self._editors:
            self._pages.addWidget(page)

        self.note = ElidedLabel("muted")
        self.verdict = named(label(role="verdict"), "What the drafts do to the cases")
        self.verdict.hide()
        self.net = named(label(role="verdict"), "What the drafts do to the obvious searches")
        self.net.hide()
        self._lay_out()
        self._connect()

    @property
    def _editors(self) -> tuple[SideBySide, ...]:
        """In the order of the tabs."""
        return self.description, self.input, self.schema, self.hint

    def _lay_out(self) -> None:
        buttons = (self.claim, self.keep, self.reconsider, self.revert, self.more)
        tools = row(self.tabs, None, *buttons, gap=4)
        self._original_title = panel(row(label("Original", "heading"), (self.original_name, 1)))
        self._draft_title = label(role="heading")
        names = row((self._original_title, 1), (panel(row(self._draft_title, (self.name, 1))), 1))
        self._input_row = panel(row(label("Input", "heading"), (self.input_names, 1)))
        footer = row((self.note, 1), self.net, self.verdict, gap=6)
        texts = column(names, self._input_row, (self._pages, 1), self.checklist, self.about_hint, gap=5)
        self.setLayout(column(tools, (texts, 1), footer, gap=5, margin=8))

    def _connect(self) -> None:
        self.name.textChanged.connect(self._type_name)
        self.name.undo_wanted.connect(self._undo_in_name)
        self.name.redo_wanted.connect(self._redo)
        for page in self._editors:
            page.draft.edited.connect(self._type_in_page)
            page.draft.undo_wanted.connect(self._undo_in_page)
            page.draft.redo_wanted.connect(self._redo)
        self._commands.tool_added.connect(self._name_new_tool)
        self._context.checks.lint.finished.connect(self._show_findings)
        self._context.checks.suite.finished.connect(self._show_verdict)
        self._context.checks.net.changed.connect(self._show_verdict)
        self._context.session.current_changed.connect(self._show_verdict)
        for signal in (
            self.tabs.currentChanged,
            self.input_names.currentIndexChanged,
            self.checklist.pointed,
            self._context.session.current_or_ranking_changed,
            self._context.appearance.changed,
        ):
            signal.connect(self._refresh)

    @property
    def needs_room(self) -> bool:
        """Whether it has more to show than a description."""
        return not self._draft.is_empty or self._pages.currentWidget() is self.schema

    def set_roomy(self, is_roomy: bool) -> None:
        """The checklist shows only while the pane is large."""
        self._is_roomy = is_roomy
        self._refresh()

    def edit_description(self) -> None:
        self.tabs.setCurrentIndex(0)
        if not self.description.draft.textCursor().position():
            self.description.draft.moveCursor(QTextCursor.MoveOperation.End)
        self.description.draft.setFocus()

    def edit_name(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _name_new_tool(self) -> None:
        if self.isVisible():
            self.edit_name()
        else:
            message = f"Added {self._draft.tool.name} as a draft."
            self._context.notice.say(message, offer=("Edit It", partial(self._context.show_tool, self._draft.key)))

    def _open_menu(self) -> None:
        commands = self._commands
        removal = "&Restore" if self._draft.removed else "&Remove"
        entries = [
            MenuAction("&Duplicate", commands.duplicate, enabled=commands.has_tool),
            MenuAction(removal, commands.remove_or_restore, enabled=commands.has_tool),
            MenuAction("&New Tool", commands.add),
        ]
        pop_up(self.more, self.more.rect().bottomLeft(), entries)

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
        self.setEnabled(draft is not _NO_DRAFT)
        self._show_tabs(draft)
        self._show_original(not draft.is_empty)
        self._show_name(draft)
        self._show_page(draft)

        is_read_only = draft.removed or not project.can_edit(draft)
        self.name.setReadOnly(is_read_only)
        for page in (self.description, self.schema, self.hint):
            page.set_read_only(is_read_only)
        self.input.set_read_only(is_read_only or not draft.tool.parameters)

        self.checklist.setVisible(self._is_roomy and self.tabs.currentIndex() == 0)
        self.keep.setVisible(bool(draft.conflict) and draft.state is DraftState.APPLIED)
        self.claim.setVisible(not project.is_mine(draft.key))
        self.reconsider.setVisible(is_rejected)
        self.revert.setVisible(not draft.is_empty)
        if draft is _NO_DRAFT:
            self.note.say("Select a tool to edit it.", "muted")
        else:
            self.note.say(*note_on(project, draft, is_schema_shown=self._pages.currentWidget() is self.schema))

    def _show_findings(self) -> None:
        self._show_page(self._draft)

    def _show_tabs(self, draft: Draft) -> None:
        """Mark those that the draft changes. If a suggestion or an undo has changed one out of sight, go to it."""
        last, self._last_shown = self._last_shown, draft
        drafted = _tabs_that_differ(draft.original or draft.tool, draft.tool)
        for at, title in enumerate(_TAB_TITLES):
            text = f"{title} •" if at in drafted else title
            if self.tabs.tabText(at) != text:
                self.tabs.setTabText(at, text)
        if last.key == draft.key and last.original is draft.original and not draft.is_empty:
            changed = _tabs_that_differ(last.tool, draft.tool)
            if changed and self.tabs.currentIndex() not in changed:
                self.tabs.setCurrentIndex(changed[0])

    def _show_original(self, is_shown: bool) -> None:
        self._original_title.setVisible(is_shown)
        self._draft_title.setText("Draft" if is_shown else "Name")
        for page in self._editors:
            page.show_original(is_shown)

    def _show_verdict(self) -> None:
        verdict = self._context.checks.suite.verdict
        project = self._context.project
        has_drafts = bool(project.catalogue.shipping_by_slot)
        self.verdict.setVisible(bool(verdict and verdict.by_host and has_drafts))
        self._show_net()
        if verdict and verdict.by_host:
            is_of_this_draft = project.catalogue.shipping == [self._draft]
            self.verdict.setText(self._fitted("" if is_of_this_draft else "All drafts: ", verdict))
            self.verdict.setToolTip(tooltip_markup(f"What all of your drafts do to your cases: {verdict.summary}."))
            tone = verdict_role(verdict) or ("good" if verdict.tally.fixed else "")
            set_role(self.verdict, f"verdict-{tone}" if tone else "verdict")

    def _show_net(self) -> None:
        """Beside a verdict there is room for it only when it has bad news."""
        net = self._context.checks.net.net
        self.net.setVisible(bool(net and (net.lost or self.verdict.isHidden())))
        if net:
            self.net.setText(showable(net.summary if self.verdict.isHidden() else net.count_text))
            self.net.setToolTip(tooltip_markup(f"{net.losses} {net.method}".strip()))
            set_role(self.net, "verdict-warning" if net.lost else "verdict")

    def _fitted(self, start: str, verdict: Verdict) -> str:
        """In a narrow pane, only what is fixed and broken. The rest would push the note out."""
        whole = showable(start + verdict.effects_text)
        beside = "" if self.net.isHidden() else f"{self.net.text()}0000"
        if self.verdict.fontMetrics().horizontalAdvance(_USUAL_NOTE + beside + whole) <= self.width():
            return whole
        return start + ", ".join(phrase for _, phrase in verdict.effect_phrases[:2])

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._show_verdict()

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
        page = self._editors[self.tabs.currentIndex()]
        if page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            # Qt hands the focus to the page's first editor.
            if page.original.hasFocus():
                page.draft.setFocus()
        self._input_row.setVisible(page is self.input)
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
        if slot is not None and project.is_indexed and project.catalogue.tool(slot).description == text:
            leaked = marking(colours().bad_tint, underline=colours().bad, foreground=colours().bad)
            more += [(start, end, leaked) for start, end in leaks(project.selection, slot)]
        if unread := unread_characters(project, text):
            more.append((len(text) - unread, len(text), marking(colours().warning_tint, foreground=colours().muted)))
        if self._is_roomy:
            self.checklist.check(text)
        if self._is_roomy and self.checklist.span:
            more.append((*self.checklist.span, marking(colours().selection)))
        original = (draft.original or _NO_TOOL).description
        self.description.show_texts(draft.key, original, text, self._marks(text, "description"), more)

    def _marks(self, text: str, field: FieldName) -> list[Mark]:
        project = self._context.project
        return project.selection.marks(text, field) if project.is_indexed else []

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
        marks = self._marks(text, "parameter_descriptions")
        self.input.show_texts((draft.key, field), original, text, marks)

    def _show_schema(self, draft: Draft) -> None:
        text = draft.text(_SCHEMA)
        if "schema" not in draft.invalid_text and _spells(self._typed_schema, draft.tool.input_schema):
            text = self._typed_schema
        self.schema.show_texts(draft.key, pretty(draft.original.input_schema) if draft.original else "", text)

    def _show_hint(self, draft: Draft) -> None:
        original, text = (draft.original or _NO_TOOL).search_hint, draft.text(_HINT)
        marks = self._marks(text, "search_hint")
        self.hint.show_texts(draft.key, original, text, marks)


def _tabs_that_differ(one: Tool, other: Tool) -> list[int]:
    if one is other:
        return []
    inputs = one.parameters != other.parameters
    schema = one.input_schema != other.input_schema
    differences = one.description != other.description, inputs, schema, one.search_hint != other.search_hint
    return [at for at, differs in enumerate(differences) if differs]


def _spells(text: str, schema: Schema) -> bool:
    try:
        return compact(parse_schema(text)) == compact(schema)
    except ReadError:
        return False
