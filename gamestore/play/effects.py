"""What pure code cannot make for itself: the time, and fresh ids and secrets."""

import secrets
from datetime import UTC, datetime

from gamestore.play.creation import Opening, Plan, opening


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def local_day(at: str) -> str:
    """In this machine's time zone: a club's evening may end after midnight in UTC."""
    try:
        return str(datetime.fromisoformat(at).astimezone().date())
    except (ValueError, OverflowError, OSError):
        return at[:10]


def fresh_secret() -> str:
    return secrets.token_hex(32)


def fresh_id() -> str:
    return secrets.token_hex(8)


def fresh_opening(plan: Plan) -> Opening:
    return opening(plan, game_id=fresh_id() if plan.id is None else plan.id, fresh_secret=fresh_secret())
