"""Replies that are made from a game's whole log. They run on a thread, or for a long log in a worker process."""

from collections.abc import Callable
from functools import cache, partial
from typing import TypeAlias

from msgspec import Struct, json

from gamestore.analysis.review_cache import kept_review
from gamestore.core.records import Record
from gamestore.core.stream import StreamRef
from gamestore.game import Viewer
from gamestore.page.replay_document import replay_document, review_for, valid_part
from gamestore.projections.visibility import Asker
from gamestore.queries import Perspective
from gamestore.server.live_games import LiveGames
from gamestore.writer import Writer

LONGEST_SHORT_LOG = 2_000  # events

Maker: TypeAlias = Callable[[Writer, Perspective], object]


class Reading(Struct, frozen=True):
    """One request, in a form that can be sent to another process."""

    ref: StreamRef
    head: Record  # as far as the server has followed the game
    asker: Asker
    viewer: Viewer
    make: Maker

    def reply(self, writer: Writer) -> bytes:
        made = self.make(writer, Perspective(writer.reload(self.ref, self.head), self.asker, self.viewer))
        return made if isinstance(made, bytes) else json.encode(made)

    def reply_from(self, location: str) -> bytes:
        return self.reply(writer_at(location))


async def reply_to(reading: Reading, live_games: LiveGames, address: str, searches: bool = False) -> bytes:
    if searches or reading.head.seq > LONGEST_SHORT_LOG:
        location = live_games.writer.database.location
        return await live_games.workers.study(address, reading.ref.id, reading.reply_from, location)
    return await live_games.reading.run(reading.reply, live_games.writer)


def position(turn: int, _writer: Writer, game: Perspective) -> object:
    return game.position(turn)


def frames(_writer: Writer, game: Perspective) -> object:
    return tuple(game.frames())


def replay(_writer: Writer, game: Perspective) -> object:
    return replay_document(game.log, game.viewer)


def damaged_replay(location: str, game: str) -> bytes:
    return json.encode(valid_part(writer_at(location), game))


def review(writer: Writer, game: Perspective) -> object:
    return review_for(game.log, game.viewer, partial(kept_review, writer))


def export(form: str, writer: Writer, game: Perspective) -> object:
    return game.export(form, partial(kept_review, writer))


@cache
def writer_at(location: str) -> Writer:
    return Writer(location)
