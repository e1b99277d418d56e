"""Auditing a league's season from its proof and its logs, wherever they came from. Nothing is taken as worked out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, filterfalse, starmap, zip_longest
from math import isclose

from more_itertools import flatten
from msgspec import Struct
from msgspec.structs import asdict, replace

from gamestore.core.audit import Fault, audit_stream
from gamestore.core.journal import JOURNAL
from gamestore.core.receipts import Receipt, broken_promise
from gamestore.core.records import Record
from gamestore.errors import InputError
from gamestore.files.notes import Signer, parse_signer
from gamestore.files.signed_receipts import SignedReceipt, parse_signed
from gamestore.history import season_entries
from gamestore.history.promises import Promises
from gamestore.league.proof import SeasonProof
from gamestore.league.rules import CORRECTIONS_ID
from gamestore.league.season import ToldCorrection
from gamestore.league.standings import StandingsRow
from gamestore.league.told_corrections import told
from gamestore.play.audit import audit
from gamestore.play.names import name_key
from gamestore.play.views.summary import summarise
from gamestore.sequences import among, find, indexed
from gamestore.store.facts import CorrectionMade, Ending
from gamestore.store.journal import NEW_JOURNAL
from gamestore.text import printable, shortened

LONGEST_FAULT = 400
LOST = (
    "This proves that the same key signed a history that is not here: "
    "the journal was rewritten, or this is a backup or an export from before the receipt."
)

Receipts = Mapping[str, Sequence[Receipt]]  # by id


class SeasonReport(Struct, frozen=True, kw_only=True):
    league: str
    ok: bool
    faults: tuple[str, ...]
    games: int = 0  # finished ones, and among them:
    void: int = 0
    reported: int = 0
    imported: int = 0
    abandoned: int = 0
    unseen: int = 0  # unlisted games, finished or abandoned, that were checked only by their entries
    corrections: tuple[ToldCorrection, ...] = ()
    standings: tuple[StandingsRow, ...] = ()  # as they were worked out here
    journal: Receipt | None = None
    signer: str | None = None  # whose signature on the journal holds
    receipts_checked: int = 0
    unchecked_signatures: int = 0  # on receipts that another key signed
    other_receipts: tuple[str, ...] = ()  # the ids on those that this season says nothing of


class _Seen(Struct, frozen=True, gc=False):
    """All that is kept of a log."""

    id: str | None = None
    head: str | None = None
    fault: str | None = None


def audit_season(
    proof: SeasonProof,
    logs: Iterable[Sequence[Record]],
    receipts: Receipts | None = None,
    signer: Signer | None = None,
) -> SeasonReport:
    """Logs may come in any order, and another league's are passed over. If the journal fails, none is read."""
    promised, opened, endings = receipts or {}, proof.opened, proof.endings
    head = Receipt(JOURNAL, len(proof.journal), proof.journal[-1].hash) if proof.journal else None
    corrected = season_entries.corrected(endings, opened)
    entry_faults = map(partial(season_entries.entry_fault, proof), proof.journal)
    faults = (
        _tidy((_journal_fault(proof, promised), _signature_fault(proof, head, signer)))
        or _tidy(entry_faults)
        or _tidy(chain(season_entries.ending_faults(endings), corrected.faults))
    )
    if faults:
        return SeasonReport(league=printable(proof.league), ok=False, faults=faults)

    seen = tuple(map(partial(_seen, proof.league, indexed(lambda game: game.head, endings.values()), promised), logs))
    heads, ids = set(map(lambda log: log.head, seen)), set(map(lambda log: log.id, seen))
    unseen = tuple(filter(lambda game: game.head not in heads, endings.values()))
    lost = map("The log of the game {} is missing.".format, filter(None, filterfalse(among(ids), _ids(unseen))))
    table = season_entries.table(endings, corrected.corrections)
    last_faults = _kept_back(unseen, promised), _table_fault(table, proof.standings)
    faults = _tidy(chain(map(lambda log: log.fault, seen), lost, last_faults))

    finished = tuple(filter(lambda game: game.status == "finished", endings.values()))
    made = filter(None, map(lambda one: one.facts if isinstance(one.facts, CorrectionMade) else None, opened))
    held = promised.keys() & {JOURNAL, *ids}
    return SeasonReport(
        league=printable(proof.league),
        ok=not faults,
        faults=faults,
        games=len(finished),
        void=len(corrected.corrections.voided),
        reported=sum(map(lambda game: "reported" in game.labels, finished)),
        imported=sum(map(lambda game: "imported" in game.labels, finished)),
        abandoned=len(endings) - len(finished),
        unseen=tuple(_ids(unseen)).count(None),
        corrections=tuple(map(partial(told, endings.get), made)),
        standings=table,
        journal=head,
        signer=proof.signer if proof.head else None,
        receipts_checked=sum(map(lambda one: len(promised[one]), held)),
        other_receipts=tuple(sorted(promised.keys() - {CORRECTIONS_ID} - held)),
    )


def promises_for(proof: SeasonProof, receipts: Sequence[SignedReceipt], wanted: Signer | None) -> Promises:
    """The proof's key is the one that counts: a server could name another elsewhere, to shake off its receipts."""
    with suppress(InputError):  # the audit says so if it is signed
        return Promises.of(receipts, wanted, wanted or parse_signer(proof.signer))
    return Promises.of(receipts, wanted, None)


