"""Each layout gives its games with its option. Without the option it gives the same, or is refused."""

import random
from datetime import date
from itertools import accumulate
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl import Workbook

from gamestore.errors import InputError
from gamestore.games import GAMES
from gamestore.league.sheets.reading import Choices, read_score_sheets
from tests.console import Console

ONE = [{"Ann": 68, "Bo": 18, "Cy": 36}]
TWO = [{"Ann": 68, "Bo": 20}, {"Cy": 9, "Di": 71}]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sheet"


@pytest.fixture
def read(path):
    def reading(text=None, layout=None, **choices):
        if text is not None:
            path.write_text(text.replace(" / ", "\n"), encoding="utf-8")
        return read_score_sheets([path], GAMES["take5"], Choices(layout=layout, **choices))

    return reading


def totals(reading):
    return [dict(zip(game.names, game.totals, strict=True)) for game in reading.games]


def played(rng, names):
    """A game to 66. Nobody takes as much in one deal, and no deal is free for all."""
    deals = []
    while not deals or max(map(sum, zip(*deals, strict=True))) < 66:
        deal = [rng.choice((0, *range(1, 28))) for _ in names]
        deals += [deal] * any(deal)
    return names, deals


def written(layout, games, everyone, rng):
    names, deals = games[0]
    finals = [dict(zip(names, map(sum, zip(*deals, strict=True)), strict=True)) for names, deals in games]
    if layout == "games":
        rows = [
            ["Game", *everyone],
            *([n, *(final.get(name, "") for name in everyone)] for n, final in enumerate(finals, 1)),
        ]
    elif layout == "seats":
        return [
            ["Round", "Player", "Points"],
            *([n, *seat] for n, final in enumerate(finals, 1) for seat in final.items()),
        ]
    elif layout == "players":
        top = ["Player", *(rng.choice(("R{}", "Deal {}", "{}")).format(n + 1) for n in range(len(deals)))]
        return [top, *zip(names, *deals, strict=True)]
    else:
        running = accumulate(deals, lambda before, deal: list(map(sum, zip(before, deal, strict=True))))
        rows = [["Deal", *names], *([n, *row] for n, row in enumerate(deals if layout == "deals" else running, 1))]
    return rows if rng.random() < 0.5 else [row[1:] for row in rows]


@pytest.mark.parametrize("layout", ["deals", "running", "games", "players", "seats"])
def test_known_games_are_read_rightly_or_refused(read, layout):
    rng, refused = random.Random(layout), 0
    for _ in range(50):
        everyone = rng.sample(["Ann", "Bo", "Cy", "Zoë", "Mary Lou", "太郎"], rng.randint(2, 6))
        tables = [rng.sample(everyone, rng.randint(2, len(everyone))) for _ in range(rng.randint(1, 4))]
        games = [played(rng, names) for names in (tables if layout in ("games", "seats") else [everyone])]
        wanted = [dict(zip(names, map(sum, zip(*deals, strict=True)), strict=True)) for names, deals in games]
        mark = rng.choice(",;\t|")
        lines = [mark.join(map(str, row)) for row in written(layout, games, everyone, rng)]
        text = rng.choice(("", "Friday at the club\n\n")) + "\n".join(lines)
        found = read(text, layout)
        assert totals(found) == wanted, text
        assert [list(map(list, game.deals)) for game in found.games] == [
            [] if layout in ("games", "seats") else deals for _, deals in games
        ]
        try:
            assert totals(read(text)) == wanted, text
        except InputError as error:
            assert "--" in str(error), text
            refused += 1
    assert layout != "deals" or refused < 4


