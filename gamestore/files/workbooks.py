"""The sheets of an XLSX or ODS workbook, each as lines whose cells are parted by tabs."""

import re
import zlib
from functools import partial, reduce
from io import BytesIO
from itertools import count
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gamestore.errors import InputError
from gamestore.files.grids import MOST_COLUMNS
from gamestore.files.reading import MEGABYTE, MOST_TYPED_LINES, Line
from gamestore.play.names import name_key
from gamestore.sequences import each, keyed
from gamestore.text import listed, quoted

MOST_UNPACKED = 20 * MEGABYTE
MOST_SHEETS = 100
# calamine makes room for every cell up to the last, so a value that is far out must be refused before it looks.
FAR_CELL = re.compile(rb'<c r="(?:[A-Z]{3}\d+|[A-Z]+(?!10000")\d{5,})"[^<>/]*><(?!/)')
REPEATED_ROWS = re.compile(rb'<table:table-row [^<>]*number-rows-repeated="(\d{1,20})"')
REPEATED_CELLS = re.compile(rb'table-cell [^<>]{0,999}number-columns-repeated="(\d{1,20})"')
UP_TO_LAST_VALUE = re.compile(rb".*office:value-type[^<>]*", re.DOTALL)
# calamine gives an error, or a formula that was never worked out, as a blank, which counts as 0. So each is made text.
SPELLED_OUT = (
    (rb'(<c [^<>]{0,200})t="e"', rb'\1t="str"'),
    (
        rb'<c (r="\w+")(?![^<>]*t="str")[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>',
        rb'<c \1 t="str"><v>=formula with no saved value</v></c>',
    ),
    (rb'office:string-value=""( calcext:value-type="error")', rb'office:string-value="error in a formula"\1'),
    (
        rb"(<table:table-cell )(?![^<>]*office:value-type)(?=[^<>]*table:formula)(?=[^<>]*/>)",
        rb'\1office:value-type="string" office:string-value="=formula with no saved value" ',
    ),
)


def sheets_of(content: bytes, source: str, wanted: str | None) -> dict[str, tuple[Line, ...]]:
    """The sheet that is wanted, or else every visible one, by name."""
    try:
        book = CalamineWorkbook.from_filelike(_repacked(content, source))
        return keyed(lambda name: _lines(source, book.get_sheet_by_name(name)), _names(book, source, wanted))
    except (CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{source} cannot be read as a workbook ({quoted(str(error))}); save it as CSV.") from error


def _repacked(content: bytes, source: str) -> BytesIO:
    packed = BytesIO()
    with ZipFile(BytesIO(content)) as archive, ZipFile(packed, "w") as copy:
        if sum(map(lambda part: part.file_size, archive.infolist())) > MOST_UNPACKED:
            raise InputError(f"{source} is over the limit of {MOST_UNPACKED // MEGABYTE} MB when it is unpacked.")
        names = dict.fromkeys(archive.namelist())
        each(lambda name: copy.writestr(name, _prepared(source, archive.open(name).read(MOST_UNPACKED))), names)
    packed.seek(0)
    return packed


def _prepared(source: str, part: bytes) -> bytes:
    rows = map(partial(_repeats, REPEATED_ROWS), part.split(b"</table:table>"))
    cells = map(partial(_repeats, REPEATED_CELLS), part.split(b"</table:table-row>"))
    if FAR_CELL.search(part) or max(rows) > MOST_TYPED_LINES or max(cells) > MOST_COLUMNS:
        raise _too_large(source)
    return reduce(lambda xml, change: re.sub(change[0], change[1], xml), SPELLED_OUT, part)


def _repeats(pattern: re.Pattern[bytes], xml: bytes) -> int:
    """ODS writes a run of rows or cells once, with a count. Blank runs after the last value take no room."""
    used = UP_TO_LAST_VALUE.match(xml)
    return sum(map(int, pattern.findall(used[0]))) if used else 0


def _names(book: CalamineWorkbook, source: str, wanted: str | None) -> tuple[str, ...]:
    sheets = tuple(filter(lambda sheet: sheet.typ == SheetTypeEnum.WorkSheet, book.sheets_metadata))
    if len(sheets) > MOST_SHEETS:
        raise InputError(f"{source} is over the limit of {MOST_SHEETS} sheets.")
    if wanted is None:
        visible = filter(lambda sheet: sheet.visible == SheetVisibleEnum.Visible, sheets)
        return tuple(map(lambda sheet: sheet.name, visible))
    names = tuple(map(lambda sheet: sheet.name, sheets))
    found = tuple(filter(lambda name: name_key(name) == name_key(wanted), names))
    if not found:
        raise InputError(f"{source} has no sheet {quoted(wanted)}; it has {listed(map(quoted, names))}.")
    return found


def _lines(source: str, sheet: CalamineSheet) -> tuple[Line, ...]:
    place = f"{source}, sheet {quoted(sheet.name)}"
    last_row, last_column = sheet.end or (0, 0)
    if last_row >= MOST_TYPED_LINES or last_column >= MOST_COLUMNS:
        raise _too_large(place)
    texts = map(lambda cells: "\t".join(map(_text, cells)), sheet.to_python(skip_empty_area=False))
    return tuple(filter(lambda line: line.text, map(partial(_line, place), count(1), texts)))


def _line(place: str, number: int, raw: str) -> Line:
    return Line(place, number, raw.strip(), raw)


def _text(cell: object) -> str:
    """A number keeps the 15 digits that a spreadsheet shows. A date comes out as 2026-03-31."""
    return f"{cell:.15g}" if isinstance(cell, float) else " ".join(str(cell).split())


def _too_large(place: str) -> InputError:
    return InputError(f"{place} is over the limit of {MOST_TYPED_LINES:,} rows and {MOST_COLUMNS} columns.")
