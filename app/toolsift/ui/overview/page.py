"""What the pages of Overview share."""

from toolsift.audit.audit import Audit
from toolsift.ui.context import WindowContext
from toolsift.ui.hosts.dialog import MyHostsDialog
from toolsift.ui.overview.check import AuditCheck
from toolsift.ui.widgets.empty_state import NextStep
from toolsift.ui.widgets.table_page import TablePage


class AuditPage(TablePage):
    """A view of the latest audit. Its slots are those of the audit's own catalogue, which may be a moment behind."""

    def __init__(self, title: str, grid_name: str, context: WindowContext, check: AuditCheck) -> None:
        super().__init__(title, grid_name)
        self._context = context
        self._check = check
        check.changed.connect(self.invalidate)

    def audit_to_show(self) -> Audit | None:
        """None if there is none yet, or it has no tools to tell of. The empty table then says which."""
        audit, empty = self._check.audit, self.grid.empty
        if not self._context.project.contents.sources:
            text = "This shows whether your tools load on your hosts, and can be found. There are no tools yet."
            empty.say(text, NextStep("Add Tools", self._context.start_wanted.emit, "add"))
        elif audit is None:
            empty.say("Checking your tools…")
        elif not audit.scope.my_slots:
            empty.say("None of the open tools is marked as yours.", self.hosts_step)
        else:
            return audit
        return None

    @property
    def hosts_step(self) -> NextStep:
        return NextStep("My Hosts and Tools…", self.choose_hosts, "server")

    def choose_hosts(self) -> None:
        MyHostsDialog(self._context).open()
