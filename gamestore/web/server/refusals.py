"""Turning an error into what a client may be told."""

from typing import TypeVar

from more_itertools import first
from msgspec import DecodeError, json

from gamestore.errors import GamestoreError, InputError, OutOfDateError, ServerError
from gamestore.text import shortened
from gamestore.web.protocol.messages import REASONS, Refused
from gamestore.web.server.tasks import logger

T = TypeVar("T")

# A fault can quote hidden cards, and a database's error its path, so these go only to the server's own log.
DISCREET = {
    "damaged": "This game's log is damaged; the server's owner can find where with 'gamestore audit'.",
    "unavailable": "The server cannot use its database just now; try again.",
}


def refused(error: GamestoreError, question: str | None = None) -> Refused:
    reason = first(filter(lambda name: isinstance(error, REASONS[name][0]), REASONS), "unavailable")
    if reason in DISCREET:
        logger.warning("%s", error)
    told = str(error) if isinstance(error, OutOfDateError | ServerError) else DISCREET.get(reason, str(error))
    return Refused(told, reason, question)


def decoded(decoder: json.Decoder[T], message: bytes | str) -> T:
    try:
        return decoder.decode(message)
    except (DecodeError, UnicodeError, RecursionError) as error:
        raise unreadable(error) from error


def unreadable(error: Exception) -> InputError:
    return InputError(f"The request cannot be read ({shortened(str(error), 200)}); see openapi.json.")
