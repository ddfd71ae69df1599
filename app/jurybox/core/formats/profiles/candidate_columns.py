"""Checks that each column of a grid is a candidate. The user is asked about one that is unlike the others."""

from collections.abc import Mapping, Sequence

from jurybox.core.errors import Suggestion, quote
from jurybox.core.formats.cells import Number, read_grade, whole_number
from jurybox.core.formats.csv_table import CsvRow, heading_words
from jurybox.core.formats.lines import error_on_line
from jurybox.core.formats.profiles.blanks import is_unranked
from jurybox.core.formats.profiles.grid import Cells, is_value

_FEWEST_SERIAL_NUMBERS = 6
_ID_WORDS = frozenset({"id", "idx", "uid", "uuid", "nr", "num", "number", "ms", "seconds"})
_ABOUT_THE_VOTER = frozenset(
    {
        *("precinct", "ward", "district", "county", "region", "station", "tabulator", "batch", "zip", "postcode"),
        *("age", "year", "group", "cohort", "session", "wave", "round", "seed", "trial", "epoch", "run"),
        *("row", "seq", "serial", "record", "cvr", "duration", "progress", "finished", "consent"),
        *("annotator", "reviewer", "grader", "evaluator", "labeler", "labeller", "user", "member", "student", "seat"),
    }
)
_TOPS_OF_SCALES = (10, 100)


def refuse_doubtful_candidates(
    rows: Sequence[CsvRow], columns: Mapping[int, str], kind: Cells | None, header_line: int
) -> None:
    """Raise InvalidInput for the first column that may be no candidate, with the options that would settle it."""
    cells = {at: [row.cells[at] for row in rows if not is_unranked(row.cells[at])] for at in columns}
    tops = {at: max((read_grade(cell) or 0 for cell in set(cells[at])), default=0) for at in columns}
    highest = sorted(columns, key=tops.__getitem__)[-2:]
    for at, heading in columns.items():
        if not cells[at] or len(columns) == 1:
            continue
        if not any(map(is_value, cells[at])):
            sign = f"holds {quote(cells[at][0])}"
        elif _counts_up(cells[at]):
            sign = "seems to number the rows"
        elif _is_about_the_voter(heading):
            sign = "seems to describe the voter"
        elif (
            kind is Cells.SCORES
            and at == highest[-1]
            and len(columns) > 2
            and _is_off_scale(cells[at], tops[highest[0]])
        ):
            sign = "is far off the others' scale"
        else:
            continue
        choices = [
            Suggestion.of("To leave it out", ignore=[heading]),
            Suggestion.of("If it is one", candidates=columns.values()),
        ]
        raise error_on_line(header_line, f"The column {quote(heading)} {sign}, so it may not be a candidate.", choices)


def _is_about_the_voter(heading: str) -> bool:
    """Say whether a heading names an attribute of the voter, and so no candidate.

    `worker_id`, `Precinct` and `zip code` do, but `Ward Cleaver` and `Group 2` do not.
    """
    first, *rest = heading_words(heading) or [""]
    is_id = bool(rest) and (rest[-1] in _ID_WORDS or first == "id")
    return is_id or (first in _ABOUT_THE_VOTER and rest in ([], ["no"], ["code"], ["index"]))


def _counts_up(cells: list[str]) -> bool:
    """Say whether a column has enough cells, each one more than the last, to be the rows' serial numbers."""
    start = whole_number(cells[0]) or 0
    return len(cells) >= _FEWEST_SERIAL_NUMBERS and all(
        whole_number(cell) == at for at, cell in enumerate(cells, start)
    )


def _is_off_scale(cells: list[str], top_of_others: Number) -> bool:
    """Say whether at least half of a column's values exceed the scale, to 10 or to 100, that the others fit."""
    top = next((top for top in _TOPS_OF_SCALES if top >= top_of_others), None)
    return top is not None and 2 * sum((read_grade(cell) or 0) > top for cell in cells) >= len(cells)
