"""Finds the table in a CSV file as people save it: with any usual delimiter, a title, or blank rows and columns."""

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
from jurybox.core.formats.lines import TextSource, error_on_line, read_lines
from jurybox.core.formats.shapes import NUMBERS, Shape, shape_of
from jurybox.core.voting.names import listed

# The comma is last so that it loses a tie, since commas also occur within numbers and names.
_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 200
_TALLEST_TITLE = 6
_SURELY_TOTALS = frozenset({"total", "totals", "subtotal", "grand total", "sum", "average", "mean"})
TOTALS = _SURELY_TOTALS | {"avg", "averages", "overall", "median", "summary"}
"""The words that may name a row which sums up the others."""
_UNDERLINE = re.compile(r":?-*:?|=+")
_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_INDEX = re.compile(r"Unnamed: [0-9.]+|level_0|__index_level_0__|\.\.\.1")
_UNIT = re.compile(r"\(.*\)|\[.*\]|-")
_SURVEYMONKEY_SUBHEADINGS = frozenset({"Response", "Open-Ended Response", "Other (please specify)"})
_DECLARED_DELIMITER = re.compile(r'"?sep=(?P<delimiter>[\t;,|])"?[\t;,| ]*', re.IGNORECASE)


class CsvRow(NamedTuple):
    """One row of a table."""

    line: int
    """The line on which the row begins, counted from 1."""
    cells: list[str]


@dataclass(frozen=True, slots=True)
class CsvTable:
    """A table's header, and the rows below it. Every container's cells are held as text, as CSV has them."""

    header: CsvRow
    rows: Iterator[CsvRow]
    """The rows that are not blank, trimmed and padded to the header's width. They can be read only once."""
    delimiter: str

    def column(self, names: Iterable[str]) -> int | None:
        """Return the position of the first of `names` that heads a column, compared by `heading_key`, or None."""
        keys = [heading_key(heading) for heading in self.header.cells]
        name = next((name for name in names if name in keys), None)
        if name and keys.count(name) > 1:
            raise error_on_line(self.header.line, f"Two columns are named {quote(name)}.")
        return keys.index(name) if name else None

    def named(self, name: str, option: str) -> int:
        """Return the position of the column called `name`, or raise InvalidInput about the `option` naming it."""
        headings = self.header.cells
        at = headings.index(name) if name in headings else self.column([heading_key(name)])
        if at is None:
            message = f"The file has no column {quote(name)}. It has {listed([*filter(None, headings)])}."
            raise InvalidInput.at([option], message)
        return at

    def other_columns(self, taken: Collection[int | None]) -> dict[int, str]:
        """Return the heading of each column that has one and is not `taken`, by position."""
        return {at: heading for at, heading in enumerate(self.header.cells) if heading and at not in taken}


def heading_key(heading: str) -> str:
    """Return the form in which headings are compared: `Item ID`, `item-id` and `item_id` all give `item_id`."""
    return "_".join(heading.casefold().replace("-", " ").split())


def heading_words(heading: str) -> list[str]:
    """Split a heading into lower-case words: `Latency (ms)`, `latency.ms` and `latencyMs` give `latency`, `ms`."""
    return _WORD.findall(_CAMEL_HUMP.sub(" ", heading).casefold())


def is_index_heading(heading: str) -> bool:
    """Say whether a heading is one that pandas, Arrow or R gives to an unnamed column of row numbers."""
    return bool(_INDEX.fullmatch(heading))


def read_table(text: TextSource, known_headings: Collection[str]) -> CsvTable:
    """Find a delimited file's delimiter and header, and return its table.

    `known_headings`, spelt as `heading_key` spells them, help to tell the header from a title above it.
    """
    lines = read_lines(text)
    sample = list(islice(lines, _SAMPLE_LINES))
    if declared := sample and _DECLARED_DELIMITER.fullmatch(sample[0].rstrip("\r\n")):
        delimiter, sample[0] = declared["delimiter"], "\n"
    else:
        delimiter = max(
            _DELIMITERS, key=lambda delimiter: _delimiter_score(_sample_rows(sample, delimiter), known_headings)
        )
    return find_table(_parse_rows(chain(sample, lines), delimiter), known_headings, delimiter)


def find_table(rows: Iterator[CsvRow], known_headings: Collection[str], delimiter: str = ",") -> CsvTable:
    """Find the header among a grid's rows, and return the table. No row may be blank or end in an empty cell."""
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
    return CsvTable(header, _checked_body(chain(below, rows), header, delimiter), delimiter)


def row_numbers(text: str, delimiter: str) -> dict[int, int]:
    """Return the row in which a spreadsheet shows each line that begins one. It is empty where no cell spans lines."""
    reader, rows, line = csv.reader(read_lines(text), delimiter=delimiter, skipinitialspace=True), {}, 1
    with suppress(csv.Error):  # The fault is reported when the table is read.
        for number, _ in enumerate(reader, 1):
            rows[line], line = number, reader.line_num + 1
    return {} if line == len(rows) + 1 else rows


def _parse_rows(lines: Iterable[str], delimiter: str, *, strict: bool = True) -> Iterator[CsvRow]:
    """Parse lines as CSV, and yield the rows that are not blank, trimmed and without their empty last cells."""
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
    """Parse a file's first lines with a delimiter that is being tried, as far as they can be parsed."""
    rows: list[CsvRow] = []
    with suppress(InvalidInput):  # The fault is reported when the whole file is read.
        rows.extend(_parse_rows(sample, delimiter, strict=False))
    return rows


