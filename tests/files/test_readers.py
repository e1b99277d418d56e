"""Deck, score, log and receipt files, as people save them."""

import codecs
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamestore.core.receipts import Receipt
from gamestore.errors import InputError
from gamestore.files.decks import parse_deck, read_deck
from gamestore.files.logs import LARGEST_LOG, log_bytes, parse_log, read_log
from gamestore.files.reading import lines_of
from gamestore.files.receipts import read_receipts
from gamestore.files.scores import differences, parse_scores, read_scores, score_text
from gamestore.files.signed_receipts import SignedReceipt
from gamestore.games.match15.cards import DECK
from gamestore.play.audit import audit
from gamestore.text import printable
from tests.evidence import FIXTURES

CARDS = (*map(str, range(1, 105)), *DECK)
LOG = (FIXTURES / "take5.jsonl").read_text(encoding="utf-8")
SCORES = score_text((0, 30, 15), (2,))
SAVED = {
    "plain": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 LE unmarked": lambda text: text.encode("utf-16-le"),
    "UTF-16 BE unmarked": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CRCRLF": lambda text: text.replace("\n", "\r\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", " \t\n\n")).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "Ctrl-Z": lambda text: f"{text}\x1a".encode(),
}
TYPED = {
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
    "Western code page": lambda text: f"Soirée du café\n{text}".encode("cp1252"),
    "Cyrillic code page": lambda text: f"Пятница\n{text}".encode("cp1251"),
    "Japanese code page": lambda text: f"金曜日\n{text}".encode("cp932"),
    "BOM and a stray byte": lambda text: text.encode("utf-8-sig") + b"# caf\xe9\n",
    "title": lambda text: f"Friday night, game 3\n\n{text}".encode(),
    "comments": lambda text: f"# 1 2 3\n{text}#player 1 wins\n".encode(),
    "spreadsheet": lambda text: ("sep=;\n" + "".join(f'"{line}";;\n' for line in text.splitlines()) + ";;\n").encode(),
    "trailing commas": lambda text: text.replace("\n", ",,\n").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "full width": lambda text: text.translate({code: code + 0xFEE0 for code in range(48, 58)}).encode(),
}


def lines(content):
    return lines_of(content if isinstance(content, bytes) else content.encode(), "file")


@pytest.mark.parametrize("save", (SAVED | TYPED).values(), ids=SAVED | TYPED)
def test_decks_and_scores_read_the_same_however_they_are_saved(save):
    assert parse_deck(lines(save("17\n104 5\n1R\n10G 13P\n")), CARDS).deck == ("17", "104", "5", "1R", "10G", "13P")
    found = parse_scores(lines(save(SCORES)))
    assert (found.scores, found.winners) == ({1: 0, 2: 30, 3: 15}, (2,))


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_log_is_the_same_whatever_an_editor_does_to_its_encoding_and_line_ends(save):
    assert log_bytes(parse_log(lines(save(LOG)))) == LOG.encode()


def test_a_log_survives_a_tool_that_respaces_reorders_and_escapes_it():
    rewritten = "\n".join(
        json.dumps(json.loads(line, object_pairs_hook=lambda pairs: dict(pairs[::-1]))) for line in LOG.splitlines()
    )
    assert log_bytes(parse_log(lines(rewritten))) == LOG.encode()


