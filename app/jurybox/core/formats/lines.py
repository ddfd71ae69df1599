"""Turns a file's bytes into lines of text, however it was saved, and words errors about a line."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import islice

from jurybox.core.errors import Fault, InvalidInput

# UTF-32's little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8"),
)
_BINARY_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1\x15": "a Parquet file",
}
_SAMPLE_BYTES = 512
_FENCE = "```"
COMMENT = ("#", "//")

# What Western text in Windows-1252 does not hold: unassigned bytes; whole words beyond ASCII (Cyrillic, Chinese);
# signs or capitals within a word (the accents of Mac Roman and DOS); UTF-8 sequences (a file of mixed encodings).
_NOT_WINDOWS_1252 = re.compile(
    rb"[\x81\x8d\x8f\x90\x9d]|[\x80-\xff]{4}|[a-z][\x82\x83\x86-\x8c\x8e\x9f]|[A-Za-z][\x82-\x84\x87-\x89\xa1-\xa4][a-z]"
    rb"|[\xc2-\xc5][\x80-\xbf]|\xe2\x80"
)


def error_on_line(line: int, message: str) -> InvalidInput:
    """An error about one line of a file, counted from 1 as editors do."""
    return InvalidInput.at(("line", line), message)


def move_to_line(error: InvalidInput, line: int) -> InvalidInput:
    """The same faults, as faults of one line of a file."""
    # To the JSON parser, each line or cell that it is handed is line 1.
    return InvalidInput(Fault(("line", line, *loc), msg.replace("at line 1, ", "at ")) for loc, msg in error.faults)


def describe(fault: Fault) -> str:
    """A fault in words for a terminal, beginning with its line where it has one."""
    if fault.loc[:1] == ("line",):
        return f"line {fault.loc[1]}: {Fault(fault.loc[2:], fault.msg)}"
    return str(fault)


def read_lines(data: bytes) -> Iterator[str]:
    """Yield the lines of `data` with their endings (LF, CRLF or CR), decoding as it goes.

    It reads UTF-8, UTF-16 and UTF-32 with a byte-order mark, UTF-16 without one, and Windows-1252. Other legacy
    encodings cannot be told apart, and are refused.
    """
    decoded = io.TextIOWrapper(io.BytesIO(data), _encoding(data), newline="")
    lines = (line.lstrip("\ufeff") for line in decoded)  # files that were joined have marks further down
    for first in islice(lines, 1):
        if first.startswith(_FENCE):
            yield from _unfenced(list(lines))
        else:
            yield first
            yield from lines


def first_line(data: bytes) -> str:
    """The first line that is neither blank nor a comment, trimmed; empty where there is none."""
    return next((line for line in map(str.strip, read_lines(data)) if line and not line.startswith(COMMENT)), "")


def _unfenced(rest: list[str]) -> list[str]:
    """A file pasted from a chat, with its Markdown fences as blank lines."""
    while rest and not rest[-1].strip():
        rest.pop()
    if rest and rest[-1].strip() == _FENCE:
        rest.pop()
    return ["\n", *rest]


def _encoding(data: bytes) -> str:
    for signature, description in _BINARY_FORMATS.items():
        if data.startswith(signature):
            raise error_on_line(1, f"The file is {description}, not text. Save it as CSV or JSON.")
    evident = _evident_encoding(data)
    if not evident and data.isascii():
        return "utf-8"
    try:
        data.decode(evident or "utf-8")
    except UnicodeDecodeError as error:
        if evident:
            before = data[: error.start].decode(evident, errors="replace")
            message = f"The file begins as {evident.upper()} but is damaged here. Save it as UTF-8."
            raise error_on_line(before.count("\n") + 1, message) from None
        if _NOT_WINDOWS_1252.search(data):
            message = "The text is neither UTF-8 nor Windows-1252 throughout. Save the file as UTF-8."
            raise error_on_line(len(data[: error.end].splitlines()), message) from None
        return "cp1252"
    return evident or "utf-8"


def _evident_encoding(data: bytes) -> str | None:
    for marks, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(marks):
            return encoding
    # Delimiters, digits and line ends are ASCII, so in UTF-16 many a second byte is zero.
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) * 8 > len(sample):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
