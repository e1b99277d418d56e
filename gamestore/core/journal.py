"""A journal is one more stream, which puts what happens in all the others in one order.

It is made to be published. An entry shows its kind, and hides its facts behind a salted hash, so that even facts with
few possible values cannot be guessed. Whoever is given the facts and the salt can check them.
"""

import hmac
from functools import cache
from hashlib import sha256
from typing import cast

from msgspec import defstruct

from gamestore.core.decider import Decider
from gamestore.core.event import Event
from gamestore.core.stream import Category

JOURNAL = "journal"  # its category and its id


class JournalEntry(Event, frozen=True):
    tag: str  # by which the holder of a key picks out the entries that were made with it
    commitment: str


def entry(kind: str, seq: int, facts: str, salt: str, key: str | None) -> JournalEntry:
    """Without a key, the tag is made with the salt, and looks like any other."""
    return _event_class(kind)(tag(key or salt, seq), sha256(f"{salt}\n{facts}".encode()).hexdigest())


def tag(key: str, seq: int) -> str:
    return hmac.digest(key.encode(), str(seq).encode(), "sha256").hex()[:32]


def journal_of(*kinds: str) -> Category[None]:
    """It has no state and no rules: any of these kinds may come next."""
    events = tuple(map(_event_class, kinds))
    return Category(JOURNAL, Decider(events=events, evolve=lambda *_: None, check=lambda *_: None), None)


@cache
def _event_class(kind: str) -> type[JournalEntry]:
    return cast(type[JournalEntry], defstruct(kind, (), bases=(JournalEntry,), namespace={"type": kind}))