def _delimiter_score(rows: list[CsvRow], known_headings: Collection[str]) -> tuple[int, int]:
    """Score the rows that a delimiter gave: first by the most known headings in a row, then by the rows it split."""
    known, width = max(((_count_known_headings(row, known_headings), len(row.cells)) for row in rows), default=(0, 0))
    is_one_column = known == width == 1  # In a file of one column, commas are part of the values.
    return known, 0 if is_one_column else sum(len(row.cells) > 1 for row in rows)


def _count_known_headings(row: CsvRow, known_headings: Collection[str]) -> int:
    """Count the different known headings among a row's cells."""
    return len({key for key in map(heading_key, row.cells) if key in known_headings})


def _header_position(rows: list[CsvRow], known_headings: Collection[str]) -> int:
    """Return the position of the header: the first row that has known headings or is as wide as the table.

    The rows above it are a title.
    """
    widths = Counter(len(row.cells) for row in rows)
    usual_width = max(widths, key=lambda width: (widths[width] * width, width))
    filled = [sum(map(bool, row.cells)) for row in rows]
    known = [_count_known_headings(row, known_headings) for row in rows]

    def is_likelier_header(lower: int, upper: int) -> bool:
        """Say whether the `lower` row looks more like the header than the `upper` row does."""
        # A row that holds numbers is no header, even if its voter happens to be called "judge".
        return bool(known[lower]) and filled[lower] >= filled[upper] and not any(map(is_number, rows[lower].cells))

    for position, row in enumerate(rows):
        is_wide = len(row.cells) >= usual_width and filled[position] >= min(2, usual_width)
        if known[position] >= 2 or (known[position] and is_wide):
            return position
        below = range(len(rows))[position + 1 : position + _TALLEST_TITLE]
        if is_wide and not any(is_likelier_header(other, position) for other in below):
            _refuse_rival_header(rows[:position], row)
            return position
    return next((position for position, count in enumerate(known) if count), 0)


def _refuse_rival_header(titles: list[CsvRow], header: CsvRow) -> None:
    """Refuse a file in which a supposed title is more than half as wide as the header.

    That row may be the real header with a name missing, and the first row of votes would then be taken for the header.
    """
    for title in titles:
        if sum(map(bool, title.cells)) > 1 and len(title.cells) * 2 > len(header.cells):
            message = f"This row has {len(title.cells)} cells and line {header.line} has {len(header.cells)}."
            raise error_on_line(title.line, f"{message} If it is the header, name every column; if not, remove it.")


def _is_underline(row: CsvRow, header: CsvRow) -> bool:
    """Say whether a row is a line of dashes under the header, as in a Markdown table."""
    return len(row.cells) == len(header.cells) > 1 and all(map(_UNDERLINE.fullmatch, row.cells))


def _refuse_second_header(rows: list[CsvRow], header: CsvRow) -> None:
    """Refuse a row of units or descriptions under the header, since it would be read as a row of votes."""
    if len(rows) > 1 and any(cell.startswith('{"ImportId"') for cell in rows[1].cells):
        message = f"This row and line {rows[1].line} are Qualtrics' descriptions of the columns. Remove both."
        raise error_on_line(rows[0].line, message)
    if len(rows) > 1 and rows[0].cells != header.cells and _describes_columns(rows[0], rows[1:]):
        message = "This row is unlike those below it, and seems to give units or descriptions."
        raise error_on_line(rows[0].line, f"{message} Remove it or, if it holds votes, move it down.")


def _describes_columns(row: CsvRow, below: list[CsvRow]) -> bool:
    """Say whether a row seems to hold units or descriptions, since each of its values is unlike those below it."""
    filled = {at: cell for at, cell in enumerate(row.cells) if cell not in MISSING}
    if not row.cells[0] and set(filled.values()) <= _SURVEYMONKEY_SUBHEADINGS and filled:
        return all(other.cells[0] for other in below)
    are_units = all(map(_UNIT.fullmatch, filled.values()))
    if len(filled) < 2 or (len(below) < 2 and not are_units):
        return False

    def is_unlike_column(at: int, cell: str) -> bool:
        """Say whether a cell differs in kind from the values below it in column `at`."""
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

    return set(filled.values()) != {"-"} and all(is_unlike_column(at, cell) for at, cell in filled.items())


def _checked_body(rows: Iterable[CsvRow], header: CsvRow, delimiter: str) -> Iterator[CsvRow]:
    """Yield the rows below the header, padded to its width, and skip any repeat of the header.

    A row that is too wide, a row of totals and a value under no heading are refused.
    """
    width = len(header.cells)
    # An unnamed first column is a data frame's index; any other would hold values that nothing reads.
    unnamed = [at for at, heading in enumerate(header.cells) if at and not heading]
    for row in rows:
        cells = row.cells
        if cells == header.cells:  # Files that were joined repeat their header.
            continue
        if len(cells) > width:
            message = f"The row has {len(cells)} cells but the header on line {header.line} has {width}."
            raise error_on_line(row.line, f"{message} Put quotation marks around a value that holds {delimiter!r}.")
        if cells[0].casefold().rstrip(":") in _SURELY_TOTALS and any(map(is_number, cells[1:])):
            raise error_on_line(row.line, f"The row {quote(cells[0])} seems to sum up the others. Remove or rename it.")
        cells += [""] * (width - len(cells))
        for at in unnamed:
            if cells[at]:
                raise error_on_line(row.line, f"Column {at + 1} holds {quote(cells[at])} but has no heading.")
        yield row
