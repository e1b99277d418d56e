"""Replacing a file whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from gamestore.errors import InputError
from gamestore.text import printable


def write(path: Path, content: bytes) -> None:
    write_parts(path, (content,))


def write_parts(path: Path, parts: Iterable[bytes]) -> None:
    with (
        _explaining(path),
        nullcontext(path) if _is_stream(path) else replacing(path) as target,
        target.open("wb") as file,
    ):
        file.writelines(parts)


def check_writable(path: Path) -> None:
    """Find out before a game starts, not when its scores are due."""
    with _explaining(path):
        if not _is_stream(path):
            _draft_beside(path.resolve()).unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A new file to fill, which takes the place of `path` once it is safely on disk."""
    with _explaining(path):
        if _is_stream(path):
            raise OSError(errno.EINVAL, "It is not an ordinary file")
        target = path.resolve()
        draft = _draft_beside(target)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        _sync_folder(target.parent)


def _draft_beside(target: Path) -> Path:
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "It is a folder")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "It is read-only")
    draft = target.with_name(f".gamestore-{secrets.token_hex(6)}.tmp")
    draft.touch(exist_ok=False)
    if target.exists():
        shutil.copymode(target, draft)
    return draft


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


def _sync_folder(folder: Path) -> None:
    """Makes the new name durable too. Windows cannot open a folder, and has no need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:  # before Python 3.13, a loop of links is a RuntimeError
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{printable(str(path))} cannot be written ({cause}); name another file.") from error
