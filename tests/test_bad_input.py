"""Whatever is pasted, typed or stored gives a result or a clear error, and never a traceback.

`GAMESTORE_TEST_EFFORT=50` tries fifty times as many cases.
"""

import json
import os
import random
import shutil
import sqlite3
from contextlib import closing, suppress
from copy import deepcopy

import pytest
from websockets.sync.client import connect

from gamestore.errors import GamestoreError, InputError
from gamestore.features import open_writer
from gamestore.files.decks import parse_deck
from gamestore.files.logs import log_bytes
from gamestore.files.machine_secret import machine_secret
from gamestore.files.reading import lines_of
from gamestore.files.receipts import read_receipts
from gamestore.gathering.absence import Scene
from gamestore.gathering.decisions import AddBot, AskRematch, NoteEnd, Open, Sit, Start, Unseat
from gamestore.gathering.events import GameEnded
from gamestore.gathering.rules import GATHERING
from gamestore.gathering.storing import Gatherings
from gamestore.league.rules import NO_CORRECTIONS
from gamestore.play.audit import audit
from gamestore.play.creation import Plan
from gamestore.text import printable
from gamestore.web.client.rest import Client
from gamestore.web.protocol.gatherings import Table
from gamestore.web.protocol.links import Link, TableLink, hex_digest
from tests.console import Console
from tests.evidence import contents, forged, tamper
from tests.web.server.serving import WAIT
from tests.web.server.tables import InThread

EFFORT = int(os.environ.get("GAMESTORE_TEST_EFFORT", "1"))
ID, TOKEN, SERVER = "0123456789abcdef", "5f" * 20, "http://127.0.0.1:8000"
PIECES = (*'\n\r\t "[]<>#%:;,-./@\\0\x00\x1b\u200b\u202e\u0663\xb2\xe9', "9" * 5000, "1e999", "")
TEXTS = ("", " ", "x", "bot:", "bot:nobody", "\x1b[2J", "\u200b", "x" * 600, ID, "match15", "9999-12-31", "2026-02-30")
VALUES = (*TEXTS, None, True, False, -1, 0, 1, 2, 11, 2**63, 10**30, 1.5, [], [0], [1, 1, 1], ["x"], [[]], {})
TIMES = ("0000-00-00T00:00:00.000Z", "0001-01-01T00:00:00.000Z", "9999-12-31T23:59:59.999Z", "9999-99-99T99:99:99.999Z")


def cases(count):
    return map(random.Random, range(count * EFFORT))


def mangled(rng, text):
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(text))
        text = text[:start] + rng.choice(PIECES) + text[start + rng.randint(0, 3) :]
    return text


def with_odd_value(rng, value):
    """One value, at any depth, is replaced or removed."""
    if not value or not isinstance(value, dict | list) or rng.random() < 0.1:
        return rng.choice(VALUES)
    changed, key = deepcopy(value), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    changed[key] = with_odd_value(rng, value[key])
    if rng.random() < 0.1:
        del changed[key]
    return changed


def rewritten(rng, records):
    """One change, under a perfect chain, so that only the rules can object."""
    events, index = contents(records), rng.choice((0, rng.randrange(len(records))))
    at, kind, data = events[index]
    odd_data = [(at, kind, json.dumps(with_odd_value(rng, data), sort_keys=True, separators=(",", ":")))]
    odd_time = [(rng.choice(TIMES), kind, data)]
    events[index : index + 1] = rng.choice((odd_data, odd_data, odd_data, odd_time, [], [events[index]] * 2))
    return forged(events)


def result_of(read, *given):
    """None for a refusal, which must be one harmless line."""
    try:
        return read(*given)
    except GamestoreError as error:
        assert printable(str(error)) == str(error) and len(str(error)) < 1500
        return None


def status_of(console, *words, answers=()):
    done = console.run(*words, answers=answers, status=None)
    assert "\x1b" not in done.output and (done.exit_code == 0 or "Error: " in done.output or "FAULT" in done.output)
    return done.exit_code


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """A league with a reported game, a dealt one, each kind of correction, and a table where two have sat down."""
    console = Console(tmp_path_factory.mktemp("club"))
    (console.folder / "sheet.csv").write_text("Ann,Bo\n12,0\n3,7\n")
    console.run("record", "take5", "sheet.csv", "--name", "real", "--league", "spring", "--date", "2024-02-29")
    setup = ("--name", "dealt", "--league", "spring", "--no-hints", "--unlisted", "--seed", 1)
    console.run("new", "take5", *setup, "--seats", "bot:random,bot:greedy")
    for words in ("void real --reason slip", "restore real", "rename Bo Bob --by Ann", "void dealt --reason test"):
        console.run(*words.split())
    with closing(open_writer(str(console.folder / "games.db"))) as writer:
        gatherings, stream = Gatherings(writer), GATHERING.empty(ID)
        seated = (Sit(hex_digest(name), name) for name in ("ann", "bo"))
        for decision in (Open(ID, hex_digest("host"), Plan(game="take5", league="spring"), None), *seated):
            stream = gatherings.execute(stream, decision).after
    return console


