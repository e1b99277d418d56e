"""The write side that the command line and the library share: a decision, and then the built-in bots' answers to it.

It works on any event store, so a game in memory goes the same way as one in a database.
"""

from difflib import get_close_matches
from functools import reduce

from gamestore.core.cycle import EventStore, execute
from gamestore.core.stream import Change, unchanged
from gamestore.errors import InputError, StaleError
from gamestore.game import AnyGame, Names
from gamestore.play.bots import lineup, run_bots
from gamestore.play.decisions import Answer, open_moves
from gamestore.play.game_stream import GameChange, GameStream
from gamestore.play.names import BOT, as_bot, is_bot
from gamestore.play.referee import question_id
from gamestore.sequences import each
from gamestore.text import listed, quoted


def with_bots(store: EventStore, change: GameChange) -> GameChange:
    """The change, run on to the next choice that is not a built-in bot's."""
    return reduce(Change.then, run_bots(store, change.after, lineup(change.after.state)), change)


def move(
    store: EventStore, stream: GameStream, seat: int, answer: str, turn: int | None = None, ask: str | None = None
) -> GameChange:
    """One answer. With `turn` or `ask`, it is refused unless that is the turn being played, or the seat's question."""
    before = with_bots(store, unchanged(stream))  # another process may have stopped before they moved
    position = before.after.state
    choice = open_moves(position, seat)[0]
    asked = question_id(position, choice)
    if turn not in (None, position.outcome.turns + 1):
        raise StaleError(f"The turn being played is {position.outcome.turns + 1}, not {turn}; look at the game again.")
    if ask not in (None, choice.ask):
        raise StaleError(f"Seat {seat} is asked for {quoted(choice.ask)}, not {quoted(ask)}; look at the game again.")
    return with_bots(store, before.then(execute(store, before.after, Answer(seat, answer, asked))))


def outside_bots(game: AnyGame, seats: Names) -> Names:
    return tuple(filter(lambda player: is_bot(player) and player.removeprefix(BOT) not in game.bots, seats))


def check_bot_names(game: AnyGame, seats: Names, remedy: str) -> None:
    """An outside bot may get its moves later. A misspelt built-in one would be waited for without end.

    Names close to a later bot's, such as `median`, may be in use already.
    """

    def check(player: str) -> None:
        name = player.removeprefix(BOT)
        if get_close_matches(name.lower(), game.bots.keys() - game.later_bots, cutoff=0.8) and not name[-1].isdigit():
            raise unknown_bot(game, player, remedy)

    each(check, outside_bots(game, seats))


def unknown_bot(game: AnyGame, player: str, remedy: str) -> InputError:
    return InputError(f"There is no {quoted(player)}; choose {listed(map(as_bot, game.bots), 'or')}, or {remedy}.")
