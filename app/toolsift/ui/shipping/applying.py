"""Has each server confirm a patch that was applied to its code, and undoes the patch. It outlives the Ship dialog."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from toolsift.catalogue.source import Server, Source
from toolsift.errors import ToolsiftError
from toolsift.text.wording import joined, plural
from toolsift.ui.context import WindowContext
from toolsift.ui.sources.connections import ServerConnections

if TYPE_CHECKING:
    from toolsift.shipping.confirmation import Confirmation
    from toolsift.shipping.field_edits import FieldEdit
    from toolsift.shipping.patch import CodePatch


class CodeApplier(QObject):
    """Holds the last patch that was applied, until another is, it is undone, or another project is opened."""

    changed = Signal()

    def __init__(self, context: WindowContext, connections: ServerConnections) -> None:
        super().__init__(context.window)
        self._context = context
        self._connections = connections
        self.patch: CodePatch | None = None
        # As they were before the patch.
        self._sources: list[Source] = []
        # By server: what it has said since, or why it did not answer.
        self._answers: dict[Server, Confirmation | str] = {}
        # Those whose retired drafts come back once they answer with the old text.
        self._undone: set[Server] = set()
        connections.listed.connect(self._take_listing)
        connections.failed.connect(self._take_failure)
        context.session.opened.connect(self._forget)

    @property
    def _servers(self) -> dict[Server, Source]:
        return {each.address: each for each in self._sources if isinstance(each.address, Server)}

    @property
    def confirmations(self) -> "list[Confirmation]":
        from toolsift.shipping.confirmation import Confirmation

        return [each for each in self._answers.values() if isinstance(each, Confirmation)]

    @property
    def is_waiting(self) -> bool:
        return len(self._answers) < len(self._servers)

    @property
    def is_confirmed(self) -> bool:
        return bool(self._servers) and sum(each.holds for each in self.confirmations) == len(self._servers)

    @property
    def has_trouble(self) -> bool:
        answers = self._answers.values()
        return bool(self.edits_left) or any(isinstance(each, str) or not each.holds for each in answers)

    @property
    def what_was_written(self) -> str:
        assert self.patch is not None
        names = joined((each.path.name for each in self.patch.changes), most=3)
        return f"Wrote {plural(len(self.patch.placed), 'edit')} into {names}."

    @property
    def edits_left(self) -> "list[FieldEdit]":
        """Those that are still for the author to make."""
        made = {at for each in self.confirmations for at in each.made_by_hand}
        rest = self.patch.rest_once_written if self.patch else []
        return [each for each in rest if (each.key, each.field) not in made]

    @property
    def outcome(self) -> list[str]:
        """A sentence or two on each source."""
        sentences = []
        for source in self._sources:
            if not isinstance(source.address, Server):
                sentences.append(
                    f"{source.name} is not a server, so its drafts stay until its tools are exported again."
                )
            elif (answer := self._answers.get(source.address)) is None:
                sentences.append(f"Asking {source.name} what it says now…")
            else:
                sentences.append(
                    f"Not confirmed: {source.name} did not answer. {answer}"
                    if isinstance(answer, str)
                    else answer.summary
                )
        if self.edits_left:
            sentences.append(f"{plural(len(self.edits_left), 'other edit is', 'other edits are')} not in the code yet.")
        return sentences

    def confirm(self, patch: "CodePatch") -> None:
        """It has just been written."""
        changed = {each.key.source for each in patch.placed}
        self.patch = patch
        self._sources = [each for each in self._context.project.contents.sources if each.name in changed]
        self._undone = set()
        self.check_again()

    def check_again(self) -> None:
        self._answers = {}
        for server in self._servers:
            self._connections.connect_to(server)
        self.changed.emit()

    def undo(self) -> None:
        """Raises if a file has changed since."""
        from toolsift.shipping.file_change import write_all

        if self.patch is None:
            return
        write_all([each.reversed() for each in self.patch.changes])
        servers = self._servers
        self._forget()
        self._undone = set(servers)
        for server in servers:
            self._connections.connect_to(server)

    def tell(self) -> None:
        """In the notice, where it takes the place of the reload's, whose Undo is of the drafts alone."""
        if self.patch:
            message = " ".join([self.what_was_written, *self.outcome])
            self._context.notice.say(message, "warning" if self.has_trouble else "", ("Undo", self.undo_and_tell))

    def undo_and_tell(self) -> None:
        self._context.attempt(self.undo, "The code is as it was.")

    def _forget(self) -> None:
        self.patch, self._sources, self._answers, self._undone = None, [], {}, set()
        self.changed.emit()

    def _take_listing(self, server: Server, listed: Source) -> None:
        from toolsift.shipping.confirmation import Confirmation

        if server in self._undone:
            self._undone.discard(server)
            self._context.project.bring_back_reverted()
            self._context.notice.say("The code is as it was, and the drafts are back.", passing=True)
        elif self.patch and server in self._servers and (self.edits_left or not self.is_confirmed):
            self._answers[server] = Confirmation.of(self._servers[server], listed, self.patch)
            self.tell()
            self.changed.emit()

    def _take_failure(self, server: Server, error: ToolsiftError) -> None:
        if server in self._servers and server not in self._answers:
            self._answers[server] = str(error)
            self.tell()
            self.changed.emit()
