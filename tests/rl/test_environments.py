"""The environments, under PettingZoo's own tests and against the library's games."""

import copy
import doctest
import pickle
import runpy
import sys
from importlib import import_module
from itertools import islice

import numpy as np
import pytest
from msgspec.structs import replace

import gamestore
from gamestore import rl
from gamestore.errors import InputError
from gamestore.games import GAMES
from gamestore.games.take5.board import heads
from gamestore.play.effects import fresh_opening
from gamestore.rl.episode import Episode
from gamestore_duel import DUEL
from tests.console import Console
from tests.support import ROOT

TAKE5 = [
    {"kind": "take5"},
    {"kind": "take5", "players": 10, "rules": "official", "deals": 2},
    {"kind": "take5", "players": 3, "rules": "official", "tactics": True, "target": 20, "opponents": {1: "greedy"}},
    {"kind": "take5", "players": 3, "rules": "official", "deals": 1, "professional": True},
]
SETUPS = [*TAKE5, {"kind": "match15"}, {"kind": "match15", "opponents": "bot:random"}]


def pettingzoo():
    return import_module("pettingzoo.test")


def legal(observation):
    return np.flatnonzero(observation["action_mask"]).tolist()


def lowest(observation):
    return legal(observation)[0]


def steps(env, seed):
    """Plays an episode at random, and gives each agent, observation and reward before the step."""
    random = np.random.default_rng(seed)
    env.reset(seed=seed)
    for agent in env.agent_iter():
        observation, reward, ended, _, _ = env.last()
        yield agent, observation, reward
        env.step(None if ended else random.choice(legal(observation)))


def seat_of(agent):
    return int(agent.removeprefix("player_")) + 1


def same(one, other):
    return all(np.array_equal(one[key], other[key]) for key in ("observation", "action_mask"))


@pytest.mark.filterwarnings("ignore:The old environment creation API")  # PettingZoo's tests use it
@pytest.mark.filterwarnings("ignore:Observation (space for each agent probably|is not a NumPy)")  # it has a mask
@pytest.mark.parametrize("setup", SETUPS)
def test_pettingzoos_tests_pass(setup):
    pettingzoo().api_test(rl.env(**setup))
    pettingzoo().seed_test(lambda: rl.env(**setup))
    pettingzoo().render_test(lambda render_mode: rl.env(**setup, render_mode=render_mode))


@pytest.mark.parametrize("setup", TAKE5)
def test_pettingzoos_parallel_tests_pass(setup):
    pettingzoo().parallel_api_test(rl.parallel_env(**setup))
    with pytest.warns(UserWarning, match="outside its action_mask"):  # this one ignores the masks
        pettingzoo().parallel_seed_test(lambda: rl.parallel_env(**setup))


@pytest.mark.parametrize("setup", SETUPS)
def test_an_episode_is_a_game_that_audits_and_its_rewards_are_its_points(setup, tmp_path):
    env = rl.env(**setup)
    returns = dict.fromkeys(env.possible_agents, 0)
    for agent, observation, reward in steps(env, 3):
        returns[agent] += reward
        assert env.observation_space(agent).contains(observation)
    game, sign = env.playthrough(), 1 if setup["kind"] == "match15" else -1
    assert game.status == "finished" and any(returns.values())
    assert returns == {agent: sign * game.scores[seat_of(agent) - 1] for agent in returns}
    with gamestore.connect(tmp_path / "games.db") as store:
        store.save(game, name="episode")
        assert store.audit("episode").ok and store.load("episode") == game
    assert Console(tmp_path).json("show", "episode", "--turn", 2)["scores"] == list(game.at(2).scores)


def test_an_episode_can_be_reviewed_before_its_end():
    env = rl.env("take5", 2, opponents="greedy")
    env.reset(seed=1)
    env.step(card := lowest(env.observe("player_0")))
    assert [choice.played for choice in gamestore.review(env.playthrough(), seat=1).choices] == [str(card + 1)]


@pytest.mark.parametrize("setup", SETUPS)
def test_a_policy_sees_the_same_in_a_real_game_where_it_has_only_its_seats_view(setup):
    env, seen = rl.env(**setup), []
    bot = rl.as_bot(lambda observation: seen.append(observation) or lowest(observation))
    for number, (agent, observation, _) in enumerate(steps(env, 5)):
        if not env.terminations[agent] and number < 45:
            game, seat = env.playthrough(), seat_of(agent)
            assert bot(game.view(seat), game.moves(seat)) == game.moves(seat)[0]
            assert same(seen[-1], observation) and len(legal(observation)) == len(game.moves(seat))
    assert seen


