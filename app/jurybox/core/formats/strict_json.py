"""Reads and writes JSON so that it means exactly what was written.

Ordinary parsers round long decimals, keep the last of two equal keys and accept NaN. Here a number is a `float`
only where that loses nothing and a `Decimal` otherwise, and the rest is refused with its location.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple, NoReturn

import msgspec
from pydantic import BaseModel

from jurybox.core.errors import Fault, InvalidInput, Loc, quote

DEFAULT_DEPTH = 32

_DIGITS_A_FLOAT_KEEPS = 15
_LONGEST_NUMBER = 400
LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")
_BRACES_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
_ALL_BUT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


def loads(document: str | bytes, max_depth: int | None = None) -> Any:
    """Parse JSON from an untrusted source. The result holds no NaN, infinity or lone surrogate.

    `max_depth` is a server's limit on nesting. Without it the limit is `DEFAULT_DEPTH`, as it is for files.
    """
    raw = document.encode(errors="surrogatepass") if isinstance(document, str) else document
    try:
        text = raw.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise InvalidInput.at((), f"The JSON is not valid UTF-8 at byte {error.start}.") from None
    depth, setting = (DEFAULT_DEPTH, "") if max_depth is None else (max_depth, " (JURYBOX_MAX_JSON_DEPTH)")
    if _nests_deeper(raw, depth):
        raise InvalidInput.at((), f"The JSON is nested deeper than the limit of {depth} levels{setting}.")
    try:
        if not _ESCAPED_SURROGATE.search(raw):
            try:
                return _FAST_DECODER.decode(text)
            except json.JSONDecodeError:
                raise
            except (ValueError, InvalidOperation):
                pass  # The parser's hooks cannot tell where they are, so a second reading finds the place.
        data = _MARKING_DECODER.decode(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InvalidInput.at((), f"Not valid JSON at {where}: {error.msg.removesuffix(' at')}.") from None
    except RecursionError:
        raise InvalidInput.at((), "Not valid JSON: it opens brackets that it never closes.") from None
    if fault := next(_find_faults(data, ()), None):
        raise InvalidInput([fault])
    return data


def loads_stored(document: bytes | msgspec.Raw) -> Any:
    """Parse JSON that `dumps` wrote. It is faster than `loads`, since it skips the checks."""
    return _TRUSTING_DECODER.decode(document)


def dumps(value: object) -> bytes:
    """Return a value as compact UTF-8 JSON, with keys in their own order and each `Decimal` as a number."""
    return _ENCODER.encode(value)


def written(value: object) -> str:
    """Return a JSON value as text to show: a string as it is, and anything else as JSON."""
    return value if isinstance(value, str) else dumps(value).decode()


def _nests_deeper(raw: bytes, max_depth: int) -> bool:
    """Say whether a document's lists and objects nest more than `max_depth` deep, without parsing it."""
    if raw.count(b"[") + raw.count(b"{") <= max_depth:
        return False
    structure = raw.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_BRACES_AS_BRACKETS, _ALL_BUT_STRUCTURE)
    brackets = b"".join(structure.replace(b'""', b"").split(b'"')[::2])
    for _ in range(max_depth):
        if b"[]" not in brackets:
            break
        brackets = brackets.replace(b"[]", b"")  # Peels off the innermost level.
    return b"[]" in brackets


def _exact_number(text: str) -> float | Decimal:
    """Parse a JSON number as a float where that loses no digit, and otherwise as a `Decimal`.

    A number that is too large or too long raises ValueError.
    """
    rounded = float(text)
    if len(text) <= _DIGITS_A_FLOAT_KEEPS and "e" not in text and "E" not in text:
        return rounded
    if math.isinf(rounded) or len(text) > _LONGEST_NUMBER:
        raise ValueError
    return rounded if repr(rounded) == text or Decimal(repr(rounded)) == Decimal(text) else Decimal(text)


def _object_of_unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make a dict of a JSON object's members, and raise ValueError if a key is repeated."""
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError
    return members


def _refuse_constant(_: str) -> NoReturn:
    """Raise ValueError for `NaN` or `Infinity`, which Python's parser would accept."""
    raise ValueError


class _Refused(NamedTuple):
    """A marker that stands in the parsed data for a value that was refused, so that its location can be found."""

    msg: str


def _number_or_refusal(text: str) -> object:
    """Parse a JSON number exactly, or return a `_Refused` marker where it is too large or too long."""
    try:
        return int(text) if text.lstrip("-").isdigit() else _exact_number(text)
    except (ValueError, InvalidOperation):
        return _Refused(f"The number {quote(text)} is too large or too long.")


def _object_or_refusal(pairs: list[tuple[str, Any]]) -> object:
    """Make a dict of a JSON object's members, or return a `_Refused` marker where a key is repeated."""
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            return _Refused(f"The key {quote(key)} is repeated.")
    return dict(pairs)


def _find_faults(value: object, loc: Loc) -> Iterator[Fault]:
    """Yield a fault, with its location, for each `_Refused` marker and each lone surrogate in parsed data."""
    if isinstance(value, _Refused):
        yield Fault(loc, value.msg)
    elif isinstance(value, str) and LONE_SURROGATE.search(value):
        yield Fault(loc, "The text holds a lone surrogate, which is not valid Unicode.")
    elif isinstance(value, list):
        for position, member in enumerate(value):
            yield from _find_faults(member, (*loc, position))
    elif isinstance(value, dict):
        for key, member in value.items():
            yield from _find_faults(key, (*loc, key))
            yield from _find_faults(member, (*loc, key))


def _as_builtin(value: Any) -> object:
    """Convert a Pydantic model or a NumPy value into types that the JSON encoder knows."""
    if isinstance(value, BaseModel):
        return value.model_dump(by_alias=True)
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        return value.tolist()
    raise TypeError(f"{type(value).__name__} has no JSON form")


_FAST_DECODER = json.JSONDecoder(
    parse_float=_exact_number, parse_constant=_refuse_constant, object_pairs_hook=_object_of_unique_keys
)
_MARKING_DECODER = json.JSONDecoder(
    parse_float=_number_or_refusal,
    parse_int=_number_or_refusal,
    parse_constant=lambda name: _Refused(f"{name} is not a finite number."),
    object_pairs_hook=_object_or_refusal,
)
_TRUSTING_DECODER = msgspec.json.Decoder(float_hook=_exact_number)
_ENCODER = msgspec.json.Encoder(enc_hook=_as_builtin, decimal_format="number")
