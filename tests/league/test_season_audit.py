"""A season is audited by a player, and forged by its organiser."""

import json
from contextlib import closing
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from gamestore.core.journal import tag
from gamestore.core.receipts import Receipt
from gamestore.core.records import link
from gamestore.errors import GamestoreError
from gamestore.features import open_writer
from gamestore.files.notes import PrivateKey, parse_signer
from gamestore.files.signed_receipts import SignedReceipt
from gamestore.history.season_audit import audit_season
from gamestore.league.correcting import Releasing, Renaming, Restoring, Voiding, enact, proposal
from gamestore.league.events import PlayerRenamed, RenameEnded
from gamestore.league.league_file import league_bytes
from gamestore.league.proof import Seal
from gamestore.league.proving import logs_of, proof_of
from gamestore.league.rename_reach import touching
from gamestore.league.rules import Corrections, check, evolve
from gamestore.play.creation import Plan
from gamestore.play.events import GameAbandoned
from gamestore.store import journal, signing
from gamestore.store.facts import CorrectionMade
from gamestore.web.client.rest import Client
from tests.console import Console
from tests.league.season import reported, spring
from tests.league.season_verifier import verify_season
from tests.play.verifier import ForgeryError
from tests.support import play_on
from tests.web.server.tables import InThread

ONE, TWO, THREE, FRIENDLY, HIDDEN, DEALT, VOID, RENAME = range(1, 9)  # entries


class Club:
    def __init__(self, folder):
        self.console, self.db = Console(folder), folder / "games.db"
        with closing(open_writer(str(self.db))) as writer:
            spring(writer)
            self.hidden = reported(writer, {"Di": 1, "Anne": 30}, league="spring", unlisted=True).ref.id
            play_on(writer, writer.create(Plan(game="take5", seats=("Ann", "Di"), league="spring")).after)
            for wanted in (Voiding("two", reason="a misdeal"), Renaming("Anne", "Ann"), Renaming("Ed", "Edward")):
                enact(writer, proposal(writer, wanted))
            reported(writer, {"Zoe": 1, "Di": 2}, league="winter", name="snow")
            for wanted in (Voiding("snow", reason="frost"), Voiding("one", reason="x"), Restoring("one")):
                enact(writer, proposal(writer, wanted))
            enact(writer, proposal(writer, Releasing("Anne")))
            reported(writer, {"Anne": 1, "Bo": 2}, league="spring")
            given_up = writer.create(Plan(game="take5", seats=("Cy", "Di"), league="spring")).after
            writer.execute(given_up, lambda _position: (GameAbandoned(),))
        (folder / "mended.csv").write_text("Cy,Bo,Anne\n9,5,7\n")
        self.console.run("record", "take5", "mended.csv", "--replaces", "three", "--league", "spring")
        with closing(open_writer(str(self.db))) as writer:
            self.proof = proof_of(writer, "spring")
            self.logs = tuple(logs_of(writer, self.proof))
            with writer.database.connection() as connection:
                self.key = PrivateKey(signing.NAME, bytes.fromhex(connection.scalar(signing.SEED)))

    def resealed(self, entries):
        """The owner can seal, tag, chain and sign anything."""
        previous, chain = bytes(32), []
        for seq, entry in enumerate(entries, 1):
            if entry.facts:
                secret = self.proof.key if entry.data.tag == tag(self.proof.key, entry.seq) else entry.salt
                sealed = sha256(f"{entry.salt}\n{entry.facts}".encode()).hexdigest()
                entry = replace(entry, data=Seal(tag(secret, seq), sealed))
            previous = link(previous, seq, entry.at, entry.type, entry.record.data)
            chain.append(replace(entry, seq=seq, hash=previous.hex()))
        head = SignedReceipt(Receipt("journal", len(chain), previous.hex())).signed_with(self.key)
        return replace(self.proof, journal=tuple(chain), head=str(head))


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    return Club(tmp_path_factory.mktemp("club"))


@pytest.fixture(scope="module")
def served(club):
    with InThread(club.db, key="sesame", rate=10_000) as server:
        yield server


def text_of(proof, logs):
    return b"".join(league_bytes(proof, logs)).decode()


