"""Finds the table in a CSV file as people save it: any usual delimiter, a title above, blank rows and columns."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import MISSING, is_number
from jurybox.core.formats.lines import error_on_line, read_lines
from jurybox.core.formats.shapes import NUMBERS, Shape, shape_of
from jurybox.core.voting.names import listed

# The comma is last, to lose ties: it also stands within numbers and names.
_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 200
_TALLEST_TITLE = 6
_TOTALS = frozenset({"total", "totals", "subtotal", "grand total", "sum", "average", "mean"})
_UNDERLINE = re.compile(r":?-*:?|=+")
_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_INDEX = re.compile(r"Unnamed: [0-9.]+|level_0|__index_level_0__|\.\.\.1")
_UNIT = re.compile(r"\(.*\)|\[.*\]|-")
_SURVEYMONKEY_SUBHEADINGS = frozenset({"Response", "Open-Ended Response", "Other (please specify)"})
_DECLARED_DELIMITER = re.compile(r'"?sep=(?P<delimiter>[\t;,|])"?[\t;,| ]*', re.IGNORECASE)


class CsvRow(NamedTuple):
    line: int
    """Where the row begins, counted from 1."""
    cells: list[str]


@dataclass(frozen=True, slots=True)
class CsvTable:
    header: CsvRow
    rows: Iterator[CsvRow]
    """The rows that hold anything, trimmed and as wide as the header. It can be read once."""
    delimiter: str

    def column(self, names: Iterable[str]) -> int | None:
        """The position of the column with the first of `names` that the header has, in any letter case."""
        keys = [heading_key(heading) for heading in self.header.cells]
        name = next((name for name in names if name in keys), None)
        if name and keys.count(name) > 1:
            raise error_on_line(self.header.line, f"Two columns are named {quote(name)}.")
        return keys.index(name) if name else None

    def named(self, name: str, option: str) -> int:
        """The position of the column that an option names."""
        headings = self.header.cells
        at = headings.index(name) if name in headings else self.column([heading_key(name)])
        if at is None:
            message = f"The file has no column {quote(name)}. It has {listed([*filter(None, headings)])}."
            raise InvalidInput.at([option], message)
        return at

    def other_columns(self, taken: Collection[int | None]) -> dict[int, str]:
        """The heading of each named column that is not `taken`, by position."""
        return {at: heading for at, heading in enumerate(self.header.cells) if heading and at not in taken}


def heading_key(heading: str) -> str:
    """One spelling for `Item ID`, `item-id` and `item_id`."""
    return "_".join(heading.casefold().replace("-", " ").split())


def heading_words(heading: str) -> list[str]:
    """`latency` and `ms`, from `Latency (ms)`, `latency.ms` or `latencyMs`."""
    return _WORD.findall(_CAMEL_HUMP.sub(" ", heading).casefold())


def is_index_heading(heading: str) -> bool:
    """What pandas, Arrow and R call a column of row numbers that had no name."""
    return bool(_INDEX.fullmatch(heading))


def read_table(text: str, known_headings: Collection[str]) -> CsvTable:
    """Read a delimited file. `known_headings`, spelt as by `heading_key`, help to tell its header from a title."""
    lines = read_lines(text)
    sample = list(islice(lines, _SAMPLE_LINES))
    if declared := sample and _DECLARED_DELIMITER.fullmatch(sample[0].rstrip("\r\n")):
        delimiter, sample[0] = declared["delimiter"], "\n"
    else:
        delimiter = max(_DELIMITERS, key=lambda delimiter: _fit(_sample_rows(sample, delimiter), known_headings))
    rows = _rows(chain(sample, lines), delimiter)
    top = list(islice(rows, _SAMPLE_LINES))
    if not top:
        raise error_on_line(1, "The file is empty.")
    position = _header_position(top, known_headings)
    header = top[position]
    repeated = [heading for heading, times in Counter(filter(None, header.cells)).items() if times > 1]
    if repeated:
        raise error_on_line(header.line, f"Two columns are named {quote(repeated[0])}. Is the header missing?")
    below = top[position + 1 :]
    if below and _is_underline(below[0], header):
        del below[0]
    _refuse_second_header(below, header)
    return CsvTable(header, _body(chain(below, rows), header, delimiter), delimiter)


def _rows(lines: Iterable[str], delimiter: str, *, strict: bool = True) -> Iterator[CsvRow]:
    """The rows that hold anything, without their empty last cells."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield CsvRow(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise error_on_line(
            line, f"A quotation mark is stray or never closed, or a cell is too long ({error})."
        ) from None


def _sample_rows(sample: list[str], delimiter: str) -> list[CsvRow]:
    rows: list[CsvRow] = []
    with suppress(InvalidInput):  # the reading proper reports it
        rows.extend(_rows(sample, delimiter, strict=False))
    return rows


def _fit(rows: list[CsvRow], known_headings: Collection[str]) -> tuple[int, int]:
    """How well a delimiter reads the sample: by the headings that it uncovers, then by the rows that it splits."""
    known, width = max(((_known(row, known_headings), len(row.cells)) for row in rows), default=(0, 0))
    is_one_column = known == width == 1  # its commas are then part of the values
    return known, 0 if is_one_column else sum(len(row.cells) > 1 for row in rows)


