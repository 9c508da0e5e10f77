"""Works out what each draft alone does to the cases, between events."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QObject, Signal

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.tool import Tool
from toolsift.project.project import Project
from toolsift.project.review import CaseEffects, own_effects_steps
from toolsift.ui.context import WindowContext
from toolsift.ui.sliced_job import SlicedJob


class OwnEffects(QObject):
    """Keeps each draft's `CaseEffects` until its text, the sources, the cases or the hosts change."""

    # One more draft has been judged.
    found = Signal()

    def __init__(self, parent: QObject, context: WindowContext) -> None:
        super().__init__(parent)
        self._context = context
        self.job = SlicedJob(self)
        # By the drafted tool and whether it is removed, which a decision or a note leaves as they are.
        self._known: dict[tuple[Tool, bool], CaseEffects] = {}
        self._cases = context.project.contents.cases
        context.session.sources_changed.connect(self._forget)
        context.session.host_changed.connect(self._forget)

    def of(self, draft: Draft) -> CaseEffects | None:
        """None until it has been judged."""
        return self._known.get((draft.tool, draft.removed))

    def judge(self, drafts: Sequence[Draft]) -> None:
        """In this order, in place of any that were still waiting."""
        project = self._context.project
        if project.contents.cases is not self._cases:
            self._cases = project.contents.cases
            self._forget()
        self.job.start(self._steps(project, drafts))

    def _forget(self) -> None:
        self._known = {}

    def _steps(self, project: Project, drafts: Sequence[Draft]) -> Iterator[None]:
        for draft in drafts:
            if self.of(draft) is None:
                effects = yield from own_effects_steps(project, draft)
                self._known[draft.tool, draft.removed] = effects
                self.found.emit()
                yield
