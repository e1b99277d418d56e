"""How a server is set up."""

from msgspec import Struct

from gamestore.web.protocol.links import is_loopback


class Settings(Struct, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    port: int = 8000
    public_url: str | None = None  # where players reach it, such as through a proxy
    network_host: str | None = None  # this machine's address, when it listens on all of them
    key: str | None = None  # for creating games
    max_connections: int = 4096
    rate: int = 100

    @property
    def is_private(self) -> bool:
        """Whether only this machine can reach it."""
        return is_loopback(self.host) and self.public_url is None
