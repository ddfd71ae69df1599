"""Keeps a spreadsheet from running a cell's text as a formula, and gets that text back."""

import re
from collections.abc import Container
from unicodedata import normalize

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.notes import Notes

_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # Excel in some languages runs the full-width signs too.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_ESCAPED_CONTROL = re.compile(r"\\x([0189][0-9a-f]|7f)")
_LONGEST_PADDED_ID = 20


def escape_formula(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would take for a formula."""
    return f"'{text}" if _looks_like_formula(text) else text


def unescape_formula(cell: str) -> str:
    """Take off the apostrophe that `escape_formula` would have added."""
    return cell[1:] if cell.startswith("'") and _looks_like_formula(cell[1:]) else cell


def name_spellings(cell: str) -> list[str]:
    """Return a name as it is written, and as it was before a spreadsheet escaped it or decomposed its accents.

    The last of them is the plainest, and is the same for all such spellings of one name.
    """
    plain = cell.removeprefix("'").strip()
    restored = _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), plain)
    return list(dict.fromkeys([cell, plain, restored, normalize("NFC", restored.strip())]))


def zero_padded(cell: str | None) -> list[str]:
    """Return the ids that a spreadsheet would turn into this cell by dropping leading zeros, such as `0072`."""
    if cell is None or not re.fullmatch("0|[1-9][0-9]*", cell):
        return []
    return [cell.zfill(width) for width in range(len(cell) + 1, _LONGEST_PADDED_ID + 1)]


def with_lost_zeros(cell: str, ids: Container[str], notes: Notes) -> str:
    """Return the one of `ids` that a spreadsheet turned into this cell by dropping leading zeros, and warn of that.

    The cell is returned as it is if it is an id itself, or if no id fits. InvalidInput is raised if several do.
    """
    fitting = [] if cell in ids else [each for each in zero_padded(cell) if each in ids]
    if len(fitting) > 1:
        message = f"The id {quote(cell)} could be {quote(fitting[0])} or {quote(fitting[1])}. Write its leading zeros."
        raise InvalidInput.at((), message)
    if fitting:
        notes.warn(
            "Some ids have lost their leading zeros, as in a spreadsheet. Each was matched to the only id that fits."
        )
    return fitting[0] if fitting else cell


def escape_controls(text: str) -> str:
    r"""Write each control character as `\x1b`, since a terminal would obey it and a spreadsheet may hide or drop it."""
    return _CONTROL.sub(lambda found: rf"\x{ord(found[0]):02x}", text)


def _looks_like_formula(text: str) -> bool:
    """Return whether a spreadsheet might run a cell's text as a formula.

    Such text begins with a tab or a line break, or has one of `_FORMULA_STARTS` after any leading white space.
    """
    return text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_STARTS)
