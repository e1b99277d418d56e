"""A time limit for a call that waits on a socket."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock, Thread

from gamestore.sequences import until


class Watchdog:
    """Shuts down the socket of a call that takes too long, which makes that call fail.

    One thread watches a whole run of calls, since a thread for each would cost as much as a quick query.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.has_fired = False
        self._lock = Lock()
        self._deadline = 0.0
        self._watched: int | None = None
        self._is_awake = False

    @contextmanager
    def watching(self, descriptor: int) -> Iterator[None]:
        with self._lock:
            self.renew()
            self._watched = descriptor
            if not self._is_awake:
                Thread(target=until, args=(self._look,), daemon=True).start()
                self._is_awake = True
        try:
            yield
        finally:
            with self._lock:
                self._watched = None

    def renew(self, *_progress: object) -> None:
        self._deadline = time.monotonic() + self.seconds

    def _look(self) -> bool:
        """True once there is nothing to watch."""
        time.sleep(max(self._deadline - time.monotonic(), 0))
        with self._lock:
            if self._watched is not None and time.monotonic() >= self._deadline:
                self.has_fired = True
                _shut_down(self._watched)
                self._watched = None
            self._is_awake = self._watched is not None
            return not self._is_awake


def _shut_down(descriptor: int) -> None:
    with suppress(OSError), socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as duplicate:
        duplicate.shutdown(socket.SHUT_RDWR)
