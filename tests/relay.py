"""A TCP relay on loopback that can be a bad network. It knows no protocol, so it goes before any server."""

import socket
import threading
import time
from contextlib import suppress


class Relay:
    """Listens on `port`, and passes bytes to and from the target's port."""

    def __init__(self, target_port):
        self.delay = 0  # seconds, for each read in each direction
        self._target = ("127.0.0.1", target_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._lock = threading.Lock()
        self._sockets = []
        self._muted = set()
        self._is_silent = self._is_refusing = False

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.cut()
        _hang_up(self._listener)
        for one in (self._listener, *self._sockets):
            one.close()

    def link(self, link):
        """The same link or database URL, through the relay."""
        return link.replace(f":{self._target[1]}/", f":{self.port}/", 1)

    def cut(self):
        """Closes every connection, and each new one until `restore`."""
        with self._lock:
            self._is_refusing = True
            for one in self._sockets:
                _hang_up(one)

    def silence(self):
        """Every connection, and each new one until `restore`, stays open and never carries anything again."""
        with self._lock:
            self._is_silent = True
            self._muted.update(self._sockets)

    def restore(self):
        """New connections work again. Silenced ones stay silent, as after a change of network."""
        with self._lock:
            self._is_silent = self._is_refusing = False

    def _accept(self):
        with suppress(OSError):
            while True:
                self._join(self._listener.accept()[0])

    def _join(self, near):
        with self._lock:
            try:
                if self._is_refusing:
                    raise ConnectionRefusedError
                far = socket.create_connection(self._target)
            except OSError:
                near.close()
                return
            self._sockets += near, far
            if self._is_silent:
                self._muted.update((near, far))
            for source, sink in ((near, far), (far, near)):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=self._carry, args=(source, sink), daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                time.sleep(self.delay)
                if source not in self._muted:
                    sink.sendall(data)
        if source not in self._muted:
            _hang_up(sink)


def _hang_up(one):
    with suppress(OSError):
        one.shutdown(socket.SHUT_RDWR)