def copy_with(club, folder, ref, records):
    """The club's database, in which its owner has put these records in place of one stream's."""
    path = folder / "games.db"
    shutil.copy(club.folder / "games.db", path)
    tamper(path, f"DELETE FROM stream_events WHERE stream = '{ref.name}'")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("PRAGMA synchronous=OFF")
        rows = [(ref.name, record.seq, record.at, record.type, record.data, record.hash) for record in records]
        connection.executemany("INSERT INTO stream_events VALUES (?, ?, ?, ?, ?, ?)", rows)
    return path


def stored(club, stream):
    with closing(open_writer(str(club.folder / "games.db"))) as writer:
        return writer.read(writer.find(stream) if isinstance(stream, str) else stream.ref)


@pytest.mark.parametrize("link", [Link(SERVER, ID, TOKEN), TableLink(SERVER, ID), Link("https://[::1]/x", ID)], ids=str)
@pytest.mark.parametrize(
    "delivered",
    [
        *map(lambda form: form.format, ("<{}>.", "`{}`", "\u201e{}\u201c", "\u200e{}\u200b\xa0", "{}\u3002")),
        *map(lambda form: form.format, ("{0}<{0}>", "{0} <{0}>", "[{0}]({0})", "<{0}|{0}>")),
        lambda text: text.replace("#", "%23"),
        lambda text: text.replace("http", "Http"),
        lambda text: text.replace(ID, f"{ID}?utm_source=mail"),
    ],
)
def test_a_link_is_the_same_as_mail_and_chat_deliver_it(link, delivered):
    assert type(link).parse(delivered(str(link))) == link


@pytest.mark.parametrize("text", [f"{SERVER}/g/{ID}<{SERVER}/g/{ID[::-1]}>", f"{SERVER}/g/{ID}#5f\n5f", "<>"])
def test_a_link_is_never_guessed_at(text):
    assert Link.find(text) is None


def test_a_mangled_link_is_a_link_or_a_refusal():
    for rng in cases(300):
        link = result_of(Link.parse, mangled(rng, str(Link(SERVER, ID, TOKEN))))
        if link:
            assert Link.parse(str(link)) == link and printable(str(link)) == str(link)
            result_of(Client, link.server, link.token)  # which sends nothing yet


def test_a_mangled_deck_with_notes_has_only_cards():
    cards = tuple(map(str, range(1, 105)))
    for rng in cases(300):
        content = mangled(rng, 'No;Card;Note\n1;17;for Ann\n2;22,0;"low; keep"\n3;104;\n').encode()
        found = result_of(lambda content: parse_deck(lines_of(content, "deck"), cards), content)
        assert found is None or set(found.deck) <= set(cards)


def test_mangled_receipts_hold_only_if_they_are_true_ones(club):
    path, printed = club.folder / "receipts.txt", club.run("receipts").stdout
    path.write_text(printed)
    true = set(read_receipts(path))
    assert "corrections " in printed
    for rng in cases(10):
        lines = [line.split() for line in printed.splitlines()]
        rng.choice(lines)[1] = rng.choice(("1", "4", "999999999"))
        recounted = "\n".join(map(" ".join, lines))
        path.write_text(rng.choice((recounted, mangled(rng, printed))), encoding="utf-8")
        are_true = set(result_of(read_receipts, path) or [None]) <= true
        assert (status_of(club, "audit", "--receipts", path) == 0) == are_true


def test_a_mangled_date_is_a_day_or_a_refusal(club):
    for rng in cases(8):
        day = rng.choice((mangled(rng, "2024-02-29"), "0001-01-01", "9999-12-31", "2023-02-29", "20240229", "1/2/2024"))
        for words in (("standings", "--since", day), ("results", "--until", day)):
            status_of(club, *words)
        recorded = status_of(club, "--db", "dates.db", "record", "take5", "sheet.csv", "--date", day) == 0
        assert not recorded or club.json("--db", "dates.db", "show", "last")["played_on"] == day


