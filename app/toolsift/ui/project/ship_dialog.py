"""Gets the drafts out: into their files, as a patch for code, or as a list to copy from."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.samples import sample_at
from toolsift.catalogue.snapshot import snapshot_text
from toolsift.catalogue.source import FileAddress, Source
from toolsift.errors import ToolsiftError
from toolsift.project.shipping_status import shipping_warnings
from toolsift.shipping.code_patch import CodePatch, manual_edits, manual_edits_text, patch_for
from toolsift.shipping.write_back import Rewrite, rewrite
from toolsift.text.wording import joined, plural, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.suite.results import verdict_role
from toolsift.ui.tasks import in_thread
from toolsift.ui.theme import code_font, colours
from toolsift.ui.widgets.controls import button, label, set_role, showable, tooltip_markup
from toolsift.ui.widgets.dialogs import Dialog
from toolsift.ui.widgets.layouts import row, tabs
from toolsift.ui.widgets.marked_edit import MarkedEdit, marking
from toolsift.ui.widgets.table import copy_text

_MOST_WARNINGS = 4
_FILES, _CODE, _LIST = range(3)


class ShipDialog(Dialog):
    """Previews the drafts that ship, in each of three forms, and writes the chosen one."""

    def __init__(self, context: WindowContext, reload: Callable[[Path], None]) -> None:
        super().__init__(context.window, "Ship Drafts", "Write")
        self._context = context
        self._reload = reload
        # None while they are being prepared.
        self._rewrites: list[Rewrite] | None = None
        self._refusals: list[str] = []
        self._patch: CodePatch | None = None
        self.tabs = tabs("Way out", "Into the source files", "As a patch for code", "As a list to copy")
        self.about = label(wrap=True)
        self.preview = MarkedEdit("Preview")
        self.preview.setReadOnly(True)
        self.preview.setFont(code_font(self.font()))
        self.folder = button("Choose the Code’s Folder…", self._choose_folder)
        self.snapshot = button("Save a Snapshot with Drafts…", self._save_snapshot)
        top = row(self.tabs, None, self.folder, self.snapshot)
        self.warnings = label(role="warning", wrap=True)
        self.verdict = label(wrap=True)
        self.hold(self.verdict, top, self.about, self.warnings, (self.preview, 1), width=860, height=540)
        self.tabs.currentChanged.connect(self._show)
        self.finished.connect(self._stop)
        # A source can reload while the dialog is open.
        context.session.contents_changed.connect(self._start)
        context.checks.suite.finished.connect(self._show_verdict)
        self._start()

    def _start(self) -> None:
        self._rewrites, self._refusals, self._patch = None, [], None
        self._context.tasks.cancel(CodePatch)
        self._context.tasks.start(ShipDialog, "Preparing the files", self._prepare(), self._context.notice.fail)
        self._show()
        self._show_verdict()

    def _show_verdict(self) -> None:
        check = self._context.checks.suite
        role = "muted"
        if check.job.is_busy:
            text = "Judging the cases…"
        elif check.verdict is None:
            text = "No case tests these drafts."
        else:
            text = check.verdict.summary
            role = verdict_role(check.verdict) or "title"
        self.verdict.setText(showable(text))
        set_role(self.verdict, role)

    @property
    def _drafts(self) -> list[Draft]:
        return self._context.project.catalogue.shipping

    def _stop(self) -> None:
        self._context.session.contents_changed.disconnect(self._start)
        self._context.tasks.cancel(ShipDialog)
        self._context.tasks.cancel(CodePatch)

    async def _prepare(self) -> None:
        rewrites = []
        for sources in self._context.project.files_to_ship():
            source = sources[0]
            if not isinstance(source.address, FileAddress) or sample_at(source.location):
                self._refusals.append(f"{source.name} is not a file of yours. Use a patch, the list or a snapshot.")
                continue
            try:
                rewrites.append(await in_thread(_rewrite_with_preview, sources, self._drafts))
            except ToolsiftError as error:
                self._refusals.append(str(error))
        self._rewrites = rewrites
        self._show()

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "The Folder of the Code"):
            self._context.tasks.start(
                CodePatch, "Searching the code", self._search(Path(name)), self._context.notice.fail
            )

    async def _search(self, folder: Path) -> None:
        self._patch = await in_thread(patch_for, folder, self._drafts)
        self._show()

    def _show(self) -> None:
        tab = self.tabs.currentIndex()
        about, text, action = (self._files, self._code, self._list)[tab]()
        self.about.setText(showable(about))
        set_role(self.about, "warning" if tab == _FILES and self._refusals else "muted")
        warnings = shipping_warnings(self._context.project)
        notes = [shortened(warning, 160) for warning in warnings[:_MOST_WARNINGS]]
        if len(warnings) > len(notes):
            notes.append(f"… and {len(warnings) - len(notes):,} more. Point here to read them.")
        self.warnings.setToolTip(tooltip_markup("\n".join(warnings[_MOST_WARNINGS:])))
        self.warnings.setText(showable("\n".join(notes)))
        self.warnings.setVisible(bool(warnings))
        self.action.setText(("Write", "Save Patch…", "Copy")[tab])
        self.action.setEnabled(action)
        self.folder.setVisible(tab == _CODE)
        self.snapshot.setVisible(tab == _FILES)
        self.preview.show_text(text)
        scheme = colours()
        styles = {"+": marking(scheme.good_tint), "-": marking(scheme.bad_tint)}
        lines = () if tab == _LIST else re.finditer(r"^(?!\+\+\+|---)[+-].*", text, re.MULTILINE)
        self.preview.show_markings((*line.span(), styles[line[0][0]]) for line in lines)

    def _files(self) -> tuple[str, str, bool]:
        if self._rewrites is None:
            return "Preparing the preview…", "", False
        names = joined(each.path.name for each in self._rewrites)
        about = [f"Only the edited values change in {names}."] if names else []
        return "\n".join(about + self._refusals[:4]), "\n".join(each.preview for each in self._rewrites), bool(names)

    def _code(self) -> tuple[str, str, bool]:
        if self._patch is None:
            return "For descriptions in Python or TypeScript. Toolsift makes a patch, and never edits code.", "", False
        rest = self._patch.rest
        about = f" {plural(len(rest), 'change')} must be copied by hand, as listed below it." if rest else ""
        text = "\n".join(filter(None, [self._patch.diff, manual_edits_text(rest) if rest else ""]))
        return f"Apply the patch in that folder with git apply.{about}", text, bool(self._patch.diff)

    def _list(self) -> tuple[str, str, bool]:
        return (
            "Every change, to paste wherever the descriptions live.",
            manual_edits_text(manual_edits(self._drafts)),
            True,
        )

    def submit(self) -> None:
        tab = self.tabs.currentIndex()
        if tab == _FILES:
            while self._rewrites:
                self._context.project.ship(self._rewrites[0])
                self._reload(self._rewrites.pop(0).path)
        elif tab == _CODE and self._patch:
            self._save_patch(self._patch)
        else:
            copy_text(self.preview.text)

    def _save_patch(self, patch: CodePatch) -> None:
        name, _ = QFileDialog.getSaveFileName(self, "Save Patch", "descriptions.patch")
        if not name:
            raise ToolsiftError("The patch was not saved.")
        self._context.project.write_patch(patch, Path(name))
        if patch.rest:
            self._context.notice.say(f"Saved. Still to copy by hand:\n{manual_edits_text(patch.rest)}", "warning")

    def _save_snapshot(self) -> None:
        name, _ = QFileDialog.getSaveFileName(self, "Save Snapshot", "snapshot.json", "JSON (*.json)")
        if not name:
            return
        project = self._context.project
        try:
            project.guard.write(Path(name), snapshot_text(project.my_sources_with_drafts))
        except ToolsiftError as error:
            self.fail(error)
        else:
            self._context.notice.say(f"Wrote {name}.", passing=True)
            self.reject()


def _rewrite_with_preview(sources: Sequence[Source], drafts: Sequence[Draft]) -> Rewrite:
    """The preview is slow for a large file, so it too is made off the window's thread."""
    result = rewrite(sources, drafts)
    _ = result.preview
    return result
