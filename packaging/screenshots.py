"""Takes the manual's screenshots, of the samples alone. Run it with `dev.py screenshots`."""

import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest

from toolsift.launch import Launch
from toolsift.ranking.profiles import DEFAULT_PROFILE, load_profile
from toolsift.ui.application import application
from toolsift.ui.settings import Settings
from toolsift.ui.window import MainWindow

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"


def save(window: MainWindow, name: str) -> None:
    QTest.qWait(300)
    window.grab().save(str(IMAGES / f"{name}.png"))


def take_all(window: MainWindow) -> None:
    catalogue, draft = window.session.catalogue, window.explorer.editor.description.draft
    window.session.set_current(catalogue.key(catalogue.find("MAIL_FETCH_EMAILS")))
    draft.setFocus()
    QTest.keyClicks(draft, "Search the inbox by sender, subject or date. ")
    save(window, "explorer")


def main() -> None:
    application()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat))
        window = MainWindow(Launch(None, load_profile(DEFAULT_PROFILE)), settings)
        window.appearance.choose("light")
        window.show()
        take_all(window)
        window.close_without_asking()


if __name__ == "__main__":
    main()
