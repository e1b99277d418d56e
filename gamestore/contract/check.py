"""The order of the checks, and the setups that they are made on."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, count, cycle, islice

from more_itertools import unique_everseen

from gamestore.contract.conduct import check_conduct, check_rules_text
from gamestore.contract.declarations import check_declarations
from gamestore.contract.guards import guarded_game
from gamestore.contract.purity import check_purity
from gamestore.contract.secrecy import check_answers, check_hidden_cards
from gamestore.contract.trials import Trial, played, require
from gamestore.game import AnyGame, Option, Options, Setup
from gamestore.sequences import each

FEWEST_TRIALS = 4


def check_game(game: AnyGame) -> None:
    """Play some seeded games in memory, and raise `AssertionError` at the first breach of the contract.

    The game need not be installed. An error in its own code is raised as it is, but a `StopIteration` as a
    `RuntimeError`. The game must:

    - Give a viewer nothing that depends on a card that they may not know. It is played again with two cards swapped,
      and while `disclose` gives a viewer the same, so must all else. A card that `disclose` gives must show there too.
    - Give other viewers the same, whichever answer is given to one of `secret_asks`.
    - Give the same result when called twice, change no argument, and use no clock, global random generator,
      environment or file.
    - End in under 20,000 steps of random play, with only legal moves from `random` and `greedy`.
    - Count a deal before any move, make `points` add up to the scores, and survive being stored as JSON.
    - End each prompt with `?`, keep answers distinct and in lower case, and say "The most points win" or "The fewest
      points win" in rules under 80 columns wide.
    """
    check_declarations(game)
    check_rules_text(game)
    each(_check_trial, map(partial(_trial, guarded_game(game)), _setups(guarded_game(game)), count()))


def _trial(game: AnyGame, setup: Setup, seed: int) -> Trial:
    rules = game.under(setup.options)
    require(rules is game.under(setup.options), "`for_options` must give the same object each time; make it once.")
    require(rules.name == game.name, "The game that `for_options` gives must keep the name.")
    check_declarations(rules)
    return Trial(rules, setup, seed)


def _check_trial(trial: Trial) -> None:
    try:
        check_purity(trial)  # first, since the other checks compare one play with another
        steps = played(trial)
        check_conduct(trial, steps)
        check_answers(trial, steps)
        check_hidden_cards(trial, steps)
    except AssertionError as breach:
        breach.add_note(f"In {trial.game.name} for {trial.setup.players}, with options {dict(trial.setup.options)}.")
        raise


def _setups(game: AnyGame) -> Iterator[Setup]:
    """The defaults and then each option changed alone, shared among the fewest, the usual and the most players."""
    changes = chain(({},), chain.from_iterable(map(_changes, game.options)))
    options = tuple(unique_everseen(map(game.with_defaults, changes), key=lambda chosen: frozenset(chosen.items())))
    players = (game.players[0], len(game.default_seats), game.players[-1])
    return islice(map(Setup, cycle(players), cycle(options)), max(len(options), FEWEST_TRIALS))


def _changes(option: Option) -> Iterator[Options]:
    values = option.choices or ((min(2, option.most),) if option.most else (True, False))
    return map(lambda value: {option.name: value}, values)
