"""Invite links. The token is in the fragment, which no browser sends and so no access log holds."""

import re
import secrets
from hashlib import sha256
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Self

from msgspec import Struct

from gamestore.errors import InputError

HOST = 0  # the seat under which the host's token is kept
LINK = re.compile(
    r"(?P<server>https?://[^\s#?]+)/g/(?P<id>[0-9a-f]{16})/?(?:\?[^#]*)?(?:#(?P<token>[\w-]*))?", re.ASCII
)


class Link(Struct, frozen=True):
    server: str
    id: str
    token: str | None = None

    def __str__(self) -> str:
        return f"{self.server}/g/{self.id}" + (f"#{self.token}" if self.token else "")

    @classmethod
    def parse(cls, text: str) -> Self:
        found = LINK.fullmatch(text.strip().strip("<>'\""))  # cmd.exe passes single quotes on
        if found is None:
            raise InputError("That is not a game's link; one looks like http://HOST/g/ID#TOKEN, and needs quotes.")
        return cls(found["server"], found["id"], found["token"] or None)


def as_address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = as_address(host)
    return address.is_loopback if address else host == "localhost"


def new_token() -> str:
    return secrets.token_hex(20)


def digest(token: str) -> bytes:
    """A token has 160 random bits, so a fast hash is enough."""
    return sha256(token.encode(errors="replace")).digest()
