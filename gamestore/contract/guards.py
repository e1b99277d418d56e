"""Code that users supply runs inside our maps, which would take its `StopIteration` for the end of their items."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from operator import attrgetter
from typing import Any, ParamSpec, TypeVar

from msgspec.structs import asdict, replace

from gamestore.game import AnyGame, Encoding, Game, Move, Options, Scoring, Wording
from gamestore.sequences import each, keyed

P = ParamSpec("P")
T = TypeVar("T")


def guarded(function: Callable[P, T], name: str) -> Callable[P, T]:
    """The function, with its `StopIteration` raised as a `RuntimeError`, as a generator's is."""

    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return function(*arguments, **keywords)
        except StopIteration as stop:
            raise RuntimeError(f"{name} raised StopIteration") from stop

    return call


@cache
def guarded_game(game: AnyGame) -> AnyGame:
    """The game, with every function in it guarded."""
    answer = guarded(attrgetter("answer"), f"The answer of a move in {game.name}")
    fields = _guarded_fields(game.name, asdict(game))
    fields["moves"] = partial(_with_answers_tried, fields["moves"], answer)
    fields["for_options"] = partial(_guarded_variant, fields["for_options"])
    return replace(game, **fields)


def _guarded_variant(for_options: Callable[[Options], AnyGame | None], options: Options) -> AnyGame | None:
    variant = for_options(options)
    return variant and guarded_game(variant)


def _guarded_fields(owner: str, fields: Mapping[str, Any]) -> dict[str, Any]:
    return keyed(lambda field: _guarded_part(f"{owner}.{field}", fields[field]), fields)


def _guarded_part(name: str, part: Any) -> Any:
    match part:
        case Game():
            return guarded_game(part)
        case Wording() | Scoring() | Encoding():
            return replace(part, **_guarded_fields(name, asdict(part)))
        case Mapping():
            return _guarded_fields(name, part)
        case tuple():
            return tuple(map(partial(_guarded_part, name), part))
        case _:
            return guarded(part, name) if callable(part) and not isinstance(part, type) else part


def _with_answers_tried(
    moves: Callable[[Any, int], tuple[Move, ...]], answer: Callable[[Move], str], state: Any, seat: int
) -> tuple[Move, ...]:
    """`answer` is on the game's own classes, which are not ours to change. It is pure, so one trial is enough."""
    found = moves(state, seat)
    each(answer, found)
    return found
