"""What every stream is made of."""

from typing import ClassVar

from msgspec import Struct


class Event(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """A fact. `type` is its stored name, and a field at its default is not stored."""

    type: ClassVar[str]
