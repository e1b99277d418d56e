"""Disputes: a player who forges a log or a receipt, and a server that goes back on its word."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gamestore.files import kept_receipts
from gamestore.files.notes import PrivateKey
from gamestore.files.signed_receipts import SignedReceipt, parse_signed
from gamestore.store import signing
from tests.console import Console
from tests.evidence import run
from tests.web.server.tables import InThread

GO_PATH = Path("/usr/share/gocode")
VERIFIER = """package main

import (
	"io"
	"os"

	"golang.org/x/mod/sumdb/note"
)

func main() {
	verifier, err := note.NewVerifier(os.Args[1])
	if err != nil {
		panic(err)
	}
	message, _ := io.ReadAll(os.Stdin)
	opened, err := note.Open(message, note.VerifierList(verifier))
	if err != nil {
		os.Exit(3)
	}
	os.Stdout.WriteString(opened.Text)
}
"""


class Fork:
    """One game, stopped before its first move, and then finished in two ways in copies of its database."""

    def __init__(self, folder):
        self.folder, self.early = folder, folder / "early.db"
        self.true, self.other = folder / "true.db", folder / "other.db"
        start = folder / "start.db"
        run(start, "new", "take5", "--seats", "ann,bot:greedy", "--name", "friday", "--league", "spring", "--seed", 1)
        self.key = run(start, "receipts", "--signer").stdout.strip()
        for copy in (self.early, self.true, self.other):
            run(start, "backup", copy)
        for db, cards in ((self.true, range(1, 105)), (self.other, range(104, 0, -1))):
            run(db, "resume", "friday", answers="".join(f"{card}\n" for card in cards) * 2)
            db.with_suffix(".jsonl").write_bytes(run(db, "export", "friday", "--format", "log").stdout_bytes)
            db.with_suffix(".txt").write_bytes(run(db, "receipts", "--signed", "friday").stdout_bytes)
        self.note = self.true.with_suffix(".txt").read_text("utf-8")

    def audit(self, receipts, *words, db=None, status=1, encoding="utf-8"):
        (self.folder / "shown.txt").write_text(receipts, encoding)
        return run(db or self.true, "audit", "--receipts", self.folder / "shown.txt", *words, status=status).output

    def referee(self, log, receipts, **expected):
        nowhere = self.folder / "none.db"
        said = self.audit(receipts, "--log", log.with_suffix(".jsonl"), "--signer", self.key, db=nowhere, **expected)
        assert not nowhere.exists()
        return said


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    return Fork(tmp_path_factory.mktemp("fork"))


def test_a_note_holds_the_plain_receipt_and_the_games_place_in_the_journal(fork):
    of_game, of_journal = run(fork.true, "receipts").stdout.splitlines()
    text = f"gamestore receipt v1\n{of_game}\n{of_journal.replace('journal', 'entry')}\n\n— gamestore "
    assert fork.note.startswith(text)
    assert run(fork.true, "receipts", "--signed").stdout.startswith(f"gamestore receipt v1\n{of_journal}\n\n— ")
    assert "has not ended" in run(fork.early, "receipts", "--signed", "friday", status=1).output
    assert "journal is empty" in run(fork.early, "receipts", "--signed", status=1).output


def test_a_referee_tells_the_true_log_from_a_losers_look_alike(fork):
    run(fork.early, "audit", "--log", fork.other.with_suffix(".jsonl"))  # alone, it passes
    assert f"It is the history that {fork.key} signed." in fork.referee(fork.true, fork.note, status=0)
    assert "it is not the history that" in fork.referee(fork.other, fork.note)


def test_the_loser_cannot_make_a_receipt_for_the_look_alike(fork):
    wanted, true = parse_signed(fork.other.with_suffix(".txt").read_text("utf-8")), parse_signed(fork.note)
    altered = SignedReceipt(wanted.receipt, wanted.entry, signatures=true.signatures)
    home_made = SignedReceipt(wanted.receipt, wanted.entry).signed_with(PrivateKey("gamestore", bytes(32)))
    assert "found none" in fork.referee(fork.other, str(wanted.receipt))
    assert "forged or altered" in fork.referee(fork.other, str(altered))
    assert "another key's" in fork.referee(fork.other, str(home_made))
    assert "forged or altered" in (said := fork.audit(str(altered))) and "proves" not in said
    assert "was not checked" in (said := fork.audit(str(home_made))) and "proves" not in said
    assert "forged or altered" in fork.audit(str(altered), "--league", "spring")
    assert "proves" not in fork.audit(f"{fork.note}{wanted.receipt}\n")


def test_a_server_that_tells_two_players_different_things_is_caught_by_their_receipts(fork):
    said = fork.referee(fork.true, fork.note + fork.other.with_suffix(".txt").read_text("utf-8"))
    assert "signed two histories" in said and "the receipts for the journal's entry 1" in said


@pytest.mark.parametrize("db", ["other", "early"])
def test_a_database_that_was_rewritten_or_restored_is_caught_with_no_key_given(fork, db):
    assert fork.audit(fork.note, db=getattr(fork, db)).count("signed a history that it no longer holds") == 2
    with InThread(getattr(fork, db)) as server:
        (fork.folder / "shown.txt").write_text(fork.note, "utf-8")
        done = Console(fork.folder).run("--server", server.url, "audit", "--receipts", "shown.txt", status=1)
    assert done.output.count("signed a history that it no longer holds") == 2


def test_a_copy_elsewhere_matches_the_receipt_and_is_signed_as_imported(fork, tmp_path):
    run(tmp_path / "mine.db", "import", fork.true.with_suffix(".jsonl"))
    own = run(tmp_path / "mine.db", "receipts", "--signed", "friday").stdout
    assert "does not vouch for the play" in fork.audit(own, db=tmp_path / "mine.db", status=0)
    said = fork.audit(fork.note, "--signer", fork.key, db=tmp_path / "mine.db", status=0)
    assert "It is the history" in said and "place in the journal was not checked" in said


def test_a_note_survives_an_editor_and_a_broken_one_is_refused(fork):
    pasted = "# from Ann\n" + fork.note.replace("\n\n", "\n").replace("\n", " \r\n")
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        assert "It is the history" in fork.referee(fork.true, pasted, status=0, encoding=encoding)
    assert "line 1: this signed receipt is not whole" in fork.audit(fork.note.partition("—")[0])
    assert "is not whole" in fork.audit(f"{fork.note}— \x1b[2J AAAAAAAA\n")
    assert "is not a public key" in fork.audit(fork.note, "--signer", fork.key[:-4] + "AAAA")


def test_all_who_open_a_database_share_one_key(any_writer):
    def key():
        signing.ensure_key(any_writer.database)
        with any_writer.database.connection() as connection:
            return signing.signer(connection)

    assert key() == key() is not None


def test_only_signing_loads_the_library():
    code = "import sys, gamestore.cli.history.receipts, gamestore.web.server.app; print('cryptography' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_join_keeps_receipts_and_notices_a_new_key_or_a_false_signature(tmp_path, monkeypatch):
    def watched(status=0):
        game = server.create(seats=["bot:greedy", "bot:random"])
        said = console.run("join", game["watch"], status=status).output
        return said, kept_receipts.folder_for(server.url) / f"{game['id']}.txt"

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    console, honest = Console(tmp_path), signing.signed_game
    with InThread(tmp_path / "games.db") as server:
        (key,) = console.lines("--server", server.url, "receipts", "--signer")
        said, kept = watched()
        assert f"saved in {kept}" in said and "changed" not in said
        assert kept.read_text("utf-8") == f"# {key}\n" + console.run("receipts", "--signed", kept.stem).stdout
        console.run("--server", server.url, "audit", "--receipts", kept, "--signer", key)

        monkeypatch.setattr(signing, "_key", lambda _connection: PrivateKey("gamestore", bytes(32)))
        assert f"key has changed from {key} to" in watched()[0]

        def of_another_history(connection, game):
            true = honest(connection, game).receipt
            return SignedReceipt(type(true)(true.id, true.events, "0" * 64)).signed_with(signing._key(connection))

        monkeypatch.setattr(signing, "signed_game", of_another_history)
        said, kept = watched(status=1)
        assert "signed another game" in said and "0" * 64 in kept.read_text("utf-8")


@pytest.mark.environment
def test_go_opens_the_notes(fork, tmp_path, unavailable):
    go = ((GO_PATH / "src/golang.org/x/mod").is_dir() and shutil.which("go")) or unavailable("no Go with sumdb/note")
    (tmp_path / "main.go").write_text(VERIFIER)
    env = os.environ | {"GO111MODULE": "off", "GOPATH": str(GO_PATH), "GOFLAGS": "", "CGO_ENABLED": "0"}
    subprocess.run([go, "build", "-o", "verify", "main.go"], cwd=tmp_path, env=env, check=True)

    def opened(note):
        done = subprocess.run([tmp_path / "verify", fork.key], input=note, capture_output=True, encoding="utf-8")
        return done.returncode, done.stdout

    for note in (fork.note, run(fork.true, "receipts", "--signed").stdout):
        assert opened(note) == (0, note.partition("\n\n")[0] + "\n")
        assert opened(note.replace("v1", "v2")) == (3, "")
