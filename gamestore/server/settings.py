"""How a server is set up."""

from ipaddress import IPv4Address, IPv6Address, ip_address

from msgspec import Struct


class Settings(Struct, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    port: int = 8000
    public_url: str | None = None  # where players reach it, such as through a proxy
    key: str | None = None  # for creating games
    max_connections: int = 4096
    rate: int = 100

    @property
    def is_private(self) -> bool:
        """Whether only this machine can reach it."""
        return is_loopback(self.host) and self.public_url is None


def as_address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = as_address(host)
    return address.is_loopback if address else host == "localhost"
