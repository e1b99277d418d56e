"""The public facts that `list` and `stats` need. The store caches them, and audit checks the cache."""

from itertools import repeat
from operator import contains
from typing import Literal, TypeAlias

from msgspec import Struct

from gamestore.core.stream import StreamRef
from gamestore.game import Names, OptionValue
from gamestore.play.game_stream import GameStream, is_imported
from gamestore.play.names import search_key
from gamestore.play.position import Status
from gamestore.play.referee import waiting_for

ListedStatus: TypeAlias = Literal[Status, "damaged", "unsupported"]
WantedStatus: TypeAlias = Literal[Status, "damaged"]


class Summary(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    game: str
    status: ListedStatus
    labels: tuple[str, ...]
    seats: Names
    options: dict[str, OptionValue]
    turn: int
    scores: tuple[int, ...]
    best: Literal["most", "fewest"]
    winners: tuple[int, ...]
    waiting_for: tuple[int, ...]
    events: int
    created_at: str
    updated_at: str
    rules_version: int = 1
    played_on: str | None = None  # a reported game's date
    league: str | None = None
    no_hints: bool = False
    unlisted: bool = False
    hinted_seats: tuple[int, ...] = ()
    absent_seats: tuple[int, ...] = ()  # the timer or a stand-in made at least half of their moves

    def is_aided(self, seat: int) -> bool:
        """By a hint, the turn timer or a stand-in."""
        return seat in self.hinted_seats or seat in self.absent_seats

    def rank(self, seat: int) -> int:
        """Tied seats share the better place."""
        return sorted(self.scores, reverse=self.best == "most").index(self.scores[seat - 1]) + 1

    def win(self, seat: int) -> float:
        """A tied win is shared out."""
        return 1 / len(self.winners) if seat in self.winners else 0.0

    def mentions(self, text: str) -> bool:
        """Whether the text is part of its name, kind or league, or of a player's name."""
        names = map(search_key, (self.name, self.game, self.league or "", *self.seats))
        return any(map(contains, names, repeat(search_key(text))))


class Filter(Struct, frozen=True, kw_only=True):
    """Which games to list."""

    game: str | None = None
    status: WantedStatus | None = None
    player: str | None = None
    league: str | None = None
    search: str | None = None  # part of a name, whatever its case and accents
    simulated: bool = False  # whether to include simulated games
    limit: int = 50


def summarise(stream: GameStream) -> Summary:
    position = stream.state
    outcome = position.outcome
    return Summary(
        id=stream.ref.id,
        name=stream.ref.name,
        game=position.game.name,
        status=position.status,
        labels=labels(stream),
        seats=position.created.seats,
        options=position.created.options,
        league=position.created.league,
        no_hints=position.created.no_hints,
        hinted_seats=position.hinted,
        absent_seats=position.attendance.absent if position.attendance else (),
        turn=outcome.turns,
        scores=outcome.scores,
        best=position.game.best,
        winners=position.winners,
        waiting_for=waiting_for(position),
        events=stream.last.seq,
        created_at=stream.created_at,
        updated_at=stream.last.at,
        rules_version=position.game.rules_version,
        played_on=position.created.played_on,
        unlisted=position.created.unlisted,
    )


def blank_summary(ref: StreamRef, game: str, status: ListedStatus) -> Summary:
    """Keeps a game in the lists when nothing more can be read of it."""
    return Summary(
        id=ref.id,
        name=ref.name,
        game=game,
        status=status,
        labels=(),
        seats=(),
        options={},
        turn=0,
        scores=(),
        best="fewest",
        winners=(),
        waiting_for=(),
        events=0,
        created_at="",
        updated_at="",
    )


def labels(stream: GameStream) -> tuple[str, ...]:
    """Everything that sets a game apart from a fair one played here without help."""
    position, created = stream.state, stream.state.created
    holds = {
        "seeded": created.seeded,
        "stacked": created.stacked,
        "forked": created.parent,
        "simulated": created.simulated,
        "imported": is_imported(stream.ref),
        "hinted": position.hinted,
        "taken-back": position.taken_back,
        "reported": created.played_on,
        "unattended": position.is_unattended,
    }
    return tuple(filter(holds.get, holds))
