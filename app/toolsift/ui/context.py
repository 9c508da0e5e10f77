"""What every part of the window is given, in order to reach the project and to say how something went."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from toolsift.catalogue.tool import ToolKey
from toolsift.errors import FileChangedError, ToolsiftError
from toolsift.hosts.host import Host
from toolsift.lint.rule import Finding
from toolsift.project import auditing
from toolsift.project.hosts import is_ready_to_rank
from toolsift.project.project import Project
from toolsift.project.rankings import ToolFilter
from toolsift.suite.verdict import HostVerdict
from toolsift.text.wording import joined, plural, quoted, shortened
from toolsift.ui.checks import BackgroundChecks
from toolsift.ui.session import Session
from toolsift.ui.settings import Settings
from toolsift.ui.tasks import Tasks
from toolsift.ui.theme import Appearance
from toolsift.ui.widgets.dialogs import DialogAnswer, ask
from toolsift.ui.widgets.notice import Notice


class WindowContext(QObject):
    """One window's shared services, and the few actions that several views offer."""

    explorer_wanted = Signal()
    # The author has just said which hosts are theirs for the first time, and has no prompt.
    arrived = Signal()
    # The author wants to type the search for the prompt.
    search_wanted = Signal()
    # The author wants to type in the current tool's description.
    editor_wanted = Signal()
    # Many cases have been added or filled in at once.
    cases_taken = Signal()
    # The author wants to add tools, and has not said from where.
    start_wanted = Signal()
    # With the `Project` of a sample or of the example.
    sample_wanted = Signal(object)
    # With a host that cannot be chosen until its embedding model is there.
    model_wanted = Signal(object)

    def __init__(self, window: QWidget, settings: Settings) -> None:
        super().__init__(window)
        self.window = window
        self.settings = settings
        self.appearance = Appearance(window, settings)
        self.session = Session(window)
        self.tasks = Tasks(window)
        self.checks = BackgroundChecks(self.session, self.tasks)
        self.notice = Notice(window)

    @property
    def project(self) -> Project:
        """Ask each time: another may have been opened."""
        return self.session.project

    def view_host(self, host: Host) -> None:
        """Looking at the viewed host again keeps its what-if settings."""
        if host == self.project.hosts.viewed:
            return
        if is_ready_to_rank(host) or not host.has_ranker:
            self.project.view_host(host)
        else:
            self.model_wanted.emit(host)

    def offer_model(self, host: Host) -> None:
        message = f"{host.title} needs an embedding model that is not on this machine, so it ranks by words alone."
        self.notice.say(message, "warning", ("Get the Model…", partial(self.model_wanted.emit, host)))

    def open_apart(self, sample: Project) -> None:
        """Show a sample or the example on Explore, and leave the author's project as it is."""
        self.sample_wanted.emit(sample)

    def show_tool(self, key: ToolKey, *, on: Host | None = None) -> None:
        """It stays on the viewed host if the other ranks nothing, or if that would drop what-if settings."""
        self.explorer_wanted.emit()
        if on and on.has_ranker and not self.project.hosts.overrides:
            self.view_host(on)
        self.project.choose(key)

    def open_case(self, verdict: HostVerdict, at: int) -> None:
        """Work on a case, with the host, the search and the tool that decided it."""
        result = verdict.after.by_case[at]
        key = verdict.after.ranker.catalogue.key
        star = key(result.slot) if result.slot is not None and result.slot in result.wanted else None
        # Leaving a host drops its what-if settings, which only the author may do.
        if not self.project.hosts.overrides:
            self.view_host(verdict.host)
        self.project.open_case(verdict.after.cases[at], result.text, star)
        if result.slot is not None:
            self.project.choose(key(result.slot))

    def show_case(self, verdict: HostVerdict, at: int) -> None:
        self._show_whole_ranking()
        self.open_case(verdict, at)

    def _show_whole_ranking(self) -> None:
        """A filter that was left on Explore would hide the tool's rivals."""
        self.explorer_wanted.emit()
        if self.project.filter != ToolFilter():
            self.project.set_filter(ToolFilter())

    def show_search(self, key: ToolKey, search: str, hosts: Sequence[Host]) -> None:
        """On Explore, with the star on its tool, on the first of the hosts."""
        self._show_whole_ranking()
        viewed = self.project.hosts.viewed
        if self.project.hosts.overrides and viewed != hosts[0]:
            self.notice.say(f"This is {viewed.title}, to keep its what-if settings. Choose {hosts[0].title} above.")
        else:
            self.view_host(hosts[0])
        auditing.try_search(self.project, key, search)

    def keep_search(self, key: ToolKey, search: str) -> None:
        auditing.keep_as_case(self.project, key, search)
        self.notice.say(f"{quoted(shortened(search))} is now one of your cases.", passing=True)

    def draft_fix(self, finding: Finding) -> None:
        project = self.project
        slot = project.catalogue.slot(finding.key)
        # A fix that was made for an earlier text would undo what has been typed since.
        if finding.violation.fix and slot is not None and project.catalogue.tool(slot) is finding.tool:
            self.attempt(partial(project.set_tool, "Apply Fix", finding.key, finding.violation.fix.tool))

    def draft_fixes(self, findings: Sequence[Finding]) -> None:
        """For all of their tools at once."""
        before = self.project.contents
        left_alone = auditing.draft_fixes(self.project, findings)
        count = sum(draft is not before.drafts.get(draft.key) for draft in self.project.contents.drafts)
        message = f"The fix is drafted for {plural(count, 'tool')}. Nothing changes in your code until you ship."
        if left_alone:
            self.notice.say(f"{message} Left alone, with a rejected draft: {joined(left_alone, most=4)}.", "warning")
        else:
            self.notice.say(message, passing=True)

    def attempt(self, action: Callable[[], object], done: str = "") -> bool:
        """Run an action, and show its error if it fails."""
        try:
            action()
        except ToolsiftError as error:
            self.notice.fail(error)
            return False
        if done:
            self.notice.say(done, passing=True)
        return True

    def place_to_save(self, suggested: str | Path) -> str:
        """A bare name starts in the folder that was last used. The Finder starts a program in the read-only root."""
        is_in_root = Path().samefile("/")
        return str(Path(self.settings.text("folder") or (Path.home() if is_in_root else ""), suggested))

    def ask_where_to_save(self, title: str, suggested: str | Path, kinds: str, then: Callable[[Path], object]) -> None:
        """`kinds` is a file dialog's filter. A name that lacks a suffix gets the chosen kind's."""
        name, kind = QFileDialog.getSaveFileName(self.window, title, self.place_to_save(suggested), kinds)
        if not name:
            return
        typed = Path(name)
        self.settings.keep("folder", str(typed.absolute().parent))
        path = _with_suffix(typed, kind or kinds.split(";;")[0], is_only_kind=";;" not in kinds)
        # The dialog has asked about the name as it was typed, and not about this one.
        if path != typed and path.exists():
            ask(self.window, f"{path.name} exists.", "Replace it?", ("Replace", partial(then, path)))
        else:
            then(path)

    def save(
        self,
        path: Path,
        write: Callable[[bool], object],
        saved: Callable[[], object],
        instead: DialogAnswer | None = None,
    ) -> None:
        """Call `write`, which takes whether to overwrite. If someone else has changed the file, ask first."""

        def overwrite() -> None:
            if self.attempt(partial(write, True)):
                saved()

        try:
            write(False)
        except FileChangedError:
            question = f"{path.name} has been changed by someone else since Toolsift read it."
            ask(self.window, question, "Overwriting it loses their changes.", instead, ("Overwrite", overwrite))
        except ToolsiftError as error:
            self.notice.fail(error)
        else:
            saved()

    def save_text(self, path: Path, text: Callable[[], str], role: str, done: str) -> None:
        def write(overwrite: bool) -> None:
            self.project.guard.write(path, text(), role, overwrite=overwrite)

        self.save(path, write, partial(self.notice.say, done, passing=True))


def _with_suffix(path: Path, kind: str, *, is_only_kind: bool) -> Path:
    suffixes = re.findall(r"\*(\.\w+)", kind)
    if not suffixes or path.suffix.lower() in suffixes or (path.suffix and not is_only_kind):
        return path
    return path.with_name(path.name + suffixes[0])
