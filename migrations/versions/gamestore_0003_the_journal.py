"""The journal's secrets, and its projections. Its entries need the rules, so gamestore writes them afterwards."""

import re

import sqlalchemy as sa
from alembic import op

revision = "gamestore_0003"
down_revision = "gamestore_0002"

# A game is imported exactly when the journal says so.
UNTRUE_IMPORT = """NEW.imported != EXISTS (
    SELECT 1 FROM journal_facts
    JOIN stream_events ON stream = 'journal-journal' AND stream_events.seq = journal_facts.seq
    WHERE subject = NEW.id AND type = 'game_imported'
)"""
CHANGED_GAME = f"""(NEW.number, NEW.id, NEW.name, coalesce(NEW.unlisted_name, ''), NEW.unlisted_name IS NULL)
    != (OLD.number, OLD.id, OLD.name, coalesce(OLD.unlisted_name, ''), OLD.unlisted_name IS NULL) OR {UNTRUE_IMPORT}"""
# An older server that is still running would make a correction that the journal never hears of.
UNNOTED_CORRECTION = """NEW.stream = 'club-corrections'
    AND NEW.seq > (SELECT count(*) FROM journal_facts WHERE subject = 'corrections')"""
# `entry@deal` stands for the field `deal` of that event's JSON, which each database spells its own way.
FIELD = re.compile(r"(\w+)@(\w+)")
SQLITE = {
    "create": "CREATE",
    # Without statistics, SQLite would choose the primary key, and read the rest of the game for each score.
    "index": "INDEXED BY take_backs",
    "field": r"json_extract(\1.data, '$.\2')",
    "points": "json_extract(entry@points, '$[' || (seat - 1) || ']')",
}
POSTGRESQL = {
    "create": "CREATE OR REPLACE",  # which keeps its grants, and the views that are built on it
    "index": "",
    "field": r"(CAST(\1.data AS json) ->> '\2')",
    "points": "CAST(CAST(entry@points AS json) ->> (seat - 1) AS integer)",
}
IN_FORCE = """NOT EXISTS (
    SELECT 1 FROM events AS back {index}
    WHERE back.type = 'move_taken_back' AND back.game_number = {event}.game_number AND back.seq > {event}.seq
        AND CAST(back@since AS integer) <= {event}.seq
)"""
# With cards, a deal's points come before the next deal. On a score sheet, they are in the last entry that names it.
DEALS = """
{create} VIEW deals AS
SELECT seats.game_number, game_id, name, game, league, date, reported, seat, player,
    coalesce(CAST(dealt@deal AS integer), 1) AS deal,
    (
        SELECT coalesce(sum(CAST(coalesce(scored@heads, scored@points) AS integer)), 0) FROM events AS scored
        WHERE scored.game_number = dealt.game_number AND scored.seq > dealt.seq
            AND scored.seq < coalesce((
                SELECT min(seq) FROM events AS later
                WHERE game_number = dealt.game_number AND seq > dealt.seq AND type = 'cards_dealt' AND {later}
            ), 2147483647)
            AND scored.type IN ('card_placed', 'match_made') AND CAST(scored@seat AS integer) = seats.seat
            AND {scored}
    ) AS points
FROM seats
JOIN events AS dealt ON dealt.game_number = seats.game_number
WHERE dealt.type = 'cards_dealt' AND game IN ('match15', 'take5') AND {dealt}
UNION ALL
SELECT seats.game_number, game_id, name, game, league, date, reported, seat, player,
    CAST(entry@deal AS integer), {points}
FROM seats
JOIN (
    SELECT game_number, type, data, row_number() OVER (PARTITION BY game_number, line@deal ORDER BY seq DESC) AS age
    FROM events AS line
    WHERE type IN ('deal_reported', 'deal_corrected', 'deal_withdrawn') AND game_number IN (
        SELECT number FROM games
        WHERE (SELECT opening@played_on FROM events AS opening WHERE game_number = number AND seq = 1) IS NOT NULL
    )
) AS entry ON entry.game_number = seats.game_number
WHERE age = 1 AND entry.type != 'deal_withdrawn'
"""


