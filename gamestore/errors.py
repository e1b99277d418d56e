"""Every refusal. A message is a sentence for a player: the cause, then the remedy."""


class GamestoreError(Exception):
    """Something was refused, and nothing was stored."""


class InputError(GamestoreError, ValueError):
    """A set-up, name or file that cannot be used."""


class MoveError(GamestoreError):
    """An answer that the rules do not allow now."""


class StaleError(MoveError):
    """An answer to a question that is no longer being asked."""


class NotFoundError(GamestoreError):
    """No such game, seat or turn."""


class DamagedError(GamestoreError):
    """A game whose log does not pass the audit."""


class BotError(GamestoreError):
    """An outside bot that crashed, hung or answered illegally."""


class StoreError(GamestoreError):
    """A database that cannot be read or written."""


class ConflictError(StoreError):
    """Another writer got there first."""
