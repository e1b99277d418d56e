"""A position and a replay as text, for one viewer."""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from itertools import chain, filterfalse

from more_itertools import last, tail
from msgspec import Struct

from gamestore.game import PUBLIC, Lines, Move, Viewer
from gamestore.play.audit import AuditedLog
from gamestore.play.events import WordAdded
from gamestore.play.game_stream import GameChange, GameStream
from gamestore.play.names import is_bot
from gamestore.play.position import is_shared
from gamestore.play.referee import waiting_for
from gamestore.play.replay import Transition, Turn, turns, turns_in
from gamestore.play.views.excerpts import replayed
from gamestore.play.views.narration import introduction, narrate, result
from gamestore.play.views.visibility import question
from gamestore.sequences import among
from gamestore.text import listed


class Frame(Struct, frozen=True):
    """One turn of a replay."""

    turn: int
    lines: Lines  # what play printed
    story: Lines  # the same without the prompts, and without what the drawing shows
    drawing: Lines  # the position afterwards


def description(stream: GameStream, viewer: Viewer) -> Lines:
    return *introduction(stream), "", *drawing(stream, viewer), "", *standing(stream)


def drawing(stream: GameStream, viewer: Viewer) -> Lines:
    return stream.state.game.wording.draw(stream.state.view(viewer), stream.state.names)


def standing(stream: GameStream) -> Lines:
    """The result, or who is waited for."""
    position = stream.state
    turn = position.outcome.turns
    if position.status == "finished":
        return result(position)
    if position.status == "abandoned":
        return (f"Abandoned after turn {turn}.",)
    if position.game.is_reported:
        return ("The result has not been confirmed.",)
    seats = map(lambda seat: f"{stream.state.names[seat - 1]} (seat {seat})", waiting_for(position))
    waiting = listed(seats)
    return (f"Turn {turn + 1}: waiting for {waiting}." if waiting else f"Turn {turn} has just ended.",)


def frames(log: AuditedLog, viewer: Viewer) -> Iterator[Frame]:
    return map(partial(frame, log.stream, viewer), turns(log))


def frame(stream: GameStream, viewer: Viewer, turn: Turn) -> Frame:
    start: Lines = () if turn.number else introduction(stream)
    lines = reduce(partial(_told, viewer), turn.transitions, start)
    end = turn.end
    drawn = end.game.wording.draw(replayed(stream.state, turn, end.view(viewer)), stream.state.names)
    return Frame(turn.number, lines, (*start, *_story(turn, drawn)), drawn)


def recap(recent: GameChange) -> Lines:
    """For someone who comes back to a game: the position after the last turn, and this turn so far."""
    *earlier, latest = tail(2, turns_in(recent))
    ended, under_way = (latest, ()) if latest.complete else (last(earlier, None), latest.transitions)
    told = tuple(chain.from_iterable(map(narrate, under_way)))
    if ended is None:
        return told
    position = ended.end
    heading = f"After turn {ended.number}:" if ended.number else "The deal:"
    return "", heading, *position.game.wording.draw(position.view(PUBLIC), position.names), *told


def ends_with(lines: Lines, prompt: Lines) -> bool:
    """A game may ask its question in the narration, where everyone hears it. It is then not asked twice."""
    return lines[-len(prompt) :] == prompt


def _story(turn: Turn, drawn: Lines) -> Lines:
    """Where the game's last words in a turn show the position, the drawing takes their place."""
    last_words = last(
        filter(lambda transition: not is_shared(transition.event) and narrate(transition), turn.transitions), None
    )

    def told(transition: Transition) -> Iterable[str]:
        return filterfalse(among(drawn), narrate(transition)) if transition is last_words else narrate(transition)

    return tuple(filter(None, chain.from_iterable(map(told, turn.transitions))))


def _told(viewer: Viewer, lines: Lines, transition: Transition) -> Lines:
    prompt = _prompt(viewer, transition)
    return lines + (() if ends_with(lines, prompt) else prompt) + narrate(transition)


def _prompt(viewer: Viewer, transition: Transition) -> Lines:
    """As play asked it: of people, and of the seat whose view this is."""
    move = transition.event
    if not isinstance(move, Move) or isinstance(move, WordAdded) or not viewer.sees(move.seat):
        return ()
    if is_bot(transition.before.created.seats[move.seat - 1]) and viewer.seat != move.seat:
        return ()
    asked = question(transition.before, move.seat)
    return asked.prompt if asked else ()
