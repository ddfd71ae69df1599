"""The rough kind of a value, by which a column or a row is seen not to belong with its neighbours."""

import re
from enum import Enum, auto

from jurybox.core.formats.cells import read_grade
from jurybox.core.formats.literals import read_literal


class Shape(Enum):
    DIGIT = auto()
    INTEGER = auto()
    FRACTION = auto()
    LETTER = auto()
    BOOLEAN = auto()
    VERDICT = auto()
    CODE = auto()
    """An id, a time or a measurement: one word with a digit in it."""
    WORDS = auto()
    PROSE = auto()
    LIST = auto()
    OBJECT = auto()


NUMBERS = frozenset({Shape.DIGIT, Shape.INTEGER, Shape.FRACTION})

_VERDICTS = frozenset({"yes", "no", "pass", "fail", "correct", "incorrect", "approve", "reject", "accept"})
_LONGEST_LABEL = 3
_DIGIT = re.compile(r"\d")


def shape_of(cell: str) -> Shape:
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
