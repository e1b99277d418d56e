"""The formats in which a game is exported."""

from typing import Literal, NamedTuple, TypeAlias

FormatName: TypeAlias = Literal["scores", "csv", "excel", "json", "log", "html"]


class Format(NamedTuple):
    media_type: str
    suffixes: tuple[str, ...]  # that suit a file of it. A download gets the first.


FORMATS: dict[FormatName, Format] = {
    "scores": Format("text/plain; charset=utf-8", (".txt",)),
    "csv": Format("text/csv; charset=utf-8", (".csv",)),
    "excel": Format("text/csv; charset=utf-8", (".csv",)),
    "json": Format("application/json", (".json",)),
    "log": Format("application/jsonl", (".jsonl", ".json")),
    "html": Format("text/html; charset=utf-8", (".html", ".htm")),
}


def formats_for(suffix: str) -> tuple[FormatName, ...]:
    """The likeliest first."""
    return tuple(filter(lambda name: suffix in FORMATS[name].suffixes, FORMATS))
