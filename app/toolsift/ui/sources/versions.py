"""What changed since another version of a source, and the cases that this fixes and breaks."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.changes import changes_between, summary_of
from toolsift.catalogue.loading import Loaded, load_file
from toolsift.catalogue.source import Source
from toolsift.errors import ToolsiftError
from toolsift.suite.comparison import case_changes
from toolsift.suite.evaluation import moved
from toolsift.ui.shell import Shell
from toolsift.ui.sources.changes_text import changes_markup
from toolsift.ui.suite.impact import impact_markup
from toolsift.ui.tasks import in_thread
from toolsift.ui.theme import colours
from toolsift.ui.widgets.dialogs import show_page
from toolsift.ui.widgets.plain import escaped
from toolsift.ui.widgets.rich_pane import inked, muted, paragraph, strong
from toolsift.wording import shortened

_MOST_CASES = 100


def choose_older_version(shell: Shell, source: Source) -> None:
    name, _ = QFileDialog.getOpenFileName(shell.window, "The Older Version", shell.settings.text("folder"))
    if name:
        shell.tasks.start(Path(name), "Comparing", _compare(shell, source, Path(name)), shell.notice.fail)


async def _compare(shell: Shell, source: Source, path: Path) -> None:
    loaded: Loaded = await in_thread(load_file, path)
    older = next((each for each in loaded.sources if len(loaded.sources) == 1 or each.part == source.part), None)
    if older is None:
        raise ToolsiftError(f"{path} has no version of {source.name}.")
    older, session, scheme = older.renamed(source.name), shell.session, colours()
    changes = changes_between(older.tools, source.tools)
    parts = [paragraph(strong(f"From {path.name} to {source.name}: {summary_of(changes)}."))]
    if cases := session.workspace.cases:
        checked = session.workspace.with_source_checked(source.name, True).checked_sources
        old = Catalogue(older if each.name == source.name else each for each in checked)
        before, after = case_changes(old, Catalogue(checked), cases, session.profile)
        fixed, broken = moved(before, after)
        parts.append(paragraph(muted(f"Cases under {session.host_name}: ") + impact_markup(fixed, broken)))
        for numbers, sign in ((broken, inked("▼ ", scheme.bad)), (fixed, inked("▲ ", scheme.good))):
            parts += [
                paragraph(f"{sign}{escaped(shortened(cases[at].prompt, 100))}<br>{muted(after.verdicts[at].reason)}")
                for at in numbers[:_MOST_CASES]
            ]
    show_page(shell.window, "Changes between versions", "".join(parts) + changes_markup(changes))
