"""What the pages of the Suite view share."""

from toolsift.catalogue.tool import ToolKey
from toolsift.suite.verdict import HostVerdict
from toolsift.ui.context import WindowContext
from toolsift.ui.hosts.dialog import MyHostsDialog
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.widgets.empty_state import EmptyState, NextStep
from toolsift.ui.widgets.filter_edit import FilterEdit
from toolsift.ui.widgets.view import View

_NO_CASES = (
    "There are no cases yet. A case is a prompt and the tools that a host must send for it.\n"
    "In Explore, select the right tool for a prompt and pin it.\n"
    "Or import them from an agent’s log, an evaluation file or a table, or have your assistant write some."
)


def shown_verdict(context: WindowContext) -> HostVerdict | None:
    """For the pages that are about one host: the viewed one if it is mine, and else the first of mine."""
    verdict = context.checks.suite.verdict
    if verdict is None or not verdict.by_host:
        return None
    return verdict.on(context.project.hosts.viewed) or verdict.by_host[0]


def tool_of_case(verdict: HostVerdict, position: int) -> ToolKey | None:
    """The tool that decides the case's result."""
    slot = verdict.after.by_case[position].slot
    return None if slot is None else verdict.after.ranker.catalogue.key(slot)


class SuitePage(View):
    """A page of the Suite view. It is drawn again whenever the cases have been judged."""

    def __init__(self, title: str, context: WindowContext, commands: SuiteCommands) -> None:
        super().__init__(title)
        self._context = context
        self._commands = commands
        context.checks.suite.finished.connect(self.invalidate)

    def _say_why_empty(self, empty: EmptyState, otherwise: str, words: FilterEdit | None = None) -> None:
        """`otherwise` is for when cases are judged, and no filter hides anything."""
        verdict = self._context.checks.suite.verdict
        explore = NextStep("Go to Explore", self._context.explorer_wanted.emit, "search")
        if not self._commands.cases:
            paste = NextStep("Paste Cases", self._commands.paste, "clippy")
            load = NextStep("Import Cases…", self._commands.choose_file, "folder-opened")
            ask = NextStep("Ask an Assistant…", self._commands.ask_assistant, "sparkle")
            empty.say(_NO_CASES, explore, paste, load, ask)
        elif verdict is None:
            empty.say("Judging the cases…")
        elif words and words.words:
            empty.say("Nothing matches the filter.", NextStep("Clear the Filter", words.clear, "clear-all"))
        elif not verdict.by_host:
            empty.say(verdict.summary, NextStep("Choose My Hosts…", self._choose_hosts, "server"))
        else:
            empty.say(otherwise, explore)

    def _choose_hosts(self) -> None:
        MyHostsDialog(self._context).open()
