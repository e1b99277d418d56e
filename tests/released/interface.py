"""The commands and the Python names of whichever gamestore is installed. As a script, it prints them as JSON."""

import inspect
import json

import click

from gamestore import EmptyError, FullError, Queue, Stack, turn_take5
from gamestore.cli.main import gamestore


def commands():
    root = gamestore.to_info_dict(click.Context(gamestore))
    return {name: _parameters(command["params"]) for name, command in {"gamestore": root, **root["commands"]}.items()}


def _parameters(parameters):
    options = [one for one in parameters if one["param_type_name"] == "option"]
    arguments = [one for one in parameters if one["param_type_name"] == "argument"]
    named = [(flag, one) for one in options for flag in one["opts"]]
    named += [(f"argument {place}", one) for place, one in enumerate(arguments, 1)]
    return {
        "facts": sorted(f"{name} {fact}" for name, one in named for fact in _facts(one)),
        "required": sorted(name for name, one in named if one["required"]),
    }


def _facts(parameter):
    yield "is a switch" if parameter.get("is_flag") else "takes a value"
    yield from (f"takes {choice}" for choice in parameter["type"].get("choices", ()))
    if parameter["multiple"] or parameter["nargs"] == -1:
        yield "repeats"
    if parameter["default"]:
        yield f"defaults to {parameter['default']}"
    if parameter["envvar"]:
        yield f"reads {parameter['envvar']}"


def signatures():
    """Each public callable's parameters, in order, as [name, kind, whether it is required]."""
    methods = {
        f"{kind.__name__}.{name}": method
        for kind in (Queue, Stack)
        for name, method in inspect.getmembers(kind, inspect.isfunction)
        if not name.startswith("_")
    }
    return {
        name: [[one.name, one.kind.name, _is_required(one)] for one in inspect.signature(function).parameters.values()]
        for name, function in {"Queue": Queue, "Stack": Stack, "turn_take5": turn_take5, **methods}.items()
    }


def _is_required(parameter):
    is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    return parameter.default is parameter.empty and not is_variadic


def behaviour():
    def outcome(action, *arguments):
        try:
            return action(*arguments)
        except (EmptyError, FullError, ValueError) as error:
            kinds = (EmptyError, FullError, IndexError, OverflowError, ValueError)
            return [kind.__name__ for kind in kinds if isinstance(error, kind)]

    def described(one):
        return [one.capacity, one.items, list(one), len(one), one.is_empty, one.is_full, outcome(one.peek)]

    def placed(card):
        board = [[12], [20, 24, 31, 40, 44], [60], [90]]
        return [outcome(turn_take5, board, card), board]

    stack, queue = Stack(2).push("a").push("b"), Queue(2, ["a"]).enqueue("b")
    (top, below), (front, behind) = stack.pop(), queue.dequeue()
    return {
        "taken": [top, front],
        "containers": [described(one) for one in (stack, below, queue, behind, Stack(1), Queue(1))],
        "equality": [below == Stack(2, "a"), hash(below) == hash(Stack(2, "a")), below == Queue(2, "a")],
        "full": [outcome(stack.push, "c"), outcome(queue.enqueue, "c"), outcome(Stack, 1, "ab")],
        "empty": [outcome(Stack(1).pop), outcome(Queue(1).dequeue)],
        "no capacity": [outcome(Stack, 0), outcome(Queue, 0)],
        "turn_take5": {card: placed(card) for card in (0, 3, 12, 13, 45, 104, 105)},
    }


if __name__ == "__main__":
    print(json.dumps({"commands": commands(), "signatures": signatures(), "behaviour": behaviour()}))
