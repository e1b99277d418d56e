"""The corrections that touch a league, as its players are told of them. No game's id is in them."""

from collections.abc import Callable, Collection
from functools import partial

from more_itertools import first
from sqlalchemy import Connection

from gamestore.league.events import GameReplaced, GameRestored, GameVoided, PlayerRenamed, RenameEnded
from gamestore.league.rename_reach import touching
from gamestore.league.rules import CORRECTIONS_ID
from gamestore.league.season import ToldCorrection
from gamestore.play.names import name_key
from gamestore.store import journal
from gamestore.store.facts import CorrectionMade, Ending, Facts
from gamestore.store.journal import Note
from gamestore.text import listed, printable

MOST_TOLD = 200
SENTENCES = {
    GameVoided.type: "{game} is void.",
    GameRestored.type: "{game} counts again.",
    GameReplaced.type: "{game} is replaced by a mended one.",
    PlayerRenamed.type: "{old} counts as {new}.",
    RenameEnded.type: "From here on, {name} is another player.",
}


def told(facts_at: Callable[[int], Facts | None], made: CorrectionMade) -> ToldCorrection:
    about = facts_at(made.entry) if made.entry else None
    game = f"The game of {listed(about.seats)} on {about.day}" if isinstance(about, Ending) else "A game"
    effect = SENTENCES[made.action].format_map({**made.data, "game": game})
    reason, by = str(made.data.get("reason", "")), str(made.data.get("by", ""))
    return ToldCorrection(date=made.at[:10], type=made.action, effect=printable(effect), reason=reason, by=by)


def notes_touching(connection: Connection, league: str, names: Collection[str]) -> tuple[Note, ...]:
    """The corrections to its games, and the renames of those who sat at them."""
    notes = journal.notes_on(connection, CORRECTIONS_ID)
    renames = set(map(lambda made: made.seq, touching(names, filter(None, map(_correction, notes)))))

    def touches(note: Note) -> bool:
        made = _correction(note)
        return made is not None and (made.seq in renames or name_key(made.league or "") == name_key(league))

    return tuple(filter(touches, notes))


def latest(connection: Connection, league: str, names: Collection[str]) -> tuple[ToldCorrection, ...]:
    """Newest first."""

    def facts_at(seq: int) -> Facts | None:
        note = first(journal.notes_between(connection, seq - 1, seq), None)
        return note.facts if note else None

    notes = notes_touching(connection, league, names)[::-1][:MOST_TOLD]
    return tuple(map(partial(told, facts_at), filter(None, map(_correction, notes))))


def _correction(note: Note) -> CorrectionMade | None:
    return note.facts if isinstance(note.facts, CorrectionMade) and note.facts.action in SENTENCES else None
