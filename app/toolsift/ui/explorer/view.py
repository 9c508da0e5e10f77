"""Lays the explorer out."""

from collections.abc import Callable

from toolsift.ui.editor.drafting import Drafting
from toolsift.ui.editor.pane import EditorPane
from toolsift.ui.explorer.detail_pane import DetailPane
from toolsift.ui.explorer.table_pane import TablePane
from toolsift.ui.session import Session
from toolsift.ui.suite.runs import SuiteRuns
from toolsift.ui.widgets.layouts import column, splitter
from toolsift.ui.widgets.view import View


class Explorer(View):
    shows_prompt = True

    def __init__(self, session: Session, drafting: Drafting, runs: SuiteRuns, pin: Callable[[], None]) -> None:
        super().__init__("Explore")
        # The table first: it settles which tool is current before the other panes redraw.
        self.table = TablePane(session)
        self.detail = DetailPane(session, runs, pin)
        self.editor = EditorPane(session, drafting, runs)
        upper = splitter("table-and-detail", (self.table, 770), (self.detail, 300))
        self.setLayout(column(splitter("ranking-and-editor", (upper, 355), (self.editor, 215), vertical=True)))
        self.table.view.activated.connect(self.editor.edit_description)
