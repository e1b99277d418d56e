"""A game in which moves were taken back reads, everywhere, as the same game played without the slips."""

import csv
import pickle
import random
from io import StringIO

import pytest
from sqlalchemy import text

from gamestore.core.stream import unchanged
from gamestore.errors import MoveError
from gamestore.files.logs import log_bytes
from gamestore.game import EVERYTHING
from gamestore.history.exports import as_csv
from gamestore.league import result_rows
from gamestore.library.playthrough import Playthrough
from gamestore.play.audit import audit
from gamestore.play.creation import Plan
from gamestore.play.decisions import Answer, TakeBack, abandon, may_take_back
from gamestore.play.moving import with_bots
from gamestore.play.referee import moves
from gamestore.play.replay import fork, latest, ledger, stream_at, turns
from gamestore.play.taking_back import MOST_IN_A_ROW
from gamestore.play.views.screens import recap
from gamestore.play.views.summary import summarise
from gamestore.store import schema
from gamestore.study.choices import played_moves
from gamestore.web.page.replay_document import replay_document
from tests.console import Console, duel_deck, match15_deck
from tests.evidence import contents, forged
from tests.play.verifier import verify

DUEL = ("ann", "bot:greedy")
PLANS = {
    "take5": Plan(game="take5", seats=DUEL, seed=1, options={"rules": "official", "deals": 2}),
    "match15": Plan(game="match15", seats=("ann", *["bot:greedy"] * 3), seed=1),
}


def begun(writer, plan):
    return with_bots(writer, writer.create(plan)).after


def moved(writer, stream, index=0):
    return with_bots(writer, writer.execute(stream, Answer(1, moves(stream.state, 1)[index].answer))).after


def taken_back(writer, stream):
    return with_bots(writer, writer.execute(stream, TakeBack(1))).after


def twins(writer, plan):
    """Before each move but the last few, the second game strays by up to two moves and comes back."""
    rng, path = random.Random(0), [begun(writer, plan)]
    while not path[-1].state.ended:
        path.append(moved(writer, path[-1]))
    stream = begun(writer, plan)
    for left in range(len(path) - 1, 0, -1):
        strays = min(rng.choice((1, 2)), max(left - 2, 0))
        for _ in range(strays):
            stream = moved(writer, stream, -1)
        for _ in range(strays):
            stream = taken_back(writer, stream)
        stream = moved(writer, stream)
    return writer.load(path[-1].ref), writer.load(stream.ref)


def reading(log):
    """What each reader makes of a game, without the numbers of its events."""
    heading = result_rows.Heading(summarise(log.stream), "", log.position.names, None)
    start, last_turn = len(result_rows.OF_A_SEAT), log.position.outcome.turns
    return {
        "turns": [(turn.number, turn.end.game_state) for turn in turns(log)],
        "at": [stream_at(log, turn).state.game_state for turn in (0, 3, 10, last_turn)],
        "ledger": [(line.turn, line.seat, line.points, line.total) for line in ledger(log)],
        "fork": fork(log, 12, None, None).events,
        "review": [(made.transition.turn, made.move, made.made_by) for made in played_moves(log, (1, 2))],
        "deals": [row[start:] for row in result_rows.per_deal(heading, log)],
        "choices": [row[start : start + 2] + row[start + 3 :] for row in result_rows.per_choice(heading, log)],
        "csv": [row["points"] for row in csv.DictReader(StringIO(as_csv(log, EVERYTHING).decode())) if row["points"]],
        "page": [(turn.turn, turn.scores, turn.view) for turn in replay_document(log, EVERYTHING).turns],
        "library": pickle.loads(pickle.dumps(Playthrough(log).at(4))).moves(1),
        "deals verified": verify(log_bytes(log.records).decode())[1],
    }


@pytest.mark.parametrize("game", PLANS)
def test_only_the_moves_that_stand_are_counted(any_writer, game):
    straight, strayed = twins(any_writer, PLANS[game])
    assert reading(strayed) == reading(straight)
    summary = summarise(strayed.stream)
    assert (summary.labels, summary.hinted_seats) == (("seeded", "hinted", "taken-back"), (1,))
    query = text("SELECT deal, seat, points FROM deals WHERE game_id = :id ORDER BY 1, 2")
    with any_writer.database.connection() as connection:
        ours, theirs = (connection.execute(query, {"id": log.ref.id}).all() for log in (strayed, straight))
    assert ours == theirs and sum(row.points for row in ours) == sum(summary.scores)
    if game == "take5":
        assert [record.type for record in strayed.records].count("cards_dealt") > 2


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        ({"league": "club"}, "league"),
        ({"no_hints": True}, "without hints"),
        ({"turn_seconds": 60}, "server"),
        ({"simulated": True}, "simulated"),
        ({"seats": ("ann", "bo")}, "one person"),
    ],
)
def test_some_games_allow_none(writer, setup, reason):
    stream = moved(writer, begun(writer, Plan(**{"game": "take5", "seats": DUEL, **setup})))
    assert not may_take_back(stream.state, 1)
    with pytest.raises(MoveError, match=reason):
        taken_back(writer, stream)


