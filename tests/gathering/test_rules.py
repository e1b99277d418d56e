"""A gathering's rules, with no database."""

import pytest

from gamestore.core.audit import audit_stream
from gamestore.core.cycle import execute
from gamestore.core.memory import MemoryStore
from gamestore.errors import DeniedError, InputError, MoveError, StaleError
from gamestore.gathering.absence import Scene
from gamestore.gathering.decisions import AddBot, AskRematch, NoteEnd, Open, Sit, Start, Unseat
from gamestore.gathering.events import GameEnded
from gamestore.gathering.going_on import may_go_on
from gamestore.gathering.rules import GATHERING
from gamestore.gathering.views import Tally, latest_plan, running_score
from gamestore.play.creation import Plan
from tests.support import NOON

ID = "0123456789abcdef"


class Guest:
    """Each person's digest is their name."""

    def __init__(self, *names, game="take5", people=None, **plan):
        self.store, self.stream = MemoryStore(lambda: NOON), GATHERING.empty(ID)
        self.do(Open(ID, "host", Plan(game=game, **plan), people), *(Sit(name, name) for name in names))

    def do(self, *decisions):
        before = self.stream.last.seq
        for decision in decisions:
            self.stream = execute(self.store, self.stream, decision).after
        assert audit_stream(GATHERING.empty(ID), self.store.read(self.stream.ref)).or_raise() == self.stream
        return self.stream.last.seq - before

    def end(self, scores, winners):
        self.do(NoteEnd(self.state.playing.game, GameEnded(scores, winners)))

    def may_go_on(self, name, seconds):
        return may_go_on(Scene(self.state, None, seconds, {name: seconds}, {}), name)

    @property
    def state(self):
        return self.stream.state

    @property
    def names(self):
        return [chair.name for chair in self.state.chairs]


def test_people_sit_before_bots_and_the_last_one_starts_the_game():
    evening = Guest("ann", people=2, seats=("bot:expert",))
    assert not evening.state.playing
    evening.do(Sit("bo", " bo "))
    assert latest_plan(evening.state).seats == ("ann", "bo", "bot:expert")
    with pytest.raises(StaleError, match="started without you"):
        evening.do(Sit("cy", "cy"))
    evening.do(Sit("cy", "cy", may_wait=True))
    assert len(evening.state.playing.chairs) == 3


def test_bots_make_up_the_seats_that_the_people_cannot():
    assert Guest("ann", "bo", game="match15", people=2).names == ["ann", "bo", "bot:greedy", "bot:greedy"]


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        ({"seats": ("ann",)}, "leave out 'ann'"),
        ({"seats": ("bot:mine",)}, "has no 'bot:mine'"),
        ({"people": 11}, "1 to 10 people"),
        ({"people": 0}, "1 to 10 people"),
        ({"people": 9, "seats": ("bot:greedy",) * 2}, "keeps 9 of its 10 seats"),
        ({"options": {"deals": 0}}, "option deals"),
    ],
)
def test_a_table_that_could_not_start_is_not_opened(setup, words):
    with pytest.raises((InputError, MoveError), match=words):
        Guest(**setup)


@pytest.mark.parametrize(
    ("name", "words"),
    [("\uff21NN", "'ann' is taken"), ("bot:greedy", "Only a bot"), ("b\u200bo", "draws nothing"), (" ", "empty")],
)
def test_a_name_must_be_a_persons_own(name, words):
    with pytest.raises((InputError, StaleError), match=words):
        Guest("ann").do(Sit("other", name))


def test_of_two_who_reach_for_the_last_seat_one_is_told_that_it_is_full():
    evening = Guest("a", "b", "c", game="match15")
    seen = evening.stream
    evening.do(Sit("d", "d"))
    with pytest.raises(StaleError, match="full"):
        execute(evening.store, seen, Sit("e", "e"))


@pytest.mark.parametrize("decision", [Start("ann"), AddBot("ann", "bot:greedy"), Unseat("ann", 2), Unseat(None, 1)])
def test_only_the_host_arranges_the_table(decision):
    with pytest.raises(DeniedError):
        Guest("ann", "bo").do(decision)