@pytest.mark.parametrize(
    ("text", "layout", "games"),
    [
        ("Ann,Bo,Cy / 0,0,0 / 12,,23 / 43,7,- / 68,18,36 / Total,68,18,36", "running", ONE),
        (
            "Week,Ann,Bo,Cy,Di,Winner / 7,68,20,,,Bo / 8,,,9,71,Cy / Total,68,20,9,71, / Average,68,20,9,71,",
            "games",
            TWO,
        ),
        ("Spring, 2026 / Player,1,2,3,Total / Ann,12,31,25,68 / Bo,,7,11,18 / Cy,23,4,9,36 / Di,,,,0", "players", ONE),
        (",1,2 / Ann,43,25 / Bo,7,11 / Cy,27,9 / Total,77,45", "players", ONE),
        ("Rank;Name;Points / 1;Ann;68 / 2;Bo;18 / 3;Cy;36 / Winner: Bo", "players", ONE),
        ("R1,R2,Player / 43,25,Ann / 7,11,Bo / 27,9,Cy", "players", ONE),
        ("Name,Game 1,Game 2 / Ann,43,25 / Bo,7,11 / Cy,27,9", "players", ONE),
        (",Ann,Bo,Cy / 1,43,7,27 / 2,25,11,9 / Total,68,18,36 / Rank,3,1,2", None, ONE),
        (",Ann,Bo,Cy / 1,43,7,27 / 2,25,11,9 / Average,34,9,18", None, ONE),
        ("Ann: 68 / Bo: 18 / Cy: 36", "players", ONE),
        ("Round,Table,Player,Points / 1,1,Ann,68 / ,,Bo,20 / ,2,Cy,9 / ,,Di,71", "seats", TWO),
        ("Game,Name,Score / 1,Ann,68 / 2,Cy,9 / 1,Bo,20 / 2,Di,71", "seats", TWO),
    ],
)
def test_sheets_as_clubs_keep_them(read, text, layout, games):
    assert totals(read(text, layout)) == games


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ann,Bo,Suma / 30,12,42", "'Suma' could be a player or a total; .* --ignore 'Suma'"),
        ("Ann,Ann total,Bo,Bo total / 5,5,9,9 / 3,8,1,10", "--ignore 'Ann total'"),
        ("Ann,A,Bo / 5,5,9 / 3,8,1 / 7,15,4", "'A' is the running total"),
        ("Ann,Bo,Cy,Check / 12,0,23,35 / 31,7,4,42", "'Check' is the sum of the others"),
        ("Stol,Ann,Bo / 4,12,0 / 4,31,7", "'Stol' has 4 in every row"),
        ("Ann,Bo,Cy / 68,18,", "'Cy' has no number"),
        ("Date,Ann,Bo / 2026-03-06,12,9 / 2026-03-13,3,20 / Total,15,29", "'Date' changes .* --rows games"),
        ("Ann,Bo,Cy / 70,15,29 / 7,68,29 / 12,9,66", "over by line 2, .* --rows games"),
        ("Game,Ann,Bo / 1,40,22 / 2,35,50 / 3,20,9", "--rows games"),
        (",Ann,Bo / 1,20,9 / 2,45,12 / 3,70,20 / Rank,2,1", "--rows running"),
        ("Ann,Bo / 20,9 / 35,- / 50,20 / 61,28", "--rows running"),
        ("Ann,Bo / 66,66 / 54,60 / 20,51 / 0,40", "could count down"),
        ("Ann,Bo / 30,5 / 40,10 / 3,35 / 4,33", "line 4: .* another game could start here"),
        ("Ann,Bo / 30,5 / 40,10 / , / 3,14", "line 5: .* another game could start here"),
        ("Ann,Bo,Cy / 12,2,23 / 31,7,4 / 43,9,28", "line 4: this could be a deal or the total"),
        ("Ann,Bo / 30,5 / 40,10 / 70,15 / 3,9", "line 4: this could be a deal or the total"),
    ],
)
def test_a_doubt_names_its_cause_and_the_option_settles_it(read, text, cause):
    with pytest.raises(InputError, match=f"{cause}.*--rows deals"):
        read(text)
    assert len(read(text, "deals").games) == 1


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Ann,Bo / 30,5 / 40,10 / 3,14", {}),
        ("Ann,Bo / 30,5 / 40,10 / 3,35 / 4,33", {"deals": 4}),
        ("Ann,Bo / 30,5 / 40,10 / 3,35 / 4,33 / Total,77,83", {}),
        ("Ann,Bo,Cy / 30,5,0 / 20,10,0", {}),
        ("Ann,Bo,Cy / 7,5,3 / 7,10,1 / Total,14,15,4", {}),
        ("Ann,Bo / 7,5 / 7,3", {}),
    ],
)
def test_a_sheet_with_no_second_reading_needs_no_option(read, text, options):
    assert read(text, options=options).games == read(text, "deals").games


