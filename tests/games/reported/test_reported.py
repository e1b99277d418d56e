"""A game with real cards: its rules, its log, and the commands that treat it like any other."""

import pytest

from gamestore.errors import InputError, MoveError, StaleError
from gamestore.files.logs import log_bytes
from gamestore.game import PUBLIC
from gamestore.games.reported.events import DealCorrected, DealReported, DealWithdrawn, ResultConfirmed
from gamestore.play.audit import audit
from gamestore.play.creation import Plan
from gamestore.play.reporting import Enter, Report
from tests.console import Console
from tests.evidence import contents, forged
from tests.league.season import store_report
from tests.play.verifier import ForgeryError, verify

SHEET = "Friday\nDeal,Ann,Bo\n1,12,30\n2,9,40\nTotal,21,70\n"


def plan(**changes):
    return Plan(**{"game": "take5", "seats": ("Ann", "Bo"), "played_on": "2025-03-06", **changes})


def enter(writer, stream, *entries):
    for entry in entries:
        stream = writer.execute(stream, Enter(stream.state.outcome.turns, entry)).after
    return stream


@pytest.fixture
def at_target(writer):
    return store_report(writer, Report(plan(name="friday"), ((12, 30), (9, 40))))


@pytest.fixture
def console(tmp_path):
    (tmp_path / "sheet.csv").write_text(SHEET)
    return Console(tmp_path)


def test_a_slip_in_the_last_deal_is_corrected_by_a_later_event(writer, at_target):
    assert at_target.state.view(PUBLIC).at_end and at_target.state.status == "playing"
    before = writer.read(at_target.ref)
    corrected = enter(writer, at_target, DealCorrected(2, (9, 4)))
    view = corrected.state.view(PUBLIC)
    assert (view.scores, view.corrected, view.at_end) == ((21, 34), (2,), False)
    done = enter(
        writer, corrected, DealReported(3, (1, 5)), DealWithdrawn(3), DealReported(3, (50, 0)), ResultConfirmed()
    )
    assert (done.state.status, done.state.outcome.scores, done.state.winners) == ("finished", (71, 34), (2,))
    records = writer.load(done.ref).records
    assert records[: len(before)] == before
    assert verify(log_bytes(records).decode())[0].endswith(records[-1].hash.hex())


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (DealReported(4, (1, 5)), "deal 4 is not the next"),
        (DealReported(3, (1,)), "points for 2 players"),
        (DealReported(3, (-1, 5)), "nobody takes -1"),
        (DealReported(3, (10**30, 5)), "over 100,000"),
        (DealCorrected(0, (1, 5)), "no deal 0"),
        (DealCorrected(1, (12, 30)), "these points already"),
        (DealWithdrawn(1), "only the last"),
    ],
)
def test_an_impossible_entry_is_refused(writer, at_target, entry, cause):
    with pytest.raises(MoveError, match=cause):
        enter(writer, at_target, entry)
    assert writer.read(at_target.ref)[-1] == at_target.last


def test_an_entry_counts_once_and_never_overrides_another(writer, at_target):
    for entry in (Enter(2, DealReported(3, (1, 5))), Enter(3, ResultConfirmed())):
        once = writer.execute(at_target, entry).after
        assert writer.execute(at_target, entry).after.last == once.last
        with pytest.raises(StaleError):
            writer.execute(at_target, Enter(2, DealCorrected(1, (2, 2))))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"played_on": "03/04/2025"}, "not a date"),
        ({"played_on": "20250304"}, "not a date"),
        ({"played_on": "2025-02-30"}, "not a date"),
        ({"played_on": "2999-01-01"}, "in the future"),
        ({"seed": 1}, "no bots, seed"),
    ],
)
def test_a_wrong_opening_is_refused(writer, changes, cause):
    with pytest.raises(InputError, match=cause):
        store_report(writer, Report(plan(**changes)))


@pytest.mark.parametrize(
    ("kind", "fields"),
    [("deal_reported", {"points": [2, 30]}), ("points_counted", {"points": 1}), ("game_finished", {"winners": [2]})],
)
def test_both_auditors_see_a_forged_sheet(writer, at_target, kind, fields):
    events = contents(writer.read(enter(writer, at_target, ResultConfirmed()).ref))
    next(data for _, found, data in events if found == kind).update(fields)
    assert audit(forged(events)).fault
    with pytest.raises(ForgeryError, match="scores"):
        verify(log_bytes(forged(events)).decode())


def test_a_recorded_game_is_labelled_everywhere_and_rated(console):
    game = console.json("record", "take5", "sheet.csv", "--name", "fri", "--league", "Spring", "--date", "2025-03-06")
    wanted = {"game": "take5", "status": "finished", "labels": ["reported"], "scores": [21, 70], "winners": [1]}
    assert {field: game[field] for field in wanted} == wanted
    assert (game["played_on"], game["league"], game["options"]["rules"]) == ("2025-03-06", "Spring", "official")
    for words in (["list"], ["show", "fri"], ["replay", "fri"], ["audit", "fri"], ["audit"]):
        assert "reported" in console.run(*words).stdout
    assert "Not checked: the cards and the play" in console.run("audit", "fri").stdout
    assert [(row["player"], row["rated_games"]) for row in console.json("stats")] == [("Ann", 1), ("Bo", 1)]
    console.run("export", "fri", "--format", "log", "-o", "fri.jsonl")
    console.run("--db", "other.db", "import", "fri.jsonl")
    assert console.json("--db", "other.db", "show", "fri")["labels"] == ["imported", "reported"]


def test_record_says_what_it_passed_over_and_notes_a_repeat(console):
    assert console.run("record", "take5", "sheet.csv", "--name", "fri").stderr == "Line 1 is passed over: 'Friday'\n"
    assert "fri has the same date, players and scores" in console.run("record", "take5", "sheet.csv").stderr


def test_a_refused_sheet_stores_nothing(console, tmp_path):
    (tmp_path / "sheet.csv").write_text(SHEET.replace("70", "71"))
    assert "line 5" in console.refusal("record", "take5", "sheet.csv")
    assert console.json("list") == []


@pytest.mark.parametrize(
    "words",
    [
        ["resume", "friday"],
        ["move", "friday", "--seat", 1, 3],
        ["fork", "friday", "--turn", 1],
        ["review", "friday", "--reveal"],
    ],
)
def test_real_cards_cannot_be_played_here(console, at_target, words):
    assert "friday is a reported game" in console.refusal(*words)


def test_a_bare_resume_passes_over_a_score_sheet(console, at_target):
    assert "no unfinished game" in console.refusal("resume")
