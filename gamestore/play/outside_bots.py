"""Outside bots: programs that read a line of JSON and answer with a move.

A command comes only from `--bot` on the command line. The log holds just the name that it sits as.
"""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from msgspec import json

from gamestore.errors import BotError, InputError
from gamestore.game import Move, Viewer
from gamestore.play.bots import legal_answer
from gamestore.play.game_stream import GameStream
from gamestore.play.referee import moves
from gamestore.play.views.visibility import snapshot
from gamestore.sequences import each

RESULT = "result"  # the `ask` of the one line that takes no answer
LONGEST_ANSWER = 1_000
GOODBYE_SECONDS = 0.5
# Leads a bot's process group, and kills all of it when its own input ends, as that does however gamestore ends.
WATCHDOG = ("/bin/sh", "-c", "trap '' HUP INT TERM TTIN TTOU; read _; kill -s KILL 0")


class Program:
    """One command, which gets a process for each seat that it fills."""

    def __init__(self, player: str, command: str, seconds: float, hears_results: bool = False) -> None:
        try:
            # Windows splits a command line by its own rules, in which a backslash is not an escape.
            self._command = command if os.name == "nt" else tuple(map(os.path.expanduser, shlex.split(command)))
        except ValueError as error:
            raise InputError(f"The command for {player} cannot be read ({error}).") from error
        if not command.strip():
            raise InputError(f"{player} has no command; write --bot NAME=COMMAND.")
        self.player = player
        self._seconds = seconds
        self._hears_results = hears_results
        self._processes: dict[int, Process] = {}
        self._told: set[int] = set()  # the chairs whose latest line was a result

    def start(self, chair: int) -> "Process":
        if chair not in self._processes:
            try:
                self._processes[chair] = Process(self._command)
            except (OSError, ValueError) as error:
                remedy = "its --bot command must start with a program, as 'python bot.py' does"
                raise BotError(f"{self.player} cannot be started ({error}); {remedy}.") from error
        return self._processes[chair]

    def __call__(self, stream: GameStream, seat: int, chair: int | None = None) -> Move:
        """`chair` says which process answers, for a simulation that rotates the seats."""
        choices = moves(stream.state, seat)
        answers = tuple(map(lambda move: move.answer, choices))
        answer = self.answer(chair or seat, seat, choices[0].ask, answers, snapshot(stream, Viewer(seat)))
        return choices[answers.index(answer)]

    def game_over(self, stream: GameStream, seat: int, chair: int | None = None) -> None:
        if self._hears_results:
            self.tell_result(chair or seat, seat, snapshot(stream, Viewer(seat)))

    def answer(self, chair: int, seat: int, ask: str, answers: tuple[str, ...], view: Mapping[str, Any]) -> str:
        return legal_answer(self.player, answers, self._exchange(chair, _line(seat, ask, answers, view)))

    def tell_result(self, chair: int, seat: int, view: Mapping[str, Any]) -> None:
        """Only if the user asked, since a program that does not expect it would answer."""
        if self._hears_results:
            # A program that has gone or stopped reading has spoilt nothing yet. Its next question will say so.
            telling = Thread(target=self.start(chair).tell, args=(_line(seat, RESULT, (), view),), daemon=True)
            self._told.add(chair)
            telling.start()
            telling.join(self._seconds)
            if telling.is_alive():
                self.start(chair).kill()

    def close(self) -> None:
        each(self._stop, self._processes)
        self._processes.clear()

    def _stop(self, chair: int) -> None:
        """A program that is still busy with a result, perhaps saving what it learnt, gets as long as for a move."""
        if chair not in self._told:
            self._processes[chair].stop()
        elif self._processes[chair].stop(max(self._seconds, GOODBYE_SECONDS)):
            cause = f"it failed, or was stopped after --bot-timeout ({self._seconds:g} s)"
            print(f"Warning: {self.player} may have lost its last result: {cause}.", file=sys.stderr)

    def _exchange(self, chair: int, request: bytes) -> str:
        process, after_result = self.start(chair), chair in self._told
        self._told.discard(chair)
        # On a thread, since a pipe has no timeout on Windows, and a write can hang as well as a read.
        replies: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=lambda: replies.put(process.ask(request)), daemon=True).start()
        try:
            reply = replies.get(timeout=self._seconds)
        except Empty:
            process.kill()
            remedy = "make it flush each line, or raise --bot-timeout"
            raise BotError(f"{self.player} gave no answer within {self._seconds:g} s; {remedy}.") from None
        if not reply:
            suspect = "how it takes the result of the game before" if after_result else "its program"
            raise BotError(f"{self.player} exited with status {process.stop()} instead of answering; check {suspect}.")
        return reply.decode(errors="replace")


def _line(seat: int, ask: str, answers: tuple[str, ...], view: Mapping[str, Any]) -> bytes:
    return json.encode({"game": view["game"], "seat": seat, "ask": ask, "moves": answers, "view": view}) + b"\n"


class Process:
    """In a process group of its own, so that Ctrl-C reaches gamestore alone, and whatever it starts ends with it."""

    def __init__(self, command: str | Sequence[str]) -> None:
        pipe = subprocess.PIPE
        self._watchdog = subprocess.Popen(WATCHDOG, stdin=pipe, process_group=0) if os.name == "posix" else None
        group = self._watchdog.pid if self._watchdog else None
        try:
            self._bot = subprocess.Popen(command, stdin=pipe, stdout=pipe, process_group=group)
        except BaseException:
            self._end_group()
            raise

    def ask(self, request: bytes) -> bytes:
        """Empty if it has gone."""
        assert self._bot.stdout
        try:
            return self._bot.stdout.readline(LONGEST_ANSWER) if self.tell(request) else b""
        except (OSError, ValueError):
            return b""

    def tell(self, line: bytes) -> bool:
        """False if it has gone."""
        assert self._bot.stdin
        try:
            self._bot.stdin.write(line)
            self._bot.stdin.flush()
        except (OSError, ValueError):
            with suppress(OSError):
                self._bot.stdin.close()  # or the unsent line fails again, aloud, when the pipe is collected
            return False
        return True

    def stop(self, seconds: float = GOODBYE_SECONDS) -> int:
        """The end of its input asks a program to finish. One that does not is killed."""
        assert self._bot.stdin
        if self._bot.poll() is None:
            with suppress(OSError, subprocess.TimeoutExpired):
                self._bot.stdin.close()
                self._bot.wait(seconds)
        return self.kill()

    def kill(self) -> int:
        self._end_group()
        self._bot.kill()
        return self._bot.wait()

    def _end_group(self) -> None:
        watchdog, self._watchdog = self._watchdog, None
        if watchdog:
            watchdog.communicate()
