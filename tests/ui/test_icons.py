import re
import sys
from pathlib import Path

import toolsift.ui
from toolsift.ui.review.presentation import Presentation
from toolsift.ui.widgets.icons import icon

SOURCE = "".join(path.read_text(encoding="utf-8") for path in Path(toolsift.ui.__file__).parent.rglob("*.py"))
NAMED = re.findall(r'\bicon(?: ?= ?|\(|_button\(\s*)"([a-z-]+)"', SOURCE)


def test_each_icon_that_is_named_has_a_picture_of_its_own_and_qtawesome_is_not_imported(qapp):
    images = {name: icon(name).pixmap(16).toImage() for name in NAMED}
    pictures = {bytes(image.constBits()) for image in images.values()}
    assert len(pictures) == len(images) > 20
    assert "qtawesome" not in sys.modules


def test_an_icon_grows_with_a_presentations_text(open_window):
    author = open_window()
    author.type(author.draft, "Searches. ", at="start")
    show = Presentation(author.window, author.window.context)
    show.resize(1920, 1080)
    show.show()
    leave = author.button("Leave", show)
    assert leave.icon().actualSize(leave.iconSize()).height() == leave.font().pixelSize() > 24
    show.close()