def with_signatures(report: SeasonReport, proof: SeasonProof, promises: Promises) -> SeasonReport:
    refused = map(lambda one: " ".join((f"In {one.name}: {one.faults[0]}.", *one.proves)), promises.refused)
    is_lost = str(promises.signer) == proof.signer and _broken_promise(proof, promises.signed)
    faults = (*refused, *report.faults, *((LOST,) if is_lost else ()))
    return replace(report, ok=not faults, faults=faults, unchecked_signatures=len(promises.unchecked))


def _tidy(faults: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(map(lambda fault: printable(shortened(fault, LONGEST_FAULT)), dict.fromkeys(filter(None, faults))))


def _ids(games: Iterable[Ending]) -> Iterator[str | None]:
    return map(lambda game: game.id, games)


def _journal_fault(proof: SeasonProof, receipts: Receipts) -> str | None:
    if fault := audit_stream(NEW_JOURNAL, _records(proof)).fault:
        return f"The journal's chain is broken at {fault}."
    broken = _broken_promise(proof, receipts)
    return f"The journal is not the one on your receipt, at {broken}." if broken else None


def _broken_promise(proof: SeasonProof, receipts: Receipts) -> Fault | None:
    promised = receipts.get(JOURNAL)
    return find(bool, map(partial(broken_promise, _records(proof)), promised)) if promised else None


def _records(proof: SeasonProof) -> tuple[Record, ...]:
    return tuple(map(lambda entry: entry.record, proof.journal))


def _signature_fault(proof: SeasonProof, head: Receipt | None, expected: Signer | None) -> str | None:
    if not (proof.head or (expected and head)):
        return None
    try:
        signed = parse_signed(proof.head)
        if not signed.is_by(parse_signer(proof.signer)):
            return "The journal's signature does not match its key."
    except InputError:
        return "The journal has no signature that can be read."
    if expected and str(expected) != proof.signer:
        return f"The journal was not signed by {expected}."
    return None if signed.receipt == head else f"The journal is not the one that was signed, which is {signed.receipt}."


def _seen(league: str, by_head: Mapping[str, Ending], receipts: Receipts, records: Sequence[Record]) -> _Seen:
    checked, head = audit(records), records[-1].hash.hex()
    log, entered = checked.log, by_head.get(head)
    game_id = log.ref.id if log else entered.id if entered else None
    called = "A game" if log is None else "An unlisted game" if log.opening.created.unlisted else f"The game {game_id}"
    if checked.unsupported:
        return _Seen(game_id, head, f"{called} cannot be checked here: {checked.unsupported}")
    if log is None or checked.fault:
        return _Seen(game_id, head, f"{called} fails its audit, at {checked.fault}.")
    if broken := find(bool, map(partial(broken_promise, records), receipts.get(log.ref.id, ()))):
        return _Seen(game_id, head, f"{called} is not the one on your receipt, at {broken}.")
    game = summarise(log.stream)
    if entered is None:
        is_own = name_key(game.league or "") == name_key(league) and "simulated" not in game.labels
        is_due = (is_own and game.status == "finished") or game_id in _ids(by_head.values())
        return (
            _Seen(game_id, head, f"{called} is this league's, but its log matches no entry in the league.")
            if is_due
            else _Seen()
        )
    # Only the journal knows where a game came from.
    ours = asdict(Ending.of(game, records[-1].hash, entered.day))
    theirs = asdict(replace(entered, labels=tuple(filter(lambda label: label != "imported", entered.labels))))
    field = find(lambda name: ours[name] != theirs[name], ours)
    return _Seen(game_id, head, field and f"{called} has {field} {ours[field]}, but its entry says {theirs[field]}.")


def _kept_back(unseen: Iterable[Ending], receipts: Receipts) -> str | None:
    """A receipt has the id that opens an unlisted game, and only its log shows whether its entry is true."""
    heads = set(map(lambda one: one.head, flatten(receipts.values())))
    is_owed = any(map(lambda game: game.id is None and game.head in heads, unseen))
    return "The log of an unlisted game on your receipt is missing, so its entry may be false." if is_owed else None


def _table_fault(ours: Sequence[StandingsRow], theirs: Sequence[StandingsRow]) -> str | None:
    """Only the first, since one change moves many figures."""
    return find(bool, starmap(_row_fault, zip_longest(ours, theirs)))


def _row_fault(ours: StandingsRow | None, theirs: StandingsRow | None) -> str | None:
    if ours is None or theirs is None or ours.player != theirs.player:
        shown, due = theirs.player if theirs else "nobody", ours.player if ours else "nobody"
        return f"The standings show {shown} where the games put {due}."
    derived, claimed = asdict(ours), asdict(theirs)
    field = find(lambda name: not _agree(derived[name], claimed[name]), derived)
    if field is None:
        return None
    figure = f"{field.replace('_', ' ')} {claimed[field]}"
    return f"The standings give {ours.player} {figure}, but the games give {derived[field]}."


def _agree(ours: object, theirs: object) -> bool:
    """Another machine's arithmetic may differ in a rating's last digits."""
    if isinstance(ours, float) and isinstance(theirs, float):
        return isclose(ours, theirs, abs_tol=1e-6)
    return ours == theirs
