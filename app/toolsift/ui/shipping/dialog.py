"""The Ship dialog: the verdict, the diff, and Apply, and afterwards what the running server says."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QFileDialog

from toolsift.catalogue.samples import is_bundled
from toolsift.catalogue.snapshot import snapshot_text
from toolsift.catalogue.source import FileAddress, Source
from toolsift.errors import ToolsiftError
from toolsift.project.code_folders import code_folder
from toolsift.project.shipping_status import shipping_warnings
from toolsift.project.snapshots import snapshot_sentences
from toolsift.shipping.field_edits import FieldEdit, edits_to_copy
from toolsift.text.wording import joined, plural, shortened
from toolsift.ui.code.places import CodePlaces
from toolsift.ui.context import WindowContext
from toolsift.ui.review.verdict_label import VerdictLabel
from toolsift.ui.shipping.applying import CodeApplier
from toolsift.ui.shipping.diff_view import DiffView
from toolsift.ui.shipping.edit_list import EditList
from toolsift.ui.shipping.outcome import OutcomePane
from toolsift.ui.shipping.plan import ShipPlan
from toolsift.ui.widgets.controls import button, label, set_icon, set_role, showable, tooltip_markup, without_mnemonic
from toolsift.ui.widgets.dialogs import Dialog
from toolsift.ui.widgets.empty_state import EmptyState, NextStep
from toolsift.ui.widgets.layouts import card, column, row
from toolsift.ui.widgets.menu import MenuAction, pop_up
from toolsift.ui.widgets.table import copy_text

_MOST_WARNINGS = 4
_MOST_DIFF_CHARACTERS = 300_000


class ShipDialog(Dialog):
    """It closes once files of tools are written. After a change to code it stays, to show whether that has arrived."""

    def __init__(
        self, context: WindowContext, places: CodePlaces, applier: CodeApplier, reload: Callable[[FileAddress], None]
    ) -> None:
        super().__init__(context.window, "Ship Drafts", "Apply")
        self._context = context
        self._places = places
        self._applier = applier
        self._reload = reload
        self._has_applied = False
        self.plan = ShipPlan(context, self)
        self.verdict = VerdictLabel(context)
        self.about = label(wrap=True)
        self.outcome = OutcomePane()
        self.warnings = label(role="warning", wrap=True)
        self.folder = button("Code Folder…", self._choose_folder, "Say where the code is", "folder-opened")
        self.preview = DiffView("The changes")
        self.empty = EmptyState()
        self.edits = EditList()
        self.save_patch = button("Save Patch…", self._save_patch, "The same changes, for git apply", "diff")
        self.copy_all = button("Copy the List", self._copy_all, "Each edit that Apply will not make", "copy")
        self.export = button(
            "Save as a Tool List…", self._export, "All my tools, with the drafts, as a new JSON file", "save-as"
        )
        self.undo = button("Undo", self._undo, "Put the code back as it was, and bring the drafts back", "discard")
        self.check_again = button("Check Again", applier.check_again, "Ask the server again", "refresh")
        self._lay_out()
        self.plan.changed.connect(self._show)
        applier.changed.connect(self._show)
        self.edits.agreed.connect(self.plan.agree)
        self.edits.place_wanted.connect(self._open)
        self.finished.connect(self._stop)
        # A source can reload while the dialog is open.
        context.session.contents_changed.connect(self._start)
        self._start()

    def _lay_out(self) -> None:
        self._empty_card = card(column(self.empty))
        self._edits_card = card(column(self.edits, margin=1))
        self.preview.setMinimumHeight(self.fontMetrics().height() * 8)
        body = column(self.outcome, (self.preview, 2), (self._empty_card, 2), self._edits_card)
        also = [self.undo, self.check_again, self.save_patch, self.copy_all, self.export]
        self.hold(
            self.verdict,
            row((self.about, 1), self.folder),
            self.warnings,
            (body, 1),
            width=900,
            height=620,
            also=also,
        )

    def _start(self) -> None:
        if not self._has_applied:
            self.plan.start()

    def _stop(self) -> None:
        self._context.session.contents_changed.disconnect(self._start)
        self.plan.stop()
        if self._has_applied:
            self._applier.tell()

    @property
    def _drafted_sources(self) -> list[Source]:
        project = self._context.project
        names = {draft.key.source for draft in project.catalogue.shipping}
        return [source for source in project.contents.sources if source.name in names]

    # Showing.

    def _show(self) -> None:
        plan, applied = self.plan, self._has_applied
        previews = [*(each.preview for each in plan.rewrites), plan.patch.diff]
        diff = "\n".join(filter(None, previews)) if plan.is_ready or plan.patch.changes else ""
        cut = "\n… Save the patch to read the rest." if len(diff) > _MOST_DIFF_CHARACTERS else ""
        self.preview.show_text(diff[:_MOST_DIFF_CHARACTERS] + cut, same_subject=bool(self.preview.text))
        if applied:
            self.edits.show_edits((), self._applier.edits_left)
            self.outcome.show_outcome(self._applier)
            self.warnings.hide()
        else:
            self.edits.show_edits(plan.patch.shared, plan.patch.unplaced)
            self._show_plan()
        self.preview.setVisible(bool(diff) and not self.outcome.has_differences)
        self._edits_card.setVisible(bool(self.edits.rows))
        self._empty_card.setVisible(not (diff or self.edits.rows))
        self.about.setVisible(bool(diff or self.edits.rows) and not applied)
        self.outcome.setVisible(applied)
        self._show_buttons()

    def _show_plan(self) -> None:
        plan, sources = self.plan, self._drafted_sources
        if not sources:
            step = NextStep("Go to Explore", self._go_to_explore, "search")
            self.empty.say("No draft would ship. Edit a tool in Explore to make one.", step)
        else:
            self.empty.say(f"Searching the code… {plan.percent}%" if plan.percent else "Preparing the changes…")
        self.about.setText(showable("\n".join([*self._where_it_goes(), *plan.refusals[:_MOST_WARNINGS]])))
        set_role(self.about, "warning" if plan.refusals else "")
        warnings = list(self._cautions())
        notes = [shortened(warning, 160) for warning in warnings[:_MOST_WARNINGS]]
        if len(warnings) > len(notes):
            notes.append(f"… and {len(warnings) - len(notes):,} more. Point here to read them.")
        self.warnings.setToolTip(tooltip_markup("\n".join(warnings[_MOST_WARNINGS:])))
        self.warnings.setText(showable("\n".join(notes)))
        self.warnings.setVisible(bool(warnings))

    def _cautions(self) -> Iterator[str]:
        project, patch = self._context.project, self.plan.patch
        yield from shipping_warnings(project)
        yield from snapshot_sentences(each for each in self._drafted_sources if each.is_snapshot)
        yield from patch.cautions
        if project.contents.cases and (patch.changes or self.plan.rewrites) and (patch.rest or patch.shared):
            alone = ", and no change to the tools that share a text" if patch.shared else ""
            yield f"The result above counts the edits that are listed below too{alone}."

    def _where_it_goes(self) -> Iterator[str]:
        plan = self.plan
        if plan.rewrites:
            names = (each.name_of(change) for each in plan.rewrites for change in each.changes)
            yield f"Only the drafted values change in {joined(names)}."
        found = (code_folder(self._context.project, each) for each in self._drafted_sources)
        folders = joined(dict.fromkeys(str(each) for each in found if each), most=2)
        if plan.patch.changes:
            edits = plural(len(plan.patch.placed), "edit goes", "edits go")
            yield f"{edits} into {plural(len(plan.patch.changes), 'file')} in {plan.patch.folder}."
        elif folders and not plan.refusals:
            yield f"Nothing goes into the code in {folders}{' unless you agree below' if plan.patch.shared else ''}."

    def _show_buttons(self) -> None:
        plan, applied, sources = self.plan, self._has_applied, self._drafted_sources
        has_changes = bool(plan.rewrites or plan.patch.changes)
        self.verdict.setVisible(not applied)
        self.action.setVisible(not applied)
        self.action.setEnabled(plan.is_ready and has_changes and not applied)
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Close" if applied else "Cancel")
        self.folder.setVisible(not applied and any(not is_bundled(each.location) for each in sources))
        self.save_patch.setVisible(bool(plan.patch.changes))
        self.save_patch.setEnabled(plan.is_ready)
        self.copy_all.setVisible(bool(self.edits.rows))
        self.export.setVisible(bool(sources) and not applied)
        self.undo.setVisible(applied)
        self.check_again.setVisible(applied and (self._applier.has_trouble or self._applier.is_waiting))

    # Acting.

    def submit(self) -> None:
        rewrites, patch = self.plan.rewrites, self.plan.patch
        try:
            self._context.project.ship_in_place(rewrites, patch.changes)
        except ToolsiftError:
            # So that the next try is made on the files as they are now.
            self._start()
            raise
        for each in rewrites:
            self._reload(each.address)
        if patch.changes:
            self._applier.confirm(patch)
        self._has_applied = bool(patch.changes)
        self.error.hide()
        self._show()
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setFocus()

    def accept(self) -> None:
        if not self._has_applied:
            super().accept()

    def _attempt(self, action: Callable[[], object]) -> bool:
        try:
            action()
        except ToolsiftError as error:
            self.fail(error)
            return False
        self.error.hide()
        return True

    def _undo(self) -> None:
        if self._attempt(self._applier.undo):
            self._context.notice.say("The code is as it was.", passing=True)
            self.reject()

    def _open(self, edit: FieldEdit) -> None:
        if edit.place:
            self._attempt(partial(self._places.open, edit.key.source, edit.place))

    def _choose_folder(self) -> None:
        choices = [each for each in self._drafted_sources if not is_bundled(each.location)]
        entries = [
            MenuAction(without_mnemonic(each.name), partial(self._places.choose_folder, each, self)) for each in choices
        ]
        if len(choices) == 1:
            self._places.choose_folder(choices[0], self)
        else:
            pop_up(self.folder, self.folder.rect().bottomLeft(), entries)

    def _go_to_explore(self) -> None:
        self.reject()
        self._context.explorer_wanted.emit()

    def _copy_all(self) -> None:
        copy_text(edits_to_copy(self._applier.edits_left if self._has_applied else self.plan.patch.rest))
        set_icon(self.copy_all, "check")

    def _save_patch(self) -> None:
        patch = self.plan.patch
        name, _ = QFileDialog.getSaveFileName(self, "Save Patch", self._context.place_to_save("descriptions.patch"))
        if name and self._attempt(partial(self._context.project.write_patch, patch, Path(name))):
            self._context.notice.say(f"Saved the patch as {name}. Apply it with git apply in {patch.folder}.")
            # What is left to do by hand stays in sight.
            if not (self._has_applied or patch.rest):
                self.reject()

    def _export(self) -> None:
        project = self._context.project
        start = self._context.place_to_save("tools.json")
        name, _ = QFileDialog.getSaveFileName(self, "Save as a Tool List", start, "JSON (*.json)")
        if name and self._attempt(
            partial(project.guard.write, Path(name), snapshot_text(project.my_sources_with_drafts))
        ):
            self._context.notice.say(f"Wrote your tools, with the drafts, to {name}.", passing=True)
            self.reject()
