"""Outside bots: programs that read a line of JSON and answer with a move.

A command comes only from `--bot` on the command line. The log holds just the name that it sits as.
"""

import os
import shlex
import signal
import subprocess
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

from msgspec import json

from gamestore.errors import BotError, InputError
from gamestore.game import Move, Viewer
from gamestore.gameplay.decisions import plain_answer
from gamestore.gameplay.game_stream import GameStream
from gamestore.gameplay.referee import moves
from gamestore.projections.visibility import snapshot
from gamestore.sequences import each
from gamestore.text import listed, quoted

LONGEST_ANSWER = 1_000
GOODBYE_SECONDS = 0.5


class Program:
    """One command, which gets a process for each seat that it fills."""

    def __init__(self, player: str, command: str, seconds: float) -> None:
        try:
            # Windows splits a command line by its own rules, in which a backslash is not an escape.
            self._command = command if os.name == "nt" else shlex.split(command)
        except ValueError as error:
            raise InputError(f"The command for {player} cannot be read ({error}).") from error
        if not command.strip():
            raise InputError(f"{player} has no command; write --bot NAME=COMMAND.")
        self.player = player
        self._seconds = seconds
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    def start(self, chair: int) -> subprocess.Popen[bytes]:
        if chair not in self._processes:
            try:
                # In a session of its own, so that Ctrl-C reaches gamestore alone.
                self._processes[chair] = subprocess.Popen(
                    self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
                )
            except (OSError, ValueError) as error:
                raise BotError(f"{self.player} cannot be started ({error}); check its --bot command.") from error
        return self._processes[chair]

    def __call__(self, stream: GameStream, seat: int, chair: int | None = None) -> Move:
        """`chair` says which process answers, for a simulation that rotates the seats."""
        choices = moves(stream.state, seat)
        answers = tuple(map(lambda move: move.answer, choices))
        request = {
            "game": stream.state.game.name,
            "seat": seat,
            "ask": choices[0].ask,
            "moves": answers,
            "view": snapshot(stream, Viewer(seat)),
        }
        line = self._exchange(self.start(chair or seat), json.encode(request) + b"\n")
        answer = plain_answer(line).strip('"')  # a JSON string is as good as the bare word
        if answer not in answers:
            raise BotError(
                f"{self.player} answered {quoted(line.strip())}, but it must answer {listed(answers, 'or')}."
            )
        return choices[answers.index(answer)]

    def close(self) -> None:
        each(_stop, self._processes.values())
        self._processes.clear()

    def _exchange(self, process: subprocess.Popen[bytes], request: bytes) -> str:
        # On a thread, since a pipe has no timeout on Windows, and a write can hang as well as a read.
        replies: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=lambda: replies.put(_ask(process, request)), daemon=True).start()
        try:
            reply = replies.get(timeout=self._seconds)
        except Empty:
            _kill(process)
            remedy = "make it flush each line, or raise --bot-timeout"
            raise BotError(f"{self.player} gave no answer within {self._seconds:g} s; {remedy}.") from None
        if not reply:
            raise BotError(
                f"{self.player} exited with status {_stop(process)} instead of answering; check its program."
            )
        return reply.decode(errors="replace")


def _ask(process: subprocess.Popen[bytes], request: bytes) -> bytes:
    assert process.stdin and process.stdout
    try:
        process.stdin.write(request)
        process.stdin.flush()
        return process.stdout.readline(LONGEST_ANSWER)
    except (OSError, ValueError):
        with suppress(OSError):
            process.stdin.close()  # or the unsent request fails again, aloud, when the pipe is collected
        return b""


def _stop(process: subprocess.Popen[bytes]) -> int:
    """The end of its input asks a program to finish. One that does not is killed."""
    assert process.stdin
    if process.poll() is None:
        with suppress(OSError, subprocess.TimeoutExpired):
            process.stdin.close()
            process.wait(GOODBYE_SECONDS)
    _kill(process)
    return process.wait()


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None and hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)  # with any children that it has started
    process.kill()
    process.wait()
