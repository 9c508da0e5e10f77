"""Ends the window in good order when the system or the terminal says to stop."""

import contextlib
import signal
import socket
import threading
from collections.abc import Callable, Iterator

from PySide6.QtCore import QSocketNotifier


@contextlib.contextmanager
def on_stop_signal(stop: Callable[[int], None]) -> Iterator[None]:
    """Python runs a handler only when it next runs at all, so the signal also wakes Qt through a socket."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]

        def take() -> None:
            if (number := reader.recv(1)[0]) in numbers:
                stop(number)

        notifier.activated.connect(take)
        earlier_socket = signal.set_wakeup_fd(writer.fileno())
        earlier = {number: signal.signal(number, lambda *_: None) for number in numbers}
        try:
            yield
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(earlier_socket)
            for number, handler in earlier.items():
                signal.signal(number, handler)
