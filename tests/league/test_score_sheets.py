"""Score sheets as people save them give the same points, or a refusal that names the line."""

import random
from types import SimpleNamespace

import pytest

from gamestore.errors import InputError
from gamestore.games import GAMES
from gamestore.league.sheets.reading import Choices, read_score_sheets
from tests.console import Console

NAMES, DEALS = ("Ann", "Zoë", "Cy"), ((12, 0, 23), (0, 7, 4), (25, 11, 0))
PLAIN = "Ann,Zoë,Cy\n12,0,23\n0,7,4\n25,11,0\n"
FULL = "Deal,Ann,Zoë,Cy\n1,12,0,23\n2,0,7,4\n3,25,11,0\nTotal,37,18,27\n"
GAPS = "Ann,Zoë,Cy\n12,,23\n,7,4\n\n,,\n25,11,\n"


@pytest.fixture
def read(tmp_path):
    def reading(content, game="take5", code_page=None):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        found = read_score_sheets([path], GAMES[game], Choices(code_page=code_page))
        (result,) = found.games
        return SimpleNamespace(names=result.names, deals=result.deals, notes=found.notes)

    return reading


@pytest.mark.parametrize(
    "content",
    [
        *(text.replace(",", mark) for text in (PLAIN, FULL) for mark in (",", ";", "\t", "|", ", ", " ", "   ")),
        *(GAPS.replace(",", mark) for mark in ",;\t|"),
        *(FULL.replace("\n", "\r\n").encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        "Friday night, March\n\n" + FULL + "\nWinner: Zoë\n",
        "sep=;\nWeek 12;;;\n" + FULL.replace(",", ";"),
        "Spring league, 2026\n" + PLAIN.replace(",", " "),
        "# kept by Ann\n" + FULL.replace("Deal", "#").replace("\n2,", "\n# a break\n2,"),
        FULL.replace("Deal", ""),
        FULL.replace("Deal,", ""),
        FULL.replace("Deal", "Kierros"),
        FULL.replace("Total", "4,,,\n5\nSUM:"),
        FULL.replace("37,18,27", ",,"),
        PLAIN + "Total,37,18,27\n",
        PLAIN + "37,18,27,Total\n",
        PLAIN.replace("\n", ",,\n"),
        PLAIN.replace(",0", ",-"),
        PLAIN.replace("12", "1.20E+01"),
        "Ann,Zoë,Cy,Deal\n12,0,23,1\n0,7,4,2\n25,11,0,3\n37,18,27,Total\n",
        "Ann;Zoë;Cy\n12,0;0,0;23,00\n0,0;7,0;4,0\n25,0;11,0;0,0\n",
        '"Ann","Zoë","Cy"\n"12,0","0","23.0"\n"0","7","+4"\n"25","11","0"\n',
        ",Ann,Zoë,Cy\n0,12,0,23\n1,0,7,4\n2,25,11,0\n",
        ",Round,Ann,Zoë,Cy,Sum,Notes\n,Round 1,12,0,23,35,ouch\n,Round 2,0,7,4,11,\n,Round 3,25,11,0,36,\n",
        "| Deal | Ann | Zoë | Cy |\n|---|--:|--:|--:|\n| 1. | 12 | 0 | 23 |\n| 2. | 0 | 7 | 4 |\n| 3. | 25 | 11 | 0 |",
    ],
)
def test_every_way_of_saving_gives_the_same_sheet(read, content):
    sheet = read(content)
    assert (sheet.names, sheet.deals) == (NAMES, DEALS)


@pytest.mark.parametrize(
    ("content", "names", "deals"),
    [
        ("Ann Lee   Bo\n3   4\n", ("Ann Lee", "Bo"), ((3, 4),)),
        ('"Lee, Ann",Dealer\n3,4\n', ("Lee, Ann", "Dealer"), ((3, 4),)),
        ("Ann,Bo\n1,5\n2,9\nTotal,3,14\n", ("Ann", "Bo"), ((1, 5), (2, 9))),
        ("Deal,Ann,Bo\n1,3,5\n2,3,5\n", ("Ann", "Bo"), ((3, 5), (3, 5))),
        ("Deal,Ann,Bo\n\uff11,\uff13,5\n\uff12,4,5\n", ("Ann", "Bo"), ((3, 5), (4, 5))),
        ("Ann;Bo;Notes\n5;;late\n3;4;\n", ("Ann", "Bo"), ((5, 0), (3, 4))),
        ("#;Ann;Bo\n# 1;5;3\n# back at 10\n# 2;4;4\n", ("Ann", "Bo"), ((5, 3), (4, 4))),
        ("Ronda,Bo\n7,5\n3,9\n", ("Ronda", "Bo"), ((7, 5), (3, 9))),
        ("Ronda,Bo,Cy\n0,5,13\n1,7,9\nTotal,1,12,22\n", ("Ronda", "Bo", "Cy"), ((0, 5, 13), (1, 7, 9))),
        ("Ronda,Bo,Cy\nRonda 1,5,13\nRonda 2,7,9\n", ("Bo", "Cy"), ((5, 13), (7, 9))),
        ("Ann,Bo,Cy\n0,5,13\n12,7,9\n", ("Ann", "Bo", "Cy"), ((0, 5, 13), (12, 7, 9))),
        ("Ann,Bo,Cy\n0,5,13\n", ("Ann", "Bo", "Cy"), ((0, 5, 13),)),
        ("Ann,Bo\n1,5\n", ("Ann", "Bo"), ((1, 5),)),
        ("Player 1,Player 2\n,9\n", ("Player 1", "Player 2"), ((0, 9),)),
    ],
)
def test_what_only_looks_odd_is_read(read, content, names, deals):
    sheet = read(content)
    assert (sheet.names, sheet.deals) == (names, deals)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FULL.replace("37,18", "37,19"), "line 5: Zoë's points add up to 18, but the total says 19"),
        ("Ann,Bo\n3,4\n8,9\nTotal,8,9\n", "line 4: .* --rows running"),
        (PLAIN + "37,18,27\n", "line 5: this could be a deal or the total"),
        (FULL.replace("Total", ""), "line 5: this could be a deal or the total"),
        (FULL.replace("\n2,0,7,4", ""), "line 3: deal 2 should come next, not '3'"),
        (FULL + "4,1,2,3\n", "line 6: it comes after the total"),
        (PLAIN + PLAIN, "line 5: 'Ann' is not a number"),
        ("Kierros,Ann,Bo\n1,3,4\n2,5,9\n", "line 1: 'Kierros' could be a player or the deals' numbers"),
        *(
            (f"Partie;Ann;Bo\n{deals}", "line 1: 'Partie' could be a player or the deals' numbers")
            for deals in ("1;5;3\n2;4;4\n;9;7", "1;5;3\n2;4;4\n4;1;9", "1;5;3", "0;5;3\n1;4;4")
        ),
        ("Ann;Bo;Partie\n5;3;1\n4;4;2\n9;1;3", "line 1: 'Partie' could be a player"),
        ("Ann,Bo,Cy\n12,20,5\n30,31,19\n41,48,22\n67,52,30", "line 5: these look like running totals"),
        ("Player,Deal 1,Deal 2,Total\nAnn,5,7,12\nBo,9,3,12", "line 1: .* --rows players"),
        ("Ann;Bo;Deal\n5;3;1\n4;4;3", "line 3: deal 2 should come next"),
        ("Ronda,Bo,Cy\n0,5,13\n1,7,9", "line 1: 'Ronda' could be a player"),
        ("Ronda,Bo,Cy\n,5,13\n,7,9", "line 1: 'Ronda' has no number in any deal"),
        ("Ann;Bo;Time\n5;3;20\n4;4;21", "line 1: 'Time' could be a player or a remark"),
        *((f"Ann;Bo\n5;3\n{row}\n1;9", "line 3: '###' is not a number") for row in ("###;4", "###;###", "###;")),
        ("Ann;Bo\n#N/A;4\n3;4", "line 2: '#N/A' is not a number"),
        *((f"Ann;Bo\n5;3\n4;4\n{total}", "line 4: it has 1 cell") for total in ("Totals: 10 7", "Sum = 10, 7")),
        ("Ann,Zoë,Cy\nRed,Blue,Green\n1,2,3\n", "line 1: either this or line 2 could be the names"),
        ("5,6,7\n" + PLAIN, "line 1: it has points, but the names are on line 2"),
        (PLAIN.replace("0,7,4", "7,4"), "line 3: it has 2 cells, and line 1 has 3"),
        (PLAIN.replace("0,7,4", "0,7,0,4"), "line 3: it has 4 cells"),
        (PLAIN.replace("0,7,4", "7 4").replace(",", " "), "line 3: it has 2 cells"),
        (PLAIN.replace("25,11,0", "x,y,z"), "line 4: 'x' is not a number"),
        (PLAIN.replace("7", "#REF!"), "line 3: '#REF!' is not a number"),
        (PLAIN.replace("7", "7.5"), "line 3: '7.5' is not a whole number"),
        (PLAIN.replace("7", "7.000"), "line 3: '7.000' could have decimals or thousands"),
        (PLAIN.replace("7", "-7"), "line 3: .* nobody takes -7"),
        (PLAIN.replace("7", "177"), "line 3: .* the whole deck has 171"),
        (PLAIN.replace("Zoë", ""), "line 2: '0' is in a column with no name"),
        (PLAIN.replace("Zoë", "Ann"), "line 1: 'Ann' has two seats"),
        (PLAIN.replace("Zoë", "bot:greedy"), "line 1: .* has no bots"),
        ("Ann,Bo,Cy\n3,,8\n4,,1\nTotal,7,0,9\n", "line 1: 'Bo' has no number in any deal"),
        ("Ann,Bo,Total\n3,4,8\n", "line 2: the row adds up to 7"),
        ("Deal,Ann\n1,3\n", "line 1: Take5 takes 2 to 10 seats, not 1"),
        ("Ann,Bo\n" + "3,4\n" * 1001, "line 1002: a sheet may have 1,000 deals"),
        ("Ann,Bo\n", "no row of names with a row of points under it"),
        ("", "no row of names"),
        ("x" * 1_000_001, "over the limit of 1 MB"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_wrong_or_ambiguous_sheet_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_whatever_is_passed_over_gets_a_note(read):
    assert read(FULL).notes == read("Ann,Bo\n3,4\n67,9\nTotal,70,13").notes == ()
    assert "running totals" in read("Ann,Bo\n3,4\n9,11\n20,11").notes[0]
    assert read("Friday\nPartie;Ann;Bo;Notes\n1;5;3;late\n2;4;4;\nTotal;9;7;\n").notes == (
        "Line 1 is passed over: 'Friday'",
        "The column 'Partie' is passed over.",
        "The column 'Notes' is passed over.",
    )


def test_match15_points_come_in_fifteens(read):
    assert read("a,b,c,d\n15,,75,30\n", "match15").deals == ((15, 0, 75, 30),)
    with pytest.raises(InputError, match=r"line 2: .* never 20"):
        read("a,b,c,d\n15,20,75,30\n", "match15")


def test_a_damaged_sheet_is_refused_or_still_has_its_total(read):
    """Whatever happens to the deals, a sheet that passes agrees with the total under it."""
    rng, passed = random.Random(12), 0
    pieces = [*',;\t|: "\n\r#-.0179xé\0', "Total", "Deal", ""]
    deals_start, deals_end = FULL.index("1,12"), FULL.index("\nTotal")
    for attempt in range(2000):
        text = list(FULL)
        anywhere = attempt % 2
        for _ in range(rng.randint(1, 4)):
            text[rng.randrange(len(FULL)) if anywhere else rng.randrange(deals_start, deals_end)] = rng.choice(pieces)
        try:
            sheet = read("".join(text).replace(",", rng.choice(",;\t ")))
        except InputError as error:
            assert "sheet.csv" in str(error)
            continue
        passed += 1
        assert anywhere or (sheet.names, tuple(map(sum, zip(*sheet.deals, strict=True)))) == (NAMES, (37, 18, 27)), text
    assert passed > 20


def sheet_of(name):
    return f"{name};Bo\n12;3\n0;7\n"


FOREIGN = [
    ("Paweł", "windows-1250"),
    ("Staś", "cp1250"),
    ("Иван", "windows-1251"),
    ("Ян", "koi8-r"),
    ("太郎", "shift_jis"),
]


@pytest.mark.parametrize(("name", "code_page"), FOREIGN)
def test_another_code_page_is_refused_until_it_is_named(read, name, code_page):
    with pytest.raises(InputError, match=r"line 1: the name .* --encoding"):
        read(sheet_of(name).encode(code_page))
    for saved_as in (code_page, "utf-8", "utf-16"):
        found = read(sheet_of(name).encode(saved_as), code_page=code_page)
        assert (found.names, found.notes) == ((name, "Bo"), ())


@pytest.mark.parametrize("name", ["José", "Ümit", "Úrsula", "Michał"])
@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig"])
def test_a_stray_byte_never_garbles_a_name(read, name, saved_as):
    content = sheet_of(name).encode(saved_as) + b"# caf\xe9\n"
    with pytest.raises(InputError, match="--encoding"):
        read(content)
    assert read(content, code_page="utf-8").names == (name, "Bo")


@pytest.mark.parametrize("name", ["José", "Åsa", "Þórður", "Lebœuf", "O\u2019Neil", "João", "Šárka", "Mª Luz", "Väinö"])
def test_western_names_need_no_option_and_are_shown_for_checking(read, name):
    found = read(sheet_of(name).encode("cp1252"))
    assert found.names == (name, "Bo")
    assert f"Windows-1252 gives '{name}'" in found.notes[0]


def test_record_takes_the_encoding(tmp_path):
    console = Console(tmp_path)
    (tmp_path / "sheet.csv").write_bytes(sheet_of("Paweł").encode("cp1250"))
    words = ("record", "take5", str(tmp_path / "sheet.csv"), "--deals", "2", "--encoding")
    assert "'klingon' is not a known encoding" in console.run(*words, "klingon", status=1).stderr
    assert console.json(*words, "windows-1250")["seats"] == ["Paweł", "Bo"]


def test_columns_are_limited_but_empty_ones_do_no_harm(read):
    assert read(PLAIN.replace("\n", "," * 1000 + "\n")).deals == DEALS
    with pytest.raises(InputError, match="line 1: it is over the limit of 100 columns"):
        read(PLAIN.replace("Cy", "," * 400_000 + "Cy"))
