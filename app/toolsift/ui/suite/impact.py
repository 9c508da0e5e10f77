"""Beside the draft: the cases that the drafts fix, break and move, each a click from its explanation."""

from PySide6.QtCore import QUrl

from toolsift.suite.verdict import EFFECTS
from toolsift.text.wording import shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.suite.results import EFFECT_SIGNS, effect_colour, effects_markup
from toolsift.ui.widgets.rich_pane import RichPane, coloured, link, muted

_MOST_NAMED = 40


class Impact(RichPane):
    """The verdict in a few lines. It is hidden while there are no cases."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Cases that the drafts fix and break")
        self._context = context
        self.anchorClicked.connect(self._follow)
        context.checks.suite.finished.connect(self.refresh)
        context.appearance.changed.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        verdict = self._context.checks.suite.verdict
        self.setVisible(verdict is not None)
        if verdict is None:
            return
        lines = [effects_markup(verdict), muted(verdict.passes_text)] if verdict.by_host else [muted(verdict.summary)]
        moved = [(effect, at) for effect in EFFECTS for at in verdict.cases_that_are(effect)]
        for effect, at in moved[:_MOST_NAMED]:
            sign = coloured(f"{EFFECT_SIGNS[effect]} ", effect_colour(effect))
            lines.append(sign + link(shortened(verdict.cases[at].prompt, 56), str(at)))
        self.setFixedHeight(self.fontMetrics().lineSpacing() * (3 if moved else 2) + 6)
        self.show_markup("<br>".join(lines), keep_scroll=True)

    def _follow(self, target: QUrl) -> None:
        if verdict := self._context.checks.suite.verdict:
            at = int(target.toString())
            self._context.show_case(verdict.telling_host(at), at)
