"""What someone is shown so that they can check a league's season. It has nothing of any other league."""

from typing import Annotated, Literal, NamedTuple, Self

from msgspec import Meta, Struct, json

from gamestore.core.records import Record, canonical
from gamestore.league.standings import StandingsRow
from gamestore.store.facts import Ending, Facts
from gamestore.store.journal import decoded


class Seal(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    tag: str
    commitment: str


class Entry(Struct, frozen=True, gc=False, omit_defaults=True):
    """An entry of the journal, with its salt and facts if it is opened."""

    seq: int
    at: str
    type: str
    data: Seal
    hash: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
    salt: str | None = None
    facts: str | None = None  # the very text that was hashed

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls(record.seq, record.at, record.type, json.decode(record.data, type=Seal), record.hash.hex())

    @property
    def record(self) -> Record:
        return Record(self.seq, self.at, self.type, canonical(self.data), bytes.fromhex(self.hash))


class Opened(NamedTuple):
    seq: int
    facts: Facts


class SeasonProof(Struct, frozen=True, kw_only=True):
    season: Literal[1]  # the version of this format
    league: str
    key: str  # which tags the league's entries
    signer: str = ""  # the database's public key
    head: str = ""  # its signed note for the journal's last entry
    standings: tuple[StandingsRow, ...]  # as the database has them
    journal: tuple[Entry, ...]  # all of it, or an entry could be left out

    @property
    def opened(self) -> tuple[Opened, ...]:
        """Those that can be read. Only an audit says whether they are true."""

        def read(entry: Entry) -> Opened | None:
            facts = decoded(entry.facts) if entry.facts else None
            return Opened(entry.seq, facts) if facts else None

        return tuple(filter(None, map(read, self.journal)))

    @property
    def endings(self) -> dict[int, Ending]:
        """By entry."""
        ended = map(lambda one: (one.seq, one.facts) if isinstance(one.facts, Ending) else None, self.opened)
        return dict(filter(None, ended))

    @property
    def listed_ids(self) -> tuple[str, ...]:
        return tuple(filter(None, map(lambda game: game.id, self.endings.values())))
