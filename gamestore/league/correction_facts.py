"""What the journal says of a correction."""

from msgspec import json
from sqlalchemy import Connection

from gamestore.core.records import Record
from gamestore.store import journal
from gamestore.store.facts import CorrectionMade


def correction_facts(connection: Connection, record: Record, entry: int | None) -> CorrectionMade:
    """It names a game by the entry for its ending, which came earlier, and carries that game's league."""
    data = json.decode(record.data, type=dict[str, str])
    ended = journal.ending_in(journal.notes_on(connection, data.pop("game", "")))
    about = ended if ended and (entry is None or ended.seq < entry) else None
    league, ending = (about.facts.league, about.seq) if about else (None, None)
    return CorrectionMade(league=league, seq=record.seq, at=record.at, action=record.type, data=data, entry=ending)
