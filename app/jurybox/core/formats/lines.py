"""Turns a file's bytes into lines of text, however it was saved, and words errors about a line."""

import re
from collections.abc import Iterator
from itertools import islice

from charset_normalizer import from_bytes

from jurybox.core.errors import Fault, InvalidInput, Suggested
from jurybox.core.formats.notes import Notes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_BINARY_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1\x15": "a Parquet file",
}
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_FENCE = "```"
COMMENT = ("#", "//")


def error_on_line(line: int, message: str, suggest: Suggested = None) -> InvalidInput:
    """An error about one line of a file, counted from 1 as editors do."""
    return InvalidInput.at(("line", line), message, suggest)


def move_to_line(error: InvalidInput, line: int) -> InvalidInput:
    """The same faults, as faults of one line of a file."""
    # To the JSON parser, each line or cell that it is handed is line 1.
    return InvalidInput(
        Fault(("line", line, *loc), msg.replace("at line 1, ", "at "), suggestions)
        for loc, msg, suggestions in error.faults
    )


def decode(data: bytes, encoding: str | None = None, notes: Notes | None = None) -> str:
    """The text of a file in `encoding`, or else in Unicode or Windows-1252."""
    for signature, description in _BINARY_FORMATS.items():
        if data.startswith(signature):
            raise error_on_line(1, f"The file is {description}, not text. Save it as CSV or JSON.")
    if encoding:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            raise error_on_line(data.count(b"\n", 0, error.start) + 1, f"The text is not {encoding} here.") from None
    # The library doubts text that is as untidy as data is. So none is refused for that, and valid UTF-8 goes first.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    is_narrow = 8 * data.count(0) < len(data)  # In UTF-16, ASCII is valid UTF-8 with a NUL after each character.
    match = max(matches, key=lambda match: is_narrow and match.encoding == "utf_8", default=None)
    if match is None:
        raise error_on_line(1, "The text is neither Unicode nor Windows-1252. Save it as UTF-8, or name its encoding.")
    if notes is not None and match.encoding == "cp1252":
        notes.warn("The text is not Unicode, and was read as Windows-1252. If names look wrong, name its encoding.")
    return str(match)


def read_lines(source: str | bytes) -> Iterator[str]:
    """Yield the lines of a file with their endings (LF, CRLF or CR)."""
    text = source if isinstance(source, str) else decode(source)
    lines = (line[0].lstrip("\ufeff") for line in _LINE.finditer(text))  # joined files have marks further down
    for first in islice(lines, 1):
        if first.startswith(_FENCE):
            yield from _unfenced(list(lines))
        else:
            yield first
            yield from lines


def first_line(text: str) -> str:
    """The first line that is neither blank nor a comment, trimmed; empty where there is none."""
    return next((line for line in map(str.strip, read_lines(text)) if line and not line.startswith(COMMENT)), "")


def _unfenced(rest: list[str]) -> list[str]:
    """A file pasted from a chat, with its Markdown fences as blank lines."""
    while rest and not rest[-1].strip():
        rest.pop()
    if rest and rest[-1].strip() == _FENCE:
        rest.pop()
    return ["\n", *rest]
