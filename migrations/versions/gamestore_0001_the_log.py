"""The log, the triggers that keep it immutable, seat tokens, and two caches."""

import sqlalchemy as sa
from alembic import op

revision = "gamestore_0001"
down_revision = None


def upgrade() -> None:
    _create_log()
    _create_caches()
    if op.get_bind().dialect.name == "sqlite":
        _protect_on_sqlite()
    else:
        _protect_on_postgresql()


def downgrade() -> None:
    raise SystemExit("There is no downgrade from the first revision: it would delete every game.")


def _game_number() -> sa.Column[int]:
    return sa.Column("game_number", sa.Integer, sa.ForeignKey("games.number"), primary_key=True, autoincrement=False)


def _create_log() -> None:
    op.create_table(
        "games",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("imported", sa.Boolean, nullable=False),
    )
    op.create_table(
        "events",
        _game_number(),
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Text, nullable=False),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
        sa.Column("hash", sa.LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tokens",
        _game_number(),
        sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("digest", sa.LargeBinary, nullable=False),
    )


def _create_caches() -> None:
    op.create_table(
        "summaries",
        _game_number(),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("simulated", sa.Boolean, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
    )
    op.create_index("summaries_by_status", "summaries", ["status", "game_number"])
    op.create_index("summaries_by_origin", "summaries", ["simulated", "game_number"])
    op.create_table(
        "results",
        _game_number(),
        sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("player", sa.Text, nullable=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("variant", sa.Text, nullable=False),
        sa.Column("ended_at", sa.Text, nullable=False),
        sa.Column("simulated", sa.Boolean, nullable=False),
        sa.Column("points", sa.Integer, nullable=False),
        sa.Column("rank", sa.Integer, nullable=False),
        sa.Column("win", sa.Double, nullable=False),
        sa.Column("mu", sa.Double),
        sa.Column("sigma", sa.Double),
        sa.CheckConstraint("(mu IS NULL) = (sigma IS NULL)", name="whole_rating"),
        sqlite_with_rowid=False,
    )
    _index_ratings("ratings_in_order", "ended_at", "game_number")
    _index_ratings("ratings_by_player", "player", "game", "variant", "ended_at", "game_number")


def _index_ratings(name: str, *columns: str) -> None:
    rated = sa.text("mu IS NOT NULL")
    op.create_index(name, "results", columns, sqlite_where=rated, postgresql_where=rated)


def _protect_on_sqlite() -> None:
    def refuse(name: str, action: str, table: str, when: str = "1") -> None:
        op.execute(
            f"CREATE TRIGGER {name} BEFORE {action} ON {table} WHEN {when} "
            f"BEGIN SELECT RAISE(ABORT, '{table} are immutable'); END"
        )

    refuse("events_no_update", "UPDATE", "events")
    refuse("events_no_delete", "DELETE", "events")
    refuse("games_no_delete", "DELETE", "games")
    # The one change allowed to a game's entry is to become imported.
    changed = "(NEW.number, NEW.id, NEW.name) != (OLD.number, OLD.id, OLD.name) OR NEW.imported < OLD.imported"
    refuse("games_no_update", "UPDATE", "games", changed)
    # INSERT OR REPLACE deletes without firing a DELETE trigger.
    same_event = "EXISTS (SELECT 1 FROM events WHERE game_number = NEW.game_number AND seq = NEW.seq)"
    refuse("events_no_replace", "INSERT", "events", same_event)
    same_game = "EXISTS (SELECT 1 FROM games WHERE number = NEW.number OR id = NEW.id OR name = NEW.name)"
    refuse("games_no_replace", "INSERT", "games", same_game)


def _protect_on_postgresql() -> None:
    op.execute(
        "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS "
        "$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' are immutable'; END $$"
    )
    refuse = "EXECUTE FUNCTION refuse_change()"
    op.execute(f"CREATE TRIGGER events_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON events {refuse}")
    op.execute(
        f"CREATE TRIGGER games_no_change BEFORE UPDATE OF number, id, name OR DELETE OR TRUNCATE ON games {refuse}"
    )
    op.execute(
        "CREATE TRIGGER games_stay_imported BEFORE UPDATE ON games "
        f"FOR EACH ROW WHEN (NEW.imported < OLD.imported) {refuse}"
    )
