"""Saying that a game is void, which is in the corrections and not in its own log."""

from typing import Any

from gamestore.game import Lines


def void_notice(reason: str | None) -> Lines:
    return (f"This game is void, and counts in no standings or ratings: {reason}",) if reason else ()


def marked_void(view: dict[str, Any], reason: str | None) -> dict[str, Any]:
    return {**view, "labels": (*view["labels"], "void"), "void_reason": reason} if reason else view