@pytest.mark.parametrize("game", ["real", "dealt"])
def test_a_rewritten_log_is_refused_or_can_be_read_in_every_way(club, tmp_path, game):
    console, records, passed = Console(tmp_path), stored(club, game), 0
    for rng in cases(60):
        log = rewritten(rng, records)
        checked = audit(log)
        if checked.log and not checked.fault and (passed := passed + 1) <= 2 * EFFORT:
            (tmp_path / "games.db").unlink(missing_ok=True)
            (tmp_path / "log.jsonl").write_bytes(log_bytes(log))
            console.run("import", "log.jsonl")
            for words in ("list", "replay last", "standings --since 2000-01-01", "results --per deal", "audit"):
                assert status_of(console, *words.split()) == 0
    assert passed


def test_a_rewritten_club_is_refused_or_can_be_used(club, tmp_path):
    records = stored(club, NO_CORRECTIONS)
    for rng in cases(8):
        copy_with(club, tmp_path, NO_CORRECTIONS.ref, rewritten(rng, records))
        for words in ("corrections", "reindex", "standings spring", "audit", "rename Ann Anne"):
            assert status_of(Console(tmp_path), *words.split()) in (0, 1)


def play_an_evening(writer):
    gatherings = Gatherings(writer)
    stream = gatherings.find(ID)
    host = stream.state.terms.host_digest
    for decide in (
        lambda state: AddBot(host, "bot:greedy"),
        lambda state: Start(host),
        lambda state: NoteEnd(state.playing.game, GameEnded((1,) * len(state.chairs), (1,))),
        lambda state: AskRematch(state.people[0].digest),
        lambda state: Unseat(host, state.chairs[0].id),
    ):
        assert Table.of(Scene(stream.state, None, 0, {}, {}), stream.last.seq, SERVER, host).host
        stream = gatherings.execute(stream, decide(stream.state)).after
    return stream


def test_a_rewritten_gathering_is_refused_or_can_be_played_at(club, tmp_path):
    empty = GATHERING.empty(ID)
    records = stored(club, empty)
    for number, rng in enumerate(cases(25)):
        path = copy_with(club, tmp_path, empty.ref, rewritten(rng, records) if number else records)
        with closing(open_writer(str(path))) as writer:
            assert result_of(play_an_evening, writer) or number


@pytest.mark.parametrize(("at", "is_open"), [(at, at > "2000") for at in TIMES])
def test_a_gathering_with_an_impossible_time_is_open_or_expired(club, tmp_path, at, is_open):
    empty = GATHERING.empty(ID)
    records = forged((at, kind, data) for _, kind, data in contents(stored(club, empty)))
    with closing(open_writer(str(copy_with(club, tmp_path, empty.ref, records)))) as writer:
        assert bool(result_of(Gatherings(writer).find, ID)) == is_open


def test_a_tables_socket_answers_any_message_with_the_table_or_a_refusal(club):
    hello = {"type": "hello", "token": "ann", "after": 1, "draws": ["take5"]}
    with InThread(club.folder / "games.db", rate=100_000) as server:
        for rng in cases(30):
            text = mangled(rng, json.dumps(hello))[:1000]
            message = rng.choice((json.dumps(with_odd_value(rng, hello)), text, rng.randbytes(9), "[" * 3000))
            with connect(f"ws://127.0.0.1:{server.port}/api/v1/tables/{ID}/live", proxy=None) as socket:
                socket.send(message)
                reply = json.loads(socket.recv(WAIT))
                if reply["type"] == "table":
                    socket.send(rng.choice((message, text)))
                    reply = json.loads(socket.recv(WAIT))
                assert (reply["type"], reply["reason"]) == ("refused", "invalid")


def test_practice_takes_any_typing(tmp_path):
    console = Console(tmp_path)
    console.run("play", "take5", "--seats", "ann,bot:greedy", "--seed", 1, answers=range(1, 105))
    typed = [mangled(rng, rng.choice(("17", "h", "?", ""))) for rng in cases(60)]
    done = console.run("practice", "--limit", 1, answers=(*typed, *range(1, 105)))
    assert "You found a good move in " in done.stdout and " of 1.\n" in done.stdout and "\x1b" not in done.output


def test_the_secret_file_gives_its_secret_or_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    secret, path = machine_secret(), tmp_path / "gamestore" / "secret"
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):  # as an editor or PowerShell would copy it
        path.write_bytes(f"{secret}\r\n".encode(encoding))
        assert machine_secret() == secret
    for rng in cases(50):
        path.write_bytes(rng.choice((mangled(rng, secret).encode(), rng.randbytes(rng.randrange(70)))))
        with suppress(InputError):
            assert len(bytes.fromhex(machine_secret())) == 32
    path.unlink()
    path.mkdir()
    with pytest.raises(InputError, match="cannot be used"):
        machine_secret()
