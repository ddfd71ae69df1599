"""Sorts cells into rough kinds, in order to notice a column or a row that is unlike its neighbours."""

import re
from enum import Enum, auto

from jurybox.core.formats.cells import read_grade
from jurybox.core.formats.literals import read_literal


class Shape(Enum):
    """The rough kind of value that a cell holds."""

    DIGIT = auto()
    """A whole number from -10 to 10, as grades and class numbers are."""
    INTEGER = auto()
    FRACTION = auto()
    LETTER = auto()
    BOOLEAN = auto()
    VERDICT = auto()
    """A word that judges often vote, such as `pass` or `no`."""
    CODE = auto()
    """A text of up to three words with a digit in it, such as an id, a time or a measurement."""
    WORDS = auto()
    """A text of up to three words, with no digit."""
    PROSE = auto()
    """A text of more than three words."""
    LIST = auto()
    OBJECT = auto()


NUMBERS = frozenset({Shape.DIGIT, Shape.INTEGER, Shape.FRACTION})

_VERDICTS = frozenset({"yes", "no", "pass", "fail", "correct", "incorrect", "approve", "reject", "accept"})
_LONGEST_LABEL = 3
_DIGIT = re.compile(r"\d")


def shape_of(cell: str) -> Shape:
    """Return the rough kind of value that a cell holds."""
    if (number := read_grade(cell)) is not None:
        return Shape.FRACTION if not isinstance(number, int) else Shape.DIGIT if abs(number) <= 10 else Shape.INTEGER
    literal = read_literal(cell)
    if isinstance(literal, dict):
        return Shape.OBJECT
    if literal and any(isinstance(member, str | dict) for member in literal):  # `(1, 2)` is an answer in mathematics
        return Shape.LIST
    text = cell.lower()
    if len(text) == 1:
        return Shape.LETTER
    if text in ("true", "false"):
        return Shape.BOOLEAN
    if text in _VERDICTS:
        return Shape.VERDICT
    if len(text.split(maxsplit=_LONGEST_LABEL)) > _LONGEST_LABEL:
        return Shape.PROSE
    return Shape.CODE if _DIGIT.search(text) else Shape.WORDS
