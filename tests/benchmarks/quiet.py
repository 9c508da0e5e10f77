"""Qt's offscreen plugin says what it does not support each time a window is laid out."""

import sys

from PySide6.QtCore import qInstallMessageHandler


def silence_offscreen() -> None:
    def handle(kind: object, context: object, message: str) -> None:
        if not message.startswith("This plugin does not support"):
            print(message, file=sys.stderr)

    qInstallMessageHandler(handle)
