"""Lays the explorer out."""

from toolsift.ui.context import WindowContext
from toolsift.ui.editor.commands import DraftCommands
from toolsift.ui.editor.pane import EditorPane
from toolsift.ui.explorer.detail_pane import DetailPane
from toolsift.ui.explorer.table_pane import TablePane
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.widgets.layouts import column, splitter
from toolsift.ui.widgets.view import View


class Explorer(View):
    """The ranking table and the detail pane, above the editor."""

    shows_prompt = True

    def __init__(self, context: WindowContext, drafts: DraftCommands, cases: SuiteCommands) -> None:
        super().__init__("Explore")
        self.table = TablePane(context)
        self.detail = DetailPane(context, cases)
        self.editor = EditorPane(context, drafts)
        upper = splitter("table-and-detail", (self.table, 770), (self.detail, 300))
        self.setLayout(column(splitter("ranking-and-editor", (upper, 355), (self.editor, 215), vertical=True)))
        self.table.view.activated.connect(self.editor.edit_description)