@pytest.mark.parametrize(("kind", "hidden"), [("take5", (*range(10, 40), *range(44, 104))), ("match15", range(44, 52))])
def test_hidden_cards_make_no_difference_to_an_observation(kind, hidden):
    seating = rl.env(kind)._seating
    cards = GAMES[kind].cards(Episode.dealt(seating, 0).position.setup)
    deck = np.random.default_rng(1).permutation(cards)
    other = deck.copy()
    other[list(hidden)] = np.roll(deck[list(hidden)], 1)
    one, two = (
        Episode(seating, fresh_opening(replace(seating.plan, decks=(tuple(order.tolist()),))))
        for order in (deck, other)
    )
    assert one.position.game_state != two.position.game_state and same(one.observe(1), two.observe(1))


def test_a_face_down_card_makes_no_difference_to_the_next_agent():
    env = rl.env("take5")
    env.reset(seed=1)
    before = env.observe("player_1")
    env.step(lowest(env.observe("player_0")))
    assert env.agent_selection == "player_1" and same(env.observe("player_1"), before)
    assert legal(env.observe("player_0")) == [108]


def test_the_features_say_what_the_view_says():
    env = rl.env("take5", 3)
    *_, (agent, observation, _) = islice(steps(env, 2), 23)
    view = env.playthrough().view(seat_of(agent))
    part = {name: observation["observation"][place].tolist() for name, place in env.layout.items()}
    assert agent == "player_1" and part["scores"] == [*view.scores[1:], view.scores[0]] != [0, 0, 0]
    assert [card + 1 for card in legal(observation)] == (np.flatnonzero(part["hand"]) + 1).tolist() == list(view.hand)
    assert (np.flatnonzero(part["seen"]) + 1).tolist() == list(view.seen)
    assert part["costs"] == [prospect["heads"] for prospect in view.prospects] + [0] * 7
    assert part["rows"] == [card for row in view.rows for card in (*row, 0, 0, 0, 0)[:5]]
    assert part["row_ends"] == [row[-1] for row in view.rows]
    assert part["row_heads"] == [sum(map(heads, row)) for row in view.rows]
    assert part["revealed"][0] == view.reveals[-1]["cards"][1]


def test_a_score_that_outgrows_its_byte_stays_in_the_space():
    env = rl.env("take5", 2, deals=40, opponents="greedy")
    *_, (agent, last, _) = steps(env, 1)
    assert env.playthrough().scores[0] > 255 == last["observation"][env.layout["scores"]][0]
    assert env.observation_space(agent).contains(last)


def test_a_seed_gives_the_same_game_in_both_environments_and_the_library():
    options = {"rules": "official", "deals": 1}
    turns, together = (make("take5", opponents=["greedy", "random"], **options) for make in (rl.env, rl.parallel_env))
    turns.reset(seed=9)
    for _ in turns.agent_iter():
        observation, _, ended, _, _ = turns.last()
        turns.step(None if ended else lowest(observation))
    observations, _ = together.reset(seed=9)
    waits = 0
    while together.agents:
        actions = {agent: lowest(observations[agent]) for agent in together.agents}
        observations, waits = together.step(actions)[0], waits + (108 in actions.values())
    game = gamestore.start("take5", seats=["player_0", "player_1", "bot:greedy", "bot:random"], seed=9, **options)
    while game.waiting_for:
        game = game.play(game.waiting_for[0], game.moves(game.waiting_for[0])[0])
    assert waits and turns.playthrough() == together.playthrough()
    assert [(event.type, event.data) for event in turns.playthrough().events[2:]] == [
        (event.type, event.data) for event in game.events[2:]
    ]


def test_a_game_that_would_ask_no_agent_is_passed_over(monkeypatch):
    env, dealt = rl.env("match15", opponents="greedy"), Episode.dealt
    all_bots = replace(env._seating, bots=dict.fromkeys(range(1, 5), "greedy"))
    monkeypatch.setattr(Episode, "dealt", lambda seating, seed: dealt(all_bots if seed == 1 else seating, seed))
    env.reset(seed=1)
    assert legal(env.last()[0]) == [0, 1]


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_its_own_way(copied):
    env = rl.env("take5", opponents=["greedy"])
    env.reset(seed=1)
    env.step(lowest(env.last()[0]))
    twin, before = copied(env), env.playthrough()
    twin.step(lowest(twin.last()[0]))
    assert env.playthrough() == before != twin.playthrough()
    env.step(lowest(env.last()[0]))
    assert env.playthrough() == twin.playthrough()


