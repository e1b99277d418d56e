"""A stored game, as far as one reader has followed it."""

from msgspec import Struct
from msgspec.structs import replace

from gamestore.game import Event, Names
from gamestore.history.names import distinct
from gamestore.history.opening import Opening
from gamestore.history.position import Position, initial
from gamestore.history.records import ORIGIN, Record, chained
from gamestore.history.referee import settled


class Entry(Struct, frozen=True):
    """How one database knows a game. The log knows nothing of `number` or `imported`."""

    number: int  # 0 until it is stored
    id: str
    name: str
    imported: bool = False


class Table(Struct, frozen=True):
    entry: Entry
    position: Position
    created_at: str
    last: Record

    @property
    def names(self) -> Names:
        return distinct(self.position.created.seats)

    @property
    def ended(self) -> bool:
        return self.position.status != "playing"


class Change(Struct, frozen=True):
    """The events that take a table from `before` to `after`."""

    before: Table
    events: tuple[Event, ...]
    after: Table

    def then(self, later: "Change") -> "Change":
        return Change(self.before, self.events + later.events, later.after)


class Draft(Struct, frozen=True):
    """A change that is ready to store, with every record that the store lacks."""

    change: Change
    records: tuple[Record, ...]

    def then(self, later: "Draft") -> "Draft":
        return Draft(self.change.then(later.change), self.records + later.records)


def unchanged(table: Table) -> Change:
    return Change(table, (), table)


def draft(table: Table, events: tuple[Event, ...], at: str) -> Draft:
    """These events and all that follows from them."""
    played = settled(table.position, events)
    records = chained(table.last, played.events, at)
    after = replace(table, position=played.position, last=records[-1] if records else table.last)
    return Draft(Change(table, played.events, after), records)


def first_draft(opening: Opening, events: tuple[Event, ...], at: str) -> Draft:
    """A new game, with any events that were played before it was stored."""
    created = opening.created
    first_records = chained(ORIGIN, (created, opening.kept), at)
    rest = draft(Table(Entry(0, created.id, created.name), initial(opening), at, first_records[-1]), events, at)
    return Draft(rest.change, first_records + rest.records)


def spare_name(name: str, game_id: str) -> str:
    """For an imported game whose own name is taken."""
    return f"{name}-{game_id}"
