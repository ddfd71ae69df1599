"""Writes numbers, names and times as the pages show them. All of it is plain text, which the templates escape."""

import re
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal

UNDEFINED = "–"

# Control characters, and those that are invisible or reorder their neighbours. Emoji and Persian need the joiners.
_DECEPTIVE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069\ufeff]"
)


def visible(text: str) -> str:
    """Return the text with its control and invisible characters spelt out, so that no name can pass for another."""
    return _DECEPTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def clip(text: str, longest: int, others: Iterable[str | None] = ()) -> str:
    """Shorten text to `longest` characters by cutting out its middle, since long names often differ at their ends.

    The text stays whole if it could then be mistaken for one of the `others`.
    """
    if len(text) <= longest:
        return text
    tail = min(longest // 3, 20)
    start, end = text[: longest - tail - 1], text[-tail:]
    is_confusable = any(other and other != text and other.startswith(start) and other.endswith(end) for other in others)
    return text if is_confusable else f"{start}…{end}"


def split_at_code(sentence: str) -> list[str]:
    """Split a sentence at the field names, flags and jurybox calls in backticks. Every second piece is such code."""
    return re.split(r"`([a-z_]+|(?:--|jurybox[. ])[^`]+)`", sentence)


def number(value: float | Decimal | None) -> str:
    """Write a number to six significant digits, or to two decimals if that is more. `≈` marks one that lost digits."""
    if value is None:
        return UNDEFINED
    near = float(value)
    text = f"{near:,.2f}".rstrip("0").removesuffix(".") if 1e4 <= abs(near) < 1e15 else f"{near:,.6g}"
    is_exact = Decimal(text.replace(",", "")) == Decimal(str(value))
    return ("" if is_exact else "≈") + text.replace("-", "−", near < 0)


def rounded(estimate: str | float) -> str:
    """Write an estimate to four significant digits, or as a whole number if that is more. `≈` marks rounding.

    The mean of a few guesses is no more precise than that.
    """
    exact = Decimal(str(estimate))
    text = f"{exact:,.0f}" if 1e3 <= abs(exact) < 1e15 else f"{float(exact):.4g}"
    return ("" if Decimal(text.replace(",", "")) == exact else "≈") + text.replace("-", "−", exact < 0)


def minus(number: str) -> str:
    """Return a written number with true minus signs in place of its hyphens."""
    return number.replace("-", "−")


def fixed(value: float | None, places: int = 2) -> str:
    """Write a number to a fixed number of decimal places, or a dash for None."""
    return UNDEFINED if value is None else minus(f"{value:z,.{places}f}")


def signed(value: float | None, places: int = 2) -> str:
    """Write a number with its sign, to a fixed number of decimal places, or a dash for None."""
    return UNDEFINED if value is None else minus(f"{value:+z,.{places}f}")


def percent(rate: float | None, places: int = 1) -> str:
    """Write a rate between 0 and 1 as a percentage, or a dash for None."""
    return UNDEFINED if rate is None else f"{fixed(100 * rate, places)}%"


def points(difference: float | None) -> str:
    """Write a difference between two rates in percentage points, with its sign, or a dash for None."""
    return UNDEFINED if difference is None else signed(100 * difference, 1)


def words(identifier: str) -> str:
    """Write an identifier as words, such as 'No winner' for 'no_winner'."""
    return identifier.replace("_", " ").capitalize()


def when(moment: datetime | str) -> str:
    """Write a time, given as a datetime or in ISO 8601, to the second."""
    return f"{datetime.fromisoformat(moment) if isinstance(moment, str) else moment:%Y-%m-%d %H:%M:%S}"
