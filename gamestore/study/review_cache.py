"""A review is worked out once, and kept as a projection. A longer game pays only for its new choices.

A command stores it in the `reviews` table. A server reads those, and keeps its own in memory.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import chain
from typing import NamedTuple, TypeAlias

from more_itertools import split_into
from msgspec import Struct, json

from gamestore.contract.plugins import edition
from gamestore.errors import StoreError
from gamestore.play.audit import AuditedLog
from gamestore.sequences import each, indexed, picked
from gamestore.store.repository import Repository
from gamestore.store.writer import Writer
from gamestore.study import review_rows
from gamestore.study.choices import ONE_CORE, Effort, PlayedMove, Ranking, judged, played_moves
from gamestore.study.review import Review, summed_up
from gamestore.study.review_rows import KeptReview

Rankings: TypeAlias = Mapping[int, Ranking]  # by the number of the move's event

MOST_REMEMBERED = 200  # seats
_remembered: dict[tuple[str, int], KeptReview] = {}  # by a game's id and a seat


class Seating(NamedTuple):
    """A game, and the seats in it to review."""

    log: AuditedLog
    seats: Collection[int]


class _Work(Struct, frozen=True):
    seating: Seating
    made: tuple[PlayedMove, ...]
    known: Rankings

    @property
    def missing(self) -> tuple[PlayedMove, ...]:
        return tuple(filter(lambda made: _seq(made) not in self.known, self.made))


def kept_review(writer: Writer, log: AuditedLog, seats: Collection[int], effort: Effort = ONE_CORE) -> Review:
    return kept_reviews(writer, (Seating(log, seats),), effort)[0]


def remembered_review(repository: Repository, log: AuditedLog, seats: Collection[int]) -> Review:
    """For a server, where looking never writes. What it works out stays in this process's memory."""
    work = _work(repository, Seating(log, seats))
    rankings = _completed(work, judged(work.missing, ONE_CORE))
    if len(_remembered) > MOST_REMEMBERED:
        _remembered.clear()
    _remembered.update(indexed(lambda kept: (log.ref.id, kept.seat), _rows(work, rankings)))
    return _review(work, rankings)


def kept_reviews(writer: Writer, seatings: Iterable[Seating], effort: Effort = ONE_CORE) -> tuple[Review, ...]:
    """Several games share one set of workers, and one progress bar. Each is kept as soon as it is done."""
    works = tuple(map(partial(_work, writer), seatings))
    fresh = judged(tuple(chain.from_iterable(map(lambda work: work.missing, works))), effort)
    # The last share, which is empty, lets the workers and the progress bar end.
    shares = split_into(fresh, (*map(lambda work: len(work.missing), works), None))

    def finished(share: Iterable[Ranking], work: _Work) -> Review:
        rankings = _completed(work, share)
        if rows := _rows(work, rankings):
            with suppress(StoreError), writer.writing() as connection:  # a read-only database still gets its review
                each(partial(review_rows.put, connection), rows)
        return _review(work, rankings)

    return tuple(map(finished, shares, works))


def _seq(made: PlayedMove) -> int:
    return made.transition.seq


def _work(repository: Repository, seating: Seating) -> _Work:
    made = played_moves(*seating)
    remembered = filter(None, map(lambda seat: _remembered.get((seating.log.ref.id, seat)), seating.seats))
    sound = filter(partial(_is_sound, seating.log), (*_stored(repository, seating), *remembered))
    by_seat = map(lambda kept: json.decode(kept.rankings, type=dict[int, Ranking]), sound)
    return _Work(seating, made, dict(chain.from_iterable(map(dict.items, by_seat))))


def _stored(repository: Repository, seating: Seating) -> Sequence[KeptReview]:
    with suppress(StoreError), repository.database.connection() as connection:  # a lost cache costs only time
        return review_rows.stored(connection, seating.log.ref.key, seating.seats)
    return ()


def _completed(work: _Work, fresh: Iterable[Ranking]) -> Rankings:
    return {**work.known, **dict(zip(map(_seq, work.missing), fresh, strict=True))}


def _review(work: _Work, rankings: Rankings) -> Review:
    return summed_up(*work.seating, work.made, picked(rankings, map(_seq, work.made)))


def _rows(work: _Work, rankings: Rankings) -> tuple[KeptReview, ...]:
    changed = sorted(set(map(lambda made: made.move.seat, work.missing)))
    return tuple(map(partial(_row, work, rankings), changed))


def _row(work: _Work, rankings: Rankings, seat: int) -> KeptReview:
    log, seqs = work.seating.log, tuple(map(_seq, filter(lambda made: made.move.seat == seat, work.made)))
    text = json.encode(dict(zip(seqs, picked(rankings, seqs), strict=True))).decode()
    return KeptReview(log.ref.key, seat, seqs[-1], _seal(log, seqs[-1], text), text)


def _is_sound(log: AuditedLog, kept: KeptReview) -> bool:
    is_readable = isinstance(kept.seq, int) and isinstance(kept.rankings, str)  # SQLite lets any value in
    return is_readable and 0 < kept.seq <= len(log.records) and kept.seal == _seal(log, kept.seq, kept.rankings)


def _seal(log: AuditedLog, seq: int, rankings: str) -> bytes:
    """Another expert, another history up to `seq`, or a damaged row gives another seal."""
    expert, history = edition(log.position.game.name).encode(), log.records[seq - 1].hash
    return sha256(expert + history + rankings.encode(errors="replace")).digest()
