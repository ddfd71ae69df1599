"""Exact arithmetic on the decimals that a caller wrote.

Numbers are scaled to integers over a common unit, so that sums and comparisons are exact and nearly as fast as floats.
"""

import math
import sys
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

from jurybox.core.errors import InvalidInput, quote

Written = int | float | Decimal
"""A JSON number as parsed. A float stands for the shortest decimal that rounds to it."""

MOST_DIGITS = 100
MOST_WEIGHT = 10**12
_LARGEST = int(sys.float_info.max)
_SMALLEST_EXPONENT = -324
_BILLION = 10**9


def read_number(value: object) -> Written:
    """Validate a number: it must be finite, within a double's range, and of at most `MOST_DIGITS` digits.

    Those bounds keep exact arithmetic on it cheap. Anything else raises InvalidInput.
    """
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        raise InvalidInput.at((), f"A number is expected, not {quote(value)}.")
    if isinstance(value, float) or (isinstance(value, Decimal) and not value.is_finite()):
        raise InvalidInput.at((), f"The number must be finite, not {quote(value)}.")
    if not -_LARGEST <= value <= _LARGEST:
        raise InvalidInput.at((), f"The number is too large: {quote(value)} is beyond 1.8e308.")
    if isinstance(value, int):
        return value
    if value and value.adjusted() < _SMALLEST_EXPONENT:
        raise InvalidInput.at(
            (), f"The number is too small: {quote(value)} is nearer to 0 than 1e{_SMALLEST_EXPONENT}."
        )
    if len(value.as_tuple().digits) > MOST_DIGITS:
        raise InvalidInput.at((), f"A number may have at most {MOST_DIGITS} digits; {quote(value)} has more.")
    return value or 0


def read_weight(value: object) -> Written:
    """Validate a voter's weight, which must be above 0 and at most `MOST_WEIGHT`, or raise InvalidInput."""
    weight = read_number(value)
    if not 0 < weight <= MOST_WEIGHT:
        raise InvalidInput.at((), f"A weight must be above 0 and at most 1e12, not {quote(weight)}.")
    return weight


def read_chance(value: object) -> Written:
    """Validate a probability, which must lie strictly between 0 and 1, or raise InvalidInput."""
    chance = read_number(value)
    if not 0 < chance < 1:
        raise InvalidInput.at((), f"The number must lie strictly between 0 and 1, not {quote(chance)}.")
    return chance


def _number_schema(**bounds: float) -> WithJsonSchema:
    """Return the pydantic annotation that describes a field in JSON Schema as a number with these bounds."""
    return WithJsonSchema({"type": "number", **bounds})


# Typed as Any so that pydantic neither converts a Decimal on the way in nor on the way out.
Number = Annotated[Any, PlainValidator(read_number), _number_schema()]
Weight = Annotated[Any, PlainValidator(read_weight), _number_schema(exclusiveMinimum=0, maximum=MOST_WEIGHT)]
Chance = Annotated[Any, PlainValidator(read_chance), _number_schema(exclusiveMinimum=0, exclusiveMaximum=1)]


def fraction(value: Written) -> Fraction:
    """Return the exact value of the decimal that the caller wrote, so that the float 0.1 gives 1/10."""
    return Fraction(*_ratio(value))


def scaled(values: Collection[Written]) -> tuple[list[int], int]:
    """Return the values as integers over a common denominator, and that denominator, which is called the unit.

    Each value is exactly its integer divided by the unit: 0.5 and 0.25 give ([2, 1], 4).
    """
    # No two decimals of up to 15 digits share a float, so billionths that give a float back are what was written.
    unit = _BILLION
    integers = [
        billionths
        for value in values
        if not isinstance(value, Decimal) and -1e6 < value < 1e6 and (billionths := round(value * 1e9)) / 1e9 == value
    ]
    if len(integers) < len(values):
        ratios = [_ratio(value) for value in values]
        unit = math.lcm(*{denominator for _, denominator in ratios})
        integers = [numerator * (unit // denominator) for numerator, denominator in ratios]
    common = math.gcd(unit, *integers)
    return [integer // common for integer in integers], unit // common


def _ratio(value: Written) -> tuple[int, int]:
    """Return the numerator and denominator of a number, taking a float as its shortest decimal form."""
    return (Decimal(repr(value)) if isinstance(value, float) else value).as_integer_ratio()


def json_number(numerator: int, denominator: int) -> float:
    """Return a ratio as a number for a reply: an integer if it is whole and fits 64 bits, else the nearest float."""
    whole, remainder = divmod(numerator, denominator)
    return whole if not remainder and whole.bit_length() < 64 else numerator / denominator


def log(value: Fraction) -> float:
    """Return the natural logarithm of a fraction, even of one that is too near 0 for a float."""
    return math.log(value.numerator) - math.log(value.denominator)


def rounded(value: float) -> float:
    """Round a float to 12 significant digits, since its last digits differ from one machine to another."""
    return float(f"{value:.12g}") + 0.0
