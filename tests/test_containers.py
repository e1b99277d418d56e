import subprocess
import sys
from dataclasses import FrozenInstanceError

import pytest

import gamestore
from gamestore import EmptyError, FullError, Queue, Stack


def test_a_stack_is_last_in_first_out():
    stack = Stack(3).push("a").push("b")
    assert stack.peek() == "b"
    assert stack.pop() == ("b", Stack(3, "a"))
    assert (list(stack), len(stack)) == (["a", "b"], 2)


def test_a_queue_is_first_in_first_out():
    queue = Queue(3).enqueue("a").enqueue("b")
    assert queue.peek() == "a"
    assert queue.dequeue() == ("a", Queue(3, "b"))
    assert (list(queue), len(queue)) == (["a", "b"], 2)


@pytest.mark.parametrize(("kind", "add"), [(Stack, Stack.push), (Queue, Queue.enqueue)])
def test_a_full_container_refuses_more(kind, add):
    full = add(kind(2, [1]), 2)
    assert full.is_full and not kind(2, [1]).is_full
    with pytest.raises(FullError, match=f"The {kind.__name__.lower()} is full: its capacity is 2"):
        add(full, 3)
    with pytest.raises(FullError):
        kind(2, [1, 2, 3])


@pytest.mark.parametrize(("kind", "method"), [(Stack, "pop"), (Stack, "peek"), (Queue, "dequeue"), (Queue, "peek")])
def test_an_empty_container_has_nothing_to_give(kind, method):
    assert kind(1).is_empty
    with pytest.raises(EmptyError, match=f"The {kind.__name__.lower()} is empty"):
        getattr(kind(1), method)()


@pytest.mark.parametrize("capacity", [0, -1, 2.0, "5", True, None])
def test_a_capacity_is_a_whole_number_from_one(capacity):
    with pytest.raises(ValueError, match="capacity"):
        Stack(capacity)


@pytest.mark.parametrize("kind", [Stack, Queue])
def test_containers_are_immutable_values(kind):
    source = [1]
    container = kind(2, source)
    source.append(2)
    assert {container} == {kind(2, [1])}
    with pytest.raises(FrozenInstanceError):
        container.items = ()


def test_a_stack_is_not_a_queue():
    assert Stack(2, [1]) != Queue(2, [1])


def test_the_package_offers_only_its_public_names():
    assert set(dir(gamestore)) >= {"EmptyError", "FullError", "Queue", "Stack", "turn_take5"}
    assert not hasattr(gamestore, "Deck")


def test_the_public_names_load_no_database_and_no_numpy():
    code = "import sys; from gamestore import turn_take5, Stack, Queue; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "gamestore.containers" in loaded
    assert not {"sqlalchemy", "alembic", "numpy", "click"} & set(loaded)
