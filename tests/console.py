"""The command run inside the test's own process, which is many times quicker, and decks made to order."""

import json
from contextlib import chdir

from click.testing import CliRunner

from gamestore.cli.main import gamestore
from gamestore.games.match15.cards import DECK

BOTS = "bot:greedy,bot:random,bot:random,bot:greedy"


class Console:
    """Uses the same folder and database as the `cli` and `writer` fixtures."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {"GAMESTORE_DB": str(folder / "games.db"), "GAMESTORE_KEY": None, "NO_COLOR": None}

    def run(self, *words, answers=(), status=0):
        typed = "".join(f"{answer}\n" for answer in answers)
        with chdir(self.folder):
            done = CliRunner().invoke(gamestore, list(map(str, words)), typed, self.env, catch_exceptions=False)
        assert status is None or done.exit_code == status, done.output
        return done

    def lines(self, *words, answers=()):
        return self.run(*words, answers=answers).stdout.splitlines()

    def json(self, *words):
        return json.loads(self.run(*words, "--json").stdout)

    def events(self, *words):
        return [json.loads(line) for line in self.lines("log", *words, "--json")]

    def refusal(self, *words):
        """The one sentence with which the command is refused."""
        done = self.run(*words, status=1)
        assert done.stdout == ""
        (sentence,) = done.stderr.splitlines()
        assert sentence.startswith("Error: ") and sentence.endswith(".")
        return sentence

    def deck(self, cards):
        (self.folder / "deck.txt").write_text("\n".join(map(str, cards)))
        return "deck.txt"


def match15_deck(top, front, table, refill="7P"):
    """Player 1's top card and the front of their queue, the table, and the front of the deck."""
    chosen = {4: top, 5: front, **dict(enumerate(table.split(), 40)), 44: refill}
    rest = iter([card for card in DECK if card not in chosen.values()])
    return tuple(chosen.get(index) or next(rest) for index in range(len(DECK)))


def duel_deck():
    """Take5 for two: seat 1 holds 1 and 21 to 29, seat 2 holds 61 to 70, and the rows are 10, 20, 55 and 60."""
    return tuple(map(str, (1, *range(21, 30), *range(61, 71), 10, 20, 55, 60)))
