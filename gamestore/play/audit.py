"""Auditing a game: its opening says which rules apply, and the rest is held to them."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.audit import Fault, audit_stream, damaged, is_chained
from gamestore.core.cycle import fold
from gamestore.core.decider import Events
from gamestore.core.records import Record, Tail, decoded, decoders
from gamestore.core.stream import Stream, StreamRef
from gamestore.errors import UnsupportedError
from gamestore.play.creation import OPENING, Opening
from gamestore.play.game_stream import GameStream, game_ref, opened, unopened
from gamestore.play.position import Position
from gamestore.play.support import why_unsupported
from gamestore.text import shortened


class AuditedLog(Struct, frozen=True):
    """The records of a game that pass the audit, and the stream that they lead to."""

    records: Sequence[Record]
    stream: GameStream

    @property
    def ref(self) -> StreamRef:
        return self.stream.ref

    @property
    def position(self) -> Position:
        return self.stream.state

    @property
    def opening(self) -> Opening:
        return Opening(self.position.created, self.position.kept)

    @property
    def events(self) -> Events:
        """Those after the opening."""
        rest = self.records[2:]
        return decoded(self.stream.decider.events, Tail.of(rest)) if rest else ()


class Audit(Struct, frozen=True):
    log: AuditedLog | None  # the valid prefix; None when even the opening is bad
    fault: Fault | None
    unsupported: str | None = None  # why a log whose chain holds cannot be read here

    def or_raise(self, game: str) -> AuditedLog:
        if self.unsupported:
            raise UnsupportedError(f"{game} is unsupported: {self.unsupported}")
        if self.fault or self.log is None:
            raise damaged(game, self.fault)
        return self.log


def audit(records: Sequence[Record], ref: StreamRef | None = None) -> Audit:
    """Check a whole log. `ref` is how a database knows it; a log from a file has none."""
    start = audit_stream(unopened(ref or game_ref("", "")), records[:2])
    if start.valid.last.seq < 2:
        missing = Fault(len(records) + 1, OPENING.expects(start.valid.state), "the end of the log")
        unsupported = why_unsupported(records[0]) if records and is_chained(records) else None
        return Audit(None, start.fault or missing, unsupported)
    try:
        return _audit_play(start.valid, records, ref)
    except MemoryError:
        raise
    except Exception as error:  # a fault in one package's rules must not end the audit of every other game
        if not is_chained(records):
            return Audit(None, Fault(None, "an unbroken chain", "a broken one"))
        return Audit(None, None, f"its rules fail with {shortened(repr(error), 200)}; upgrade the game's package.")


def _audit_play(opening: Stream[Events], records: Sequence[Record], ref: StreamRef | None) -> Audit:
    game = opened(opening)
    named = replace(game, ref=ref or game_ref(game.state.created.id, game.state.created.name))
    rest = audit_stream(named, records[2:])
    if rest.unsupported and records[rest.valid.last.seq].type not in decoders(OPENING.events):
        return Audit(None, None, rest.unsupported)
    return Audit(AuditedLog(records[: rest.valid.last.seq], rest.valid), rest.fault)


def audit_again(records: Sequence[Record], ref: StreamRef, head: Record) -> Audit:
    """For a log that has passed as far as `head`. A whole chain that ends there has not changed, so a fold will do."""
    if not records or records[-1] != head or not is_chained(records):
        return audit(records, ref)
    start = opened(audit_stream(unopened(ref), records[:2]).valid)
    state = fold(start, AuditedLog(records, start).events)
    return Audit(AuditedLog(records, replace(start, state=state, last=head)), None)
