"""What can be done to the suite. The menus and the view's buttons share these."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.source import unused_name
from toolsift.io import files
from toolsift.suite.case import Case, unused_id
from toolsift.suite.files import load_suite, parse_suite, save_suite
from toolsift.text.wording import plural, quoted, shortened
from toolsift.ui.context import WindowContext

_KINDS = "Suites (*.jsonl *.yaml *.yml *.csv);;All files (*)"


def reference_to(catalogue: DraftedCatalogue, slot: int) -> str:
    """By its shipped name, so that the case also holds where drafts are left out."""
    key = catalogue.key(slot)
    name = catalogue.tool(slot).name if slot in catalogue.added else key.name
    return f"{key.source}/{name}" if len(catalogue.base.matching(name)) > (slot not in catalogue.added) else name


class SuiteCommands:
    def __init__(self, context: WindowContext) -> None:
        self._context = context
        self._session = context.session

    @property
    def cases(self) -> tuple[Case, ...]:
        return self._session.workspace.cases

    def can_pin(self) -> bool:
        return self._session.current_slot is not None and not self._session.selection.is_blank

    def pin(self) -> None:
        """The current prompt must send the current tool. A case that has this prompt already gains the tool."""
        session, slot = self._session, self._session.current_slot
        if slot is None or not self.can_pin():
            return
        prompt, tool = session.prompt.strip(), reference_to(session.catalogue, slot)
        at = next((at for at, case in enumerate(self.cases) if case.prompt == prompt), None)
        if at is None:
            self.add([Case(id=unused_id(self.cases), prompt=prompt, expected=(tool,))], "Pin Case")
        elif tool not in self.cases[at].expected:
            self.put(at, self.cases[at].model_copy(update={"expected": (*self.cases[at].expected, tool)}))
        self._context.notice.say(f"Pinned: {quoted(shortened(prompt))} must send {tool}.", passing=True)

    def add(self, cases: Sequence[Case], label: str = "Add Cases") -> None:
        taken, added = {case.id for case in self.cases}, []
        for case in cases:
            added.append(case.model_copy(update={"id": unused_name(case.id, taken)}))
            taken.add(added[-1].id)
        self._change(label, [*self.cases, *added])

    def put(self, at: int, case: Case) -> None:
        self._change("Edit Case", [*self.cases[:at], case, *self.cases[at + 1 :]])

    def remove(self, numbers: Iterable[int]) -> None:
        if gone := set(numbers):
            self._change("Delete Cases", (case for at, case in enumerate(self.cases) if at not in gone))

    def _change(self, label: str, cases: Iterable[Case]) -> None:
        self._session.change(label, self._session.workspace.with_cases(cases))

    def paste(self) -> None:
        def take() -> None:
            with files.reading("the pasted cases"):
                self._take(parse_suite(QGuiApplication.clipboard().text()))

        self._context.attempt(take)

    def choose_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(
            self._context.window, "Import Cases", self._context.settings.text("folder"), _KINDS
        )
        if name:
            self._context.attempt(lambda: self._take(load_suite(Path(name))))

    def _take(self, cases: Sequence[Case]) -> None:
        held = {case.model_dump_json() for case in self.cases}
        fresh = [case for case in cases if case.model_dump_json() not in held]
        if fresh:
            self.add(fresh)
        there = f" {len(cases) - len(fresh):,} were there already." if len(fresh) < len(cases) else ""
        self._context.notice.say(f"Added {plural(len(fresh), 'case')}.{there}", passing=True)

    def export(self) -> None:
        name, _ = QFileDialog.getSaveFileName(self._context.window, "Export Cases", "suite.jsonl", _KINDS)
        if name:
            self._context.attempt(
                partial(save_suite, Path(name), self.cases), f"Wrote {plural(len(self.cases), 'case')} to {name}."
            )
