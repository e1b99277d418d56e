import pytest

from gamestore.errors import StaleError, UnexpectedEventError
from gamestore.files.logs import log_bytes
from gamestore.game import PUBLIC, Viewer
from gamestore.play.creation import Plan
from gamestore.play.decisions import Answer, Hint, Timeout
from gamestore.play.events import CameBack, HintTaken, StoodIn, TimedOut
from gamestore.play.moving import with_bots
from gamestore.play.referee import moves, waiting_for
from gamestore.play.replay import as_change
from gamestore.play.stand_ins import ComeBack, SitOutDeal, StandIn
from gamestore.play.timers import seconds_until_due, timed_questions
from gamestore.play.views.narration import narrate_all
from gamestore.play.views.summary import summarise
from gamestore.play.views.visibility import live_viewer, question
from gamestore.study.choices import played_moves
from tests.play.verifier import verify


class Served:
    def __init__(self, writer, **plan):
        self.writer = writer
        plan = {"game": "take5", "seats": ("ann", "bo", "bot:random"), "awaits_words": True, **plan}
        self.stream = writer.create(Plan(**plan)).after

    @property
    def position(self):
        return self.stream.state

    def do(self, decision):
        self.stream = with_bots(self.writer, self.writer.execute(self.stream, decision)).after

    def play(self, turns=None):
        while not self.position.ended and (not self.position.outcome.deals or self.position.outcome.turns != turns):
            seat = waiting_for(self.position)[0]
            self.do(Answer(seat, moves(self.position, seat)[0].answer))


def test_a_stand_in_plays_from_before_the_deal_until_the_player_is_back(writer):
    game = Served(writer)
    game.do(StandIn((2, 3), "ann"))
    assert (game.position.holder(2), waiting_for(game.position)) == ("bot:greedy", (1,))
    game.play(turns=3)
    game.do(ComeBack(2))
    assert game.position.holder(2) == "bo"
    game.play()
    log = writer.load(game.stream.ref)
    told = narrate_all(as_change(log))
    assert {"A bot plays on for bo, as ann asked.", "bo is back, and takes over from the bot."} <= set(told)
    assert {(move.transition.turn <= 4, move.made_by) for move in played_moves(log, (2,))} >= {
        (True, "stand-in"),
        (False, "player"),
    }


@pytest.mark.parametrize(("turns", "absent"), [(2, (2,)), (8, ())])
def test_whoever_missed_half_is_absent(writer, turns, absent):
    game = Served(writer, options={"rules": "simple"})
    game.play(turns)
    game.do(StandIn((2,), "ann"))
    game.play()
    assert (game.position.status, summarise(game.stream).absent_seats) == ("finished", absent)


def test_someone_who_sits_out_a_deal_sees_cards_from_the_next(writer):
    game = Served(writer, options={"deals": 2})
    game.play(turns=1)
    game.do(SitOutDeal(2, "ann"))
    game.play(turns=9)
    assert (game.position.returning, live_viewer(game.position, 2)) == ((2,), PUBLIC)
    game.play(turns=10)
    assert (game.position.stood_in, live_viewer(game.position, 2)) == ((), Viewer(2))
    assert waiting_for(game.position) == (1, 2)
    assert verify(log_bytes(writer.load(game.stream.ref).records).decode())[1] == 2


def test_only_the_stand_in_acts_for_its_seat(writer):
    game = Served(writer, turn_seconds=30)
    game.play(turns=0)
    stream = writer.execute(game.stream, StandIn((2,), "ann")).after
    position = stream.state
    assert (question(position, 2), timed_questions(position)) == (None, (Timeout(1, "1-card"),))
    assert seconds_until_due(position) == 0
    for decision in (Answer(2, moves(position, 2)[0].answer), Hint(2, "1-card"), Timeout(2, "1-card")):
        with pytest.raises(StaleError, match="A bot is playing for bo"):
            writer.execute(stream, decision)
    unfit = (StoodIn(2, "ann"), StoodIn(3, "ann"), StoodIn(4, "ann"), StoodIn(1, "\x1b"), CameBack(1), CameBack(2, 3))
    for event in (*unfit, HintTaken(2), TimedOut(2)):
        with pytest.raises(UnexpectedEventError):
            writer.execute(stream, lambda _position, event=event: (event,))
