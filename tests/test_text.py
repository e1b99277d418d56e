import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamestore.text import aligned, counted, listed, printable, quoted, width, wrapped


def test_lists_and_counts_read_as_english():
    assert [listed("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert [counted(n, "head") for n in (0, 1, 1200)] == ["0 heads", "1 head", "1,200 heads"]


def test_other_peoples_text_cannot_drive_a_terminal():
    assert printable("a\033[2J\n\u202eé") == r"a\x1b[2J\n\u202eé"
    assert quoted("x" * 500) == f"'{'x' * 70}...'"


def test_width_is_in_terminal_cells():
    assert (width("ann"), width("太郎"), width("e\u0301")) == (3, 4, 1)
    assert aligned(("太郎", "Bertha")) == ("太郎  ", "Bertha")
    assert aligned(("太郎", "Bertha"), right=True) == ("  太郎", "Bertha")


@pytest.mark.parametrize("text", ["👩\u200d💻", "❤\ufe0f", "👍🏽", "🇫🇷", "\u1112\u1161\u11ab"])
def test_several_code_points_that_draw_one_wide_character_fill_two_cells(text):
    assert width(text) == 2


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("it fits in exactly 21", ("it fits in exactly 21",)),
        ("  a plays 1, b plays 2, c plays 3", ("  a plays 1, b plays", "    2, c plays 3")),
        ("go to http://a.example/b-c/d/e", ("go to", "  http://a.example/b-c/d/e")),
        ("one long clause with no comma in it", ("one long clause with", "  no comma in it")),
        (f"hash {'f' * 30}", ("hash", f"  {'f' * 30}")),
    ],
)
def test_a_line_is_broken_at_spaces(line, expected):
    assert wrapped(line, 21) == expected


@given(st.lists(st.text("ab太,.", min_size=1, max_size=6), min_size=1, max_size=40))
def test_wrapping_keeps_every_word_and_fits(words):
    lines = wrapped(" ".join(words), 20)
    assert " ".join(lines).split() == words
    assert max(map(width, lines)) <= 20
