"""Choosing targets and rules, and waiving a finding."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from toolsift.errors import ToolsiftError
from toolsift.lint.rule import Finding
from toolsift.lint.settings import DEFAULT_TARGETS, Waiver
from toolsift.text.wording import shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.findings.styles import SIGNS
from toolsift.ui.widgets.controls import label, named, showable, tooltip
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.layouts import card, column, row


def change_settings(context: WindowContext, what: str, **changes: object) -> None:
    context.project.change(what, context.project.contents.with_lint(**changes))


class CheckList(QListWidget):
    def add(self, key: str, text: str, explanation: str, *, ticked: bool) -> None:
        item = QListWidgetItem(text, self)
        item.setData(Qt.ItemDataRole.UserRole, key)
        item.setToolTip(tooltip(explanation))
        item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def keys(self, state: Qt.CheckState) -> tuple[str, ...]:
        items = (self.item(at) for at in range(self.count()))
        return tuple(item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == state)


class RulesDialog(Dialog):
    def __init__(self, parent: QWidget, context: WindowContext) -> None:
        from toolsift.lint.linter import all_rules
        from toolsift.lint.targets import TARGETS

        super().__init__(parent, "Targets and Rules", "Keep")
        self._context, settings = context, context.project.contents.lint
        self.targets, self.rules = named(CheckList(), "Targets"), named(CheckList(), "Rules")
        chosen = DEFAULT_TARGETS if settings.targets is None else settings.targets
        for target in TARGETS.values():
            self.targets.add(target.id, target.title, target.summary, ticked=target.id in chosen)
        for rule in all_rules():
            self.rules.add(
                rule.id, f"{SIGNS[rule.severity]} {rule.title}", rule.why, ticked=rule.id not in settings.off
            )
        lists = [
            (column(label(title, "heading"), card(column(ticks, margin=4)), gap=4), share)
            for title, ticks, share in (("Must work with", self.targets, 2), ("Rules", self.rules, 3))
        ]
        note = "Once you change the targets, their limits on the number of tools apply too."
        self.hold((row(*lists), 1), label(note, "muted", wrap=True), width=780, height=520)

    def submit(self) -> None:
        ticked, was = self.targets.keys(Qt.CheckState.Checked), self._context.project.contents.lint.targets
        targets = None if was is None and set(ticked) == set(DEFAULT_TARGETS) else ticked
        change_settings(self._context, "Choose Rules", targets=targets, off=self.rules.keys(Qt.CheckState.Unchecked))


class WaiverDialog(Dialog):
    def __init__(self, parent: QWidget, context: WindowContext, finding: Finding) -> None:
        super().__init__(parent, "Waive a Rule", "Waive")
        self._context, self._finding = context, finding
        self.reason = QLineEdit(placeholderText="For whoever reviews this later")
        about = label(
            showable(f"For {shortened(finding.tool.name, 48)}, stop reporting “{finding.rule.title}”."), wrap=True
        )
        self.hold(about, form(("Reason", self.reason)), width=480)

    def submit(self) -> None:
        rule, key, reason = self._finding.rule, self._finding.key, self.reason.text().strip()
        if not reason:
            raise ToolsiftError("Give a reason.")
        waiver = Waiver(rule=rule.id, source=key.source, tool=key.name, reason=reason)
        change_settings(self._context, "Waive Rule", waivers=(*self._context.project.contents.lint.waivers, waiver))
