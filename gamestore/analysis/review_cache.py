"""A review is worked out once, and kept as a projection. A longer game pays only for its new choices."""

import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from itertools import chain, islice, repeat
from pathlib import Path
from typing import NamedTuple, TypeAlias

from msgspec import Struct, json

from gamestore import appraising
from gamestore.analysis import choices
from gamestore.analysis.choices import ONE_CORE, Effort, Faced, Ranking, choices_faced, judged
from gamestore.analysis.review import Review, summed_up
from gamestore.errors import StoreError
from gamestore.game import AnyGame
from gamestore.gameplay.audit import AuditedLog
from gamestore.store.caches import reviews
from gamestore.store.caches.reviews import KeptReview
from gamestore.writer import Writer

Rankings: TypeAlias = Mapping[int, Ranking]  # by the number of the move's event


class Seating(NamedTuple):
    """A game, and the seats in it to review."""

    log: AuditedLog
    seats: Collection[int]


class _Work(Struct, frozen=True):
    seating: Seating
    faced: tuple[Faced, ...]
    known: Rankings

    @property
    def missing(self) -> tuple[Faced, ...]:
        return tuple(filter(lambda faced: _seq(faced) not in self.known, self.faced))


def kept_review(writer: Writer, log: AuditedLog, seats: Collection[int], effort: Effort = ONE_CORE) -> Review:
    return kept_reviews(writer, (Seating(log, seats),), effort)[0]


def kept_reviews(writer: Writer, seatings: Iterable[Seating], effort: Effort = ONE_CORE) -> tuple[Review, ...]:
    """Several games share one set of workers, and one progress bar. Each is kept as soon as it is done."""
    works = tuple(map(partial(_work, writer), seatings))
    fresh = judged(tuple(chain.from_iterable(map(lambda work: work.missing, works))), effort)

    def finished(work: _Work) -> Review:
        missing = work.missing
        rankings = {**work.known, **dict(zip(map(_seq, missing), islice(fresh, len(missing)), strict=True))}
        _keep(writer, work, rankings)
        return summed_up(*work.seating, work.faced, map(rankings.__getitem__, map(_seq, work.faced)))

    done = tuple(map(finished, works))
    next(fresh, None)  # lets the workers and the progress bar end
    return done


@cache
def expert_digest(game: AnyGame) -> bytes:
    """Of the files that decide a judgement, so that nobody has to remember to raise a version number."""
    author = sys.modules[getattr(game.appraise, "func", game.appraise).__module__]
    own = Path(str(author.__file__))
    package = own.parent.rglob("*") if author.__package__ else (own,)
    files = {*package, *Path(appraising.__file__).parent.glob("*.py"), Path(choices.__file__)}
    sources = filter(lambda file: file.is_file() and file.suffix != ".pyc", sorted(files))
    return sha256(b"".join(map(lambda file: sha256(file.read_bytes()).digest(), sources))).digest()


def _seq(faced: Faced) -> int:
    return faced.transition.seq


def _work(writer: Writer, seating: Seating) -> _Work:
    faced = choices_faced(*seating)
    sound = filter(partial(_is_sound, seating.log), _stored(writer, seating))
    by_seat = map(lambda kept: json.decode(kept.rankings, type=dict[int, Ranking]), sound)
    return _Work(seating, faced, dict(chain.from_iterable(map(dict.items, by_seat))))


def _stored(writer: Writer, seating: Seating) -> Sequence[KeptReview]:
    with suppress(StoreError), writer.database.connection() as connection:  # a lost cache costs only time
        return reviews.stored(connection, seating.log.ref.number, seating.seats)
    return ()


def _keep(writer: Writer, work: _Work, rankings: Rankings) -> None:
    changed = sorted(set(map(lambda faced: faced.move.seat, work.missing)))
    if changed:
        with suppress(StoreError):  # a read-only database still gets its review
            writer.keep_reviews(tuple(map(_row, repeat(work), repeat(rankings), changed)))


def _row(work: _Work, rankings: Rankings, seat: int) -> KeptReview:
    log, seqs = work.seating.log, tuple(map(_seq, filter(lambda faced: faced.move.seat == seat, work.faced)))
    text = json.encode(dict(zip(seqs, map(rankings.__getitem__, seqs), strict=True))).decode()
    return KeptReview(log.ref.number, seat, seqs[-1], _seal(log, seqs[-1], text), text)


def _is_sound(log: AuditedLog, kept: KeptReview) -> bool:
    is_readable = isinstance(kept.seq, int) and isinstance(kept.rankings, str)  # SQLite lets any value in
    return is_readable and 0 < kept.seq <= len(log.records) and kept.seal == _seal(log, kept.seq, kept.rankings)


def _seal(log: AuditedLog, seq: int, rankings: str) -> bytes:
    """Another expert, another history up to `seq`, or a damaged row gives another seal."""
    history = log.records[seq - 1].hash
    return sha256(expert_digest(log.position.game) + history + rankings.encode(errors="replace")).digest()
