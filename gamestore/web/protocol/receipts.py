"""Signed receipts, as a server sends them."""

from msgspec import Struct


class PublicKey(Struct, frozen=True):
    signer: str  # as `name+hash+key`


class Signed(Struct, frozen=True):
    note: str
    signer: str
