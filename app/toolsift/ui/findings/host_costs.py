"""Under the table of costs: what each host pays for my tools, and what is paid for beside their definitions."""

from collections.abc import Iterator

from toolsift.audit.costs import Costs, cost_steps
from toolsift.project.auditing import audit_scope
from toolsift.text.wording import joined
from toolsift.ui.context import WindowContext
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.theme import colours
from toolsift.ui.widgets.layouts import column, panel, row
from toolsift.ui.widgets.table import RIGHT, Cell, Grid, Heading
from toolsift.ui.widgets.view import View

_ROWS_SHOWN = 7
_MOST_REPEATS = 50
_HOST_HEADINGS = (
    Heading("Your tools on", "Anthropic API, search on"),
    Heading("Up front", "0,000,000", align=RIGHT, tooltip="Tokens on every turn, before any search"),
    Heading("Per search", align=RIGHT, tooltip="If every place goes to one of your tools of average size"),
    Heading("Up front it sends", share=1),
)
_PART_HEADINGS = (Heading("Instructions, outputs and repeats", share=1), Heading("Tokens", "000,000", align=RIGHT))


class HostCostPane(View):
    """Two small tables, worked out a little at a time while they are in sight."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Cost on each host")
        self._context = context
        self.hosts = Grid("What each host pays for your tools")
        self.parts = Grid("Server instructions, output schemas and repeated parts of schemas")
        self.job = SlicedJob(self)
        self.setLayout(column(panel(column(), "rule"), row((self.hosts, 6), (self.parts, 5), gap=12), gap=0))
        self.setFixedHeight(self.hosts.verticalHeader().defaultSectionSize() * (_ROWS_SHOWN + 1) + 10)
        context.session.contents_changed.connect(self.invalidate)

    def refresh(self) -> None:
        for grid in (self.hosts, self.parts):
            grid.empty.say("Counting…")
        self.job.start(self._steps())

    def _steps(self) -> Iterator[None]:
        costs = yield from cost_steps(audit_scope(self._context.project))
        muted = colours().muted
        hosts = [
            [Cell(each.title), _tokens(each.up_front), _tokens(each.per_search), Cell(each.sends, muted)]
            for each in costs.hosts
        ]
        self.hosts.empty.say("Choose your hosts to see what each pays.")
        self.hosts.show_rows(_HOST_HEADINGS, hosts)
        self.parts.show_rows(_PART_HEADINGS, list(_part_rows(costs)))


def _tokens(count: int | None) -> Cell:
    return Cell("" if count is None else f"{count:,}")


def _part_rows(costs: Costs) -> Iterator[list[Cell]]:
    yield [Cell("Server instructions", tooltip="Not in the tools’ total"), _tokens(costs.instructions)]
    yield [Cell("Output schemas", tooltip="Not in the tools’ total"), _tokens(costs.output_schemas)]
    for repeat in costs.repeats[:_MOST_REPEATS]:
        text = f"{repeat.label}, {repeat.where}"
        tooltip = f"{text}: {joined(tool.name for tool in repeat.copies)}. The figure is for all copies but the first."
        yield [Cell(text, tooltip=tooltip), _tokens(repeat.spare_tokens)]
