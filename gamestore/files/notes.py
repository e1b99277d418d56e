"""Signed notes, as c2sp.org/signed-note specifies them, with Ed25519 keys. `cryptography` is slow to load."""

import re
from base64 import b64decode, b64encode
from hashlib import sha256

from msgspec import Struct

from gamestore.errors import InputError
from gamestore.text import quoted

ED25519 = b"\x01"
SIGNER = re.compile(r"([^\s+]{1,200})\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})")
SIGNATURE = re.compile(r"— ([^\s+]+) ((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)")


class Signature(Struct, frozen=True):
    name: str
    key_id: bytes
    value: bytes

    def __str__(self) -> str:
        return f"— {self.name} {b64encode(self.key_id + self.value).decode()}"


class Signer(Struct, frozen=True):
    """A public key, with the name that it signs under."""

    name: str
    public: bytes

    @property
    def key_id(self) -> bytes:
        return sha256(f"{self.name}\n".encode() + ED25519 + self.public).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.key_id.hex()}+{b64encode(ED25519 + self.public).decode()}"

    def made(self, signature: Signature, text: str) -> bool:
        from cryptography.exceptions import InvalidSignature
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

        if (signature.name, signature.key_id) != (self.name, self.key_id):
            return False
        try:
            Ed25519PublicKey.from_public_bytes(self.public).verify(signature.value, text.encode())
        except InvalidSignature:
            return False
        return True


class PrivateKey:
    def __init__(self, name: str, seed: bytes) -> None:
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.signer = Signer(name, self._key.public_key().public_bytes_raw())

    def sign(self, text: str) -> Signature:
        return Signature(self.signer.name, self.signer.key_id, self._key.sign(text.encode()))


def parse_signer(text: str) -> Signer:
    found = SIGNER.fullmatch(text.strip())
    signer = Signer(found[1], b64decode(found[2])[1:]) if found and found[1].isprintable() else None
    if signer is None or str(signer) != text.strip():
        raise InputError(f"{quoted(text)} is not a public key; copy the whole line from 'gamestore receipts --signer'.")
    return signer


def parse_signature(line: str) -> Signature | None:
    found = SIGNATURE.fullmatch(line)
    if found is None or not line.isprintable():
        return None
    content = b64decode(found[2])
    return Signature(found[1], content[:4], content[4:])
