"""The log of every stream that is not a game."""

import sqlalchemy as sa
from alembic import op

revision = "gamestore_0002"
down_revision = "gamestore_0001"


def upgrade() -> None:
    _create_stream_events()
    _create_reviews()
    _create_wakeups()
    op.add_column("games", sa.Column("unlisted_name", sa.Text))
    op.create_index("games_by_unlisted_name", "games", ["unlisted_name"])


def downgrade() -> None:
    raise SystemExit("There is no downgrade from this revision: it would delete events.")


def _create_reviews() -> None:
    op.create_table(
        "reviews",
        sa.Column("game_number", sa.Integer, sa.ForeignKey("games.number"), primary_key=True, autoincrement=False),
        sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("seal", sa.LargeBinary, nullable=False),
        sa.Column("rankings", sa.Text, nullable=False),
    )


def _create_stream_events() -> None:
    op.create_table(
        "stream_events",
        sa.Column("stream", sa.Text, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Text, nullable=False),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
        sa.Column("hash", sa.LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    if op.get_bind().dialect.name == "sqlite":
        _refuse_on_sqlite("update", "UPDATE")
        _refuse_on_sqlite("delete", "DELETE")
        # INSERT OR REPLACE deletes without firing a DELETE trigger.
        same_event = "EXISTS (SELECT 1 FROM stream_events WHERE stream = NEW.stream AND seq = NEW.seq)"
        _refuse_on_sqlite("replace", "INSERT", same_event)
    else:
        op.execute(
            "CREATE TRIGGER stream_events_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON stream_events "
            "EXECUTE FUNCTION refuse_change()"
        )


def _create_wakeups() -> None:
    op.create_table(
        "wakeups",
        sa.Column("game_number", sa.Integer, sa.ForeignKey("games.number"), primary_key=True, autoincrement=False),
        sa.Column("due_at", sa.Double, nullable=False),
    )
    op.create_index("wakeups_by_time", "wakeups", ["due_at"])


def _refuse_on_sqlite(name: str, action: str, when: str = "1") -> None:
    op.execute(
        f"CREATE TRIGGER stream_events_no_{name} BEFORE {action} ON stream_events WHEN {when} "
        "BEGIN SELECT RAISE(ABORT, 'stream_events are immutable'); END"
    )
