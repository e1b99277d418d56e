"""Replacing a file whole or not at all."""

import errno
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryFile

from boltons.fileutils import atomic_save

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
            TemporaryFile(dir=_replaceable(path).parent).close()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A new file to fill, which takes the place of `path` once it is safely on disk."""
    with _explaining(path):
        if _is_stream(path):
            raise OSError(errno.EINVAL, "It is not an ordinary file")
        target = _replaceable(path)
        draft = target.with_name(draft_name())
        try:
            with atomic_save(str(target), part_file=draft.name):
                yield draft
        finally:
            draft.unlink(missing_ok=True)  # boltons leaves it behind if the disk fails to sync
        _sync_folder(target.parent)


def draft_name() -> str:
    """A new one each time, so that neither a crash nor a second writer leaves one in the way."""
    return f".gamestore-{secrets.token_hex(6)}.tmp"


def _replaceable(path: Path) -> Path:
    target = path.resolve()
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "It is a folder")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "It is read-only")
    return target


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
