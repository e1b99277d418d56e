"""What the referee, the log and the screens take for granted of a game."""

from functools import partial, reduce
from itertools import chain
from typing import Any

from more_itertools import all_equal, all_unique
from msgspec import json

from gamestore.contract.declarations import check_view_fields
from gamestore.contract.sights import question, sight
from gamestore.contract.trials import Step, Trial, require
from gamestore.core.event import Event
from gamestore.game import EVERYTHING, PUBLIC, AnyGame, TurnEnded, Viewer
from gamestore.play.decisions import plain_answer
from gamestore.sequences import among, each

PLAIN_BOTS = ("random", "greedy")


def check_rules_text(game: AnyGame) -> None:
    rules, aim = game.wording.rules, f"The {game.best} points win"
    require(aim in rules, f"The rules must say {aim!r}.")
    require(max(map(len, rules.splitlines())) < 80, "Each line of the rules must be under 80 characters.")


def check_conduct(trial: Trial, steps: tuple[Step, ...]) -> None:
    each(partial(_check_step, trial), steps)
    _check_ending(trial, tuple(chain.from_iterable(map(lambda step: step.events, steps))), steps[-1].after)


def check_plain_bots(trial: Trial, step: Step) -> None:
    if step.move is None:
        return
    game, seat = trial.game, step.move.seat
    view, moves = game.view(step.before, Viewer(seat)), game.moves(step.before, seat)

    def check(bot: str) -> None:
        move = game.bots[bot](view, moves, step.number)
        require(move in moves, f"bot:{bot} plays {move}, which is not one of its moves.")

    each(check, filter(among(game.bots), PLAIN_BOTS))


def _check_step(trial: Trial, step: Step) -> None:
    each(partial(_check_one_source, trial), (step.before, *step.states[:-1]))
    each(partial(_check_event, trial.game), step.events)
    each(partial(_check_question, trial, step.before), trial.seats)
    each(partial(_check_shown, trial, step), (PUBLIC, Viewer(1), EVERYTHING))
    check_plain_bots(trial, step)


def _check_one_source(trial: Trial, state: Any) -> None:
    game = trial.game
    sources = sum(map(bool, (trial.moves(state), game.follow(state), game.deal(state, trial.deck))))
    require(sources <= 1, "At most one of `moves`, `follow` and `deal` may give anything at a time.")
    require(not (sources and game.outcome(state).over), "`outcome` says that the game is over, but it goes on.")


def _check_event(game: AnyGame, event: Event) -> None:
    require(type(event) in game.events, f"{type(event).__name__} is missing from `events`.")
    require(_through_json(event) == event, f"{event} is not the same after it is stored as JSON; check its types.")


def _check_question(trial: Trial, state: Any, seat: int) -> None:
    asked = question(trial, state, seat)
    if asked is None:
        return
    dealt = trial.game.outcome(state).deals
    require(dealt, "`outcome` must count a deal before any move. A game without cards counts 1 from the start.")
    answers = tuple(map(lambda move: move.answer, asked.moves))
    require(all(map(lambda move: move.seat == seat, asked.moves)), f"Seat {seat} is offered another seat's move.")
    require(all_equal(map(lambda move: move.ask, asked.moves)), "A seat's moves must all have one `ask` at a time.")
    require(all_unique(answers), f"Two of a seat's moves have the same answer: {answers}.")
    require(tuple(map(plain_answer, answers)) == answers, f"Answers must be trimmed and in lower case: {answers}.")
    require(asked.prompt and asked.prompt[-1].endswith("?"), f"A prompt must end with a question: {asked.prompt}.")


def _check_shown(trial: Trial, step: Step, viewer: Viewer) -> None:
    seen = sight(trial, step, viewer)

    def check(view: Any) -> None:
        require(_through_json(view) == view, "A view is not the same after it is sent as JSON; check its types.")
        check_view_fields(view)
        require(trial.game.wording.draw(view, trial.names), f"`draw` gives nothing after {step.events[0].type}.")

    each(check, seen.view)
    told = "".join(chain.from_iterable(seen.narration))
    require(told.isprintable(), f"The narration must be plain lines, with no control codes: {told!r}.")


def _check_ending(trial: Trial, events: tuple[Event, ...], last: Any) -> None:
    game, outcome = trial.game, trial.game.outcome(last)
    require(outcome.over, f"The game is stuck after {events[-1].type}: it is not over, and nothing can happen.")
    replayed = reduce(game.evolve, map(_through_json, events), game.initial(trial.setup))
    require(replayed == last, "Folding the stored events does not give the state that was played.")
    ends = tuple(filter(lambda event: isinstance(event, TurnEnded), events))
    due = tuple(map(TurnEnded, range(1, outcome.turns + 1)))
    require(ends == due, f"`outcome` counts {outcome.turns} turns, so TurnEnded must count from 1 to that.")
    ledger = tuple(filter(None, map(game.points, events)))

    def total(seat: int) -> int:
        return sum(map(lambda line: line.points if line.seat == seat else 0, ledger))

    totals = tuple(map(total, trial.seats))
    require(totals == outcome.scores, f"`points` adds up to {totals}, but the scores are {outcome.scores}.")


def _through_json(value: Any) -> Any:
    return json.decode(json.encode(value), type=type(value))
