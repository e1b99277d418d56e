"""The one way to read a path that someone has typed."""

import re
from pathlib import Path

from gamestore.errors import InputError
from gamestore.text import printable

HOME = re.compile(r"~(?:$|[\w.-]*[/\\])")  # but not a file's own name, such as ~draft.txt


def typed_path(typed: str) -> Path:
    """`~` is a home folder, also where no shell has seen to it: in quotes, after `=`, in a URL, or on Windows."""
    try:
        return Path(typed).expanduser() if HOME.match(typed) else Path(typed)
    except RuntimeError as error:
        raise InputError(f"The folder of {printable(typed)} cannot be found; give a full path.") from error