def test_a_start_needs_enough_players():
    with pytest.raises(MoveError, match="needs 1 more player"):
        Guest("ann").do(Start("host"))


def test_every_repeat_changes_nothing():
    evening = Guest("ann", "bo")
    for decision in (Sit("cy", "cy"), AddBot("host", "bot:random", 0), Unseat("host", 2), Start("host")):
        assert evening.do(decision) and not evening.do(decision)
    evening.end((1, 2, 3), (1,))
    again = AskRematch("ann", evening.state.rounds[0].game)
    assert evening.do(again, AskRematch("cy")) and evening.state.playing
    evening.end((1, 2, 3), (1,))
    assert not evening.do(again)


def test_those_who_are_ready_go_on_without_someone_who_has_gone():
    evening = Guest("ann", "bo", "cy", name="friday", seed=7, league="club")
    evening.do(Start("host"))
    assert latest_plan(evening.state).seed == 7
    evening.end((5, 9, 7), (1,))
    evening.do(AskRematch("ann"), AskRematch("bo"))
    with pytest.raises(DeniedError):
        evening.do(Unseat("ann", 3))
    assert evening.may_go_on("ann", 29) is None and evening.may_go_on("cy", 30) is None
    evening.do(evening.may_go_on("ann", 30))
    assert latest_plan(evening.state) == Plan(
        id=evening.state.playing.game, game="take5", name="friday 2", seats=("ann", "bo"), league="club"
    )


def test_a_newcomer_waits_as_long_as_anyone_and_nobody_hurries_the_first_game():
    evening = Guest("ann", "bo")
    assert evening.may_go_on("ann", 9999) is None
    evening.do(Start("host"))
    evening.end((1, 2), (1,))
    evening.do(Sit("eve", "eve"), AskRematch("eve"))
    assert evening.may_go_on("eve", 29) is None and evening.may_go_on(None, 9999) is None
    decision = evening.may_go_on("eve", 30)
    evening.do(AskRematch("bo"), decision)  # bo came back just in time
    assert latest_plan(evening.state).seats == ("bo", "eve")


def test_bots_fill_the_seats_of_those_who_have_left_when_the_host_has_gone_too():
    evening = Guest("ann", "bo", game="match15", people=2)
    evening.end((1, 2, 3, 4), (4,))
    evening.do(Unseat("bo", evening.state.chair_of("bo").id), AskRematch("ann"))
    evening.do(evening.may_go_on("ann", 0))
    assert evening.state.playing and evening.names == ["ann", *["bot:greedy"] * 3]


def test_a_short_deck_limits_the_seats():
    with pytest.raises(StaleError, match="all 2 seats"):
        Guest("ann", "bo", "cy", decks=(tuple(map(str, range(1, 25))),))


def test_the_link_does_not_foretell_a_games_id():
    ours, theirs = Guest("ann", people=1), Guest()
    theirs.stream, theirs.store = GATHERING.empty(ID), MemoryStore(lambda: NOON)
    theirs.do(Open(ID, "another host", Plan(game="take5"), 1), Sit("ann", "ann"))
    assert ours.state.playing.game != theirs.state.playing.game


def test_bots_keep_their_names_in_the_running_score():
    evening = Guest("ann", people=1, seats=("bot:random",) * 3)
    evening.end((9, 8, 7, 1), (4,))
    evening.do(Unseat("host", 1), Start("host"))
    names = [line.name for line in running_score(evening.state, most_wins=False)]
    assert names == ["bot:random#4", "bot:random#3", "bot:random#2", "ann"]


def test_the_running_score_follows_people_who_leave_and_return_and_skips_abandoned_games():
    evening = Guest("ann", "bo", people=2)
    evening.end((10, 4), (2,))
    evening.do(Unseat("ann", 1), Sit("new phone", "Ann"), Start("host"))
    evening.end((1, 3), ())
    evening.do(Start("host"))
    evening.end((9, 2), (2,))
    assert running_score(evening.state, most_wins=False) == (Tally("Ann", 2, 1, 12), Tally("bo", 2, 1, 13))
