"""Values as a page spells them. Escaping is the templates' job, so all of this is plain text."""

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
    """Spell out the characters by which one name could pass for another."""
    return _DECEPTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def clip(text: str, longest: int, among: Iterable[str | None] = ()) -> str:
    """Long names often differ at their ends, so the middle goes. One that would then pass for another stays whole."""
    if len(text) <= longest:
        return text
    tail = min(longest // 3, 20)
    start, end = text[: longest - tail - 1], text[-tail:]
    is_confusable = any(other and other != text and other.startswith(start) and other.endswith(end) for other in among)
    return text if is_confusable else f"{start}…{end}"


def around_code(sentence: str) -> list[str]:
    """Its pieces, of which every second is a field's name that stood in backticks."""
    return re.split(r"`([a-z_]+)`", sentence)


def number(value: float | Decimal | None) -> str:
    """To six figures, or to two decimals where that is more. `≈` marks a figure that lost digits."""
    if value is None:
        return UNDEFINED
    near = float(value)
    text = f"{near:,.2f}".rstrip("0").removesuffix(".") if 1e4 <= abs(near) < 1e15 else f"{near:,.6g}"
    is_exact = Decimal(text.replace(",", "")) == Decimal(str(value))
    return ("" if is_exact else "≈") + text.replace("-", "−", near < 0)


def rounded(estimate: str | float) -> str:
    """To four figures, or to a whole number where that is more: the mean of some guesses is no surer than that."""
    exact = Decimal(str(estimate))
    text = f"{exact:,.0f}" if 1e3 <= abs(exact) < 1e15 else f"{float(exact):.4g}"
    return ("" if Decimal(text.replace(",", "")) == exact else "≈") + text.replace("-", "−", exact < 0)


def minus(number: str) -> str:
    """Return a written number with true minus signs in place of its hyphens."""
    return number.replace("-", "−")


def fixed(value: float | None, places: int = 2) -> str:
    return UNDEFINED if value is None else minus(f"{value:z,.{places}f}")


def signed(value: float | None, places: int = 2) -> str:
    return UNDEFINED if value is None else minus(f"{value:+z,.{places}f}")


def percent(rate: float | None, places: int = 1) -> str:
    return UNDEFINED if rate is None else f"{fixed(100 * rate, places)}%"


def points(difference: float | None) -> str:
    """A difference between two rates, in percentage points."""
    return UNDEFINED if difference is None else signed(100 * difference, 1)


def words(identifier: str) -> str:
    """'no_winner' as 'No winner'."""
    return identifier.replace("_", " ").capitalize()


def when(moment: datetime | str) -> str:
    return f"{datetime.fromisoformat(moment) if isinstance(moment, str) else moment:%Y-%m-%d %H:%M:%S}"
