"""Encoders from Python values to URL paths and request bodies. They refuse a value that would change on the way."""

import csv
import io
import json
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from os import PathLike
from typing import Any
from urllib.parse import quote

_MEDIA_TYPES = {
    b"{": "application/x-ndjson",
    b"[": "application/json",
    b"PAR1\x15": "application/vnd.apache.parquet",
    b"PK\x03\x04": "application/octet-stream",  # a workbook, or a zip archive of logs
}
"""The media type of an upload, by the bytes that it begins with."""


def path(template: str, name: str) -> str:
    """Put an id or a name, escaped, in place of the `{}` in a URL path.

    A name with a slash is refused. Servers decode the slash before they route, so it would lead to another route.
    """
    escaped = segment(name)
    if "/" in name:
        raise ValueError(f"An id, or the name of a panel or an ensemble, must not contain a slash: {name!r}.")
    return template.format(escaped)


def segment(text: str) -> str:
    """Escape text for use as one segment of a URL path. Empty text raises ValueError."""
    if not (isinstance(text, str) and text):
        raise ValueError(f"An id or a name must be a string that is not empty, not {text!r}.")
    # A segment of dots alone would be resolved, as `..` is in a file's path.
    return quote(text, safe="") if text.strip(".") else "%2E" * len(text)


def as_list(value: object) -> str | None:
    """Format names or numbers as the comma-separated list that a query parameter takes.

    A mapping's entries are written as `key:value`. Text is taken to be such a list already, and None stays None.
    """
    if not isinstance(value, Iterable) or isinstance(value, str):
        return None if value is None else str(value)
    row = io.StringIO()
    csv.writer(row).writerow([f"{key}:{name}" for key, name in value.items()] if isinstance(value, Mapping) else value)
    return row.getvalue().removesuffix("\r\n")


def encode(body: object) -> bytes:
    """Encode a request body as JSON in UTF-8. NaN raises ValueError, and a type that JSON lacks raises TypeError."""
    text = json.dumps(body, allow_nan=False, ensure_ascii=False, separators=(",", ":"), default=_to_json_type)
    return text.encode(errors="backslashreplace")  # A lone surrogate becomes JSON's escape for it.


def encode_history(history: bytes | Iterable[Mapping[str, Any]]) -> tuple[bytes, str]:
    """Return the bytes and the media type with which to upload recorded votes, given as a file's bytes or as rows."""
    if isinstance(history, str | PathLike | Mapping):
        raise TypeError(f"Pass a file's bytes or a list of rows, not a {type(history).__name__}.")
    content = history if isinstance(history, bytes) else b"".join(encode(row) + b"\n" for row in history)
    opening = content.removeprefix(BOM_UTF8).lstrip()
    return content, next((media for mark, media in _MEDIA_TYPES.items() if opening.startswith(mark)), "text/csv")


def as_plain(value: Any) -> Any:
    """Convert a value to JSON's own types, as `encode` would send it, except that a Decimal stays exact."""
    if value is None or type(value) in (str, int, float, bool, Decimal):
        return value
    if isinstance(value, dict):
        return {
            key if isinstance(key, str) else json.dumps(as_plain(key)): as_plain(inner) for key, inner in value.items()
        }
    if isinstance(value, list):
        return [as_plain(inner) for inner in value]
    if isinstance(value, str | int | float):  # an enum, or one of NumPy's subclasses
        return json.loads(json.dumps(value))
    return as_plain(_to_json_type(value))


def _to_json_type(value: Any) -> object:
    """Convert a datetime, Decimal, mapping, sequence or NumPy value to a type that `json.dumps` accepts."""
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Decimal):
        if Decimal(repr(float(value))) != value:
            raise ValueError(f"The number {value} cannot be sent exactly; round it to 15 digits.")
        return float(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return list(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        return value.tolist()
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")
