"""The Why tab: what became of a tool, the parts of its score, and its text with the matches marked."""

from collections.abc import Sequence

from toolsift.jsontext import compact
from toolsift.ranking.explanation import Explanation
from toolsift.ranking.selection import Selection, Stage
from toolsift.ranking.verbs import Verb, verb_of
from toolsift.ranking.verdict import verdict
from toolsift.ui.theme import colours
from toolsift.ui.widgets.plain import escaped
from toolsift.ui.widgets.rich_pane import heading, inked, marked, muted, paragraph, strong
from toolsift.wording import number

_NO_VERB = (
    "The gate finds no verb in this name, so it never removes the tool and never gives it a bonus. "
    "It splits at “_” only, and tries the first three parts."
)


def why_markup(selection: Selection, slot: int, problems: Sequence[str]) -> str:
    tool, parts = selection.catalogue.tool(slot), []
    parts += [paragraph(inked(f"⚠ {problem}", colours().warning)) for problem in problems]
    if not selection.is_blank:
        parts.append(paragraph(escaped(verdict(selection, slot))))
        if selection.stage(slot) is not Stage.REMOVED:
            parts.append(_score_table(selection.explain(slot)))
    if selection.fit and verb_of(tool.name).verb is Verb.NEUTRAL:
        parts.append(paragraph(muted(_NO_VERB), above=6))
    description = marked(tool.description, selection.marks(tool.description, "description"))
    parts += [heading("Description") if parts else "", paragraph(description or muted("It has no description."))]
    labels = {"title": tool.title} if tool.title else {}
    if labels := labels | dict(tool.annotations or {}):
        parts.append(heading("Title and annotations"))
        parts.append(paragraph("<br>".join(f"{muted(key)}&nbsp; {escaped(compact(labels[key]))}" for key in labels)))
    return "".join(parts)


def _score_table(explanation: Explanation) -> str:
    rows = [
        _line(
            inked("■", colours().series(part.series or 0)),
            f"{escaped(part.label)}&nbsp; {muted(_detail(part))}",
            escaped(number(part.value, signed=True)),
        )
        for part in explanation.children
    ]
    rows.append(_line("", strong("Score"), strong(number(explanation.value))))
    return f'<table width="100%" cellspacing="0" cellpadding="1">{"".join(rows)}</table>'


def _detail(part: Explanation) -> str:
    return " ".join(child.label for child in part.children) or "no match"


def _line(swatch: str, text: str, value: str) -> str:
    return f'<tr><td width="16">{swatch}</td><td>{text}</td><td align="right" width="44">{value}</td></tr>'
