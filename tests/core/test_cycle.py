"""The cycle, on each store: what it lets in, and what it does when another writer was first."""

import pytest
from msgspec.structs import replace

from gamestore.core.cycle import catch_up, decide, execute
from gamestore.core.memory import MemoryStore
from gamestore.core.together import Wanted, execute_together
from gamestore.errors import ConflictError, DamagedError, MoveError, StoreError, UnavailableError
from gamestore.games.take5.events import CardChosen
from gamestore.play.creation import Plan
from gamestore.play.events import GameFinished, TimedOut
from tests.core.chairs import CHAIRS, DoorShut, sit
from tests.evidence import tamper
from tests.support import NOON

EMPTY = CHAIRS.empty("kitchen")


@pytest.fixture(params=["memory", "sqlite"])
def store(request):
    return MemoryStore(lambda: NOON) if request.param == "memory" else request.getfixturevalue("writer")


def test_what_falls_due_is_appended_with_the_choice(store):
    both = execute(store, execute(store, EMPTY, sit("ann")).after, sit("bo"))
    assert [event.type for event in both.events] == ["sat_down", "door_shut"]
    assert catch_up(store, EMPTY).after.state == ("ann", "bo", "shut")


def test_a_stale_decision_is_made_again_and_its_change_holds_what_it_missed(store):
    execute(store, EMPTY, sit("ann"))
    late = execute(store, EMPTY, sit("bo"))
    assert (late.before, len(late.events), late.after.last.seq) == (EMPTY, 3, 3)
    with pytest.raises(MoveError, match="no chair for cy"):
        execute(store, EMPTY, sit("cy"))


def test_a_refusal_by_a_stale_state_is_not_final(store):
    execute(store, EMPTY, sit("ann"))

    def follow_ann(seated):
        if "ann" not in seated:
            raise MoveError("Ann is not here yet.")
        return sit("bo")(seated)

    assert execute(store, EMPTY, follow_ann).after.state[:2] == ("ann", "bo")


def test_one_append_stores_every_stream_or_none(store):
    execute(store, EMPTY, sit("ann"))
    hall = CHAIRS.empty("hall")
    with pytest.raises(ConflictError):
        store.append((decide(hall, sit("cy"), NOON), decide(EMPTY, sit("bo"), NOON)))
    assert store.read(hall.ref) == ()


def test_nobody_can_choose_an_event_that_only_the_rules_append(store):
    with pytest.raises(MoveError, match="door_shut"):
        execute(store, EMPTY, lambda _: (DoorShut(),))


@pytest.mark.parametrize(
    "events",
    [
        lambda hand: (CardChosen(1, hand[0]), CardChosen(1, hand[1])),
        lambda hand: (CardChosen(2, hand[0]),),
        lambda hand: (CardChosen(1, float(hand[0])),),
        lambda hand: (CardChosen(True, hand[0]),),
        lambda hand: (TimedOut(1),),
        lambda hand: (GameFinished((0, 9), (1,)),),
        lambda hand: (DoorShut(),),
    ],
)
def test_the_writer_refuses_whatever_would_damage_a_game(writer, events):
    stream = writer.create(Plan(game="take5", seats=("ann", "bo"))).after
    with pytest.raises(MoveError, match="nothing was stored"):
        writer.execute(stream, lambda position: events(position.game_state.hands[0]))
    assert writer.load(stream.ref).stream == stream


def test_rules_that_make_a_choice_fall_due_store_nothing(store):
    careless = replace(EMPTY, decider=replace(CHAIRS.decider, automatic=frozenset()))
    with pytest.raises(MoveError, match="door_shut"):
        execute(store, careless, lambda seated: sit("ann")(seated) + sit("bo")(seated))


def test_catching_up_on_an_impossible_event_says_that_the_game_is_damaged(writer):
    stream = writer.create(Plan(game="take5", seats=("ann", "bo"))).after
    tamper(
        writer.database.location, """INSERT INTO events VALUES (1, 4, '', 'card_chosen', '{"card":5,"seat":9}', '')"""
    )
    with pytest.raises(DamagedError):
        writer.catch_up(stream)


class Flaky(MemoryStore):
    def __init__(self, error):
        super().__init__(lambda: NOON)
        self.error, self.appends = error, 0

    def append(self, additions):
        self.appends += 1
        if any(addition.change.after.ref.id == "cursed" for addition in additions):
            raise self.error
        super().append(additions)


def test_streams_that_commit_together_share_one_append():
    store = Flaky(None)
    done = execute_together(store, [Wanted(CHAIRS.empty(room), (sit("ann"), sit("bo"))) for room in "abc"])
    assert store.appends == 1 and [one.change.after.state for one in done] == [("ann", "bo", "shut")] * 3


def test_a_refusal_costs_no_append_of_its_own():
    store = Flaky(None)
    (done,) = execute_together(store, [Wanted(EMPTY, (sit("ann"), sit("ann"), sit("bo")))])
    assert store.appends == 1 and [bool(error) for error in done.errors] == [False, True, False]


def test_one_streams_trouble_is_not_anothers():
    wanted = {
        "calm": (sit("ann"),),
        "cursed": (sit("ann"),),
        "crowded": (sit("ann"), sit("ann"), sit("bo")),
        "broken": (lambda _: 1 / 0,),
    }
    store = Flaky(StoreError("A bad page."))
    done = execute_together(store, [Wanted(CHAIRS.empty(room), wanted[room]) for room in wanted])
    assert [[error and type(error) for error in one.errors] for one in done] == [
        [None],
        [StoreError],
        [None, MoveError, None],
        [ZeroDivisionError],
    ]
    assert [len(store.read(one.change.after.ref)) for one in done] == [1, 0, 3, 0]


def test_a_database_that_is_out_of_reach_is_waited_for_once():
    store = Flaky(UnavailableError("Locked."))
    with pytest.raises(UnavailableError):
        execute_together(store, [Wanted(CHAIRS.empty(room), (sit("ann"),)) for room in ("calm", "cursed")])
    assert store.appends == 1


def test_two_additions_of_one_version_conflict_in_memory():
    store, empty = MemoryStore(lambda: NOON), CHAIRS.empty("kitchen")
    with pytest.raises(ConflictError):
        store.append((decide(empty, sit("ann"), NOON), decide(empty, sit("bo"), NOON)))
    assert store.read(empty.ref) == ()


def test_a_decision_with_no_events_is_asked_again_on_a_stale_stream():
    store, empty = MemoryStore(lambda: NOON), CHAIRS.empty("kitchen")
    execute(store, empty, sit("ann"))
    assert execute(store, empty, lambda _seated: ()).after.state == ("ann",)
    assert execute(store, empty, lambda seated: sit("bo")(seated) if seated else ()).after.state[:2] == ("ann", "bo")
