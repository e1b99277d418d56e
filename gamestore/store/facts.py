"""What the journal's entries commit to. A league's members may be shown these, so none has an unlisted game's id."""

from typing import Literal, Self, TypeAlias

from msgspec import Struct

from gamestore.game import Names
from gamestore.play.views.summary import Summary


class _Facts(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    league: str | None = None  # whose key tags the entry


class Ending(_Facts, frozen=True, kw_only=True, tag="game_ended"):
    """All that standings need of a game, with the hash that pins its log."""

    id: str | None = None  # a listed game's
    events: int
    head: str
    day: str
    game: str
    status: str
    labels: tuple[str, ...]  # these say whether it is rated
    seats: Names
    scores: tuple[int, ...]
    best: Literal["most", "fewest"]
    winners: tuple[int, ...]
    hinted_seats: tuple[int, ...] = ()
    absent_seats: tuple[int, ...] = ()

    @classmethod
    def of(cls, game: Summary, head: bytes, day: str) -> Self:
        return cls(
            league=game.league,
            id=None if game.unlisted else game.id,
            events=game.events,
            head=head.hex(),
            day=game.played_on or day,
            game=game.game,
            status=game.status,
            labels=game.labels,
            seats=game.seats,
            scores=game.scores,
            best=game.best,
            winners=game.winners,
            hinted_seats=game.hinted_seats,
            absent_seats=game.absent_seats,
        )


class Import(_Facts, frozen=True, kw_only=True, tag="game_imported"):
    """It is in no league, since the hash of a running game would give away a hidden card."""

    events: int
    head: str
    source: str


class Transfer(_Facts, frozen=True, kw_only=True, tag="game_transferred"):
    """A game came with its league, whose proof says how it was played. So unlike an import, it can be rated."""

    events: int
    head: str
    source: str


class CorrectionMade(_Facts, frozen=True, kw_only=True, tag="correction_made"):
    """A correction. It holds the event's fields and not its hash, from which a neighbour could be guessed."""

    seq: int  # among the corrections
    at: str
    action: str
    data: dict[str, str | int]  # without the id of any game
    entry: int | None = None  # the ending of the game that it is about
    replacement: int | None = None  # the ending of the game that takes its place


Facts: TypeAlias = Ending | Import | Transfer | CorrectionMade
