"""What came of Apply: what was written, what each server says now, and where that differs."""

from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from toolsift.shipping.confirmation import Confirmation
from toolsift.text.wording import shortened
from toolsift.ui.shipping.applying import CodeApplier
from toolsift.ui.widgets.controls import label, set_role, showable
from toolsift.ui.widgets.layouts import card, column
from toolsift.ui.widgets.rich_pane import RichPane, muted, paragraph, strong, word_diff_markup

_LONGEST_SENTENCE = 600
_MOST_DIFFERENCES = 100


class OutcomePane(QWidget):
    """A banner, over the differences if there are any."""

    def __init__(self) -> None:
        super().__init__()
        self.banner = label(role="verdict", wrap=True)
        self.banner.setMargin(6)
        self.banner.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.differences = RichPane("What the server says instead")
        self.has_differences = False
        self._card = card(column(self.differences, margin=8))
        self.setLayout(column(self.banner, (self._card, 1)))

    def show_outcome(self, applier: CodeApplier) -> None:
        if applier.patch is None:
            return
        sentences = [applier.what_was_written, *(shortened(each, _LONGEST_SENTENCE) for each in applier.outcome)]
        self.banner.setText(showable("\n".join(sentences)))
        tone = "-warning" if applier.has_trouble else "-good" if applier.is_confirmed else ""
        set_role(self.banner, f"verdict{tone}")
        differences = (markup for each in applier.confirmations for markup in _differences_markup(each))
        markup = "".join(islice(differences, _MOST_DIFFERENCES))
        self.differences.show_markup(markup)
        self.has_differences = bool(markup)
        self._card.setVisible(self.has_differences)


def _differences_markup(confirmation: Confirmation) -> Iterator[str]:
    for title, differences in (("Drafted: ", confirmation.altered), ("Before: ", confirmation.unexpected)):
        for each in differences:
            if each.served is None:
                body = paragraph(muted("The server no longer lists it."))
            else:
                body = word_diff_markup(each.expected, each.served, (title, "Served: "))
            yield paragraph(strong(each.label), above=8) + body
