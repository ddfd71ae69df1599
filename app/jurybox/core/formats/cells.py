"""Reads numbers, scales and lists of names from a table's cells."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from jurybox.core.errors import quote
from jurybox.core.formats.lines import error_on_line
from jurybox.core.voting.names import fold

Number = int | Decimal

MISSING = frozenset({"", "NA", "NaN", "nan", "null", "NULL", "#N/A", "\\N", "<NA>"})
"""The words that R, pandas, databases and spreadsheets write for no value.

"None" and "N/A" are not among them, since a voter may really answer so.
"""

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
"""The headings of columns that hold neither a voter's votes nor a candidate's marks."""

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
_GRADE = r"(?P<grade>[-−]?[0-9]+(?:[.,][0-9]+)?)(?:\s*(?:/|out of|of)\s*(?P<top>[0-9]+(?:[.,][0-9]+)?))?"
_WRITTEN_GRADES = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?:(?:score|rating|grade)\W{{0,6}}?)?[\[(*]*{_GRADE}[\])*]*(?:\s*(?:stars?|points?|pts|[★⭐]))?\.?",
        rf"{_GRADE}(?:\s*[-–—:=.,)(]\s*|\s+(?-i:(?=[A-Z][a-z])))[^\W\d][^\d]*",
        rf"[^\W\d][^\d(]*\({_GRADE}\)",
    )
]
_WIDEST_SCALE = 10**12


def split_names(cell: str) -> list[str]:
    """Split a cell into names, at `|` if it has one, or else at `;`, or else at commas."""
    separator = next((mark for mark in "|;" if mark in cell), ",")
    return [name.strip() for name in cell.split(separator) if name.strip()]


class NumberReader:
    """A reader of one file's numbers, which keeps them exact and allows a decimal point or a decimal comma.

    `1,234` and `1.234` can each be read in two ways, so the file's other numbers decide. Where they cannot, a comma is
    decimal in a file that semicolons delimit and a point is decimal in any other, and a number with the other mark is
    refused.
    """

    def __init__(self, cells: Iterable[str], delimiter: str) -> None:
        """Learn which decimal marks the file uses, from those of its `cells` that have only one reading."""
        readings = (_values_by_decimal_mark(cell) for cell in set(cells) if "," in cell or "." in cell)
        self._marks_seen = {mark for reading in readings if len(reading) == 1 for mark in reading}
        self._usual_mark = "," if delimiter == ";" else "."

    def read(self, cell: str, line: int) -> Number:
        """Return the number in a cell, or raise InvalidInput about `line`. `50%` is read as 0.5."""
        readings = _values_by_decimal_mark(cell)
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
    """Return the one whole number that a cell can mean, or else None.

    `2,0` is 2 and `1,200` is 1200, but `1.000` could be either 1 or 1000.
    """
    wholes = {reading for reading in _values_by_decimal_mark(cell).values() if isinstance(reading, int)}
    return wholes.pop() if len(wholes) == 1 and "%" not in cell else None


def is_number(cell: str) -> bool:
    """Say whether a cell holds a number, with either decimal mark."""
    return bool(_values_by_decimal_mark(cell))


def read_grade(value: object) -> Number | None:
    """Return the number that a vote stands for, or None.

    A grade is never in the thousands, so a point or a comma is taken as the decimal mark. A percentage is no grade.
    """
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        return None
    text = str(value)
    return None if len(text) > _LONGEST_NUMBER else _parse_grade(text)


@lru_cache(maxsize=4096)
def _parse_grade(text: str) -> Number | None:
    """Return the reading of a text's number that is nearest to zero, or None for a percentage or a word."""
    return (
        None
        if "%" in text
        else min(_values_by_decimal_mark(text.strip()).values(), key=lambda number: abs(Decimal(number)), default=None)
    )


def read_written_grade(value: object, scale: tuple[Number, Number]) -> Number | None:
    """Return the grade in a vote as people write one, such as `4`, `4/5`, `4 - Good` or `Score: 4`, or else None.

    A grade out of any number but the top of the scale is None, since it is on another scale.
    """
    if (grade := read_grade(value)) is not None or not isinstance(value, str) or len(value) > _LONGEST_NUMBER:
        return grade
    written = next(filter(None, (form.fullmatch(value.strip()) for form in _WRITTEN_GRADES)), None)
    is_on_scale = written and (written["top"] is None or read_grade(written["top"]) == scale[1])
    return read_grade(written["grade"]) if written and is_on_scale else None


def comparison_key(value: object) -> Number | str:
    """Return a key that is equal for spellings of one value: `1` and `1.0`, or `pass` and `PASS`."""
    number = read_grade(value)
    return fold(str(value)) if number is None else number


def read_scale(value: object) -> tuple[Number, Number] | None:
    """Return the lowest and the highest grade from a pair or from text such as `[1, 5]`, `1-5`, `1|5` or `1 to 5`.

    The result is None where the value is no such pair, or the first number is not the lower.
    """
    if isinstance(value, str):
        written = _RANGE.fullmatch(value.strip().replace("..", ":"))
        value = written and written.groups()
    if not isinstance(value, list | tuple) or len(value) != 2:
        return None
    low, high = map(read_grade, value)
    return (
        (low, high) if low is not None and high is not None and -_WIDEST_SCALE <= low < high <= _WIDEST_SCALE else None
    )


def _values_by_decimal_mark(cell: str) -> dict[str, Number]:
    """Return a cell's value under each decimal mark that can read it: `1,234` is 1234 under `.` and 1.234 under `,`."""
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
