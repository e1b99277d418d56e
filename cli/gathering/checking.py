"""Holding the log that a server hands over against the game that was seen."""

from gamestore.core.receipts import receipt
from gamestore.errors import DamagedError, ServerError, StoreError
from gamestore.game import Lines
from gamestore.play.audit import AuditedLog, audit
from gamestore.text import listed
from gamestore.web.client.cross_check import SeenByClient, contradictions, overview_of
from gamestore.web.client.rest import GIVE_UP_SECONDS, Client, retrying


def audited(client: Client, game_id: str, seen: SeenByClient) -> AuditedLog:
    records = retrying(lambda: client.records(game_id), (ServerError, StoreError), GIVE_UP_SECONDS)
    log = audit(records).or_raise("The server's log")
    faults = contradictions(seen, log)
    if faults:
        raise DamagedError(f"The server's log is not the game that you played: {faults[0]}.")
    return log


def findings(seen: SeenByClient, log: AuditedLog) -> Lines:
    """The receipt comes last."""
    passed = "The log passes the audit, and agrees with all that you saw."
    return passed, *_fairness(seen, log), f"Receipt: {receipt(log.stream)}"


def _fairness(seen: SeenByClient, log: AuditedLog) -> Lines:
    """What the audit cannot vouch for, told from the log and not in the server's words."""
    dealt = overview_of(log).dealt
    if dealt:
        return (f"This game was {listed(dealt)}, so someone could know its deals.",)
    if seen.states[0].seat and not any(map(lambda move: move.word, seen.moves)):
        return ("You added no word in this run of join, so it cannot vouch for the shuffle.",)
    return ()
