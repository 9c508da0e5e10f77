"""Several views behind a row of tabs, on one card."""

from collections.abc import Sequence

from PySide6.QtWidgets import QStackedWidget

from toolsift.ui.widgets.layouts import Part, card, column, row, tabs
from toolsift.ui.widgets.view import View


class TabbedView(View):
    def __init__(self, title: str, pages: Sequence[View], *beside: Part, above: Sequence[Part] = ()) -> None:
        super().__init__(title)
        self.tabs = tabs(title, *(page.title for page in pages))
        self._pages = QStackedWidget()
        for page in pages:
            self._pages.addWidget(page)
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self.setLayout(column(row(self.tabs, None, *beside), *above, (card(column(self._pages, margin=1)), 1)))

    def show_page(self, page: View) -> None:
        self.tabs.setCurrentIndex(self._pages.indexOf(page))