def upgrade() -> None:
    op.create_table(
        "journal_facts",
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("salt", sa.Text, nullable=False),
        sa.Column("facts", sa.Text, nullable=False),
    )
    op.create_index("journal_facts_by_subject", "journal_facts", ["subject"])
    _make_immutable("journal_facts", "seq")
    op.create_table(
        "league_keys", sa.Column("league", sa.Text, primary_key=True), sa.Column("secret", sa.Text, nullable=False)
    )
    _make_immutable("league_keys", "league")
    op.create_table(
        "signing_keys", sa.Column("name", sa.Text, primary_key=True), sa.Column("secret", sa.Text, nullable=False)
    )
    _make_immutable("signing_keys", "name")
    op.create_table(
        "in_play", sa.Column("gathering", sa.Text, primary_key=True), sa.Column("game", sa.Text, nullable=False)
    )
    op.create_table(
        "renames", sa.Column("player_key", sa.Text, primary_key=True), sa.Column("name", sa.Text, nullable=False)
    )
    op.create_table(
        "presence",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("server", sa.Text, primary_key=True),
        sa.Column("seen_at", sa.Double, nullable=False),
    )
    op.create_index("presence_by_time", "presence", ["seen_at"])
    _make_endings_a_projection()
    _replace_deals()
    # `games` is not rebuilt: on SQLite that would drop its triggers, and the view `seats` would block it.
    _drop_trigger("games_no_update" if _is_sqlite() else "games_stay_imported", "games")
    _refuse("games", "update", "UPDATE", CHANGED_GAME)
    _refuse("stream_events", "unnoted_correction", "INSERT", UNNOTED_CORRECTION)


def downgrade() -> None:
    raise SystemExit("There is no downgrade from this revision: it would delete the journal.")


def _is_sqlite() -> bool:
    return op.get_bind().dialect.name == "sqlite"


def _make_endings_a_projection() -> None:
    """Its order is set aside until the journal has it. An older server gives no `day`, so it can finish no game."""
    op.execute("CREATE TABLE order_before_the_journal AS SELECT position, game_number FROM endings")
    day, place = sa.Column("day", sa.Text, nullable=False), sa.Column("place", sa.Integer, nullable=False)
    if _is_sqlite():
        op.drop_table("endings")
        op.create_table(
            "endings",
            sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
            sa.Column("game_number", sa.Integer, sa.ForeignKey("games.number"), nullable=False, unique=True),
            day,
            place,
        )
    else:
        _drop_trigger("endings_no_change", "endings")
        op.execute("DELETE FROM endings")
        op.add_column("endings", day)
        op.add_column("endings", place)
    op.create_index("endings_by_place", "endings", ["place", "position"])


def _replace_deals() -> None:
    """The earlier view knew of no take-backs, and read the rest of a score sheet for each of its deals."""
    takes_back = sa.text("type = 'move_taken_back'")
    op.create_index(
        "take_backs", "events", ["game_number", "seq"], sqlite_where=takes_back, postgresql_where=takes_back
    )
    database = sa.inspect(op.get_bind())
    if "deals" not in database.get_view_names() or "deal_withdrawn" not in database.get_view_definition("deals"):
        return  # the name is the owner's, or they have dropped the view
    spelling = SQLITE if _is_sqlite() else POSTGRESQL
    view = DEALS.format(
        later=IN_FORCE.format(event="later", **spelling),
        scored=IN_FORCE.format(event="scored", **spelling),
        dealt=IN_FORCE.format(event="dealt", **spelling),
        **spelling,
    )
    if _is_sqlite():
        op.execute("DROP VIEW deals")
    op.execute(FIELD.sub(spelling["field"], view))


def _drop_trigger(name: str, table: str) -> None:
    op.execute(f"DROP TRIGGER IF EXISTS {name}" + ("" if _is_sqlite() else f" ON {table}"))


def _make_immutable(table: str, key: str) -> None:
    if _is_sqlite():
        _refuse(table, "update", "UPDATE")
        _refuse(table, "delete", "DELETE")
        # INSERT OR REPLACE deletes without firing a DELETE trigger.
        _refuse(table, "replace", "INSERT", f"EXISTS (SELECT 1 FROM {table} WHERE {key} = NEW.{key})")
    else:
        _refuse(table, "change", "UPDATE OR DELETE OR TRUNCATE", each="STATEMENT")


def _refuse(table: str, what: str, action: str, when: str = "true", each: str = "ROW") -> None:
    name, message = f"{table}_no_{what}", f"'{table} are immutable'"
    trigger = f"CREATE TRIGGER {name} BEFORE {action} ON {table}"
    if _is_sqlite():
        op.execute(f"{trigger} WHEN {when} BEGIN SELECT RAISE(ABORT, {message}); END")
        return
    op.execute(
        f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"IF {when} THEN RAISE integrity_constraint_violation USING MESSAGE = {message}; END IF; RETURN NEW; END $$"
    )
    op.execute(f"{trigger} FOR EACH {each} EXECUTE FUNCTION {name}()")
