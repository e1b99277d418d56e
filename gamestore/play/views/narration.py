"""A game in words. Play, replay and the server all tell it through these, from the public view."""

from itertools import chain
from typing import assert_never, cast

from gamestore.game import PUBLIC, Appraisal, Lines, Move, Names, OptionValue, TurnEnded
from gamestore.games.appraising.ranking import percent
from gamestore.play.events import (
    CameBack,
    GameAbandoned,
    GameFinished,
    HintTaken,
    MoveTakenBack,
    SecretShown,
    SharedEvent,
    StoodIn,
    TimedOut,
    WordAdded,
)
from gamestore.play.game_stream import GameChange, GameStream
from gamestore.play.position import Position, is_shared
from gamestore.play.replay import Transition, transitions
from gamestore.sequences import places
from gamestore.text import aligned, listed


def introduction(stream: GameStream) -> Lines:
    created = stream.state.created
    game, options = stream.state.game, filter(None, map(_option, created.options, created.options.values()))
    title = ", ".join((f"{game.wording.title}: {stream.ref.name}", *sorted(options)))
    seats = f"Seats 1 to {len(created.seats)}: {', '.join(stream.state.names)}."
    league = (f"League: {created.league}.",) if created.league else ()
    timer = (f"A bot moves for anyone who takes over {created.turn_seconds} s.",) if created.turn_seconds else ()
    return f"{title}. The {game.best} points win.", seats, *league, *_dealing(stream), *timer


def narrate(transition: Transition) -> Lines:
    position, event = transition.after, transition.event
    names = position.names
    if is_shared(event):
        return _shared(position, cast(SharedEvent, event), names)
    if isinstance(event, Move) and event.ask in position.game.secret_asks:
        return ()  # everyone hears the narration
    lines = position.game.wording.narrate(position.view(PUBLIC), event, names)
    parent = position.created.parent
    if parent and isinstance(event, TurnEnded) and event.turn == parent.turn:
        return *lines, "", "From here the fork goes its own way."
    return lines


def narrate_all(change: GameChange) -> Lines:
    return tuple(chain.from_iterable(map(narrate, transitions(change))))


def result(position: Position) -> Lines:
    """A finished game's scores, best first, and who won."""
    names, scores, best = position.names, position.outcome.scores, position.game.best
    ranking = sorted(places(scores), key=lambda seat: scores[seat - 1], reverse=best == "most")
    padded = aligned(names)
    standings = map(lambda seat: f"  {padded[seat - 1]} {scores[seat - 1]:>4}", ranking)
    winners = listed(map(lambda seat: names[seat - 1], position.winners))
    who_won = f"{winners} wins!" if len(position.winners) == 1 else f"{winners} win!"
    return f"Game over. The {best} points win.", *standings, who_won


def advice(position: Position, ranked: tuple[Appraisal, ...]) -> Lines:
    """A hint: why the best move is good, and the points and the chance of winning that the best few can expect."""
    if not ranked:
        return ("There is no hint for this question.",)
    names = tuple(map(lambda one: position.game.wording.move_name(one.move.ask, one.move.answer), ranked[:3]))
    options = map(lambda name, one: f"{name}: {one.expected:.1f} points, {percent(one.win)}", names, ranked)
    return (
        f"Hint: {names[0]} looks best. {ranked[0].why}",
        "Points to expect in the rest of this deal, and the chance of winning:",
        f"  {'; '.join(options)}",
    )


def _option(name: str, value: OptionValue) -> str:
    if isinstance(value, bool):
        return name if value else ""
    return f"{name} {value}"


def _dealing(stream: GameStream) -> Lines:
    created = stream.state.created
    parent = created.parent
    warnings = (
        created.played_on and f"This game is reported: it was played with real cards, on {created.played_on}.",
        created.stacked and "This game is stacked: its first deal was chosen, not shuffled.",
        created.seeded and "This game is seeded: whoever knows the seed knows the deals.",
        parent and f"This game is forked from {parent.id} after turn {parent.turn}.",
    )
    fair = f"Fair deals. Commitment: {created.commitment}"
    return tuple(map(str, filter(None, warnings))) or (fair,)


def _shared(position: Position, event: SharedEvent, names: Names) -> Lines:
    match event:
        case WordAdded():
            stirred = ", and has stirred a random word into the shuffle" if event.word else ""
            return (f"{names[event.seat - 1]} is ready{stirred}.",)
        case HintTaken():
            return (f"{names[event.seat - 1]} takes a hint.",)
        case MoveTakenBack():
            return (f"{names[event.seat - 1]} takes back a move, in turn {position.outcome.turns + 1}.",)
        case TimedOut():
            return (f"{names[event.seat - 1]} ran out of time, so a bot moves for them.",)
        case StoodIn():
            return (f"A bot plays on for {names[event.seat - 1]}, as {event.by} asked.",)
        case CameBack():
            when = "will play again from the next deal" if event.from_deal else "takes over from the bot"
            return (f"{names[event.seat - 1]} is back, and {when}.",)
        case GameFinished():
            return "", *result(position)
        case GameAbandoned():
            return "", "The game was abandoned, and has no result."
        case SecretShown():
            return () if position.game.is_reported else (f"The game's secret was {event.secret}",)
        case _:
            assert_never(event)
