"""The public facts that `list` and `stats` need. The store caches them, and audit checks the cache."""

from itertools import compress
from typing import Literal

from msgspec import Struct

from gamestore.game import Names, OptionValue
from gamestore.history.position import Status
from gamestore.history.referee import waiting_for
from gamestore.history.table import Table

LABELS = ("seeded", "stacked", "forked", "simulated", "imported", "hinted")


class Summary(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    game: str
    status: Status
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

    @property
    def rated(self) -> bool:
        return self.status == "finished" and not self.labels


class Filter(Struct, frozen=True, kw_only=True):
    """Which games to list."""

    game: str | None = None
    status: Status | None = None
    player: str | None = None
    simulated: bool = False  # whether to include simulated games
    limit: int = 50


def summary(table: Table) -> Summary:
    position = table.position
    outcome = position.outcome
    return Summary(
        id=table.entry.id,
        name=table.entry.name,
        game=position.game.name,
        status=position.status,
        labels=labels(table),
        seats=position.created.seats,
        options=position.created.options,
        turn=outcome.turns,
        scores=outcome.scores,
        best=position.game.best,
        winners=position.winners,
        waiting_for=waiting_for(position),
        events=table.last.seq,
        created_at=table.created_at,
        updated_at=table.last.at,
    )


def labels(table: Table) -> tuple[str, ...]:
    """Everything that sets a game apart from a fair one played here without help."""
    created = table.position.created
    how_dealt = (created.seeded, created.stacked, created.parent is not None)
    return tuple(compress(LABELS, (*how_dealt, created.simulated, table.entry.imported, table.position.hinted)))
