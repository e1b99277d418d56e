"""What pure code cannot make for itself: the time, and fresh ids and secrets."""

import secrets
from datetime import UTC, datetime

from gamestore.gameplay.creation import Opening, Plan, opening


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def fresh_id() -> str:
    return secrets.token_hex(8)


def fresh_opening(plan: Plan) -> Opening:
    return opening(plan, game_id=fresh_id() if plan.id is None else plan.id, fresh_secret=secrets.token_hex(32))
