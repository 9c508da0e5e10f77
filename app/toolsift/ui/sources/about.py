"""Pages about sources: where each came from, what it says of itself, and its problems."""

from collections.abc import Sequence

from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import ToolKey
from toolsift.ui.shell import Shell
from toolsift.ui.theme import colours
from toolsift.ui.widgets.dialogs import show_page
from toolsift.ui.widgets.plain import escaped
from toolsift.ui.widgets.rich_pane import heading, inked, link, muted, paragraph, strong
from toolsift.wording import plural

_MOST_PROBLEMS = 500


def show_about(shell: Shell, sources: Sequence[Source], title: str) -> None:
    session, parts = shell.session, []
    keys: list[ToolKey] = []
    for source in sources:
        facts = [source.title, source.format, plural(len(source.tools), "tool")]
        parts.append(paragraph(f"{strong(source.name)}&nbsp; {muted(' · '.join(filter(None, facts)))}", above=14))
        parts.append(paragraph(muted(source.location)))
        if source.instructions and len(sources) == 1:
            parts += [heading("Instructions for the model"), paragraph(escaped(source.instructions))]
        problems = session.problems_of(source)
        parts.append(heading(plural(len(problems), "problem")) if problems else paragraph(muted("No problems.")))
        for tool, message in problems[:_MOST_PROBLEMS]:
            sign = inked("⚠ ", colours().warning)
            parts.append(paragraph(sign + (f"{link(tool, str(len(keys)))} " if tool else "") + escaped(message)))
            keys.append(ToolKey(source.name, tool))
        if len(problems) > _MOST_PROBLEMS:
            parts.append(paragraph(muted("`toolsift list` shows the rest.")))

    def go_to(target: str) -> None:
        if session.catalogue.slot(keys[int(target)]) is not None:
            session.set_current(keys[int(target)])

    show_page(shell.window, title, "".join(parts), go_to)
