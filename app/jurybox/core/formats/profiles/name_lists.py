"""Reads a ranking, a choice or a set of approved names that is written in one cell."""

import re
from collections.abc import Collection, Iterable, Mapping

from jurybox.core.errors import quote
from jurybox.core.formats.cells import split_names
from jurybox.core.formats.lines import error_on_line
from jurybox.core.formats.literals import is_bracketed, read_literal
from jurybox.core.formats.profiles.blanks import is_unranked

_BEATS = re.compile(r"[-=]?>+|[→≻]")
_NUMBERING = re.compile(r"(?<![^\s,;|>])#?([0-9]{1,4})(?:st|nd|rd|th)?(?:[.):]|\s-)\s*+(?![0-9])")
_MARKS = re.compile(r"[,;|<>=→≻\n\[({]")
_QUOTED = re.compile(r"'([^']+)'|\"([^\"]+)\"|“([^”]+)”")


def ranked_names(cells: Iterable[str]) -> set[str]:
    """Return the names that stand between `>` signs, which are known to be whole even if they hold a comma."""
    places = (place for cell in cells if _BEATS.search(cell) for place in _BEATS.split(cell))
    return {name.strip() for place in places for name in place.split("=")}


def refuse_names_between_spaces(cells: Mapping[int, str]) -> None:
    """Refuse a column that seems to separate names by spaces alone. `cells` holds its cells by line.

    `A B` and `B A` would otherwise each be read as one name.
    """
    if any(_MARKS.search(cell) or _NUMBERING.match(cell) for cell in cells.values()):
        return
    words = {line: cell.split() for line, cell in cells.items()}
    leading = {spaced[0] for spaced in words.values() if spaced}
    alone = {spaced[0] for spaced in words.values() if len(spaced) == 1}
    for line, spaced in words.items():
        if spaced[1:] and (leading.intersection(spaced[1:]) or spaced[0] in alone or max(map(len, spaced)) == 1):
            message = f"{quote(cells[line])} could be one name, or several between spaces."
            raise error_on_line(line, f"""{message} Put commas between names, or write a list, like ["A", "B"].""")


def placeholders_in(cells: Iterable[str]) -> set[str]:
    """Return the placeholders for a skipped rank, such as `-` or `undervote`, that these rankings hold."""
    places = {place.strip() for cell in set(cells) if not _is_list(cell) for place in _MARKS.split(cell)}
    return {place for place in places if place and _is_placeholder(place)}


def read_ranking(cell: str, line: int, whole_names: Collection[str], gaps: Collection[str]) -> object:
    """Parse a ranking such as `A > B = C`, `A, B`, `1. A 2. B` or a list in brackets into its tiers, best first.

    `whole_names` are never split at their commas, and the placeholders in `gaps` are left out.
    """
    if _is_list(cell):
        if cell.startswith("{"):
            raise error_on_line(line, f"A ranking needs an order, and {quote(cell)} has none. Write it as 'A > B'.")
        return _read_bracketed_list(cell, line)
    if "<" in cell and ">" not in cell:
        raise error_on_line(line, f"Write a ranking best first, as in 'A > B', not {quote(cell)}.")
    is_signed = _BEATS.search(cell) or all(name.strip() in whole_names for name in cell.split("="))
    places = _numbered_names(cell, line) or (_BEATS.split(cell) if is_signed else _split_cell(cell))
    return [read_tier(place) for place in places if place.strip() not in gaps]


def read_tier(place: str) -> str | list[str]:
    """Return one place of a ranking: a single name, or a list of the names that `=` ties."""
    names = [_unquoted(name) for name in place.split("=")]
    return names if len(names) > 1 else names[0]


def read_choice(cell: str, line: int) -> str:
    """Return the name in a cell, which labelling tools may write as a list of one. A list of several is refused."""
    match read_literal(cell):
        case [str(name)]:
            return name
        case [str(), *_]:
            raise error_on_line(line, f"{quote(cell)} is several choices. Head the column 'approved' or 'ranking'.")
    return cell


def read_approved(cell: str, line: int) -> object:
    """Return the approved names in a cell such as `A; B`, or in a list in brackets."""
    if cell in ("set()", "frozenset()"):
        return []
    return (
        _read_bracketed_list(cell, line)
        if _is_list(cell)
        else list(map(_unquoted, _numbered_names(cell, line) or _split_cell(cell)))
    )


def _is_placeholder(place: str) -> bool:
    """Say whether one place of a ranking marks a skipped rank. Among other names, `NA` is a name too."""
    return place.upper() not in ("NA", "NAN", "NULL") and is_unranked(place)


def _split_cell(cell: str) -> list[str]:
    """Split a cell into names: at its line breaks if it has several lines, and otherwise at its separators."""
    lines = [name for name in cell.splitlines() if name.strip()]
    return [name.strip(" ,;") for name in lines] if len(lines) > 1 else split_names(cell)


def _unquoted(name: str) -> str:
    """Return a name without the spaces and the quotation marks around it."""
    quoted = _QUOTED.fullmatch(name.strip())
    return quoted[quoted.lastindex or 0] if quoted else name.strip()


def _numbered_names(cell: str, line: int) -> list[str]:
    """Return the names in a numbered list such as `1. A 2. B`, or no names where the cell is not numbered."""
    if not (first := _NUMBERING.match(cell)) or (first[1] != "1" and not _NUMBERING.search(cell, first.end())):
        return []
    _, *parts = _NUMBERING.split(cell)
    if list(map(int, parts[::2])) != list(range(1, len(parts) // 2 + 1)):
        raise error_on_line(line, f"The places in {quote(cell)} do not count up from 1. Write it as 'A > B = C'.")
    return [name.strip(" \t\r\n,;|>") for name in parts[1::2]]


def _is_list(cell: str) -> bool:
    """Say whether a whole cell is a list in brackets. `(A) Hall > (B) Park (north)` is not."""
    return is_bracketed(cell) and (cell[0] in "[{" or ")" not in cell[:-1] or read_literal(cell) is not None)


def _read_bracketed_list(cell: str, line: int) -> object:
    """Parse a list in brackets into names, or raise InvalidInput where the cell is no valid list."""
    names = read_literal(cell)
    if not isinstance(names, list):
        raise error_on_line(line, f"""A list in brackets must be JSON, like ["A", "B"], not {quote(cell)}.""")
    return _integers_as_text(names)


def _integers_as_text(value: object) -> object:
    """Return a value with each whole number in it, at any depth of lists, written as text."""
    if isinstance(value, list):
        return list(map(_integers_as_text, value))
    return str(value) if type(value) is int else value
