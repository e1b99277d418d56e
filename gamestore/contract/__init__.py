"""What every game must keep to, so that play, replay, audit, export and the server work for it."""

from gamestore.contract.check import check_game

__all__ = ["check_game"]
