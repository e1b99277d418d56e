"""Alembic parses every package's entry points as it loads, so a slip in an unrelated package would stop it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import Distribution, DistributionFinder, distributions
from typing import Any


@contextmanager
def malformed_entry_points_hidden() -> Iterator[None]:
    """The first package of a name is the one that counts, so each faulty one gets a stand-in ahead of it."""
    finder = _StandIns(tuple(map(_WithoutEntryPoints, filter(_is_malformed, distributions()))))
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)


def _is_malformed(package: Distribution) -> bool:
    with suppress(TypeError, ValueError):
        return package.entry_points is None
    return True


class _WithoutEntryPoints(Distribution):
    def __init__(self, package: Distribution) -> None:
        self._package = package

    def read_text(self, filename: str) -> str | None:
        return None if filename == "entry_points.txt" else self._package.read_text(filename)

    def locate_file(self, path: Any) -> Any:
        return self._package.locate_file(path)


class _StandIns(DistributionFinder):
    def __init__(self, packages: tuple[Distribution, ...]) -> None:
        self._packages = packages

    def find_spec(self, *_module: object) -> None:
        """It finds no modules."""

    def find_distributions(self, context: DistributionFinder.Context | None = None) -> tuple[Distribution, ...]:
        return () if context and context.name else self._packages
