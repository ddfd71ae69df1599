"""A ranking, or a set of approved names, written in one cell."""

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
    """The names that stand between `>` signs, and so are known to be whole even if they hold a comma."""
    places = (place for cell in cells if _BEATS.search(cell) for place in _BEATS.split(cell))
    return {name.strip() for place in places for name in place.split("=")}


def refuse_names_between_spaces(cells: Mapping[int, str]) -> None:
    """`A B` and `B A` would each be one name. `cells` are a column's, by line."""
    if any(_MARKS.search(cell) or _NUMBERING.match(cell) for cell in cells.values()):
        return
    words = {line: cell.split() for line, cell in cells.items()}
    leading = {spaced[0] for spaced in words.values() if spaced}
    alone = {spaced[0] for spaced in words.values() if len(spaced) == 1}
    for line, spaced in words.items():
        if spaced[1:] and (leading.intersection(spaced[1:]) or spaced[0] in alone or max(map(len, spaced)) == 1):
            message = f"{quote(cells[line])} could be one name, or several between spaces."
            raise error_on_line(line, f"""{message} Put commas between names, or write a list, like ["A", "B"].""")


def gaps_in(cells: Iterable[str]) -> set[str]:
    """The placeholders that stand among the names of these rankings."""
    places = {place.strip() for cell in set(cells) if not _is_list(cell) for place in _MARKS.split(cell)}
    return {place for place in places if place and _is_gap(place)}


def read_ranking(cell: str, line: int, whole_names: Collection[str], gaps: Collection[str]) -> object:
    """`A > B = C`, `A, B`, `1. A 2. B` or a list in brackets."""
    if _is_list(cell):
        if cell.startswith("{"):
            raise error_on_line(line, f"A ranking needs an order, and {quote(cell)} has none. Write it as 'A > B'.")
        return _bracketed(cell, line)
    if "<" in cell and ">" not in cell:
        raise error_on_line(line, f"Write a ranking best first, as in 'A > B', not {quote(cell)}.")
    is_signed = _BEATS.search(cell) or all(name.strip() in whole_names for name in cell.split("="))
    places = _numbered(cell, line) or (_BEATS.split(cell) if is_signed else _split(cell))
    return [read_tier(place) for place in places if place.strip() not in gaps]


def read_tier(place: str) -> str | list[str]:
    """One name, or several that are tied by `=`."""
    names = [_unquoted(name) for name in place.split("=")]
    return names if len(names) > 1 else names[0]


def read_choice(cell: str, line: int) -> str:
    """A name, perhaps in a list of its own, as labelling tools write it."""
    match read_literal(cell):
        case [str(name)]:
            return name
        case [str(), *_]:
            raise error_on_line(line, f"{quote(cell)} is several choices. Head the column 'approved' or 'ranking'.")
    return cell


def read_approved(cell: str, line: int) -> object:
    """`A; B` or a list in brackets."""
    if cell in ("set()", "frozenset()"):
        return []
    return _bracketed(cell, line) if _is_list(cell) else list(map(_unquoted, _numbered(cell, line) or _split(cell)))


def _is_gap(place: str) -> bool:
    """Within a list, `NA` is a name."""
    return place.upper() not in ("NA", "NAN", "NULL") and is_unranked(place)


def _split(cell: str) -> list[str]:
    lines = [name for name in cell.splitlines() if name.strip()]
    return [name.strip(" ,;") for name in lines] if len(lines) > 1 else split_names(cell)


def _unquoted(name: str) -> str:
    quoted = _QUOTED.fullmatch(name.strip())
    return quoted[quoted.lastindex or 0] if quoted else name.strip()


def _numbered(cell: str, line: int) -> list[str]:
    """The names in `1. A 2. B`; none if the cell is not numbered."""
    if not (first := _NUMBERING.match(cell)) or (first[1] != "1" and not _NUMBERING.search(cell, first.end())):
        return []
    _, *parts = _NUMBERING.split(cell)
    if list(map(int, parts[::2])) != list(range(1, len(parts) // 2 + 1)):
        raise error_on_line(line, f"The places in {quote(cell)} do not count up from 1. Write it as 'A > B = C'.")
    return [name.strip(" \t\r\n,;|>") for name in parts[1::2]]


def _is_list(cell: str) -> bool:
    """`(A) Hall > (B) Park (north)` is none."""
    return is_bracketed(cell) and (cell[0] in "[{" or ")" not in cell[:-1] or read_literal(cell) is not None)


def _bracketed(cell: str, line: int) -> object:
    names = read_literal(cell)
    if not isinstance(names, list):
        raise error_on_line(line, f"""A list in brackets must be JSON, like ["A", "B"], not {quote(cell)}.""")
    return _as_names(names)


def _as_names(value: object) -> object:
    if isinstance(value, list):
        return list(map(_as_names, value))
    return str(value) if type(value) is int else value
