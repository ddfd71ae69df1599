"""A ranking, or a set of approved names, written in one cell."""

import json
import re
from collections.abc import Collection, Iterable

from jurybox.core.errors import quote
from jurybox.core.formats.cells import split_names
from jurybox.core.formats.lines import error_on_line

_BEATS = re.compile(r"[-=]?>+|[→≻]")


def ranked_names(cells: Iterable[str]) -> set[str]:
    """The names that stand between `>` signs, and so are known to be whole even if they hold a comma."""
    places = (place for cell in cells if _BEATS.search(cell) for place in _BEATS.split(cell))
    return {name.strip() for place in places for name in place.split("=")}


def read_ranking(cell: str, line: int, whole_names: Collection[str]) -> object:
    """`A > B = C`, `A, B` or a list in brackets."""
    if _is_bracketed(cell):
        return _bracketed(cell, line)
    if "<" in cell and ">" not in cell:
        raise error_on_line(line, f"Write a ranking best first, as in 'A > B', not {quote(cell)}.")
    is_signed = _BEATS.search(cell) or all(name.strip() in whole_names for name in cell.split("="))
    return [read_tier(place) for place in (_BEATS.split(cell) if is_signed else split_names(cell))]


def read_tier(place: str) -> str | list[str]:
    """One name, or several that are tied by `=`."""
    names = [name.strip() for name in place.split("=")]
    return names if len(names) > 1 else names[0]


def read_approved(cell: str, line: int) -> object:
    """`A; B` or a list in brackets."""
    return _bracketed(cell, line) if _is_bracketed(cell) else split_names(cell)


def _is_bracketed(cell: str) -> bool:
    return cell.startswith("[") and cell.endswith("]")


def _bracketed(cell: str, line: int) -> object:
    """A list as JSON writes it, or as pandas does, in single quotes."""
    try:
        return json.loads(cell if '"' in cell else cell.replace("'", '"'), parse_int=str)
    except (ValueError, RecursionError):
        raise error_on_line(line, f"""A list in brackets must be JSON, like ["A", "B"], not {quote(cell)}.""") from None
