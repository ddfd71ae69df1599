"""Decodes a file's bytes into lines of text, and makes errors that name a line."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import chardet

from jurybox.core.errors import Fault, InvalidInput, Suggested, Suggestion
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.strict_json import LONE_SURROGATE

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
"""The encodings that need no option. A few accented names are too little to tell one code page from another."""
OTHER_ENCODING = Suggestion.of("To name its encoding, such as cp1250", encoding="NAME")
_BINARY_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1\x15": "a Parquet file",
}
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_FENCE = "```"
COMMENT = ("#", "//")
"""The marks that begin a comment line."""


TextSource = str | bytes | Iterator[str]
"""A text file: its text, its bytes, or its lines with their endings."""


class File(NamedTuple):
    """A file's name and its contents."""

    name: str
    """The name that begins the location of each fault in the file. An empty name is left out."""
    data: bytes


def error_on_line(line: int, message: str, suggest: Suggested = None) -> InvalidInput:
    """Make an error about one line of a file. Lines count from 1, as they do in an editor."""
    return InvalidInput.at(("line", line), message, suggest)


def move_to_line(error: InvalidInput, line: int) -> InvalidInput:
    """Return the faults of an error, located within one line of a file."""
    # The JSON parser is handed one line or cell at a time, so its own line number is always 1, and would mislead.
    return InvalidInput(
        Fault(("line", line, *loc), msg.replace("at line 1, ", "at "), suggestions)
        for loc, msg, suggestions in error.faults
    )


def decode(data: bytes, encoding: str | None = None, notes: Notes | None = None) -> str:
    """Return the text of a file, in `encoding` or else in the Unicode or Windows-1252 encoding that is detected."""
    for signature, description in _BINARY_FORMATS.items():
        if data.startswith(signature):
            raise error_on_line(1, f"The file is {description}, not text. Save it as CSV or JSON.")
    codec = encoding or detect_encoding(data)
    try:
        text = data.decode(codec)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise error_on_line(line, f"The text is not {codec} here.", OTHER_ENCODING) from None
    if encoding and (surrogate := LONE_SURROGATE.search(text)):
        line = text.count("\n", 0, surrogate.start()) + 1
        raise error_on_line(line, f"Read as {codec}, the text holds a lone surrogate, which is not valid Unicode.")
    if notes is not None and not encoding and codec == "cp1252":
        notes.warn("The text is not Unicode, and was read as Windows-1252.", suggest=OTHER_ENCODING)
    return text


def detect_encoding(data: bytes) -> str:
    """Return the encoding that chardet finds. Text with many control characters gets none, and is read as UTF-8."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"


def read_lines(source: TextSource) -> Iterator[str]:
    """Yield the lines of a file with their endings (LF, CRLF or CR)."""
    if isinstance(source, str | bytes):
        source = (line[0] for line in _LINE.finditer(source if isinstance(source, str) else decode(source)))
    lines = (line.lstrip("\ufeff") for line in source)  # Joined files have several BOMs.
    for first in islice(lines, 1):
        if first.startswith(_FENCE):
            yield from _without_fences(list(lines))
        else:
            yield first
            yield from lines


def first_line(text: str) -> str:
    """Return the first line that is neither blank nor a comment, trimmed, or "" where there is none."""
    return next((line for line in map(str.strip, read_lines(text)) if line and not line.startswith(COMMENT)), "")


def _without_fences(rest: list[str]) -> list[str]:
    """Return the lines of a file that was pasted from a chat, given those after its opening Markdown fence.

    The closing fence is dropped. A blank line stands for the opening one, so that line numbers stay true.
    """
    while rest and not rest[-1].strip():
        rest.pop()
    if rest and rest[-1].strip() == _FENCE:
        rest.pop()
    return ["\n", *rest]