@pytest.mark.parametrize(
    ("text", "layout", "cause"),
    [
        ("Ann,Bo / 12,9 / 10,20", "running", "line 3: .* nobody takes -2"),
        ("Ann,Bo / 70,9 / 10,68 / 80,77", "games", "line 4: this could be a game or the total"),
        ("Ann,Bo,Suma / 70,12,82", "games", "--ignore 'Suma'"),
        ("Ann,Bo,Cy / 70,, / 10,68,3", "games", "line 2: Take5 takes 2 to 10 seats"),
        ("Date,Ann,Bo / 02/10/2026,70,9", "games", "line 2: .* the day or the month"),
        ("Date,Ann,Bo / soon,70,9", "games", "line 2: 'soon' is not a date"),
        ("Name,Age,Rating / Ann,40,12 / Bo,31,9", "players", "--ignore 'Age'"),
        ("Name,R1,R2,Total / Ann,4,2,7 / Bo,3,9,12", "players", "line 2: the points add up to 6"),
        ('Name,R1 / Cy,3 / "Ann / Lee",4 / Bo,9', "players", "line 3: a quotation mark is not closed"),
        ("Name,6 Mar,13 Mar / Ann,68,20 / Bo,21,70", "players", "'6 Mar' could be a whole game; .* --rows games"),
        ("Name,6/3,13/3,Total / Ann,8,20,28 / Bo,21,7,28", "players", "'6/3' could be a whole game"),
        ("Name,Week 1,Week 2 / Ann,8,20 / Bo,21,7", "players", "'Week 1' could be a whole game"),
        ("Name,Game 1,Game 2 / Ann,68,20 / Bo,21,70", "players", "'Game 1' could be a whole game"),
        ("Ann,12,31,43 / Bo,3,7,10", "players", "the last column could be a deal or the total"),
        (",Ann,Bo / 1,4,9 / Rank,1,2 / 2,7,3", "deals", "line 4: this is neither a deal nor the total"),
        ("R1,R2 / 4,2 / 3,9", "players", "line 2: it has points, but no name"),
        ("Kto,1,2 / Ann,4,2 / Bo,3,9", "players", "line 1: .* put 'Player' over the names"),
        ("Table,Player,Points / 1,Ann,4 / 1,Bo,9 / 2,Cy,3", "players", "--rows seats"),
        ("Player,Points / Ann,4 / Bo,", "seats", "line 3: it needs a player and their points"),
        ("Player,Points / Ann,68 / Bo,21 /  / Cy,3 / Di,70", "seats", "line 5: this could start another game"),
        ("Player,Wins / Ann,4 / Bo,1", "players", "'Wins' does not look like a game's points"),
        ("Ann,Bo / 4,9", "seats", "needs one column headed 'Player'"),
    ],
)
def test_what_does_not_fit_its_layout_is_refused(read, text, layout, cause):
    with pytest.raises(InputError, match=cause):
        read(text, layout)


def test_a_group_is_a_game_and_a_stray_blank_row_parts_none(read):
    groups = read("Group,Player,Points / A,Ann,68 / A,Bo,21 /  / B,Cy,3 / B,Di,70", "seats")
    assert [game.names for game in groups.games] == [("Ann", "Bo"), ("Cy", "Di")]
    (spaced,) = read("Player,Points / Ann,68 /  / Bo,21 /  / Cy,3", "seats").games
    assert spaced.totals == (68, 21, 3)


def test_players_rows_that_never_fall_get_a_note(read):
    (note,) = read("Player,R1,R2,R3 / Ann,12,25,40 / Bo,3,10,21", "players").notes
    assert "running totals" in note


def test_a_player_with_only_zeros_gets_a_note(read):
    assert read("Ann,Bo,Cy,Di / 68,0,0, / 20,70,0,", "games").notes == (
        "'Cy' has only 0, and counts as playing. Leave an absent player's cell blank.",
    )


def test_columns_can_be_ignored_and_a_leaver_gets_a_note(read):
    text = "Stol,Ann,Bo,Cy / 4,43,18,27 / 4,25,,9 / Total,68,18,36"
    found = read(text, ignored=("stol",))
    assert (totals(found), found.notes) == (
        ONE,
        ("'Bo' has nothing after line 2, and counts as playing on with no points.",),
    )
    with pytest.raises(InputError, match="no column 'Stl' to ignore"):
        read(text, ignored=("Stl",))


@pytest.mark.parametrize(
    "days", ["2.10.2026 16.10.26", "02/10/2026 16/10/2026", "10/2/26 10/16/26", "2-Oct-26 2026-10-16"]
)
def test_dates_as_people_write_them(read, days):
    found = read("Date,Ann,Bo / {},70,9 / ,66,1 / {},3,68".format(*days.split()), "games")
    assert [game.played_on for game in found.games] == ["2026-10-02", "2026-10-02", "2026-10-16"]