@pytest.mark.parametrize(
    "text",
    [
        "17,22,5",
        "17;22;5;",
        "[17, 22, 5]",
        "Deck: 17 22 5",
        "card\n17\n22\n5",
        "17.0,22.0,5.0",
        "17,0;22,0;5,00",
        '"17,0","22,0","5,0"',
        "17,0\n22,0\n5,0",
        "017 022 005",
        "| 17 | 22 | 5 |",
    ],
)
def test_forms_of_a_deck(text):
    assert parse_deck(lines(text), CARDS).deck == ("17", "22", "5")


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("17,first card\n22,for Ann\n5,the last one", 1),
        ("17,first card\n22\n5,", 1),
        ('card,note\n17,"seat 1, or 2"\n22,\n5,ok', 1),
        ("Friday\nKarte;Notiz\n17,0;für Jörg, 3 Köpfe\n22,0;\n5,0;", 1),
        ("17 22\tseat 1\n5\tseat 2", 1),
        ("seat 1,17\nseat 1,22\nrow,5", 2),
        ("no,card,note\n1,17,top\n2,22,\n3,5,", 2),
    ],
)
def test_a_deck_beside_a_column_of_notes(text, column):
    found = parse_deck(lines(text), CARDS)
    assert found.deck == ("17", "22", "5")
    assert found.notes[-1] == f"The cards are taken from column {column}, and the other columns as notes."


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("17 first card\n22 for Ann", "line 1: its cards are mixed with words"),
        ("17,first card\n105,for Ann\n5,", "line 2: '105' is not a card"),
        ("17,22\n5,oops", "line 2: 'OOPS' is not a card"),
        ("17,#REF!\n22,#REF!", "line 1: its cards are mixed with words"),
        ("17\n\n105", "line 3: '105' is not a card"),
        ("17,0,22", "line 1: '0' is not a card"),
        ("17,22,0", "line 1: '0' is not a card"),
        ("17.5", "line 1: '17.5' is not a card"),
        ("-17", "line 1: '-17' is not a card"),
        ("1X\n2R", "line 1: '1X' is not a card"),
        ("oops 17 22 5", "line 1: 'OOPS' is not a card"),
        ("17\nthe end", "line 2: 'THE' is not a card"),
        ("#DIV/0!,22,5\n1", "line 1: '#DIV/0!' is not a card"),
        ("#VALUE!\n22", "line 1: '#VALUE!' is not a card"),
        ("17\n#N/A\n5", "line 2: '#N/A' is not a card"),
    ],
)
def test_a_deck_is_never_guessed_at(text, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_deck(lines(text), CARDS)


@pytest.mark.parametrize(
    ("text", "winners"),
    [
        ("Player_1=0.0;\nPlayer_2=30.0;", None),
        ("Player 1: 0\nPlayer 2: 30 points", None),
        ("Player_2 = 30,0\nPlayer_1 = 0,0", None),
        ("player,score\nPlayer_1,0\nPlayer_2,30", None),
        ('"Player_1";"0,0"\n"Player_2";"30,0"', None),
        ("1,Player_1,0\n2,Player_2,30", None),
        ("- Player1 = 0\n- Player2 = 30", None),
        ("Scores: Player_1 = 0.0; Player_2 = 30.0; Player 2 wins!", (2,)),
        ("Player_1 = 0 Player_2 = 30 Player 2 wins!", (2,)),
        ("Player_1,0,Player_2,30,Player 2 wins", (2,)),
        ("Player_2 won.\nPlayer_1 = 0\nPlayer_2 = 30", (2,)),
    ],
)
def test_forms_of_a_score_file(text, winners):
    found = parse_scores(lines(text))
    assert (found.scores, found.winners) == ({1: 0, 2: 30}, winners)


@pytest.mark.parametrize(
    ("text", "winners"),
    [
        ("Player 1 and Player 3 win!", (1, 3)),
        ("Player 1, Player 2 and Player 10 win!", (1, 2, 10)),
        ("Player 1, Player 2, and Player 4 win", (1, 2, 4)),
        ('"Player 1";" Player 2 and Player 4 win!";', (1, 2, 4)),
        ("Players 1, 2 and 4 win!", (1, 2, 4)),
        ("Player 3 & 1 won the game", (1, 3)),
        ("Winner: Player 2", (2,)),
        ("The winners are Player 1 and Player 2.", (1, 2)),
        ("Player 2 is the winner", (2,)),
        ("Player 2 wins with 45 points!", (2,)),
        ("Player 2 wins! 45 points", (2,)),
        ("Player 2 wins (45)", (2,)),
    ],
)
def test_forms_of_a_winner_line(text, winners):
    assert parse_scores(lines(f"Player_1 = 0\n{text}")).winners == winners


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Player_2 = 1,500", "could have decimals or thousands"),
        ("Player_2 = 1.500", "could have decimals or thousands"),
        ("Player_1 = 0", "Player 1 has a second score"),
        ("Player 2 wins!", "this is a second winner line"),
        ("Player_2 = thirty", "is neither a score"),
        ("Player_2 = 1 500", "is neither a score"),
        ("Player_2 =", "is neither a score"),
        ("Total = 30\nPlayer_2 = 30", "is neither a score"),
    ],
)
def test_a_score_is_never_guessed_at(text, complaint):
    with pytest.raises(InputError, match=f"file, line 3: .*{complaint}"):
        parse_scores(lines(f"Player_1 = 0\nPlayer 1 wins!\n{text}"))


@pytest.mark.parametrize(
    "text",
    [
        "All four players tie!",
        "Player 1, Player 2, Player 3, Player 4 tie!",
        "Player 1 = Player 2 = Player 3 = Player 4",
        "It is a draw between Players 1, 2, 3 and 4.\nThanks for playing",
        "Player 2 does not win",
        "Ann and Player 2 win!",
        "Total = 30",
    ],
)
def test_other_words_below_the_scores_are_named_and_never_guessed_at(text):
    found = parse_scores(lines(f"Player_1 = 0\nPlayer_2 = 30\n{text}"))
    assert (found.scores, found.winners) == ({1: 0, 2: 30}, None)
    (note,) = found.notes
    assert note.startswith(f"Line 3 of file, '{text[:15]}") and "was not understood" in note


@given(st.lists(st.integers(0, 171_000), min_size=2, max_size=10), st.data())
def test_what_is_written_reads_back_without_a_difference(scores, data):
    winners = tuple(sorted(data.draw(st.sets(st.integers(1, len(scores))))))
    found = parse_scores(lines(score_text(tuple(scores), winners)))
    assert (differences(found, tuple(scores), winners), found.winners) == ((), winners or None)


