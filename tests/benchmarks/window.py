"""From a keystroke to the painted window, in repaints of a plain reference table."""

import tempfile
from collections.abc import Callable, Iterator

from PySide6.QtCore import QAbstractTableModel, QSettings, Qt
from PySide6.QtWidgets import QApplication, QTableView

from tests.benchmarks.measure import Row, large_catalogue, median_of, median_over, prompts
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.launch import Launch
from toolsift.ranking.profiles import load_profile
from toolsift.ui.application import application
from toolsift.ui.settings import Settings
from toolsift.ui.window import MainWindow

_DISPLAY = Qt.ItemDataRole.DisplayRole


class _ShortTexts(QAbstractTableModel):
    def rowCount(self, parent=None):
        return 1000

    def columnCount(self, parent=None):
        return 8

    def data(self, index, role=_DISPLAY):
        return f"cell {index.row()} {index.column()}" if role == _DISPLAY else None


def reference_repaint() -> float:
    table, model = QTableView(), _ShortTexts()
    table.setModel(model)
    table.horizontalHeader().setDefaultSectionSize(152)
    table.resize(1280, 720)
    table.show()
    QApplication.processEvents()
    time = median_of(table.viewport().repaint, 60)
    table.close()
    return time


def _painted(change: Callable[[str], object]) -> Callable[[str], None]:
    def run(text: str) -> None:
        change(text)
        # Twice: a layout that runs in the first pass asks for its painting in the second.
        QApplication.processEvents()
        QApplication.processEvents()

    return run


def run() -> Iterator[Row]:
    application()
    catalogue, reference = large_catalogue(), reference_repaint()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat))
        window = MainWindow(Launch(DraftedCatalogue(catalogue), load_profile("verb-gate")), settings)
        window.show()
        typed = "search the inbox for unread mail"
        for what, change, texts in (
            ("a new prompt", window.prompt_bar.prompt.setPlainText, prompts()),
            ("a key in the draft", window.explorer.editor.description.draft.insertPlainText, typed),
            ("a key in the filter", window.explorer.table.filter.setText, [typed[:at] for at in range(1, 11)]),
        ):
            ours = median_over(_painted(change), texts, rounds=3)
            yield Row(
                f"{what}, painted, {len(catalogue):,} tools", ours, "reference repaint", reference, times_as_long=3
            )
        window.close_without_asking()