def _known(row: CsvRow, known_headings: Collection[str]) -> int:
    return len({key for key in map(heading_key, row.cells) if key in known_headings})


def _header_position(rows: list[CsvRow], known_headings: Collection[str]) -> int:
    """The first row that has headings or is as wide as the table. What stands above it is a title."""
    widths = Counter(len(row.cells) for row in rows)
    usual_width = max(widths, key=lambda width: (widths[width] * width, width))
    filled = [sum(map(bool, row.cells)) for row in rows]
    known = [_known(row, known_headings) for row in rows]

    def outranks(lower: int, upper: int) -> bool:
        # A row with numbers is that of a voter who happens to be called "judge".
        return bool(known[lower]) and filled[lower] >= filled[upper] and not any(map(is_number, rows[lower].cells))

    for position, row in enumerate(rows):
        is_wide = len(row.cells) >= usual_width and filled[position] >= min(2, usual_width)
        if known[position] >= 2 or (known[position] and is_wide):
            return position
        below = range(len(rows))[position + 1 : position + _TALLEST_TITLE]
        if is_wide and not any(outranks(other, position) for other in below):
            _refuse_rival_header(rows[:position], row)
            return position
    return next((position for position, count in enumerate(known) if count), 0)


def _refuse_rival_header(titles: list[CsvRow], header: CsvRow) -> None:
    """A header that lacks a name must not pass for a title, which would make the first row of votes the header."""
    for title in titles:
        if sum(map(bool, title.cells)) > 1 and len(title.cells) * 2 > len(header.cells):
            message = f"This row has {len(title.cells)} cells and line {header.line} has {len(header.cells)}."
            raise error_on_line(title.line, f"{message} If it is the header, name every column; if not, remove it.")


def _is_underline(row: CsvRow, header: CsvRow) -> bool:
    """Whether a row is a rule of dashes under the header."""
    return len(row.cells) == len(header.cells) > 1 and all(map(_UNDERLINE.fullmatch, row.cells))


def _refuse_second_header(rows: list[CsvRow], header: CsvRow) -> None:
    """Units or descriptions under the header would pass for a row of votes."""
    if len(rows) > 1 and any(cell.startswith('{"ImportId"') for cell in rows[1].cells):
        message = f"This row and line {rows[1].line} are Qualtrics' descriptions of the columns. Remove both."
        raise error_on_line(rows[0].line, message)
    if len(rows) > 1 and rows[0].cells != header.cells and _describes_columns(rows[0], rows[1:]):
        message = "This row is unlike those below it, and seems to give units or descriptions."
        raise error_on_line(rows[0].line, f"{message} Remove it or, if it holds votes, move it down.")


def _describes_columns(row: CsvRow, below: list[CsvRow]) -> bool:
    """Whether every value in a row is foreign to its column."""
    filled = {at: cell for at, cell in enumerate(row.cells) if cell not in MISSING}
    if not row.cells[0] and set(filled.values()) <= _SURVEYMONKEY_SUBHEADINGS and filled:
        return all(other.cells[0] for other in below)
    are_units = all(map(_UNIT.fullmatch, filled.values()))
    if len(filled) < 2 or (len(below) < 2 and not are_units):
        return False

    def is_foreign(at: int, cell: str) -> bool:
        column = [other.cells[at] for other in below if at < len(other.cells) and other.cells[at] not in MISSING]
        values = set(column)
        if not values or cell in values:
            return not values and are_units
        if are_units:
            return not any(map(_UNIT.fullmatch, values))
        shapes = {shape_of(value) for value in values}
        is_closed = len(column) >= 8 * len(values)
        is_unlike = shape_of(cell) not in shapes and (len(shapes) == 1 or shapes <= NUMBERS)
        return shape_of(cell) in (Shape.WORDS, Shape.PROSE, Shape.CODE) and (is_unlike or is_closed)

    return set(filled.values()) != {"-"} and all(is_foreign(at, cell) for at, cell in filled.items())


def _body(rows: Iterable[CsvRow], header: CsvRow, delimiter: str) -> Iterator[CsvRow]:
    width = len(header.cells)
    # An unnamed first column is a data frame's index; any other would hold values that nothing reads.
    unnamed = [at for at, heading in enumerate(header.cells) if at and not heading]
    for row in rows:
        cells = row.cells
        if cells == header.cells:  # files that were joined
            continue
        if len(cells) > width:
            message = f"The row has {len(cells)} cells but the header on line {header.line} has {width}."
            raise error_on_line(row.line, f"{message} Put quotation marks around a value that holds {delimiter!r}.")
        if cells[0].casefold().rstrip(":") in _TOTALS and any(map(is_number, cells[1:])):
            raise error_on_line(row.line, f"The row {quote(cells[0])} seems to sum up the others. Remove or rename it.")
        cells += [""] * (width - len(cells))
        for at in unnamed:
            if cells[at]:
                raise error_on_line(row.line, f"Column {at + 1} holds {quote(cells[at])} but has no heading.")
        yield row
