"""A position and a replay as text, for one viewer."""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from itertools import chain, filterfalse

from more_itertools import last, tail
from msgspec import Struct

from gamestore.game import PUBLIC, Lines, Move, Viewer
from gamestore.history.audit import Log
from gamestore.history.disclosure import question
from gamestore.history.events import WordAdded
from gamestore.history.names import is_bot
from gamestore.history.narration import introduction, narrate, result
from gamestore.history.position import is_shared
from gamestore.history.referee import waiting_for
from gamestore.history.replay import Step, Turn, turns
from gamestore.history.table import Table
from gamestore.text import listed


class Frame(Struct, frozen=True):
    """One turn of a replay."""

    turn: int
    lines: Lines  # what play printed
    story: Lines  # the same without the prompts, and without what the drawing shows
    drawing: Lines  # the position afterwards


def description(table: Table, viewer: Viewer) -> Lines:
    return *introduction(table), "", *drawing(table, viewer), "", *standing(table)


def drawing(table: Table, viewer: Viewer) -> Lines:
    return table.position.game.wording.draw(table.position.view(viewer), table.names)


def standing(table: Table) -> Lines:
    """The result, or who is waited for."""
    position = table.position
    turn = position.outcome.turns
    if position.status == "finished":
        return result(position)
    if position.status == "abandoned":
        return (f"Abandoned after turn {turn}.",)
    seats = map(lambda seat: f"{table.names[seat - 1]} (seat {seat})", waiting_for(position))
    waiting = listed(seats)
    return (f"Turn {turn + 1}: waiting for {waiting}." if waiting else f"Turn {turn} has just ended.",)


def frames(log: Log, viewer: Viewer) -> Iterator[Frame]:
    return map(partial(frame, log.table, viewer), turns(log))


def frame(table: Table, viewer: Viewer, turn: Turn) -> Frame:
    start: Lines = () if turn.number else introduction(table)
    lines = reduce(partial(_told, viewer), turn.steps, start)
    end = turn.end
    drawn = end.game.wording.draw(end.view(viewer), table.names)
    return Frame(turn.number, lines, (*start, *_story(turn, drawn)), drawn)


def recap(log: Log) -> Lines:
    """For someone who comes back to a game: the position after the last turn, and this turn so far."""
    *earlier, latest = tail(2, turns(log))
    ended, under_way = (latest, ()) if latest.complete else (last(earlier, None), latest.steps)
    told = tuple(chain.from_iterable(map(narrate, under_way)))
    if ended is None:
        return told
    position = ended.end
    heading = f"After turn {ended.number}:" if ended.number else "The deal:"
    return "", heading, *position.game.wording.draw(position.view(PUBLIC), log.table.names), *told


def ends_with(lines: Lines, prompt: Lines) -> bool:
    """A game may ask its question in the narration, where everyone hears it. It is then not asked twice."""
    return lines[-len(prompt) :] == prompt


def _story(turn: Turn, drawn: Lines) -> Lines:
    """Where the game's last words in a turn show the position, the drawing takes their place."""
    last_words = last(filter(lambda step: not is_shared(step.event) and narrate(step), turn.steps), None)

    def told(step: Step) -> Iterable[str]:
        return filterfalse(drawn.__contains__, narrate(step)) if step is last_words else narrate(step)

    return tuple(filter(None, chain.from_iterable(map(told, turn.steps))))


def _told(viewer: Viewer, lines: Lines, step: Step) -> Lines:
    prompt = _prompt(viewer, step)
    return lines + (() if ends_with(lines, prompt) else prompt) + narrate(step)


def _prompt(viewer: Viewer, step: Step) -> Lines:
    """As play asked it: of people, and of the seat whose view this is."""
    move = step.event
    if not isinstance(move, Move) or isinstance(move, WordAdded) or not viewer.sees(move.seat):
        return ()
    if is_bot(step.before.created.seats[move.seat - 1]) and viewer.seat != move.seat:
        return ()
    asked = question(step.before, move.seat)
    return asked.prompt if asked else ()
