"""Which renames touch some players. A rename belongs to the whole database, and the others are not theirs to see."""

from collections.abc import Collection, Iterable
from itertools import chain, pairwise

from more_itertools import first, iterate, map_reduce

from gamestore.league.events import PlayerRenamed, RenameEnded
from gamestore.play.names import player_key
from gamestore.store.facts import CorrectionMade

RENAMES = (PlayerRenamed.type, RenameEnded.type)


def touching(names: Collection[str], corrections: Iterable[CorrectionMade]) -> tuple[CorrectionMade, ...]:
    """Those that lead on from one of these names, and those that may change how one is spelled."""
    renames = tuple(filter(lambda made: made.action in RENAMES, corrections))
    spellings = map_reduce(chain(names, map(_new, renames)), player_key, reducefunc=set)
    respelling = tuple(filter(lambda made: len(spellings[player_key(_new(made))]) > 1, renames))

    def from_any(keys: frozenset[str]) -> tuple[CorrectionMade, ...]:
        return tuple(filter(lambda made: player_key(_old(made)) in keys, renames))

    def widened(keys: frozenset[str]) -> frozenset[str]:
        into = filter(lambda made: player_key(_new(made)) in keys, respelling)
        return keys.union(map(player_key, chain(map(_new, from_any(keys)), map(_old, into))))

    steps = pairwise(iterate(widened, frozenset(map(player_key, names))))
    return from_any(first(filter(lambda step: step[0] == step[1], steps))[0])


def _old(made: CorrectionMade) -> str:
    return str(made.data.get("old") or made.data.get("name"))


def _new(made: CorrectionMade) -> str:
    return str(made.data.get("new") or made.data.get("name"))
