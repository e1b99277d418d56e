"""One game may be kept in several places, under other names and ids. What makes them the same is their history."""

from typing import TypeAlias

from msgspec.structs import replace

from gamestore.core.records import canonical
from gamestore.gameplay.audit import AuditedLog

History: TypeAlias = tuple[tuple[str, str], ...]


def history(log: AuditedLog) -> History:
    """Each event's type and data, without the game's id and name, and without the times."""
    created = replace(log.position.created, id="", name="")
    return (created.type, canonical(created)), *map(lambda record: (record.type, record.data), log.records[1:])
