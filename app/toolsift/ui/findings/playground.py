"""What a model is shown of the current tool, and a place to try arguments against it. Nothing is called."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit

from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.errors import ReadError
from toolsift.io.json_text import parse_json, pretty
from toolsift.lint.arguments import argument_errors, example_arguments, span_of
from toolsift.lint.cost import PROVIDERS, form_of
from toolsift.ui.context import WindowContext
from toolsift.ui.suite.completer import completing, tool_names
from toolsift.ui.theme import code_font, colours
from toolsift.ui.widgets.controls import ComboBox, escaped, flat_button, label, named, showable
from toolsift.ui.widgets.layouts import column, row
from toolsift.ui.widgets.marked_edit import MarkedEdit, marking
from toolsift.ui.widgets.rich_pane import RichPane, inked, muted, paragraph, strong
from toolsift.ui.widgets.table import copy_text
from toolsift.ui.widgets.view import View


class Playground(View):
    def __init__(self, context: WindowContext) -> None:
        super().__init__("Playground")
        self._context = context
        self._typed: dict[ToolKey | None, str] = {}
        self.tool = named(QLineEdit(placeholderText="Type part of a tool’s name"), "Tool")
        self.provider = ComboBox("Provider", 18)
        self.provider.offer(PROVIDERS)
        self.definition, self.arguments = MarkedEdit("What the model sees"), MarkedEdit("Arguments")
        self.definition.setReadOnly(True)
        self.definition.setPlaceholderText("Open a catalogue, and name one of its tools above.")
        self.errors = RichPane("Errors in the arguments")
        for editor in (self.definition, self.arguments):
            editor.setFont(code_font(self.font()))
        left = row(label("What the model sees", "heading"), None, self.provider, flat_button("Copy", self._copy))
        right = row(label("Arguments", "heading"), None, flat_button("Start from an Example", self._start_again))
        sides = row(
            (column(left, self.definition), 1), (column(right, (self.arguments, 3), (self.errors, 2)), 1), gap=12
        )
        self.setLayout(column(row(label("Tool", "heading"), self.tool), (sides, 1), margin=8))
        self.tool.textChanged.connect(self._choose)
        self.provider.currentIndexChanged.connect(self.refresh)
        self.arguments.edited.connect(self._take)
        context.session.contents_changed.connect(self.invalidate)
        context.session.current_changed.connect(self.invalidate)

    @property
    def _current(self) -> Tool | None:
        slot = self._context.project.current_slot
        return None if slot is None else self._context.project.catalogue.tool(slot)

    def refresh(self) -> None:
        tool = self._current
        if not self.tool.hasFocus():
            completing(self.tool, tool_names(self._context.project.catalogue))
            with QSignalBlocker(self.tool):
                self.tool.setText(showable(tool.name) if tool else "")
        self.arguments.setEnabled(tool is not None)
        self.definition.show_text(pretty(form_of(tool, self.provider.chosen)) if tool else "")
        typed = self._typed.get(self._context.project.current)
        self.arguments.show_text(
            typed if typed is not None else pretty(example_arguments(tool.input_schema)) if tool else ""
        )
        self._check()

    def _choose(self, name: str) -> None:
        catalogue = self._context.project.catalogue
        for slot in (catalogue.matching(name.strip()) or catalogue.base.matching(name.strip()))[:1]:
            self._context.project.choose(catalogue.key(slot))

    def _copy(self) -> None:
        copy_text(self.definition.text)

    def _start_again(self) -> None:
        self._typed.pop(self._context.project.current, None)
        self.refresh()

    def _take(self, text: str) -> None:
        self._typed[self._context.project.current] = text
        self._check()

    def _check(self) -> None:
        tool, text, scheme = self._current, self.arguments.text, colours()
        self.arguments.show_markings([])
        try:
            errors = argument_errors(tool.input_schema, parse_json(text)) if tool else []
        except ReadError as error:
            self.errors.show_markup(inked(f"✖ {error}", scheme.bad))
            return
        lines = [
            paragraph(f"{inked('✖', scheme.bad)} {strong('.'.join(map(str, path)))} {escaped(message)}")
            for path, message in errors
        ]
        fine = inked("✓ The schema accepts these. ", scheme.good) + muted("Nothing is called.") if tool else ""
        self.errors.show_markup("".join(lines) or fine)
        spans = (span_of(text, path) for path, _ in errors if path)
        self.arguments.show_markings((*span, marking(scheme.bad_tint, underline=scheme.bad)) for span in spans if span)
