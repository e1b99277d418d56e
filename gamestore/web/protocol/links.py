"""Invite links. The token is in the fragment, which no browser sends and so no access log holds."""

import hmac
import re
import secrets
import unicodedata
from hashlib import sha256
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import ClassVar, Self

from msgspec import Struct

from gamestore.errors import InputError

LINK = re.compile(
    r"(?P<server>(?i:https?)://[^\x00-\x20\x7f-\x9f#?]+)/(?P<place>[gt])/(?P<id>[0-9a-f]{16})/?"
    r"(?:\?[^#]*)?(?:#(?P<token>[\w-]*))?",
    re.ASCII,
)
WRAPPING = " \t\r\n\xa0<>()[]'\"`“”„‘’«».,;:!?*。"  # noqa: RUF001  what mail, chat and cmd.exe leave around a link
LABEL_END = re.compile(r"[<|]|\]\(")  # a link may come twice, as its own label: `LINK<LINK>` or `[LINK](LINK)`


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
        found = LINK.fullmatch(_as_sent(text))
        is_ours = found and found["place"] == cls.place
        if not found or not is_ours:
            return None
        scheme, rest = found["server"].split(":", 1)  # a phone may have given it a capital
        return cls(f"{scheme.lower()}:{rest}", found["id"], found["token"] or None)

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


def _as_sent(text: str) -> str:
    """Without what mail and chat do to a link. Two different links give nothing, so that neither is guessed at."""
    visible = "".join(filter(lambda character: unicodedata.category(character) != "Cf", text))
    parts = LABEL_END.split(visible.replace("%23", "#"))
    copies = set(map(lambda part: part.strip(WRAPPING), parts)) - {""}
    return copies.pop() if len(copies) == 1 else ""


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