def with_entry(proof, seq, **changes):
    return replace(proof, journal=tuple(replace(one, **changes) if one.seq == seq else one for one in proof.journal))


def withheld(proof, seq):
    return with_entry(proof, seq, salt=None, facts=None)


def edited(proof, seq, old, new):
    assert old in proof.journal[seq - 1].facts
    return with_entry(proof, seq, facts=proof.journal[seq - 1].facts.replace(old, new))


def swapped(proof):
    return (proof.journal[1], proof.journal[0], *proof.journal[2:])


def doctored(proof, **figures):
    return replace(proof, standings=(replace(proof.standings[0], **figures), *proof.standings[1:]))


def test_a_player_audits_a_servers_season_with_no_key(club, served):
    lines = club.console.lines("--server", served.url, "audit", "--league", "spring")
    assert lines[0] == "The season of Spring passes its audit." and len(lines) == 6
    assert "7 finished games (2 void; 6 with real cards, scored as reported), and 1 abandoned" in lines[1]
    assert lines[3].endswith("no log seen: 1 unlisted game.")
    assert "Anne counts as Ann." in lines[4] and "taken on trust" in lines[4]
    assert lines[5] == f"journal 18 {club.proof.journal[-1].hash}, signed by {club.proof.signer}"


def test_what_a_player_is_shown_gives_nothing_else_away(club, served):
    proof, season = (served.api("GET", f"{path}?league=spring") for path in ("/season/proof", "/season"))
    assert not any(secret in json.dumps([proof, season]) for secret in (club.hidden, "Edward", "Zoe", "frost"))
    assert [one["effect"] for one in season["corrections"]][-2:] == [
        "Anne counts as Ann.",
        "The game of ann and Bo on 2026-03-13 is void.",
    ]


