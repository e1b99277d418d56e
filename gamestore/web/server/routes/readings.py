"""Reads of a whole log, or of every game. They run on a thread, or when they are large in a worker process."""

from collections.abc import Callable
from functools import cache, partial
from typing import TypeAlias, TypeVar

from msgspec import Struct, json

from gamestore.core.records import Record
from gamestore.core.stream import StreamRef
from gamestore.features import open_writer
from gamestore.game import Viewer
from gamestore.history.perspective import Perspective
from gamestore.league import voids
from gamestore.play.views.visibility import Asker
from gamestore.store import lookup
from gamestore.store.writer import Writer
from gamestore.study.review_cache import remembered_review
from gamestore.web.page.exporting import in_format
from gamestore.web.page.replay_document import replay_document, review_for, valid_part
from gamestore.web.server.live.live_games import LiveGames

T = TypeVar("T")

LONGEST_SHORT_LOG = 2_000  # events
MOST_GAMES_ON_A_THREAD = 500

Maker: TypeAlias = Callable[[Writer, Perspective], object]


class Reading(Struct, frozen=True):
    """One request, in a form that can be sent to another process."""

    ref: StreamRef
    head: Record  # as far as the server has followed the game
    asker: Asker
    viewer: Viewer
    make: Maker

    def reply(self, writer: Writer) -> bytes:
        log = writer.reload(self.ref, self.head)
        made = self.make(writer, Perspective(log, self.asker, self.viewer, voids.reason_for(writer.database, self.ref)))
        return made if isinstance(made, bytes) else json.encode(made)


async def reply_to(reading: Reading, live_games: LiveGames, address: str, searches: bool = False) -> bytes:
    if searches or reading.head.seq > LONGEST_SHORT_LOG:
        return await in_a_worker(live_games, address, reading.ref.id, reading.reply)
    return await live_games.reading.run(reading.reply, live_games.writer)


async def over_all_games(live_games: LiveGames, address: str, subject: str, work: Callable[[Writer], T]) -> T:
    if len(await live_games.query(lookup.numbers)) > MOST_GAMES_ON_A_THREAD:
        return await in_a_worker(live_games, address, subject, work)
    return await live_games.scanning.run(work, live_games.writer)


async def in_a_worker(live_games: LiveGames, address: str, subject: str, work: Callable[[Writer], T]) -> T:
    return await live_games.workers.study(address, subject, _on_database, live_games.writer.database.location, work)


def position(turn: int, _writer: Writer, game: Perspective) -> object:
    return game.position(turn)


def frames(_writer: Writer, game: Perspective) -> object:
    return tuple(game.frames())


def replay(_writer: Writer, game: Perspective) -> object:
    return replay_document(game.log, game.viewer, game.void_reason)


def damaged_replay(game: str, writer: Writer) -> bytes:
    return json.encode(valid_part(writer, game))


def review(writer: Writer, game: Perspective) -> object:
    return review_for(game.log, game.viewer, partial(remembered_review, writer))


def export(form: str, writer: Writer, game: Perspective) -> object:
    return in_format(game, form, partial(remembered_review, writer))


def _on_database(location: str, work: Callable[[Writer], T]) -> T:
    return work(_writer_at(location))


@cache
def _writer_at(location: str) -> Writer:
    return open_writer(location)
