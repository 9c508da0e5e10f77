"""The Host tab: a tool as the host indexes it."""

from toolsift.ranking.fields import FIELDS, unseen
from toolsift.ranking.selection import Selection
from toolsift.ui.widgets.plain import escaped
from toolsift.ui.widgets.rich_pane import heading, mark_style, muted, paragraph
from toolsift.wording import joined, number, plural

_MOST_TERMS = 600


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
