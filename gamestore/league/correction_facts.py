"""What the journal says of a correction."""

from msgspec import json
from sqlalchemy import Connection

from gamestore.core.records import Record
from gamestore.store import journal
from gamestore.store.facts import CorrectionMade
from gamestore.store.journal import Note


def correction_facts(connection: Connection, record: Record, entry: int | None) -> CorrectionMade:
    """It names a game by the entry for its ending, which came earlier, and carries that game's league."""

    def ending(game: object) -> Note | None:
        ended = journal.ending_in(journal.notes_on(connection, str(game))) if game else None
        return ended if ended and (entry is None or ended.seq < entry) else None

    data = json.decode(record.data, type=dict[str, str | int])
    about, new = ending(data.pop("game", None)), ending(data.pop("replacement", None))
    return CorrectionMade(
        league=about.facts.league if about else None,
        seq=record.seq,
        at=record.at,
        action=record.type,
        data=data,
        entry=about.seq if about else None,
        replacement=new.seq if new else None,
    )
