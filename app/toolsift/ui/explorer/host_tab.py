"""The Host tab: a tool as the host's ranker reads it."""

from collections.abc import Iterator

from toolsift.ranking.fields import FIELDS, approximation, unseen
from toolsift.ranking.profile import FieldName
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import joined, number, plural
from toolsift.ui.widgets.controls import escaped
from toolsift.ui.widgets.rich_pane import (
    heading,
    mark_style,
    muted,
    paragraph,
    styled,
)

_FIDELITIES = {
    "exact": "Toolsift ranks exactly as this host does.",
    "approximate": "Toolsift’s ranking is approximate.",
    "own": "This ranker is Toolsift’s own, and no product uses it.",
    "custom": "This profile is your own.",
}
_MOST_TERMS = 600
_LONGEST_TEXT = 5000
_STEMS_NOTE = "This host cuts the endings off words, so that “issues” matches “issue”."


def host_markup(selection: Selection, slot: int) -> str:
    """What the host makes of the tool on loading it, and what it then searches in each field."""
    profile = selection.profile
    not_seen = joined(unseen(profile), "or") or "inputs inside other inputs"
    parts = [paragraph(escaped(f"What {profile.title or profile.id} searches in this tool. It cannot see {not_seen}."))]
    parts += [paragraph(escaped(fact), above=4) for fact in _loading_facts(selection, slot)]
    if selection.registry.is_searched[slot]:
        if profile.text.stemmer != "none":
            parts.append(paragraph(muted(_STEMS_NOTE), above=4))
        for field in profile.fields:
            parts += _field_markup(selection, slot, field)
    about = " ".join([_FIDELITIES[profile.fidelity], *profile.about])
    parts += [heading("How this host ranks"), paragraph(muted(about))]
    return "".join(parts)


def _loading_facts(selection: Selection, slot: int) -> Iterator[str]:
    profile = selection.profile
    tool = selection.catalogue.tool(slot)
    registration = selection.registry[slot]
    if selection.stage(slot) is Stage.REMOVED:
        yield "A draft removes it, so the host never sees it."
        return
    if registration.why_dropped:
        yield f"Dropped on loading: {registration.why_dropped}."
        return
    if registration.registered_name != tool.name:
        yield f"The host registers it under the name {registration.registered_name}"
    if registration.is_name_shortened:
        yield f"The name is shortened to fit {profile.longest_name} characters."
    if registration.is_up_front:
        yield "Always loaded: it is sent before any search, and no search for words finds it."
    if registration.is_description_cut:
        yield f"The description is cut after {profile.loading.longest_description:,} characters."
    if caveat := approximation(profile, tool):
        yield f"Approximate for this tool. {caveat}"


def _field_markup(selection: Selection, slot: int, field: FieldName) -> list[str]:
    """A host that gives points looks inside words, so its text is shown whole. For any other, the terms are."""
    index = selection.scorer.index
    text = index.text(slot, field)
    title = FIELDS[field].label.capitalize()
    if selection.profile.points:
        body = _text_markup(selection, field, text)
    else:
        terms = index.analyser.terms(text)
        title += f": {plural(len(terms), 'word')}"
        body = _terms_markup(selection, field, terms) if terms else ""
    weight = selection.profile.fields[field]
    if weight != 1:
        title += f", counting {number(weight)}×"
    return [heading(title), paragraph(body)] if body or field == "description" else []


def _text_markup(selection: Selection, field: FieldName, text: str) -> str:
    shown = text[:_LONGEST_TEXT]
    spans = [(start, end, mark_style(series)) for start, end, series in selection.marks(shown, field)]
    return styled(shown, spans) + (muted(" …") if len(text) > len(shown) else "")


def _terms_markup(selection: Selection, field: FieldName, terms: list[str]) -> str:
    """With the prompt's terms marked."""
    prompt_terms = set(selection.query.known_terms)
    pieces = []
    for term in terms[:_MOST_TERMS]:
        if term in prompt_terms:
            series = selection.scorer.series_of(selection.query, field, term)
            pieces.append(f'<span style="{mark_style(series)}">{escaped(term)}</span>')
        else:
            pieces.append(escaped(term))
    ellipsis = " …" if len(terms) > _MOST_TERMS else ""
    return muted(" · ").join(pieces) + muted(ellipsis)
