"""The same Take5 events in PyPI's `eventsourcing`, written as its documentation recommends."""

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from msgspec import to_builtins


class Take5(Aggregate):
    @event("GameCreated")
    def __init__(self, setup):
        self.scores = [0] * len(setup["seats"])
        self.hands, self.rows, self.choices, self.turn, self.winners = [], [], {}, 0, []

    @event("SecretKept")
    def secret_kept(self, secret):
        self.secret = secret

    @event("CardsDealt")
    def cards_dealt(self, deal, hands, rows):
        self.deal, self.hands, self.rows = deal, [list(hand) for hand in hands], [list(row) for row in rows]

    @event("CardChosen")
    def card_chosen(self, seat, card):
        self.hands[seat - 1].remove(card)
        self.choices[seat] = card

    @event("CardsRevealed")
    def cards_revealed(self, cards):
        self.choices = {}

    @event("RowChosen")
    def row_chosen(self, seat, row):
        self.chosen_row = row

    @event("CardPlaced")
    def card_placed(self, seat, card, row, taken, heads):
        self.rows[row - 1] = [card] if taken else [*self.rows[row - 1], card]
        self.scores[seat - 1] += heads

    @event("TurnEnded")
    def turn_ended(self, turn):
        self.turn = turn

    @event("GameFinished")
    def game_finished(self, scores, winners):
        self.winners = winners

    @event("SecretShown")
    def secret_shown(self, secret):
        self.shown = secret


def calls(log):
    """A game as the aggregate's arguments, made before any clock starts."""
    return to_builtins(log.opening.created), [(e.type, to_builtins(e)) for e in (log.opening.kept, *log.events)]


class Peer:
    def __init__(self, path):
        self.app = Application(env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)})
        with self.app.recorder.datastore.transaction(commit=False) as cursor:
            for pragma, wanted in (("journal_mode", "wal"), ("synchronous", 2)):
                cursor.execute(f"PRAGMA {pragma}")
                assert cursor.fetchone()[0] == wanted

    def append(self, game, size):
        setup, events = game
        aggregate = Take5(setup)
        for count, (name, fields) in enumerate(events, 2):
            getattr(aggregate, name)(**fields)
            if count % size == 0:
                self.app.save(aggregate)
        if aggregate.pending_events:
            self.app.save(aggregate)
        return aggregate.id

    def rebuild(self, key):
        return tuple(self.app.repository.get(key).scores)

    def close(self):
        self.app.close()