@pytest.mark.parametrize("encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_file_gives_the_same_answer_as_its_database(club, tmp_path, encoding, newline):
    (tmp_path / "spring.jsonl").write_text(text_of(club.proof, club.logs), encoding=encoding, newline=newline)
    report = Console(tmp_path).json("audit", "--log", "spring.jsonl")
    assert report == club.console.json("audit", "--league", "SPRING") and report["unseen"] == 0
    assert report["standings"] == club.console.json("standings", "spring")
    assert not (tmp_path / "games.db").exists()


def test_bad_requests_are_refused(club, tmp_path):
    (tmp_path / "cut.jsonl").write_text(text_of(club.proof, ())[:500])
    assert "line 1: this is not a proof" in Console(tmp_path).refusal("audit", "--log", "cut.jsonl")
    assert "There is no league" in club.console.refusal("audit", "--league", "summer")
    club.console.run("audit", "one", "--league", "spring", status=2)


def test_the_format_is_enough_to_check_a_season(club):
    points = {row.player.lower(): pytest.approx(row.league_points) for row in club.proof.standings}
    assert verify_season(text_of(club.proof, club.logs)) == (points, 0)
    assert verify_season(text_of(club.proof, club.logs[:3] + club.logs[4:])) == (points, 1)


LIES = {
    "a game left out": (lambda c: withheld(c.proof, ONE), "Entry 1 (game_ended) is this league's, but was left out"),
    "an unlisted game left out": (lambda c: withheld(c.proof, HIDDEN), "was left out"),
    "a void left out": (lambda c: withheld(c.proof, VOID), "Entry 7 (correction_made) is this league's, but was left"),
    "a rename applied but not shown": (lambda c: withheld(withheld(c.proof, RENAME), 14), "The standings"),
    "a game changed": (lambda c: edited(c.proof, HIDDEN, "[1,30]", "[1,29]"), "was changed"),
    "a void changed": (lambda c: edited(c.proof, VOID, '"entry":2', '"entry":1'), "was changed"),
    "a rename changed": (lambda c: edited(c.proof, RENAME, '"Ann"', '"Bo"'), "was changed"),
    "the order changed": (lambda c: replace(c.proof, journal=swapped(c.proof)), "chain is broken"),
    "the tail cut": (lambda c: replace(c.proof, journal=c.proof.journal[:-1]), "not the one that was signed"),
    "another league's key": (lambda c: replace(c.proof, key="0" * 64), "filed under another"),
    "another signer": (lambda c: replace(c.proof, signer=str(PrivateKey("x", bytes(32)).signer)), "signature"),
    "points added": (lambda c: doctored(c.proof, league_points=9.0), "league points 9.0, but the games give"),
    "a row dropped": (lambda c: replace(c.proof, standings=c.proof.standings[:-1]), "The standings show nobody"),
    "a game entered twice": (lambda c: c.resealed((*c.proof.journal, c.proof.journal[0])), "would count twice"),
    "an entry that is not its log's": (
        lambda c: c.resealed(edited(c.proof, ONE, "[3,10,10,20]", "[3,10,11,20]").journal),
        "but its entry says (3, 10, 11, 20)",
    ),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_lie_is_caught_by_both_checkers(club, lie):
    forge, fault = LIES[lie]
    report = audit_season(forge(club), club.logs)
    assert not report.ok and fault in report.faults[0]
    with pytest.raises(ForgeryError):
        verify_season(text_of(forge(club), club.logs))


def test_ratings_logs_and_impossible_entries_are_checked(club):
    def fault(proof, logs=club.logs):
        return audit_season(proof, logs).faults[0]

    assert "rating 50.0" in fault(doctored(club.proof, rating=50.0))
    assert "is missing" in fault(club.proof, club.logs[1:])
    assert "fails its audit" in fault(club.proof, (club.logs[0][:-1], *club.logs[1:]))
    assert "no game can have" in fault(club.resealed(edited(club.proof, HIDDEN, "[1,30]", "[30,1]").journal))
    assert "rules refuse" in fault(club.resealed(edited(club.proof, VOID, '"entry":2', '"entry":4').journal))
    assert "no game can have" in fault(club.resealed(edited(club.proof, DEALT, '"day":"', '"day":"=1+').journal))
    assert "rules refuse" in fault(club.resealed(edited(club.proof, VOID, '"at":"', '"at":"on ').journal))
    assert "not signed by" in audit_season(club.proof, club.logs, signer=PrivateKey("x", bytes(32)).signer).faults[0]
    assert not audit_season(replace(club.proof, head=""), club.logs, signer=parse_signer(club.proof.signer)).ok


def test_only_a_receipt_shows_a_journal_that_was_written_again(club):
    """Here the owner reorders two games, and publishes the table that follows."""
    forged = club.resealed((*club.proof.journal[:4], *club.proof.journal[5:3:-1], *club.proof.journal[6:]))
    forged = replace(forged, standings=audit_season(forged, club.logs).standings)
    assert audit_season(forged, club.logs).ok
    kept = {"journal": [Receipt("journal", DEALT, club.proof.journal[DEALT - 1].hash)]}
    assert "not the one on your receipt" in audit_season(forged, club.logs, kept).faults[0]
    assert audit_season(club.proof, club.logs, kept).receipts_checked == 1


def test_a_signed_receipt_holds_a_season_whatever_key_the_server_names(club, served, tmp_path, monkeypatch):
    forged = club.resealed((*club.proof.journal[:4], *club.proof.journal[5:3:-1], *club.proof.journal[6:]))
    forged = replace(forged, standings=audit_season(forged, club.logs).standings)
    other, console = PrivateKey("gamestore", bytes(32)), Console(tmp_path)
    (tmp_path / "kept.txt").write_text(club.console.run("receipts", "--signed", club.hidden).stdout, "utf-8")

    def audit(proof, status):
        (tmp_path / "spring.jsonl").write_text(text_of(proof, club.logs), "utf-8")
        return console.run("audit", "--log", "spring.jsonl", "--receipts", "kept.txt", status=status).stdout

    said = audit(forged, 1)
    assert "not the one on your receipt" in said and "This proves that the same key signed" in said
    assert "It agrees with the receipts." in audit(club.proof, 0)
    head = SignedReceipt(Receipt("journal", len(forged.journal), forged.journal[-1].hash)).signed_with(other)
    assert "Another key signed 1 receipt" in audit(replace(forged, head=str(head), signer=str(other.signer)), 0)

    monkeypatch.setattr("gamestore.cli.backend.remote.RemoteBackend.season_proof", lambda *_: forged)
    monkeypatch.setattr("gamestore.cli.backend.remote.RemoteBackend.signer", lambda *_: other.signer)
    words = ("--server", served.url, "audit", "--league", "spring", "--receipts", "kept.txt")
    assert "not the one on your receipt" in console.run(*words, "--signer", club.proof.signer, status=1).stdout


def test_a_false_entry_cannot_hide_behind_a_log_that_is_kept_back(club):
    forged = club.resealed(edited(club.proof, HIDDEN, "[1,30]", "[1,29]").journal)
    shown, game = club.logs[:3] + club.logs[4:], club.proof.endings[HIDDEN]
    forged = replace(forged, standings=audit_season(forged, shown).standings)
    assert audit_season(forged, shown).ok
    kept = {club.hidden: [Receipt(club.hidden, game.events, game.head)]}
    assert "on your receipt is missing" in audit_season(forged, shown, kept).faults[0]


def test_a_rename_that_is_neither_shown_nor_applied_is_not_caught(club):
    forged = withheld(withheld(club.proof, RENAME), 14)
    assert audit_season(replace(forged, standings=audit_season(forged, club.logs).standings), club.logs).ok


def test_a_game_under_another_tag_is_caught_by_whoever_knows_of_it(writer, tmp_path, monkeypatch):
    spring(writer)
    with monkeypatch.context() as patch:
        patch.setattr(journal, "key_of", lambda *_: "0" * 64)
        lost = reported(writer, {"Ann": 30, "Bo": 1}, league="spring", unlisted=True)
    (tmp_path / "kept.txt").write_text(f"{lost.ref.id} {lost.last.seq} {lost.last.hash.hex()}")
    assert "filed under another" in audit_season(proof_of(writer, "spring"), ()).faults[0]
    forged = withheld(proof_of(writer, "spring"), 5)
    forged = replace(forged, standings=audit_season(forged, ()).standings)
    monkeypatch.setattr("gamestore.league.proving.proof_of", lambda *_: forged)
    assert not json.loads(Console(tmp_path).run("audit", "--league", "spring", "--json", status=1).stdout)["ok"]
    monkeypatch.setattr("gamestore.cli.backend.local.LocalBackend.games", lambda *_: ())
    Console(tmp_path).run("audit", "--league", "spring")
    said = Console(tmp_path).run("audit", "--league", "spring", "--receipts", "kept.txt", status=1).stdout
    assert "An unlisted game is this league's, but its log matches no entry" in said and lost.ref.id not in said


def test_a_server_cannot_prove_one_table_and_show_another(club, served, monkeypatch):
    get = Client.get

    def lying(client, path, *arguments):
        reply = get(client, path, *arguments)
        return reply[::-1] if path == "/standings" else reply

    monkeypatch.setattr(Client, "get", lying)
    said = club.console.run("--server", served.url, "audit", "--league", "spring", status=1).stdout
    assert said.startswith("The season of Spring FAILS its audit.\nThe standings show")


NAMES = st.sampled_from(["Ann", "ANN", "Bo", "bo", "Cy", "Di"])


@given(st.lists(st.tuples(NAMES, st.none() | NAMES), max_size=25), st.sets(NAMES, min_size=1, max_size=2))
def test_the_renames_that_are_shown_give_the_same_names_as_all_of_them(steps, names):
    whole, part, events, made = Corrections(), Corrections(), {}, []
    for seq, (old, new) in enumerate(steps, 1):
        event = events[seq] = PlayerRenamed(old=old, new=new) if new else RenameEnded(name=old, through=seq)
        try:
            check(whole, event)
        except GamestoreError:
            continue
        whole, data = evolve(whole, event), {"old": old, "new": new} if new else {"name": old}
        made.append(CorrectionMade(seq=seq, at="", action=event.type, data=data))
    for shown in touching(names, made):
        check(part, events[shown.seq])
        part = evolve(part, events[shown.seq])
    for name in names:
        for place in range(26):
            assert part.counted_as(part.bearer(name, place)) == whole.counted_as(whole.bearer(name, place))
