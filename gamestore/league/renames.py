"""What each renamed player is called now, as a table, so that a few names can be looked up without a fold."""

import re
from collections.abc import Iterable, Mapping
from itertools import filterfalse

from more_itertools import chunked, flatten
from rpds import HashTrieMap
from sqlalchemy import Connection, bindparam, delete, insert, select

from gamestore.core.audit import Fault
from gamestore.core.projection import Projection
from gamestore.core.stream import Stream
from gamestore.league.rules import CORRECTIONS, Corrections
from gamestore.play.names import player_key
from gamestore.sequences import each, keyed
from gamestore.store.projections import SqlProjection, out_of_step
from gamestore.store.schema import renames
from gamestore.store.sql import statements

KEYS_A_QUERY = 500
UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # no stored name has one, and a database may refuse the question
ADD = insert(renames)
REMOVE = delete(renames).where(renames.c.player_key == bindparam("player_key"))


def of_players(connection: Connection, names: Iterable[str]) -> Corrections:
    """As much of the corrections as says what these names count as."""

    def rows(keys: list[str]) -> Iterable[tuple[str, str]]:
        return map(tuple, connection.execute(select(renames).where(renames.c.player_key.in_(keys))))

    keys = set(map(player_key, filterfalse(UNSTORABLE.search, names)))
    return Corrections(renames=HashTrieMap(dict(flatten(map(rows, chunked(keys, KEYS_A_QUERY))))))


def _update(connection: Connection, corrections: Stream[Corrections], _since: int) -> None:
    stored, derived = _stored(connection), _derived(corrections.state)
    each(lambda row: statements.run(connection, REMOVE, row[0]), stored - derived)
    statements.insert(connection, ADD, derived - stored)


def _check(connection: Connection, corrections: Stream[Corrections]) -> Fault | None:
    is_right = _stored(connection) == _derived(corrections.state)
    return None if is_right else out_of_step("the names that the corrections give")


def _stored(connection: Connection) -> set[tuple[str, str]]:
    return set(map(tuple, connection.execute(select(renames))))


def _derived(corrections: Corrections) -> set[tuple[str, str]]:
    names = dict(corrections.renames.items())
    last = _ends(keyed(lambda key: player_key(names[key]), names))
    return set(map(lambda key: (key, names[last[key]]), names))


def _ends(leads_to: Mapping[str, str]) -> Mapping[str, str]:
    """Each pass doubles the stride, since following every chain by itself would take the square of its length."""
    further = keyed(lambda key: leads_to[leads_to[key]], leads_to)
    return leads_to if further == leads_to else _ends(further)


RENAMES: SqlProjection = Projection(
    version=3, category=CORRECTIONS.name, tables=(renames.name,), update=_update, check=_check
)
