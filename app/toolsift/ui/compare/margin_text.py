"""Two tools side by side, with the words that make up the margin between them."""

from toolsift.ranking.selection import Selection
from toolsift.ranking.standing import alone, margin, place
from toolsift.ui.theme import colours
from toolsift.ui.widgets.plain import escaped
from toolsift.ui.widgets.rich_pane import inked, muted, strong, table
from toolsift.wording import number


def margin_markup(selection: Selection, first: int, second: int) -> str:
    pair, scheme = (first, second), colours()
    rows = [[muted(f"Under {selection.profile.id}"), *map(muted, ("First", "Second", "Margin"))]]
    rows.append(["Among all tools", *(escaped(place(selection, slot)) for slot in pair), ""])
    if len(selection.catalogue.base.sources) > 1:
        rows.append(["In its own source alone", *(escaped(place(*alone(selection, slot))) for slot in pair), ""])
    scores = [float(selection.scores[slot]) for slot in pair]
    rows.append([strong("Score"), *(strong(number(score)) for score in scores), _lead(*scores)])
    for each in margin(selection, first, second):
        values = (escaped(number(value)) if value else muted("–") for value in (each.first, each.second))
        rows.append(
            [f"{inked('■', scheme.series(each.series))} {escaped(each.label)}", *values, _lead(each.first, each.second)]
        )
    return table(rows, width=76)


def _lead(first: float, second: float) -> str:
    if first == second:
        return muted("0")
    return inked(number(first - second, signed=True), colours().good if first > second else colours().bad)
