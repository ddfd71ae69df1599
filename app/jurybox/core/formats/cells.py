"""What a cell of a table holds."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from jurybox.core.errors import quote
from jurybox.core.formats.lines import error_on_line
from jurybox.core.voting.names import fold

Number = int | Decimal

MISSING = frozenset({"", "NA", "NaN", "nan", "null", "NULL", "#N/A", "\\N", "<NA>"})
"""What R, pandas, databases and spreadsheets write for no value. "None" and "N/A" are things that voters say."""

ANNOTATIONS = frozenset(
    {
        "note",
        "notes",
        "comment",
        "comments",
        "remark",
        "remarks",
        "date",
        "timestamp",
        "email",
        "email_address",
        "index",
    }
)
"""Headings of columns that are neither voters nor candidates."""

_LONGEST_NUMBER = 100
_NUMBERS = {
    mark: re.compile(
        rf"""(?P<sign>[-+−]?)
            (?P<whole> [1-9][0-9]{{0,2}} (?:[{separator}'’\s][0-9]{{3}})+ | [0-9]* )
            (?: [{mark}] (?P<decimals>[0-9]*) )?
            (?: [eE] (?P<exponent>[-+]?[0-9]{{1,3}}) )?
            (?P<percent> \s?% )?""",
        re.VERBOSE,
    )
    for mark, separator in ((".", ","), (",", "."))
}
_RANGE = re.compile(r"[\[(]?\s*+(-?[0-9.]++)\s*+(?:[-–,;|:]|to)\s*+(-?[0-9.]++)\s*+[\])]?")
_WIDEST_SCALE = 10**12


def split_names(cell: str) -> list[str]:
    """The names in a cell, separated by `|`, else by `;`, else by commas."""
    separator = next((mark for mark in "|;" if mark in cell), ",")
    return [name.strip() for name in cell.split(separator) if name.strip()]


class NumberReader:
    """Reads the numbers of one file exactly, with a decimal point or a decimal comma.

    `1,234` and `1.234` can each be read two ways. The file's other numbers decide; failing them, the decimal mark
    that goes with the delimiter is taken at its word, and the other mark is an error.
    """

    def __init__(self, cells: Iterable[str], delimiter: str) -> None:
        readings = (_readings(cell) for cell in set(cells) if "," in cell or "." in cell)
        self._marks_seen = {mark for reading in readings if len(reading) == 1 for mark in reading}
        self._usual_mark = "," if delimiter == ";" else "."

    def read(self, cell: str, line: int) -> Number:
        """The number in a cell; a percentage is read as its fraction."""
        readings = _readings(cell)
        if not readings:
            raise error_on_line(line, f"{quote(cell)} is not a number.")
        if len(set(readings.values())) == 1:
            return readings.popitem()[1]
        if len(self._marks_seen) == 1:
            return readings[min(self._marks_seen)]
        if not self._marks_seen and self._usual_mark in cell:
            return readings[self._usual_mark]
        smaller, larger = sorted(readings.values())
        raise error_on_line(line, f"{quote(cell)} could mean {smaller} or {larger}. Write {smaller}0 or {larger}.")


def whole_number(cell: str) -> int | None:
    """The one whole number that a cell can mean: `2,0` is 2 and `1,200` is 1200, but `1.000` could be either."""
    wholes = {reading for reading in _readings(cell).values() if isinstance(reading, int)}
    return wholes.pop() if len(wholes) == 1 and "%" not in cell else None


def is_number(cell: str) -> bool:
    """Whether a cell holds a number, with either decimal mark."""
    return bool(_readings(cell))


def read_grade(value: object) -> Number | None:
    """The number that a vote stands for, if any. A grade has no thousands, so either mark is decimal."""
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        return None
    text = str(value)
    return None if len(text) > _LONGEST_NUMBER else _grade(text)


@lru_cache(maxsize=4096)
def _grade(text: str) -> Number | None:
    return (
        None
        if "%" in text
        else min(_readings(text.strip()).values(), key=lambda number: abs(Decimal(number)), default=None)
    )


def comparison_key(value: object) -> Number | str:
    """Return a key that is equal for spellings of one value: `1` and `1.0`, or `pass` and `PASS`."""
    number = read_grade(value)
    return fold(str(value)) if number is None else number


def read_scale(value: object) -> tuple[Number, Number] | None:
    """A pair of numbers, low first, or its text: `[1, 5]`, `1-5`, `1|5` or `1 to 5`."""
    if isinstance(value, str):
        written = _RANGE.fullmatch(value.strip().replace("..", ":"))
        value = written and written.groups()
    if not isinstance(value, list | tuple) or len(value) != 2:
        return None
    low, high = map(read_grade, value)
    return (
        (low, high) if low is not None and high is not None and -_WIDEST_SCALE <= low < high <= _WIDEST_SCALE else None
    )


def _readings(cell: str) -> dict[str, Number]:
    """The value of a cell under each decimal mark that can read it."""
    if len(cell) > _LONGEST_NUMBER:
        return {}
    if cell.isascii() and cell.isdigit():
        return dict.fromkeys(_NUMBERS, int(cell))
    readings: dict[str, Number] = {}
    for mark, pattern in _NUMBERS.items():
        if (number := pattern.fullmatch(cell)) and (number["whole"] or number["decimals"]):
            sign = "-" if number["sign"] in ("-", "−") else ""
            whole, decimals = re.sub(r"\D", "", number["whole"]), number["decimals"] or ""
            exponent = int(number["exponent"] or 0) - (2 if number["percent"] else 0)
            value = Decimal(f"{sign}{whole}.{decimals}e{exponent}")
            readings[mark] = int(value) if value == int(value) else value
    return readings