@pytest.mark.parametrize("action", [104, -1, 999, None, "3", 1.5])
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    env = rl.env("take5")
    env.reset(seed=1)
    before = env.playthrough()
    with pytest.raises(gamestore.MoveError, match=r"player_0 chose the action .*, but its mask allows only"):
        env.step(action)
    assert env.playthrough() == before


def test_in_parallel_a_masked_action_is_replaced_and_a_missing_one_refused():
    env = rl.parallel_env("take5", 2)
    observations, _ = env.reset(seed=1)
    action = lowest(observations["player_0"])
    with pytest.raises(gamestore.MoveError, match="player_1 chose the action None"):
        env.step({"player_0": action})
    with pytest.warns(UserWarning):
        infos = env.step({"player_0": action, "player_1": action})[4]
    assert infos == {"player_0": {}, "player_1": {"illegal_action": True}} and env.playthrough().turn == 1


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: rl.env("duel", 2), "has no encoding for learning agents; choose match15 or take5"),
        (lambda: rl.env("poker"), "There is no game called"),
        (lambda: rl.env("match15", 3), "takes 4 seats, not 3"),
        (lambda: rl.env("take5", 10**12), "runs from 1 to 10"),
        (lambda: rl.env("take5", rule="official"), "has no option 'rule'"),
        (lambda: rl.env("take5", opponents="bot:clever"), "There is no 'bot:clever'"),
        (lambda: rl.env("take5", 2, opponents=["greedy"] * 2), "leave one of them for an agent"),
        (lambda: rl.env("take5", opponents={5: "greedy"}), "seats 1 to 4"),
        (lambda: rl.env("take5", opponents=3), "The opponents are"),
        (lambda: rl.env("take5", render_mode="rgb_array"), "ansi or human"),
        (lambda: rl.env("take5").step(0), r"call reset\(\) first"),
        (lambda: rl.parallel_env("match15"), "is played in turns"),
        (lambda: gamestore.simulate("take5", seats=[rl.as_bot(lambda _: 108), "bot:random"]), "the action 108"),
    ],
)
def test_a_mistake_is_named(make, reason, monkeypatch):
    monkeypatch.setitem(GAMES, "duel", DUEL)
    with pytest.raises(gamestore.GamestoreError, match=reason):
        make()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ImportError, match=r"gamestore\[rl\]") as caught:
        gamestore.rl.env("take5")
    assert isinstance(caught.value, gamestore.GamestoreError)


def test_the_example_learns_to_beat_random_bots_and_plays_a_real_game(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["", "--episodes", "120", "--games", "40", "--db", str(tmp_path / "games.db")])
    runpy.run_path(str(ROOT / "docs/examples/train/take5_agent.py"), run_name="__main__")
    trained, *others = (float(line.split()[1]) for line in capsys.readouterr().out.splitlines()[:4])
    assert trained < min(others) - 2
    assert Console(tmp_path).json("show", "last")["status"] == "finished"


def test_the_manual_prints_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(ROOT / "docs/rl.md"), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


@pytest.mark.parametrize("seed", [None, 7])
def test_copies_deal_alike_only_after_a_seed(seed):
    env = rl.env("take5")
    env.reset(seed=seed)
    copies = [pickle.loads(pickle.dumps(env)) for _ in range(4)]
    for each in copies:
        each.reset()
    assert len({each.last()[0]["observation"].tobytes() for each in copies}) == (1 if seed else 4)


@pytest.mark.parametrize("method", ["last", "agent_iter", "render"])
def test_nothing_can_be_asked_before_a_reset(method):
    with pytest.raises(gamestore.GamestoreError, match=r"call reset\(\) first"):
        getattr(rl.env("take5"), method)()


def test_logic_has_no_environment_and_takes_no_policy():
    with pytest.raises(InputError, match=r"simple, logic\) has no encoding"):
        rl.env("take5", logic=True)
    game = gamestore.start("take5", logic=True)
    with pytest.raises(InputError, match="has no encoding"):
        rl.as_bot(lowest)(game.view(1), game.moves(1))
