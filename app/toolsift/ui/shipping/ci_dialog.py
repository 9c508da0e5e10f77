"""Set Up CI: asks what only the author knows, and writes the workflow."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QSpinBox

from toolsift.catalogue.source import Source
from toolsift.ci.workflow import INSTALL_EXAMPLE, Workflow, WorkflowOptions
from toolsift.errors import ToolsiftError
from toolsift.io.resources import own_wheel
from toolsift.text.wording import joined
from toolsift.ui.context import WindowContext
from toolsift.ui.theme import code_font
from toolsift.ui.widgets.controls import button, label, showable
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.layouts import column, panel, row
from toolsift.ui.widgets.marked_edit import MarkedEdit

_INSTALL_SETTING = "ci/install"
_ABOUT = (
    "On each pull request, GitHub Actions starts your server and runs the audit, your cases on your hosts, "
    "and the token budget. The report goes into the job’s summary."
)
_INSTALL_NOTE = "Toolsift is on no package index. Give a git URL, a wheel’s URL, or a path in your repository."
_WITH_A_WHEEL = "Optional: a git URL, a wheel’s URL, or a path in your repository."
_COPY = "A copy of this Toolsift, which is put in your repository"


class CiDialog(Dialog):
    """For a project that is saved. The preview follows each field."""

    def __init__(
        self, context: WindowContext, edit_connection: Callable[[Source, str], object], set_up: str = ""
    ) -> None:
        """`edit_connection` is also given any set-up that was typed, which comes back as `set_up`."""
        workflow = Workflow(context.project)
        super().__init__(
            context.window, "Set Up CI", "Replace the Workflow" if workflow.path.exists() else "Write the Workflow"
        )
        self._context = context
        self._workflow = workflow
        self._edit_connection = edit_connection
        example, note = (_COPY, _WITH_A_WHEEL) if own_wheel() else (INSTALL_EXAMPLE, _INSTALL_NOTE)
        self.install = QLineEdit(context.settings.text(_INSTALL_SETTING), placeholderText=example)
        self.install.setAccessibleName("Install from")
        self.set_up = MarkedEdit("Set-up commands")
        self.set_up.show_text(set_up or "\n".join(workflow.usual_set_up))
        self.set_up.setPlaceholderText("What your server needs before it can start, a command to a line")
        self.budget = QSpinBox(maximum=2**31 - 1, singleStep=100, value=workflow.offered_budget)
        self.budget.setAccessibleName("Token budget")
        self.budget.setGroupSeparatorShown(True)
        self.cautions = label(
            showable("\n".join(workflow.cautions(context.checks.suite.verdict))), "warning", wrap=True
        )
        self.reconnect = button(
            "Mend the Connection…", self._reconnect, "Its folder becomes the repository, as CI needs", "plug"
        )
        self.preview = MarkedEdit("The workflow")
        self.preview.setReadOnly(True)
        self.preview.setLineWrapMode(MarkedEdit.LineWrapMode.NoWrap)
        for each in (self.set_up, self.preview):
            each.setFont(code_font(self.font()))
        self.set_up.setFixedHeight(self.set_up.fontMetrics().lineSpacing() * 3 + 16)
        fields = form(
            ("Install from", panel(column(self.install, label(note, "muted"), gap=2))),
            ("Set-up", self.set_up),
            (
                "Token budget",
                panel(row(self.budget, label(f"Your tools take about {workflow.tokens:,} now.", "muted"), None)),
            ),
        )
        where = label(showable(str(workflow.path)), "heading", wrap=True)
        self.hold(
            label(_ABOUT, wrap=True),
            fields,
            row((self.cautions, 1), self.reconnect),
            (column(where, self.preview, gap=2), 1),
            width=820,
            height=620,
        )
        self.cautions.setVisible(bool(self.cautions.text()))
        self.reconnect.setVisible(workflow.source_to_reconnect is not None)
        self.install.textChanged.connect(self._show_preview)
        self.set_up.edited.connect(self._show_preview)
        self.budget.valueChanged.connect(self._show_preview)
        self._show_preview()

    def _reconnect(self) -> None:
        if source := self._workflow.source_to_reconnect:
            self.reject()
            is_typed = self.set_up.text.splitlines() != self._workflow.usual_set_up
            self._edit_connection(source, self.set_up.text if is_typed else "")

    def _options(self, install: str) -> WorkflowOptions:
        return WorkflowOptions(
            install, [line for line in self.set_up.text.splitlines() if line.strip()], self.budget.value()
        )

    def _show_preview(self) -> None:
        self.error.hide()
        # An address that is half typed is no error until the author writes the workflow.
        for install in (self.install.text(), INSTALL_EXAMPLE):
            try:
                text = self._workflow.text(self._options(install))
            except ToolsiftError:
                continue
            scroll = self.preview.verticalScrollBar().value()
            self.preview.show_text(text)
            self.preview.verticalScrollBar().setValue(scroll)
            return

    def submit(self) -> None:
        context, workflow = self._context, self._workflow
        written = workflow.write(self._options(self.install.text()), workflow.path)
        context.settings.keep(_INSTALL_SETTING, self.install.text().strip())
        project = context.project.path.name if context.project.path else ""
        names = joined(each.relative_to(workflow.repository).as_posix() for each in written)
        context.notice.say(f"Wrote {names}. Commit that, with {project} and any edits to your code.")
