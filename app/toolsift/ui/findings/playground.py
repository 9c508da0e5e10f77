"""What a model is shown of the current tool, and a place to try arguments against it. Nothing is called."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit

from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.errors import ReadError
from toolsift.io.json_text import parse_json, pretty
from toolsift.lint.arguments import argument_errors, example_arguments, span_of
from toolsift.lint.cost import PROVIDERS, form_of
from toolsift.ui.context import WindowContext
from toolsift.ui.suite.completer import add_completer, tool_names
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ComboBox, button, escaped, icon_button, label, named, showable
from toolsift.ui.widgets.empty_state import EmptyState, NextStep
from toolsift.ui.widgets.json_edit import colour_json
from toolsift.ui.widgets.layouts import column, panel, row
from toolsift.ui.widgets.marked_edit import MarkedEdit, marking
from toolsift.ui.widgets.rich_pane import RichPane, coloured, muted, paragraph, strong
from toolsift.ui.widgets.table import copy_text
from toolsift.ui.widgets.view import View


class Playground(View):
    """The current tool in the form that a host takes, beside arguments that are checked against its schema."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Playground")
        self._context = context
        self._typed: dict[ToolKey | None, str] = {}
        self.tool = named(QLineEdit(placeholderText="Type part of a tool’s name"), "Tool")
        self.format = ComboBox("Format", 18)
        self.format.offer(PROVIDERS)
        self.definition = MarkedEdit("What the model sees")
        self.arguments = MarkedEdit("Arguments")
        self.definition.setReadOnly(True)
        self.definition.setPlaceholderText("Type a tool’s name above to see its definition.")
        self.empty = EmptyState()
        self.empty.say("There are no tools to try yet.", NextStep("Add Tools", context.start_wanted.emit, "add"))
        self.errors = RichPane("Errors in the arguments")
        for editor in (self.definition, self.arguments):
            colour_json(editor)
        copy = icon_button("copy", self._copy, "Copy the definition")
        example = button("Start from an Example", self._reset_to_example, icon="discard")
        definition_bar = row(label("What the model sees", "heading"), None, self.format, copy)
        arguments_bar = row(label("Arguments to try", "heading"), None, example)
        left_side = column(definition_bar, self.definition)
        right_side = column(arguments_bar, (self.arguments, 3), (self.errors, 2))
        sides = row((left_side, 1), (right_side, 1), gap=12)
        self._body = panel(column(row(label("Tool", "heading"), self.tool), (sides, 1)))
        self.setLayout(column(self._body, self.empty, margin=8))
        self.tool.textChanged.connect(self._choose)
        self.format.currentIndexChanged.connect(self.refresh)
        self.arguments.edited.connect(self._keep_typed)
        context.session.contents_changed.connect(self.invalidate)
        context.session.current_changed.connect(self.invalidate)

    def filter_field(self) -> QLineEdit:
        return self.tool

    def highlighted_tool(self) -> ToolKey | None:
        return self._context.project.current

    @property
    def _current(self) -> Tool | None:
        project = self._context.project
        slot = project.current_slot
        return None if slot is None else project.catalogue.tool(slot)

    def refresh(self) -> None:
        tool = self._current
        has_tools = len(self._context.project.catalogue) > 0
        self._body.setVisible(has_tools)
        self.empty.setVisible(not has_tools)
        if not self.tool.hasFocus():
            add_completer(self.tool, tool_names(self._context.project.catalogue))
            with QSignalBlocker(self.tool):
                self.tool.setText(showable(tool.name) if tool else "")
        self.arguments.setEnabled(tool is not None)
        self.definition.show_text(pretty(form_of(tool, self.format.chosen)) if tool else "")
        typed = self._typed.get(self._context.project.current)
        if typed is not None:
            self.arguments.show_text(typed)
        else:
            self.arguments.show_text(pretty(example_arguments(tool.input_schema)) if tool else "")
        self._check()

    def _choose(self, text: str) -> None:
        project = self._context.project
        name = text.strip()
        slots = project.catalogue.matching(name) or project.catalogue.base.matching(name)
        if slots:
            project.choose_slot(slots[0])

    def _copy(self) -> None:
        copy_text(self.definition.text)

    def _reset_to_example(self) -> None:
        self._typed.pop(self._context.project.current, None)
        self.refresh()

    def _keep_typed(self, text: str) -> None:
        self._typed[self._context.project.current] = text
        self._check()

    def _check(self) -> None:
        tool = self._current
        text = self.arguments.text
        scheme = colours()
        self.arguments.show_markings([])
        if tool is None:
            self.errors.show_markup("")
            return
        try:
            errors = argument_errors(tool.input_schema, parse_json(text))
        except ReadError as error:
            self.errors.show_markup(coloured(f"✖ {error}", scheme.bad))
            return
        if not errors:
            accepted = coloured("✓ The schema accepts these arguments. ", scheme.good)
            self.errors.show_markup(accepted + muted("The tool is never called."))
            return
        lines = []
        markings = []
        for path, message in errors:
            dotted_path = ".".join(map(str, path))
            lines.append(paragraph(f"{coloured('✖', scheme.bad)} {strong(dotted_path)} {escaped(message)}"))
            span = span_of(text, path) if path else None
            if span:
                markings.append((*span, marking(scheme.bad_tint, underline=scheme.bad)))
        self.errors.show_markup("".join(lines))
        self.arguments.show_markings(markings)
