"""A replay as one self-contained page."""

from gamestore.errors import InputError
from gamestore.game import Viewer
from gamestore.history.audit import Log


def as_html(log: Log, viewer: Viewer) -> bytes:
    raise InputError("The page is not part of this build.")
