"""Pages about a source: its details and problems, and what changed since another version of it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.diff import changes_between, summary_of
from toolsift.catalogue.loading import LoadResult, load_file
from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import ToolKey
from toolsift.errors import ToolsiftError
from toolsift.suite.verdict import verdict_between_versions
from toolsift.text.wording import plural, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.suite.impact import impact_markup
from toolsift.ui.tasks import in_thread
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import escaped
from toolsift.ui.widgets.dialogs import show_page
from toolsift.ui.widgets.diff_markup import changes_markup
from toolsift.ui.widgets.rich_pane import heading, inked, link, muted, paragraph, strong

_MOST_PROBLEMS = 500
_MOST_CASES = 100


def show_about(context: WindowContext, sources: Sequence[Source], title: str) -> None:
    parts = []
    keys: list[ToolKey] = []
    for source in sources:
        facts = [source.title, source.format, plural(len(source.tools), "tool")]
        parts.append(paragraph(f"{strong(source.name)}&nbsp; {muted(' · '.join(filter(None, facts)))}", above=14))
        parts.append(paragraph(muted(source.location)))
        if source.instructions and len(sources) == 1:
            parts += [heading("Instructions for the model"), paragraph(escaped(source.instructions))]
        problems = context.checks.problems_of(source)
        parts.append(heading(plural(len(problems), "problem")) if problems else paragraph(muted("No problems.")))
        for tool, message in problems[:_MOST_PROBLEMS]:
            sign = inked("⚠ ", colours().warning)
            parts.append(paragraph(sign + (f"{link(tool, str(len(keys)))} " if tool else "") + escaped(message)))
            keys.append(ToolKey(source.name, tool))
        if len(problems) > _MOST_PROBLEMS:
            parts.append(paragraph(muted("`toolsift list` shows the rest.")))

    def go_to(target: str) -> None:
        context.project.choose(keys[int(target)])

    show_page(context.window, title, "".join(parts), go_to)


def choose_older_version(context: WindowContext, source: Source) -> None:
    name, _ = QFileDialog.getOpenFileName(context.window, "The Older Version", context.settings.text("folder"))
    if name:
        context.tasks.start(Path(name), "Comparing", _compare(context, source, Path(name)), context.notice.fail)


async def _compare(context: WindowContext, source: Source, path: Path) -> None:
    loaded: LoadResult = await in_thread(load_file, path)
    older = next((each for each in loaded.sources if len(loaded.sources) == 1 or each.part == source.part), None)
    if older is None:
        raise ToolsiftError(f"{path} has no version of {source.name}.")
    older = older.renamed(source.name)
    project, scheme = context.project, colours()
    changes = changes_between(older.tools, source.tools)
    parts = [paragraph(strong(f"From {path.name} to {source.name}: {summary_of(changes)}."))]
    if cases := project.contents.cases:
        checked = project.contents.with_source_checked(source.name, True).checked_sources
        old = Catalogue(older if each.name == source.name else each for each in checked)
        verdict = verdict_between_versions(old, Catalogue(checked), cases, project.rankers.profile)
        parts.append(paragraph(muted(f"Cases under {project.hosts.name}: ") + impact_markup(verdict)))
        for numbers, sign in ((verdict.broken, inked("▼ ", scheme.bad)), (verdict.fixed, inked("▲ ", scheme.good))):
            parts += [
                paragraph(
                    f"{sign}{escaped(shortened(cases[at].prompt, 100))}<br>{muted(verdict.after.by_case[at].reason)}"
                )
                for at in numbers[:_MOST_CASES]
            ]
    show_page(context.window, "Changes between versions", "".join(parts) + changes_markup(changes))
