"""Reads a table with a column for each place, such as `rank 1` or `2nd choice`, whose cells name candidates."""

import re
from collections import defaultdict
from itertools import takewhile

from jurybox.core.errors import Suggestion, quote
from jurybox.core.formats.cells import is_number
from jurybox.core.formats.csv_table import CsvRow, heading_words
from jurybox.core.formats.lines import error_on_line
from jurybox.core.formats.profiles.blanks import is_overvote, is_unranked
from jurybox.core.formats.profiles.election_file import RawBallot
from jurybox.core.formats.profiles.grid import PLACE_WORDS, is_value
from jurybox.core.formats.profiles.layout import BallotLayout
from jurybox.core.formats.profiles.name_lists import read_tier

_NOUN = "(?:rank|choice|preference|pref|place|pick)"
_PLACE = re.compile(
    rf"""(?<!\S)(?P<before>{_NOUN}\ ?)?
         (?: (?P<digits>[0-9]{{1,4}})(?P<ordinal>st|nd|rd|th)? | (?P<word>{"|".join(PLACE_WORDS)}) )
         (?P<after>\ {_NOUN})?(?!\S)""",
    re.VERBOSE,
)
_BRACKETED_NUMBER = re.compile(r"\[([0-9]{1,4})\]$")


def layout_by_places(free: dict[int, str], rows: list[CsvRow], header_line: int) -> BallotLayout | None:
    """Return the layout with a column for each place, or None where the `free` columns' headings name no places.

    A heading may also hold the question, as in `Rank the venues [1st choice]` or `Choice 1 Mayor`. A file that ranks
    for several questions is refused.
    """
    by_question: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for at, heading in free.items():
        if found := _place_in(heading):
            by_question[found[0]].append((found[1], at))
    contests = [
        [at for _, at in sorted(places)]
        for question, places in by_question.items()
        if sorted(place for place, _ in places) == list(range(1, len(places) + 1))
        and _hold_names([at for _, at in places], rows, free, is_bare=not question)
    ]
    if len(contests) > 1:
        others = [free[at] for contest in contests[1:] for at in contest]
        first_only = Suggestion.of(f"To count that of {quote(free[contests[0][0]])}", ignore=others)
        raise error_on_line(header_line, "The file ranks for several questions.", first_only)
    return _ranking_layout(contests[0], rows) if contests else None


def _place_in(heading: str) -> tuple[str, int] | None:
    """Split a heading into its other words and the place that it names, or return None where it names no place.

    A bare number beside other words is no place, since `Team 2` is a candidate.
    """
    text = " ".join(heading_words(_BRACKETED_NUMBER.sub(r" rank \1", heading)))
    for place in reversed(list(_PLACE.finditer(text))):
        rest = (text[: place.start()] + text[place.end() :]).strip()
        if not rest or any(place[part] for part in ("before", "ordinal", "word", "after")):
            return rest, int(place["digits"] or PLACE_WORDS.index(place["word"]) + 1)
    return None


def _hold_names(columns: list[int], rows: list[CsvRow], free: dict[int, str], *, is_bare: bool) -> bool:
    """Say whether columns whose headings look like places hold candidates' names.

    With numbers under numbers, or marks under `First Street`, the headings may be the candidates instead. `is_bare`
    says that the headings hold nothing but the place.
    """
    cells = (row.cells[at] for row in rows for at in columns)
    if not is_bare:
        return len(columns) > 1 and not all(map(is_value, cells))
    return not (free[columns[0]].isdigit() and all(is_number(cell or "0") for cell in cells))


def _ranking_layout(columns: list[int], rows: list[CsvRow]) -> BallotLayout:
    """Return the layout that reads `columns`, best first, as a ranking. It skips blanks, and stops at an overvote."""
    cells = {row.cells[at] for row in rows for at in columns}
    blanks, overvotes = set(filter(is_unranked, cells)), set(filter(is_overvote, cells))
    nones = {cell for cell in cells if cell.lower().strip("()") in ("none", "skip", "empty")}
    if not any(map(is_number, cells - {"0"})):
        nones |= cells & {"0"}
    # `None` is a blank only if nobody ranks it above a name. Otherwise it is a candidate: none of the above.
    if nones and not any(_ranks_any_above_another(nones, [row.cells[at] for at in columns], blanks) for row in rows):
        blanks |= nones

    def read(row: CsvRow) -> RawBallot:
        """Return the ranking in a row, as far as its first overvote."""
        marked = takewhile(lambda cell: cell not in overvotes, (row.cells[at] for at in columns))
        return {"ranking": [read_tier(cell) for cell in marked if cell not in blanks]}

    conventions = [f"A ballot was read only as far as its first {quote(min(overvotes))}."] if overvotes else []
    return BallotLayout(columns, read, blanks.__contains__, conventions=conventions)


def _ranks_any_above_another(names: set[str], cells: list[str], blanks: set[str]) -> bool:
    """Say whether a row's cells put one of `names` above a candidate that is not among them."""
    marked = [cell in names for cell in cells if cell not in blanks]
    return marked != sorted(marked)
