"""Values as a page spells them. Escaping is the templates' job, so all of this is plain text."""

import re
from datetime import datetime
from decimal import Decimal

from jurybox.core.formats.strict_json import dumps

UNDEFINED = "–"

# Control characters, and those that are invisible or reorder their neighbours. Emoji and Persian need the joiners.
_DECEPTIVE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069\ufeff]"
)


def visible(text: str) -> str:
    """Spell out the characters by which one name could pass for another."""
    return _DECEPTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def clip(text: str, longest: int) -> str:
    """Long names often differ only at their ends, so it is the middle that goes."""
    tail = min(longest // 3, 20)
    return text if len(text) <= longest else f"{text[: longest - tail - 1]}…{text[-tail:]}"


def written(value: object) -> str:
    """Any JSON value, as its sender wrote it."""
    return value if isinstance(value, str) else dumps(value).decode()


def number(value: float | Decimal | None) -> str:
    """To six figures, or to two decimals where that is more. `≈` marks a figure that lost digits."""
    if value is None:
        return UNDEFINED
    near = float(value)
    text = f"{near:,.2f}".rstrip("0").removesuffix(".") if 1e4 <= abs(near) < 1e15 else f"{near:,.6g}"
    is_exact = Decimal(text.replace(",", "")) == Decimal(str(value))
    return ("" if is_exact else "≈") + text.replace("-", "−", near < 0)


def fixed(value: float | None, places: int = 2) -> str:
    return UNDEFINED if value is None else f"{value:z,.{places}f}".replace("-", "−")


def percent(rate: float | None, places: int = 1) -> str:
    return UNDEFINED if rate is None else f"{fixed(100 * rate, places)}%"


def points(difference: float | None) -> str:
    """A difference between two rates, in percentage points."""
    return UNDEFINED if difference is None else f"{100 * difference:+z.1f}".replace("-", "−")


def words(identifier: str) -> str:
    """'no_winner' as 'No winner'."""
    return identifier.replace("_", " ").capitalize()


def when(moment: datetime | str) -> str:
    return f"{datetime.fromisoformat(moment) if isinstance(moment, str) else moment:%Y-%m-%d %H:%M:%S}"