def test_each_difference_is_named():
    claimed = parse_scores(lines("Player_1 = 0.5\nPlayer_2 = 30\nPlayer_4 = 0\nPlayer 1 wins!"))
    assert list(map(str, differences(claimed, (0, 30, 15), (2,)))) == [
        "expected Player_1 = 0, found Player_1 = 0.5 in the score file",
        "expected Player_3 = 15, found no Player_3 in the score file",
        "expected no Player_4, found Player_4 = 0 in the score file",
        "expected 'Player 2 wins!', found 'Player 1 wins!' in the score file",
    ]


@pytest.mark.parametrize("form", ["{} {} {}", "Receipt: {} {} {}", '"{}";"{}";"{}";', "# Friday\n{}\t{}\t{}"])
def test_forms_of_a_receipt(tmp_path, form):
    (tmp_path / "kept").write_text(form.format("AB" * 8, 65, "CD" * 32), encoding="utf-16")
    assert read_receipts(tmp_path / "kept") == (SignedReceipt(Receipt("ab" * 8, 65, "cd" * 32)),)


READERS = {
    "deck": lambda path: read_deck(path, CARDS),
    "scores": read_scores,
    "log": read_log,
    "receipts": read_receipts,
}


@pytest.mark.parametrize("name", READERS)
def test_a_file_that_is_missing_empty_binary_or_huge(tmp_path, name):
    path = tmp_path / "file"

    def refusal():
        with pytest.raises(InputError) as raised:
            READERS[name](path)
        return str(raised.value)

    assert "cannot be read (No such file or directory)" in refusal()
    path.touch()
    assert f"{path} is empty" in refusal() or f"{path} has no" in refusal()
    for binary in (b"PK\3\4workbook", SCORES.encode() + b"\0"):
        path.write_bytes(binary)
        assert "is not a text file" in refusal()
    with path.open("wb") as file:
        file.truncate(LARGEST_LOG + 1)
    assert f"over the limit of {1 if name in ('deck', 'scores') else 100} MB" in refusal()


def test_the_limits_on_lines_are_exact(tmp_path):
    assert len(lines("x" * 1_000_000)) == 1
    with pytest.raises(InputError, match="line 2: it is over the limit of 1,000,000 characters"):
        lines("\n" + "x" * 1_000_001)
    (tmp_path / "file").write_text("\n" * 9_999 + "17\n")
    assert read_deck(tmp_path / "file", CARDS).deck == ("17",)
    (tmp_path / "file").write_text("\n" * 10_000 + "17")
    for name in ("deck", "scores"):
        with pytest.raises(InputError, match="over the limit of 10,000 lines"):
            READERS[name](tmp_path / "file")
    with pytest.raises(InputError, match="over the limit of 1,000,000 lines"):
        lines("x\n" * 1_000_001)


def test_nesting_is_limited_but_brackets_in_a_name_are_text():
    with pytest.raises(InputError, match="line 1: it nests deeper than the limit of 16"):
        parse_log(lines('{"data":' + "[" * 100_000))
    name = '\\"' + "[" * 50
    assert name in parse_log(lines(LOG.replace('"ann"', f'"{name}"')))[0].data


@pytest.mark.parametrize(
    "filler",
    ["\r" * 200_000, "a" + "\u0301\u0316" * 100_000, "player 1," * 20_000, ":" * 200_000 + "a player 1=2"],
    ids=len,
)
def test_text_that_invites_backtracking_is_refused_like_any_other(filler):
    with pytest.raises(InputError, match="is neither a score"):
        parse_scores(lines(f"Player_1 = 0\n{filler}x\nPlayer_2 = 0"))


@st.composite
def mangled(draw, text):
    pieces = st.sampled_from(["\n", '"', "[", ",0", "-", "1e999", "9" * 5000, "\\ud800", "\x1b", "\u0663\xb2", "wins"])
    content = text.encode()
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        patch = draw(st.binary(max_size=4) | pieces.map(str.encode))
        content = content[:start] + patch + content[start + draw(st.integers(0, 5)) :]
    return content


def outcome(parse, content):
    """None for a refusal, which must be one harmless line."""
    try:
        return parse(lines(content))
    except InputError as error:
        assert printable(str(error)) == str(error) and len(str(error)) < 400
        return None


@settings(max_examples=150)
@given(mangled("Friday\n17,0;22\n1R 13P\n") | st.binary())
def test_fuzzed_decks_give_cards_or_a_refusal(content):
    found = outcome(lambda found: parse_deck(found, CARDS), content)
    assert found is None or set(found.deck) <= set(CARDS)


@settings(max_examples=150)
@given(mangled(SCORES) | st.binary())
def test_fuzzed_score_files_give_numbers_or_a_refusal(content):
    found = outcome(parse_scores, content)
    assert found is None or all(score.is_finite() for score in found.scores.values())


@settings(max_examples=150)
@given(mangled("".join(LOG.splitlines(keepends=True)[:9])))
def test_a_fuzzed_log_passes_the_audit_only_as_a_part_of_the_true_one(content):
    records = outcome(parse_log, content)
    assert records is None or audit(records).fault or LOG.encode().startswith(log_bytes(records))
