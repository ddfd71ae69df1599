"""Checks the type, length and Unicode of the strings in a request."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from jurybox.core.errors import InvalidInput, Loc, quote
from jurybox.core.voting.exact import read_number
from jurybox.core.voting.limits import spelt_limit


def read_text(value: object, longest: int, what: str, loc: Loc = (), *, setting: str | None = "text_length") -> str:
    """Return the value if it is valid Unicode text of at most `longest` characters, or raise InvalidInput.

    `what` begins the error's message, as in 'A reason'. `setting` names the limit that `longest` comes from.
    """
    if not isinstance(value, str):
        raise InvalidInput.at(loc, f"{what} must be a string, not {quote(value)}.")
    if len(value) > longest:
        limit = spelt_limit(longest, setting) if setting else f"{longest:,}"
        raise InvalidInput.at(loc, f"{what} has {len(value):,} characters; the limit is {limit}.")
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            raise InvalidInput.at(loc, f"{what} holds a lone surrogate, which is not valid Unicode.") from None
    return value


def read_name(value: object, longest: int, what: str, loc: Loc = (), *, setting: str | None = "name_length") -> str:
    """Return the value if `read_text` accepts it and it is not blank, or raise InvalidInput."""
    name = read_text(value, longest, what, loc, setting=setting)
    if not name or name.isspace():
        raise InvalidInput.at(loc, f"{what} must not be blank.")
    return name


def are_plain_texts(values: Sequence[Any], longest: int) -> bool:
    """Tell quickly whether the values are all short ASCII strings. Others may still pass `read_text`."""
    try:
        return "".join(values).isascii() and max(map(len, values), default=0) <= longest
    except TypeError:
        return False


def are_plain_names(values: Sequence[Any], longest: int) -> bool:
    """Tell quickly whether the values are all distinct, short, non-blank ASCII. Others may still pass `read_name`."""
    return are_plain_texts(values, longest) and all(map(str.strip, values)) and len(set(values)) == len(values)


def as_text(value: object) -> object:
    """Return a JSON number or boolean as its text, and any other value unchanged."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float | Decimal):
        return str(read_number(value))
    return value
