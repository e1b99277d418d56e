"""What a served game does by itself if nobody acts: its bots move, and its timer runs out."""

from gamestore.play.decisions import Timeout
from gamestore.play.names import is_bot
from gamestore.play.position import Position
from gamestore.play.referee import is_built_in, moves, question_id, waiting_for


def timed_questions(position: Position) -> tuple[Timeout, ...]:
    """No clock runs before the first deal, so no bot plays for someone who has not come yet."""
    if not position.created.turn_seconds or None in position.words:
        return ()
    waiting = filter(lambda seat: not is_bot(position.holder(seat)), waiting_for(position))
    return tuple(map(lambda seat: Timeout(seat, question_id(position, moves(position, seat)[0])), waiting))


def can_go_on_by_itself(position: Position) -> bool:
    """At any point so far. Bots in a game that is not served are run by whoever moves."""
    created = position.created
    return bool(created.turn_seconds or position.held_from) or (
        created.awaits_words and any(map(is_bot, created.seats))
    )


def seconds_until_due(position: Position) -> int | None:
    """Counted from the last event. None while it only waits for people, with no timer."""
    if any(map(lambda seat: is_built_in(position, seat), waiting_for(position))):
        return 0
    return position.created.turn_seconds if timed_questions(position) else None
