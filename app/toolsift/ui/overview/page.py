"""What the pages of Overview share."""

from typing import TYPE_CHECKING

from toolsift.ui.context import WindowContext
from toolsift.ui.hosts.dialog import MyHostsDialog
from toolsift.ui.overview.check import AuditCheck
from toolsift.ui.widgets.empty_state import EmptyState, NextStep
from toolsift.ui.widgets.view import View

if TYPE_CHECKING:
    from toolsift.audit.audit import Audit


class AuditPage(View):
    """A view of the latest audit. Its slots are those of the audit's own catalogue, which may be a moment behind."""

    def __init__(self, title: str, context: WindowContext, check: AuditCheck) -> None:
        super().__init__(title)
        self._context = context
        self._check = check
        check.changed.connect(self.invalidate)

    def say_why_no_audit(self, empty: EmptyState) -> "Audit | None":
        """The audit, if there is one that has tools to tell of."""
        audit = self._check.audit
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
