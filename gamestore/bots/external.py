"""Outside bots: programs that read a line of JSON and answer with a move.

A command comes only from `--bot` on the command line. The log holds just the name that it sits as.
"""

import os
import shlex
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

from msgspec import json

from gamestore.bots.turns import answered
from gamestore.errors import BotError, InputError
from gamestore.game import Move, Viewer
from gamestore.gameplay.game_stream import GameStream
from gamestore.gameplay.referee import moves
from gamestore.projections.visibility import snapshot
from gamestore.sequences import each

LONGEST_ANSWER = 1_000
GOODBYE_SECONDS = 0.5
# Leads a bot's process group, and kills all of it when its own input ends, as that does however gamestore ends.
WATCHDOG = ("/bin/sh", "-c", "trap '' HUP INT TERM TTIN TTOU; read _; kill -s KILL 0")


class Program:
    """One command, which gets a process for each seat that it fills."""

    def __init__(self, player: str, command: str, seconds: float) -> None:
        try:
            # Windows splits a command line by its own rules, in which a backslash is not an escape.
            self._command = command if os.name == "nt" else tuple(map(os.path.expanduser, shlex.split(command)))
        except ValueError as error:
            raise InputError(f"The command for {player} cannot be read ({error}).") from error
        if not command.strip():
            raise InputError(f"{player} has no command; write --bot NAME=COMMAND.")
        self.player = player
        self._seconds = seconds
        self._processes: dict[int, Process] = {}

    def start(self, chair: int) -> "Process":
        if chair not in self._processes:
            try:
                self._processes[chair] = Process(self._command)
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
        return answered(self.player, choices, line)

    def close(self) -> None:
        each(Process.stop, self._processes.values())
        self._processes.clear()

    def _exchange(self, process: "Process", request: bytes) -> str:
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
            raise BotError(
                f"{self.player} exited with status {process.stop()} instead of answering; check its program."
            )
        return reply.decode(errors="replace")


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
        assert self._bot.stdin and self._bot.stdout
        try:
            self._bot.stdin.write(request)
            self._bot.stdin.flush()
            return self._bot.stdout.readline(LONGEST_ANSWER)
        except (OSError, ValueError):
            with suppress(OSError):
                self._bot.stdin.close()  # or the unsent request fails again, aloud, when the pipe is collected
            return b""

    def stop(self) -> int:
        """The end of its input asks a program to finish. One that does not is killed."""
        assert self._bot.stdin
        if self._bot.poll() is None:
            with suppress(OSError, subprocess.TimeoutExpired):
                self._bot.stdin.close()
                self._bot.wait(GOODBYE_SECONDS)
        return self.kill()

    def kill(self) -> int:
        self._end_group()
        self._bot.kill()
        return self._bot.wait()

    def _end_group(self) -> None:
        watchdog, self._watchdog = self._watchdog, None
        if watchdog:
            watchdog.communicate()
