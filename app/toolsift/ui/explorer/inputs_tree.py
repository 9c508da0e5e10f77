"""A tool's inputs as a tree, filled in as it is opened."""

from collections.abc import Iterable
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from toolsift.catalogue.schema import SchemaInput, inputs_of
from toolsift.catalogue.tool import Schema
from toolsift.ui.theme import bold, colours
from toolsift.ui.widgets.controls import escaped, showable, tooltip
from toolsift.ui.widgets.layouts import column, panel
from toolsift.ui.widgets.rich_pane import RichPane, muted, paragraph

_INPUT = Qt.ItemDataRole.UserRole


class InputsTree(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(14)
        self.tree.setAccessibleName("Inputs")
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.about = RichPane("About the input")
        self.setLayout(column((self.tree, 3), panel(column(), "rule"), (self.about, 2), gap=4))
        self._schema: Schema | None = None
        self.tree.itemExpanded.connect(self._fill)
        self.tree.currentItemChanged.connect(self._describe)

    def show_schema(self, schema: Schema) -> None:
        if schema is self._schema:
            return
        self._schema = schema
        self.tree.clear()
        self.tree.addTopLevelItems(self._items(inputs_of(schema)))
        if first := self.tree.topLevelItem(0):
            self.tree.setCurrentItem(first)
        else:
            self.about.show_markup(muted("It takes no inputs."))

    def _items(self, inputs: Iterable[SchemaInput]) -> list[QTreeWidgetItem]:
        items = []
        for each in inputs:
            item = QTreeWidgetItem([showable(each.name), showable(each.type + (", required" if each.required else ""))])
            item.setData(0, _INPUT, each)
            item.setForeground(1, colours().muted)
            for at in (0, 1):
                item.setToolTip(at, tooltip(item.text(at)))
            if each.required:
                item.setFont(0, bold(self.font()))
            if list(islice(each.children(), 1)):
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            items.append(item)
        return items

    def _fill(self, item: QTreeWidgetItem) -> None:
        if not item.childCount():
            item.addChildren(self._items(item.data(0, _INPUT).children()))

    def _describe(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            each: SchemaInput = item.data(0, _INPUT)
            description = paragraph(escaped(each.description) or muted("It has no description."))
            self.about.show_markup(description + paragraph(muted("; ".join(each.constraints))))
