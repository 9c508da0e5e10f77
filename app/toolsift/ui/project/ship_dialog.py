"""Gets the drafts out: into their files, as a patch for code, or as a list to copy from."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QFileDialog

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.samples import is_bundled
from toolsift.catalogue.snapshot import snapshot_text
from toolsift.catalogue.source import FileAddress, Server, Source
from toolsift.errors import ToolsiftError
from toolsift.project.shipping_status import shipping_warnings
from toolsift.shipping.code_patch import CodePatch, manual_edits, manual_edits_text, patch_for
from toolsift.shipping.write_back import Rewrite, rewrite
from toolsift.text.wording import joined, plural, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.review.verdict_label import VerdictLabel
from toolsift.ui.tasks import in_thread
from toolsift.ui.theme import code_font, colours
from toolsift.ui.widgets.controls import button, label, set_role, showable, tooltip_markup
from toolsift.ui.widgets.dialogs import Dialog
from toolsift.ui.widgets.empty_state import EmptyState, NextStep
from toolsift.ui.widgets.layouts import card, column, row, tabs
from toolsift.ui.widgets.marked_edit import MarkedEdit, marking
from toolsift.ui.widgets.table import copy_text

_MOST_WARNINGS = 4
_FILES, _CODE, _LIST = range(3)


class _Page(NamedTuple):
    """What one tab shows: a line over a preview, or with no preview, why not and the next steps."""

    about: str
    preview: str = ""
    can_submit: bool = False
    next_steps: Sequence[NextStep] = ()


class ShipDialog(Dialog):
    """Previews the drafts that ship, in each of three forms, and writes the chosen one. It opens on one that works."""

    def __init__(self, context: WindowContext, reload: Callable[[Path], None]) -> None:
        super().__init__(context.window, "Ship Drafts", "Write")
        self._context = context
        self._reload = reload
        # None while they are being prepared.
        self._rewrites: list[Rewrite] | None = None
        self._refusals: list[str] = []
        self._patch: CodePatch | None = None
        self._has_chosen_tab = False
        self.tabs = tabs("How to ship", "Into the source files", "As a patch for code", "As a list to copy")
        self.about = label(wrap=True)
        self.preview = MarkedEdit("Preview")
        self.preview.setReadOnly(True)
        self.preview.setFont(code_font(self.font()))
        self.empty = EmptyState()
        self._empty_card = card(column(self.empty))
        self.folder = button("Choose Another Folder…", self._choose_folder, icon="folder-opened")
        self.snapshot = button(
            "Save as a Tool List…", self._save_snapshot, "All my tools, with the drafts, as a new JSON file", "save-as"
        )
        top = row(self.tabs, None, self.folder, self.snapshot)
        self.warnings = label(role="warning", wrap=True)
        self.verdict = VerdictLabel(context)
        body = column(self.preview, self._empty_card)
        self.hold(self.verdict, top, self.about, self.warnings, (body, 1), width=860, height=540)
        self.tabs.currentChanged.connect(self._show)
        self.tabs.currentChanged.connect(self._note_choice)
        self.finished.connect(self._stop)
        # A source can reload while the dialog is open.
        context.session.contents_changed.connect(self._start)
        self._start()

    def _start(self) -> None:
        self._rewrites, self._patch = None, None
        unwritable = [each[0] for each in self._context.project.files_to_ship() if not _is_writable(each)]
        self._refusals = [_why_no_file(source) for source in unwritable]
        self._context.tasks.cancel(CodePatch)
        self._context.tasks.start(ShipDialog, "Preparing the files", self._prepare(), self._context.notice.fail)
        if not any(map(_is_writable, self._context.project.files_to_ship())):
            self._leave_files_tab()
        self._show()

    def _note_choice(self) -> None:
        self._has_chosen_tab = True

    def _leave_files_tab(self) -> None:
        """The list is the one way that always works."""
        if self._drafts and not self._has_chosen_tab:
            self.tabs.setCurrentIndex(_LIST)

    @property
    def _drafts(self) -> list[Draft]:
        return self._context.project.catalogue.shipping

    def _stop(self) -> None:
        self._context.session.contents_changed.disconnect(self._start)
        self._context.tasks.cancel(ShipDialog)
        self._context.tasks.cancel(CodePatch)

    async def _prepare(self) -> None:
        rewrites = []
        for sources in filter(_is_writable, self._context.project.files_to_ship()):
            try:
                rewrites.append(await in_thread(_rewrite_with_preview, sources, self._drafts))
            except ToolsiftError as error:
                self._refusals.append(str(error))
        self._rewrites = rewrites
        if not rewrites:
            self._leave_files_tab()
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
        page = (self._files, self._code, self._list)[tab]() if self._drafts else self._nothing_to_ship()
        text = page.preview
        self.about.setText(showable(page.about))
        self.empty.say(page.about, *page.next_steps)
        self.about.setVisible(bool(text))
        self.preview.setVisible(bool(text))
        self._empty_card.setVisible(not text)
        set_role(self.about, "warning" if tab == _FILES and self._refusals else "muted")
        warnings = shipping_warnings(self._context.project)
        notes = [shortened(warning, 160) for warning in warnings[:_MOST_WARNINGS]]
        if len(warnings) > len(notes):
            notes.append(f"… and {len(warnings) - len(notes):,} more. Point here to read them.")
        self.warnings.setToolTip(tooltip_markup("\n".join(warnings[_MOST_WARNINGS:])))
        self.warnings.setText(showable("\n".join(notes)))
        self.warnings.setVisible(bool(warnings))
        self.action.setText(("Write", "Save Patch…", "Copy")[tab])
        self.action.setEnabled(page.can_submit)
        self.folder.setVisible(tab == _CODE and self._patch is not None)
        self.snapshot.setVisible(tab != _CODE and bool(self._drafts))
        self.preview.show_text(text)
        scheme = colours()
        styles = {"+": marking(scheme.good_tint), "-": marking(scheme.bad_tint)}
        lines = () if tab == _LIST else re.finditer(r"^(?!\+\+\+|---)[+-].*", text, re.MULTILINE)
        self.preview.show_markings((*line.span(), styles[line[0][0]]) for line in lines)

    def _nothing_to_ship(self) -> _Page:
        step = NextStep("Go to Explore", self._go_to_explore, "search")
        return _Page("No draft would ship. Edit a tool in Explore to make one.", next_steps=[step])

    def _go_to_explore(self) -> None:
        self.reject()
        self._context.explorer_wanted.emit()

    def _files(self) -> _Page:
        if self._rewrites is None:
            return _Page("Preparing the preview…")
        refusals = self._refusals[:_MOST_WARNINGS]
        if not self._rewrites:
            patch = NextStep("Make a Patch for Code", partial(self.tabs.setCurrentIndex, _CODE), "diff")
            copy = NextStep("Show the List to Copy", partial(self.tabs.setCurrentIndex, _LIST), "clippy")
            return _Page("\n".join(refusals), next_steps=[patch, copy])
        about = f"Only the drafted values change in {joined(each.path.name for each in self._rewrites)}."
        preview = "\n".join(each.preview for each in self._rewrites)
        return _Page("\n".join([about, *refusals]), preview, can_submit=True)

    def _code(self) -> _Page:
        if self._patch is None:
            about = (
                "Toolsift finds your descriptions in Python or TypeScript code, and makes a patch. It edits no code."
            )
            return _Page(
                about, next_steps=[NextStep("Choose the Code’s Folder…", self._choose_folder, "folder-opened")]
            )
        diff, rest = self._patch.diff, self._patch.rest
        about = (
            "Save the patch, and apply it in that folder with git apply." if diff else "Nothing there can be patched."
        )
        if rest:
            about += f" {plural(len(rest), 'change')} must be copied by hand, as listed below."
        return _Page(about, "\n".join(filter(None, [diff, manual_edits_text(rest) if rest else ""])), bool(diff))

    def _list(self) -> _Page:
        about = [*self._refusals[:_MOST_WARNINGS], "Copy every change, to paste wherever the descriptions are written."]
        return _Page("\n".join(about), manual_edits_text(manual_edits(self._drafts)), can_submit=True)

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
            copied = f"Copied the changes of {plural(len(self._drafts), 'draft')}. No file was changed."
            self._context.notice.say(copied, passing=True)

    def _save_patch(self, patch: CodePatch) -> None:
        name, _ = QFileDialog.getSaveFileName(self, "Save Patch", "descriptions.patch")
        if not name:
            raise ToolsiftError("The patch was not saved.")
        self._context.project.write_patch(patch, Path(name))
        saved = f"Saved the patch as {name}. Apply it with git apply in the code’s folder, and then reload."
        if patch.rest:
            self._context.notice.say(f"{saved} Still to copy by hand:\n{manual_edits_text(patch.rest)}", "warning")
        else:
            self._context.notice.say(saved)

    def _save_snapshot(self) -> None:
        name, _ = QFileDialog.getSaveFileName(self, "Save as a Tool List", "tools.json", "JSON (*.json)")
        if not name:
            return
        project = self._context.project
        try:
            project.guard.write(Path(name), snapshot_text(project.my_sources_with_drafts))
        except ToolsiftError as error:
            self.fail(error)
        else:
            self._context.notice.say(f"Wrote your tools, with the drafts, to {name}.", passing=True)
            self.reject()


def _is_writable(sources: Sequence[Source]) -> bool:
    """They are those of one file, server or paste."""
    return isinstance(sources[0].address, FileAddress) and not is_bundled(sources[0].location)


def _why_no_file(source: Source) -> str:
    if isinstance(source.address, Server):
        return f"{source.name} is a server, so its descriptions are in its code and there is no file to write."
    if is_bundled(source.location):
        return f"{source.name} is a sample, so there is no file of yours to write."
    return f"{source.name} was not opened from a file, so there is none to write."


def _rewrite_with_preview(sources: Sequence[Source], drafts: Sequence[Draft]) -> Rewrite:
    """The preview is slow for a large file, so it too is made off the window's thread."""
    result = rewrite(sources, drafts)
    _ = result.preview
    return result
