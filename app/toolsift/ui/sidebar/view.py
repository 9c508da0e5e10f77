"""Lays the sidebar out."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from toolsift.ui.session import Session
from toolsift.ui.sidebar.draft_list import DraftList
from toolsift.ui.sidebar.sample_prompts import SamplePrompts
from toolsift.ui.sidebar.source_list import SourceList
from toolsift.ui.widgets.layouts import column, panel, row
from toolsift.ui.widgets.plain import flat_button, label


class Sidebar(QWidget):
    def __init__(self, session: Session, add_source: Callable[[], None], save_drafts: Callable[[], object]) -> None:
        super().__init__()
        self.setMinimumWidth(140)
        self._session = session
        self.sources = SourceList(session)
        self.drafts = DraftList(session)
        self.samples = SamplePrompts(session)
        self._drafts_title = label(role="heading")
        add = flat_button("Add…", add_source, "Add a catalogue")
        save = flat_button("Save", save_drafts, "Save the drafts")
        self._drafts_section = panel(column(row(self._drafts_title, None, save), self.drafts, gap=2))
        sources = column(row(label("Sources", "heading"), None, add), self.sources, gap=2)
        self.setLayout(column((sources, 2), (self._drafts_section, 2), (self.samples, 3), margin=8))
        session.workspace_changed.connect(self._count_drafts)
        self._count_drafts()

    def _count_drafts(self) -> None:
        count = len(self._session.workspace.drafts)
        self._drafts_title.setText(f"Drafts {count:,}")
        self._drafts_section.setVisible(count > 0)
