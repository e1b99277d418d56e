"""A progress bar on standard error, when that is a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def with_progress(label: str, items: Iterable[T], total: int, threaded: bool = True) -> Iterable[T]:
    if not sys.stderr.isatty() or total < 2:
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, label, total=total, console=Console(stderr=True), transient=True, auto_refresh=threaded)
