import pytest
from PySide6.QtWidgets import QApplication, QLabel

from tests.support import catalogue_of

TOOLS = catalogue_of(**{f"mail_{letter}": "Reads mail." for letter in "abcdef"})


def test_the_number_of_tools_sent_comes_first_and_is_ready_to_type(open_window):
    author = open_window(TOOLS, "mail", "hermes")
    author.press("Ctrl+I")
    panel = QApplication.activePopupWidget()
    assert panel.focusWidget().accessibleName() == "Tools sent"
    author.type(panel.focusWidget(), "2")
    assert len(author.project.selection.sent) == 2
    panel.close()


@pytest.mark.parametrize("host", ["verb-gate", "sift"])
def test_the_controls_line_up_and_the_panel_fits_a_small_window(open_window, host):
    author = open_window(TOOLS, "mail", host)
    author.window.resize(1024, 640)
    author.press("Ctrl+I")
    QApplication.processEvents()
    panel = QApplication.activePopupWidget()
    assert len({control.x() for control in panel.controls.values()}) == 1
    assert panel.height() < 640
    assert [each.text() for each in panel.findChildren(QLabel) if each.width() < each.sizeHint().width()] == []
    panel.close()
