"""The detail pane's Why and Host tabs, as markup."""

from collections.abc import Iterator, Sequence

from toolsift.advice.diagnosis import Diagnosis, diagnose, leaks
from toolsift.catalogue.tool import Tool
from toolsift.io.json_text import compact
from toolsift.ranking.explanation import Explanation
from toolsift.ranking.fields import FIELDS, approximation, unseen
from toolsift.ranking.rivals import place, rank_in_own_source
from toolsift.ranking.selection import Selection, Stage
from toolsift.ranking.verbs import Verb, verb_of
from toolsift.text.wording import joined, number, plural, shortened
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import escaped
from toolsift.ui.widgets.rich_pane import heading, inked, link, mark_style, muted, paragraph, strong, styled, table

_NO_VERB = (
    "The gate finds no verb in this name, so it never removes the tool and never gives it a bonus. "
    "It splits at “_” only, and tries the first three parts."
)
_LONGEST_MARKED = 20_000
_MOST_TERMS = 600


def why_markup(selection: Selection, slot: int, problems: Sequence[str], suggestions: str, findings: str) -> str:
    tool = selection.catalogue.tool(slot)
    parts = [paragraph(inked(f"⚠ {problem}", colours().warning)) for problem in problems]
    factors: list[str] = []
    if not selection.is_blank:
        diagnosis, explanation = diagnose(selection, slot), selection.explain(slot)
        parts += _outcome(selection, slot, diagnosis)
        notes = "".join(paragraph(inked(note, colours().warning), above=4) for note in diagnosis.notes)
        # For a tool that was lost, the way back matters more than the arithmetic.
        sections = [suggestions, notes, _score_table(explanation)]
        if selection.stage(slot) is not Stage.REMOVED:
            parts += reversed(sections) if selection.stage(slot) is Stage.SENT else sections
            factors = _factors(explanation)
    if selection.fit and verb_of(tool.name).verb is Verb.NEUTRAL:
        parts.append(paragraph(muted(_NO_VERB), above=6))
    if caveat := approximation(selection.profile, tool):
        parts.append(paragraph(muted(f"Approximate for this tool. {caveat}"), above=6))
    parts += [findings] if findings else []
    parts += [heading("Description") if parts else "", paragraph(_description(selection, slot))]
    return "".join([*parts, *factors, *_annotations(tool)])


def _outcome(selection: Selection, slot: int, diagnosis: Diagnosis) -> Iterator[str]:
    catalogue = selection.catalogue
    yield paragraph(escaped(diagnosis.reason))
    if diagnosis.tools_ahead and selection.stage(slot) is not Stage.SENT:
        names = (link(shortened(catalogue.tool(each).name, 36), f"tool:{each}") for each in diagnosis.tools_ahead[-2:])
        yield paragraph(f"{muted('Last places:')} {', '.join(names)}")
    own, own_slot = rank_in_own_source(selection, slot)
    if place(own, own_slot) != place(selection, slot):
        yield paragraph(muted(f"With {catalogue.tool(slot).source} alone: {place(own, own_slot)}."))


def _description(selection: Selection, slot: int) -> str:
    text, scheme = selection.catalogue.tool(slot).description, colours()
    leaked = set(leaks(selection, slot))
    warning = f"background-color: {scheme.bad_tint.name()}; color: {scheme.bad.name()}; font-style: italic"
    spans = [
        (start, end, warning if (start, end) in leaked else mark_style(series))
        for start, end, series in selection.marks(text[:_LONGEST_MARKED], "description")
    ]
    return styled(text, spans) or muted("It has no description.")


def _annotations(tool: Tool) -> Iterator[str]:
    labels = ({"title": tool.title} if tool.title else {}) | dict(tool.annotations or {})
    if labels:
        yield heading("Title and annotations")
        yield paragraph("<br>".join(f"{muted(key)}&nbsp; {escaped(compact(value))}" for key, value in labels.items()))


def _score_table(explanation: Explanation) -> str:
    rows = []
    for part in explanation.children:
        detail = (" ".join(child.label for child in part.children) or "no match") if part.operator == "sum" else ""
        rows.append([f"{_swatched(part)}&nbsp; {muted(detail)}", escaped(number(part.value, signed=True))])
    return table([*rows, [strong("Score"), strong(number(explanation.value))]])


def _factors(explanation: Explanation) -> list[str]:
    """Apart from the score's table, where they would push all but the first parts out of sight."""
    rows = []
    for part in explanation.children:
        if part.operator == "product":
            rows.append([_swatched(part), escaped(number(part.value, signed=True))])
            rows += [
                [
                    f'<div style="margin-left: 14px">{muted(each.label)}</div>',
                    muted(f"{'×' if at else ''}{number(each.value)}"),
                ]
                for at, each in enumerate(part.children)
            ]
    return [heading("How the parts are worked out"), table(rows)] if rows else []


def _swatched(part: Explanation) -> str:
    return f"{inked('■', colours().series(part.series or 0))} {escaped(part.label)}"


def host_markup(selection: Selection, slot: int) -> str:
    profile, index, query = selection.profile, selection.scorer.index, selection.query
    tool, known = selection.catalogue.tool(slot), set(query.known_terms)
    parts = [
        paragraph(
            escaped(f"As {profile.id} sees it. It cannot see {joined(unseen(profile), 'or') or 'nested inputs'}.")
        )
    ]
    for field, weight in profile.fields.items():
        terms = index.analyser.terms(index.text(tool, field))
        if terms or field == "description":
            shown = [
                f'<span style="{mark_style(selection.scorer.series_of(query, field, term))}">{escaped(term)}</span>'
                if term in known
                else escaped(term)
                for term in terms[:_MOST_TERMS]
            ]
            weighed = f", weight {number(weight)}" if weight != 1 else ""
            parts.append(heading(f"{FIELDS[field].label.capitalize()}: {plural(len(terms), 'term')}{weighed}"))
            parts.append(paragraph(muted(" · ").join(shown) + muted(" …" if len(terms) > _MOST_TERMS else "")))
    about = f"{profile.fidelity_label[0].upper()}{profile.fidelity_label[1:]}. {' '.join(profile.about)}"
    return "".join([*parts, heading("This host"), paragraph(muted(about))])
