"""A signed receipt is a database's word for a history. Its holder can prove to anyone that the word was given."""

import re
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.journal import JOURNAL
from gamestore.core.receipts import Receipt
from gamestore.errors import InputError
from gamestore.files.notes import PrivateKey, Signature, Signer, parse_signature
from gamestore.play.creation import ID

HEADING = "gamestore receipt v1"
MOST_SIGNATURES = 16
_PLACE = r"([1-9][0-9]{0,8}) ([0-9a-f]{64})\n"
NOTE = re.compile(
    rf"{HEADING}\n({ID.pattern}|{JOURNAL}) {_PLACE}(?:entry {_PLACE})?(imported\n)?\n?((?:.+\n){{1,{MOST_SIGNATURES}}})"
)


class SignedReceipt(Struct, frozen=True):
    receipt: Receipt
    entry: Receipt | None = None  # the journal, up to this game's ending
    imported: bool = False  # the signer holds the game, but did not see all of it played
    signatures: tuple[Signature, ...] = ()

    @property
    def text(self) -> str:
        """What is signed."""
        entry = f"entry {self.entry.events} {self.entry.head}\n" if self.entry else ""
        return f"{HEADING}\n{self.receipt}\n{entry}" + "imported\n" * self.imported

    @property
    def promises(self) -> tuple[Receipt, ...]:
        return (self.receipt, self.entry) if self.entry else (self.receipt,)

    def __str__(self) -> str:
        return "\n".join((self.text, *map(str, self.signatures), ""))

    def signed_with(self, key: PrivateKey) -> Self:
        return replace(self, signatures=(*self.signatures, key.sign(self.text)))

    def names(self, signer: Signer) -> bool:
        """Whether it claims to be by this key."""
        return any(map(lambda signature: signature.key_id == signer.key_id, self.signatures))

    def is_by(self, signer: Signer) -> bool:
        return any(map(lambda signature: signer.made(signature, self.text), self.signatures))


def parse_signed(note: str) -> SignedReceipt:
    """Only its form is checked. The blank line may have been lost, since it is not signed."""
    found = NOTE.fullmatch(note)
    signatures = tuple(map(parse_signature, found[7].split("\n")[:-1])) if found else ()
    if found is None or None in signatures:
        raise InputError("this signed receipt is not whole; copy it again in UTF-8, from its heading to its signature.")
    stream, events, head, entry, entry_head, imported, _ = found.groups()
    place = Receipt(JOURNAL, int(entry), entry_head) if entry else None
    return SignedReceipt(Receipt(stream, int(events), head), place, bool(imported), tuple(filter(None, signatures)))
