"""One random secret for this user on this machine. Seats' secrets and a server's key are derived from it."""

import re
import secrets
from contextlib import suppress
from pathlib import Path

from boltons.fileutils import atomic_save
from platformdirs import user_data_path

from gamestore.errors import InputError
from gamestore.files.writing import draft_name
from gamestore.text import printable

SECRET = re.compile(r"[0-9a-f]{64}")


def machine_secret() -> str:
    path = user_data_path("gamestore", appauthor=False) / "secret"
    try:
        if not path.exists():
            _make(path)
        found = path.read_text("ascii", "ignore").replace("\0", "").strip()  # an editor may have saved it as UTF-16
    except OSError as error:
        cause = f"{printable(str(path))} cannot be used ({error.strerror})"
        raise InputError(f"{cause}, and a seat's secret is kept there; make that folder writable.") from error
    if not SECRET.fullmatch(found):
        raise InputError(f"{printable(str(path))} does not hold a secret; delete it, and a new one is made.")
    return found


def _make(path: Path) -> None:
    """Only its owner can read it. It appears whole, and when two commands make it at once, the first one stays."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        suppress(FileExistsError),
        atomic_save(str(path), part_file=draft_name(), overwrite=False, file_perms=0o600) as draft,
    ):
        draft.write(secrets.token_hex(32).encode())
