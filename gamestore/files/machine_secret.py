"""One random secret for this user on this machine. Seats' secrets and a server's key are derived from it."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path

from gamestore.errors import InputError
from gamestore.files.reading import decoded
from gamestore.text import printable

SECRET = re.compile(r"[0-9a-f]{64}")


def machine_secret() -> str:
    path = user_data_path("gamestore", appauthor=False) / "secret"
    try:
        if not path.exists():
            _make(path)
        found = decoded(path.read_bytes()).strip("\ufeff \t\r\n")  # an editor may have copied it here
    except OSError as error:
        cause = f"{printable(str(path))} cannot be used ({error.strerror})"
        raise InputError(f"{cause}, and a seat's secret is kept there; make that folder writable.") from error
    if not SECRET.fullmatch(found):
        raise InputError(f"{printable(str(path))} does not hold a secret; delete it, and a new one is made.")
    return found


def _make(path: Path) -> None:
    """Only its owner can read it. It appears whole, and when two commands make it at once, the first one stays."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
        draft.write(secrets.token_hex(32))
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, path)
