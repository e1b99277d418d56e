"""Every refusal. A message is a sentence for a player: the cause, then the remedy."""


class GamestoreError(Exception):
    """Something was refused, and nothing was stored."""


class InputError(GamestoreError, ValueError):
    """A set-up, name or file that cannot be used."""


class MoveError(GamestoreError):
    """An answer that the rules do not allow now."""


class StaleError(MoveError):
    """An answer to a question that is no longer being asked."""


class UnexpectedEventError(MoveError):
    """An event that is neither due nor anyone's to choose. It is made from the event's type."""

    def __str__(self) -> str:
        return f"The rules do not allow this {self.args[0]} event now, so nothing was stored."


class NotFoundError(GamestoreError):
    """No such game, seat or turn."""


class DamagedError(GamestoreError):
    """A game whose log does not pass the audit."""


class UnsupportedError(GamestoreError):
    """A stored game whose rules are not installed, or that a newer release wrote. It is not damaged."""


class DeniedError(GamestoreError):
    """A token or key that is missing or wrong, or something that is still secret."""


class LimitError(GamestoreError):
    """Too many requests or connections."""


class ServerError(GamestoreError):
    """A server that cannot be started, reached or understood."""


class BotError(GamestoreError):
    """A bot that crashed, hung or answered illegally."""


class StoreError(GamestoreError):
    """A database that cannot be read or written."""


class UnavailableError(StoreError):
    """A database that is locked or out of reach, whichever stream is asked for."""


class UnwritableError(UnavailableError):
    """A database that is full or read-only."""


class OutOfDateError(UnavailableError):
    """A database that a newer release has upgraded since it was opened."""


class ConflictError(StoreError):
    """Another writer got there first."""