def test_a_bot_an_ended_game_and_a_parents_moves_allow_none(writer):
    stream = moved(writer, moved(writer, begun(writer, PLANS["take5"])))
    assert [may_take_back(stream.state, seat) for seat in (0, 1, 2, 3)] == [False, True, False, False]
    ended = writer.execute(stream, abandon).after
    with pytest.raises(MoveError, match="over"):
        taken_back(writer, ended)
    start = fork(writer.load(ended.ref), 1, None, None)
    forked = with_bots(writer, unchanged(writer.create(start.plan, start.events).after)).after
    again = taken_back(writer, moved(writer, forked))
    assert again.state.game_state == forked.state.game_state and not may_take_back(again.state, 1)


def test_a_position_remembers_only_so_many_moves(writer):
    stream = begun(writer, Plan(game="take5", seats=DUEL, options={"deals": 3}))
    for _ in range(MOST_IN_A_ROW + 2):
        stream = moved(writer, stream)
    for _ in range(MOST_IN_A_ROW):
        stream = taken_back(writer, stream)
    assert stream.state.outcome.turns == 2 and not may_take_back(stream.state, 1)
    assert "After turn 3:" in recap(latest(writer.load(moved(writer, stream).ref), 30))


@pytest.mark.parametrize("fields", [{"since": 3}, {"since": 10**12}, {"seat": 2}])
def test_audit_holds_a_take_back_to_the_last_move(writer, fields):
    stream = taken_back(writer, moved(writer, begun(writer, PLANS["take5"])))
    events = contents(writer.load(stream.ref).records)
    events[-1][2].update(fields)
    assert audit(forged(events)).fault.seq == len(events)


def test_an_unknown_event_is_from_a_newer_release_if_the_chain_is_whole(writer):
    events = contents(writer.load(begun(writer, PLANS["take5"]).ref).records)
    records = forged([*events, [events[-1][0], "table_flipped", {}], events[-1]])
    assert "newer release, with the event 'table_flipped'" in audit(records).unsupported
    broken = audit((*records[:-1], records[-2]))
    assert broken.fault and not broken.unsupported


def test_a_reindex_keeps_the_results_of_a_game_with_an_unknown_event(writer, tmp_path):
    stream = writer.create(Plan(game="take5", seats=("bot:greedy", "bot:random")))
    events = contents(writer.load(with_bots(writer, stream).after.ref).records)
    newer = forged([*events, [events[-1][0], "table_flipped", {}]])[-1]
    with writer.database.engine.begin() as connection:
        row = {"seq": newer.seq, "at": newer.at, "type": newer.type, "data": newer.data, "hash": newer.hash}
        connection.execute(schema.events.insert().values(game_number=stream.after.ref.key, **row))
    console = Console(tmp_path)
    before = console.run("results").stdout
    assert "bot:greedy" in before and "newer release" in console.run("log", "last", status=None).stderr
    console.run("reindex", status=None)
    assert console.run("results").stdout == before


def test_u_takes_back_a_move_and_asks_again(tmp_path):
    console = Console(tmp_path)
    setup = ("take5", "--seats", "ann,bot:greedy", "--deck", console.deck(duel_deck()))
    done = console.run("play", *setup, answers=("u", 21, "U", 22))
    assert "no move to take back" in done.stderr and "counts as a hint" in done.stderr
    assert "ann takes back a move, in turn 1." in done.stdout
    replayed = "\n".join(console.lines("replay", "last"))
    assert "ann plays 22" in replayed and "ann plays 21" not in replayed
    assert console.json("audit")["ok"]


def test_after_u_a_draft_shows_its_cards_once(tmp_path):
    done = Console(tmp_path).run("play", "take5", "--logic", "--seats", "ann,bot:greedy", answers=(5, "u"))
    assert done.stdout.partition("takes back a move")[2].count("Face up") == 1


def test_match15_asks_its_question_again_word_for_word(tmp_path):
    console = Console(tmp_path)
    deck = console.deck(match15_deck("4R", "9R", "1G 12P 12O 5G"))
    lines = console.lines("play", "match15", "--seats", "ann" + ",bot:greedy" * 3, "--deck", deck, answers=("d", "u"))
    after = lines[lines.index("ann takes back a move, in turn 1.") :]
    assert "No Matches for Player 1, would you like to Discard(D/d) the card or swap (S/s)?" in after
