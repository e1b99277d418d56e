"""Invite links. The token is in the fragment, which no browser sends and so no access log holds."""

import hmac
import re
import secrets
from hashlib import sha256
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import ClassVar, Self

from msgspec import Struct

from gamestore.errors import InputError

HOST = 0  # the seat under which the host's token is kept
LINK = re.compile(
    r"(?P<server>https?://[^\s#?]+)/(?P<place>[gt])/(?P<id>[0-9a-f]{16})/?(?:\?[^#]*)?(?:#(?P<token>[\w-]*))?", re.ASCII
)
WRAPPING = " \t\r\n<>()[]'\"“”‘’«».,;:!?*"  # noqa: RUF001  what mail, chat and cmd.exe leave around a link


class Link(Struct, frozen=True):
    """To a game."""

    place: ClassVar[str] = "g"
    looks_like: ClassVar[str] = "a game's link; one looks like http://HOST/g/ID#TOKEN"

    server: str
    id: str
    token: str | None = None

    def __str__(self) -> str:
        return f"{self.server}/{self.place}/{self.id}" + (f"#{self.token}" if self.token else "")

    @classmethod
    def find(cls, text: str) -> Self | None:
        found = LINK.fullmatch(text.strip(WRAPPING))
        is_ours = found and found["place"] == cls.place
        return cls(found["server"], found["id"], found["token"] or None) if found and is_ours else None

    @classmethod
    def parse(cls, text: str) -> Self:
        link = cls.find(text)
        if link is None:
            raise InputError(f"That is not {cls.looks_like}, and needs quotes.")
        return link


class TableLink(Link, frozen=True):
    """To a gathering. Only the host's has a token."""

    place = "t"
    looks_like = "a table's link; one looks like http://HOST/t/ID"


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


def derived(secret: str, purpose: str) -> str:
    """A token that only the secret's holder can make, and can make again."""
    return hmac.new(secret.encode(), purpose.encode(errors="replace"), sha256).hexdigest()[:40]


def derived_id(secret: str, purpose: str) -> str:
    return derived(secret, f"{purpose} id")[:16]


def hex_digest(token: str) -> str:
    return digest(token).hex()


def digest(token: str) -> bytes:
    """A token has 160 random bits, so a fast hash is enough."""
    return sha256(token.encode(errors="replace")).digest()
