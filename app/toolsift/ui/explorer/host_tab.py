"""The Host tab: a tool as the host's ranker reads it."""

from collections.abc import Sequence

from toolsift.ranking.fields import FIELDS, unseen
from toolsift.ranking.profile import FieldName
from toolsift.ranking.selection import Selection
from toolsift.text.wording import joined, number, plural
from toolsift.ui.widgets.controls import escaped
from toolsift.ui.widgets.rich_pane import (
    heading,
    mark_style,
    muted,
    paragraph,
)

_MOST_TERMS = 600


def host_markup(selection: Selection, slot: int) -> str:
    """The terms that the host indexes in each field."""
    profile = selection.profile
    index = selection.scorer.index
    tool = selection.catalogue.tool(slot)
    not_seen = joined(unseen(profile), "or") or "nested inputs"
    parts = [paragraph(escaped(f"As {profile.id} sees it. It cannot see {not_seen}."))]
    for field, weight in profile.fields.items():
        terms = index.analyser.terms(index.text(tool, field))
        if terms or field == "description":
            title = f"{FIELDS[field].label.capitalize()}: {plural(len(terms), 'term')}"
            if weight != 1:
                title += f", weight {number(weight)}"
            parts += [heading(title), paragraph(_terms_markup(selection, field, terms))]
    fidelity = profile.fidelity_label
    about = f"{fidelity[0].upper()}{fidelity[1:]}. {' '.join(profile.about)}"
    parts += [heading("This host"), paragraph(muted(about))]
    return "".join(parts)


def _terms_markup(selection: Selection, field: FieldName, terms: Sequence[str]) -> str:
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
