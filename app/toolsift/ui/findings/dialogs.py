"""Choosing targets and rules, and waiving a finding."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from toolsift.errors import ToolsiftError
from toolsift.lint.rule import Finding
from toolsift.lint.settings import DEFAULT_TARGETS, Waiver
from toolsift.text.wording import shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.findings.styles import SIGNS
from toolsift.ui.widgets.controls import label, named, showable, tooltip_markup
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.layouts import card, column, row


def change_lint_settings(context: WindowContext, undo_label: str, **changes: object) -> None:
    context.project.change(undo_label, context.project.contents.with_lint(**changes))


class CheckboxList(QListWidget):
    """A list of items that can be ticked, each known by a key."""

    def add(self, key: str, text: str, explanation: str, *, ticked: bool) -> None:
        item = QListWidgetItem(text, self)
        item.setData(Qt.ItemDataRole.UserRole, key)
        item.setToolTip(tooltip_markup(explanation))
        item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def keys(self, state: Qt.CheckState) -> tuple[str, ...]:
        items = (self.item(at) for at in range(self.count()))
        return tuple(item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == state)


class RulesDialog(Dialog):
    """Chooses which targets the tools must work with, and which rules are switched on."""

    def __init__(self, parent: QWidget, context: WindowContext) -> None:
        from toolsift.lint.linter import all_rules
        from toolsift.lint.targets import TARGETS

        super().__init__(parent, "Targets and Rules", "Keep")
        self._context = context
        self.targets = named(CheckboxList(), "Targets")
        self.rules = named(CheckboxList(), "Rules")
        settings = context.project.contents.lint
        chosen = DEFAULT_TARGETS if settings.targets is None else settings.targets
        for target in TARGETS.values():
            self.targets.add(target.id, target.title, target.summary, ticked=target.id in chosen)
        for rule in all_rules():
            title = f"{SIGNS[rule.severity]} {rule.title}"
            self.rules.add(rule.id, title, rule.why, ticked=rule.id not in settings.off)
        left = column(label("Must work with", "heading"), card(column(self.targets, margin=4)), gap=4)
        right = column(label("Rules", "heading"), card(column(self.rules, margin=4)), gap=4)
        note = "Once you change the targets, their limits on the number of tools apply too."
        self.hold((row((left, 2), (right, 3)), 1), label(note, "muted", wrap=True), width=780, height=520)

    def submit(self) -> None:
        ticked = self.targets.keys(Qt.CheckState.Checked)
        off = self.rules.keys(Qt.CheckState.Unchecked)
        had_defaults = self._context.project.contents.lint.targets is None
        keeps_defaults = had_defaults and set(ticked) == set(DEFAULT_TARGETS)
        change_lint_settings(self._context, "Choose Rules", targets=None if keeps_defaults else ticked, off=off)


class WaiverDialog(Dialog):
    """Asks for the reason to stop reporting one rule for one tool."""

    def __init__(self, parent: QWidget, context: WindowContext, finding: Finding) -> None:
        super().__init__(parent, "Waive a Rule", "Waive")
        self._context = context
        self._finding = finding
        self.reason = QLineEdit(placeholderText="For whoever reviews this later")
        about = f"For {shortened(finding.tool.name, 48)}, stop reporting “{finding.rule.title}”."
        self.hold(label(showable(about), wrap=True), form(("Reason", self.reason)), width=480)

    def submit(self) -> None:
        reason = self.reason.text().strip()
        if not reason:
            raise ToolsiftError("Give a reason.")
        key = self._finding.key
        waiver = Waiver(rule=self._finding.rule.id, source=key.source, tool=key.name, reason=reason)
        waivers = self._context.project.contents.lint.waivers
        change_lint_settings(self._context, "Waive Rule", waivers=(*waivers, waiver))