def save_xlsx(path, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def test_a_workbook_has_dates_empty_rows_and_sheets(read, path):
    spring = [[], [None, "Date", "Ann", "Bo", "Cy"], [], [None, date(2026, 3, 6), 68, 18.0, "36"]]
    save_xlsx(path, Rules=[["Bring snacks"]], Spring=spring)
    found = read(layout="games")
    assert (totals(found), found.games[0].played_on) == (ONE, "2026-03-06")
    assert found.notes == ("The sheet 'Rules' is passed over.",)
    save_xlsx(path, Winter=[["Ann", "Bo"], [1, 70]], Spring=spring)
    assert totals(read(layout="games", sheet="spring")) == ONE
    for sheet, cause in ((None, "'Winter' and 'Spring'; choose one with --sheet"), ("May", "no sheet 'May'")):
        with pytest.raises(InputError, match=cause):
            read(sheet=sheet)


def test_a_formula_gives_its_value(read, path):
    def cell(value):
        if isinstance(value, int):
            return TableCell(valuetype="float", value=value, formula=f"of:={value}+0")
        text = TableCell(valuetype="string")
        text.addElement(P(text=value))
        return text

    book, table = OpenDocumentSpreadsheet(), Table(name="Friday")
    for values in (["Ann", "Bo", "Cy"], [], [68, 18, 36]):
        table.addElement(row := TableRow())
        for value in values:
            row.addElement(cell(value))
    book.spreadsheet.addElement(table)
    book.save(str(path))
    assert totals(read()) == ONE
    row.setAttribute("numberrowsrepeated", 10**6)
    book.save(str(path))
    with pytest.raises(InputError, match="sheet is over the limit of 10,000 rows"):
        read()
    row.removeAttribute("numberrowsrepeated")
    row.insertBefore(TableCell(formula="of:=1+1"), row.firstChild)
    row.removeChild(row.lastChild)
    book.save(str(path))
    with pytest.raises(InputError, match="line 3: '=formula with no saved value'"):
        read()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["#REF!", 4], "sheet 'Friday', line 3: '#REF!' is not a number"),
        ([4, "=1+1"], "line 3: '=formula with no saved value' is not a number"),
        ({"A": 1, "DA": 1}, "limit of 10,000 rows and 100 columns"),
        ({"A": 1, "XFD": 1}, "limit of 10,000 rows and 100 columns"),
    ],
)
def test_a_workbook_that_cannot_be_read_whole_is_refused(read, path, row, cause):
    save_xlsx(path, Friday=[["Ann", "Bo"], [5, 3], row])
    with pytest.raises(InputError, match=cause):
        read()


@pytest.mark.parametrize(
    ("size", "cause"), [(20_000_001, "20 MB when it is unpacked"), (9, "cannot be read as a workbook")]
)
def test_another_archive_is_refused(read, path, size, cause):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", b" " * size)
    with pytest.raises(InputError, match=cause):
        read()


def test_a_season_is_shown_stored_whole_and_read_back(tmp_path):
    console, words = Console(tmp_path), ("record", "take5", "a.csv", "b.csv", "--rows", "games", "--league", "Spring")
    (tmp_path / "a.csv").write_text("Date,=Ann,Bo,Cy\n2025-03-06,68,20,\n2025-03-13,,9,71\n")
    (tmp_path / "b.csv").write_text("Date,Bo,Cy\n2999-03-20,66,3\n")
    assert "b.csv, line 2: 2999-03-20 is in the future" in console.refusal(*words)
    (tmp_path / "b.csv").write_text("Date,Bo,Cy\n2025-03-20,66,3\n")
    shown = console.run(*words, "--dry-run").stdout.splitlines()
    assert shown[1].startswith("2025-03-06") and shown[1].endswith("=Ann 68, Bo 20. Bo wins.")
    assert console.json("list") == []
    games = console.json(*words)
    console.run("results", "-o", "all.csv")
    again = console.json("--db", "other.db", "record", "take5", "all.csv", "--rows", "seats")
    fields = ("seats", "scores", "played_on", "league", "options")
    assert [[game[field] for field in fields] for game in again] == [
        [game[field] for field in fields] for game in games
    ]
    assert console.run(*words).stderr.count("has the same date, players and scores") == 3


def test_a_mended_sheet_starts_from_the_old_game(tmp_path):
    console = Console(tmp_path)
    (tmp_path / "a.csv").write_text("Ann,Bo\n30,5\n20,9\n")
    console.run(
        "record", "take5", "a.csv", "--name", "old", "--league", "Spring", "--date", "2025-01-10", "--target", "50"
    )
    new = console.json("record", "take5", "a.csv", "--replaces", "old")
    assert (new["played_on"], new["league"], new["options"]["target"]) == ("2025-01-10", "Spring", 50)
    assert "void" in console.json("show", "old")["labels"]


def test_seats_name_the_columns_that_part_no_games(read):
    reading = read("Date,Team,Player,Points / 2026-01-02,A,Ann,30 / 2026-01-02,B,Bo,70", "seats")
    assert reading.notes == ("The column 'Team' is passed over.",)
