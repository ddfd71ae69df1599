"""One election as CSV. The header chooses the layout; docs/files.md shows each."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from jurybox.core.errors import quote
from jurybox.core.formats.cells import ANNOTATIONS, MISSING, NumberReader, is_number, whole_number
from jurybox.core.formats.csv_table import CsvRow, CsvTable, heading_key, read_table
from jurybox.core.formats.lines import error_on_line
from jurybox.core.formats.profiles.election_file import Ballot, BallotLine, ElectionFile
from jurybox.core.formats.profiles.grid import PLACE_WORDS, Cells, grid_ballot, infer_cells, is_value, read_mark
from jurybox.core.formats.profiles.name_lists import ranked_names, read_approved, read_ranking, read_tier
from jurybox.core.voting.names import listed

# The names that a column may go by, the most telling first.
_VOTER = (
    *("voter", "voter_id", "voter_name", "judge", "juror", "agent", "worker", "rater", "respondent", "participant"),
    *("name", "model", "ballot_id", "respondent_id", "participant_id", "response_id", "id", "ballot", "no.", "#"),
)
_SEAT_COLUMNS = {
    "voter": _VOTER,
    "weight": ("weight",),
    "count": ("count", "voters", "votes"),
    "reason": ("reason",),
    "abstain": ("abstain",),
    "failed": ("failed",),
}
_BALLOT_COLUMNS = {
    "choice": ("choice", "vote", "candidate"),
    "ranking": ("ranking",),
    "approved": ("approved", "approvals"),
    "answer": ("answer",),
    "estimate": ("estimate",),
}
_SITTING = ("first", "second", "winner")
_NOT_CANDIDATES = ANNOTATIONS.union(_VOTER, ["total", "sum"])
# "First" and "1st choice" are left out, since they also stand in the cells under a candidate.
_HEADINGS = frozenset({"winner", "rank_1", "rank1"}).union(*_SEAT_COLUMNS.values(), *_BALLOT_COLUMNS.values()) - {"#"}
_FEWEST_SERIAL_NUMBERS = 6

_PLACE = re.compile(
    rf"""(?:(?:rank|choice|preference|pref|place)_?\#?)? (?P<digits>[0-9]{{1,4}})(?:st|nd|rd|th)?
         (?:_(?:choice|preference|place))?
       | (?P<word>{"|".join(PLACE_WORDS)}) (?:_(?:choice|preference|place))?""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class _Layout:
    columns: list[int]
    read: Callable[[CsvRow], Ballot]
    candidates: list[str] | None = None
    conventions: list[str] = field(default_factory=list)


def read_csv(text: str, rule: str | None, cells: Cells | None) -> ElectionFile:
    """Read a table with a row for each voter, or for each pairwise sitting."""
    table = read_table(text, _HEADINGS)
    rows = list(table.rows)
    if not rows:
        raise error_on_line(table.header.line, "The file has a header but no ballots.")
    numbers = NumberReader((cell for row in rows for cell in row.cells), table.delimiter)
    seat = {name: at for name, names in _SEAT_COLUMNS.items() if (at := table.column(names)) is not None}
    free = {
        at: name for at, name in table.other_columns(seat.values()).items() if heading_key(name) not in _NOT_CANDIDATES
    }
    _refuse_rows_of_candidates(table, rows, free)
    layout = None if cells else _sittings(table) or _places(free, rows) or _one_column(table, rows, numbers)
    if not layout:
        first = min(free, default=None)
        if "voter" not in seat and first is not None and not any(is_value(row.cells[first]) for row in rows):
            seat["voter"] = first
            del free[first]
        layout = _grid(table, rows, free, rule, cells, numbers)
    lines = [_ballot_line(row, seat, layout, numbers) for row in rows]
    unread = table.other_columns({*seat.values(), *layout.columns}).values()
    conventions = [*layout.conventions, *(f"The column {quote(name)} was not read." for name in unread)]
    if blanks := sorted(MISSING.intersection(row.cells[at] for row in rows for at in layout.columns) - {""}):
        conventions.append(f"A cell that holds {listed(blanks)} was read as blank.")
    return ElectionFile.of(_join_sittings(lines), layout.candidates, conventions)


def _refuse_rows_of_candidates(table: CsvTable, rows: list[CsvRow], free: dict[int, str]) -> None:
    """Turned on its side, a table would elect one of its judges."""
    names = table.column(["candidate", "candidates", "option", "alternative"])
    if names is None or any(is_value(row.cells[names]) for row in rows):
        return
    if any(is_number(row.cells[at]) for row in rows for at in free):
        message = "The rows seem to be candidates. Give each voter one row, and each candidate a column."
        raise error_on_line(table.header.line, message)


def _ballot_line(row: CsvRow, seat: dict[str, int], layout: _Layout, numbers: NumberReader) -> BallotLine:
    given = {name: row.cells[at] for name, at in seat.items() if row.cells[at]}
    ballot: Ballot = {name: given[name] for name in ("voter", "reason") if name in given}
    if "weight" in given:
        ballot["weight"] = numbers.read(given["weight"], row.line)
    excuses = {name: given[name] for name in ("abstain", "failed") if read_mark(given.get(name, "no")) is not False}
    ballot |= {name: read_mark(cell) or cell for name, cell in excuses.items()}
    if not excuses or any(row.cells[at] not in MISSING for at in layout.columns):
        ballot |= layout.read(row)
    if "count" not in seat:
        return BallotLine(row.line, ballot)
    count = given.get("count", "")
    voters = whole_number(count) or (numbers.read(count, row.line) if is_number(count) else None)
    if not isinstance(voters, int) or not 0 <= voters <= 10**12:
        raise error_on_line(row.line, f"A count of voters is a whole number up to 1e12, not {quote(count)}.")
    if voters > 1:
        ballot.pop("voter", None)  # it names the bloc, and no two ballots may share a voter
    return BallotLine(row.line, ballot, voters)


def _one_column(table: CsvTable, rows: list[CsvRow], numbers: NumberReader) -> _Layout | None:
    """The ballot is in the column named after its field. A file may have several, and fill one in each row."""
    columns = {name: at for name, names in _BALLOT_COLUMNS.items() if (at := table.column(names)) is not None}
    whole_names = ranked_names(row.cells[columns["ranking"]] for row in rows) if "ranking" in columns else set()
    parsers: dict[str, Callable[[str, int], object]] = {
        "estimate": numbers.read,
        "ranking": partial(read_ranking, whole_names=whole_names),
        "approved": read_approved,
    }

    def read(row: CsvRow) -> Ballot:
        filled = {name: row.cells[at] for name, at in columns.items() if row.cells[at] not in MISSING}
        if not filled:
            return (
                {"approved": []} if "approved" in columns else {"abstain" if "ranking" in columns else "failed": True}
            )
        return {name: parsers[name](cell, row.line) if name in parsers else cell for name, cell in filled.items()}

    return _Layout(list(columns.values()), read) if columns else None


def _places(free: dict[int, str], rows: list[CsvRow]) -> _Layout | None:
    """A column for each place, such as `rank 1` or `2nd choice`, holding the candidate put there."""
    matches = {at: place for at, name in free.items() if (place := _PLACE.fullmatch(heading_key(name)))}
    places = {at: int(place["digits"] or PLACE_WORDS.index(place["word"]) + 1) for at, place in matches.items()}
    if not places or sorted(places.values()) != list(range(1, len(places) + 1)):
        return None
    columns = sorted(places, key=places.__getitem__)
    if free[columns[0]].isdigit() and all(is_number(row.cells[at] or "0") for row in rows for at in columns):
        return None  # numbers under numbers: the headings may be the candidates

    def read(row: CsvRow) -> Ballot:
        return {"ranking": [read_tier(row.cells[at]) for at in columns if row.cells[at] not in MISSING]}

    return _Layout(columns, read)


def _sittings(table: CsvTable) -> _Layout | None:
    """A row for each comparison: `first`, `second` and `winner`."""
    columns = [at for name in _SITTING if (at := table.column([name])) is not None]

    def read(row: CsvRow) -> Ballot:
        first, second, winner = (row.cells[at] for at in columns)
        if not winner:
            raise error_on_line(row.line, "The sitting has no winner. Write 'tie' for a draw, or remove the row.")
        is_draw = winner not in (first, second) and winner.lower() in ("tie", "draw")
        return {"comparisons": [{"first": first, "second": second, "winner": None if is_draw else winner}]}

    return _Layout(columns, read) if len(columns) == len(_SITTING) else None


def _join_sittings(lines: list[BallotLine]) -> list[BallotLine]:
    """Make one ballot of each named voter's sittings."""
    joined: list[BallotLine] = []
    ballots: dict[str, Ballot] = {}
    for line in lines:
        ballot = line.ballot
        is_sitting = "comparisons" in ballot and "voter" in ballot
        earlier = ballots.setdefault(ballot["voter"], ballot) if is_sitting else ballot
        if earlier is ballot:
            joined.append(line)
        elif earlier.get("weight", 1) != ballot.get("weight", 1):
            raise error_on_line(line.line, f"{quote(ballot['voter'])} has another weight above.")
        else:
            earlier["comparisons"] += ballot["comparisons"]
    return joined


def _grid(
    table: CsvTable,
    rows: list[CsvRow],
    columns: dict[int, str],
    rule: str | None,
    cells: Cells | None,
    numbers: NumberReader,
) -> _Layout:
    """A column for each candidate."""
    if not columns or not any(is_value(row.cells[at]) for row in rows for at in columns):
        raise error_on_line(
            table.header.line,
            f"Expected a header with one of {', '.join(map(quote, _BALLOT_COLUMNS))}; or 'rank 1', 'rank 2' and so on; "
            "or a column of numbers for each candidate.",
        )
    first = min(columns)
    if first == 0 and _counts_up([whole_number(row.cells[first]) for row in rows]):
        message = f"The column {quote(columns[first])} seems to number the rows."
        raise error_on_line(table.header.line, f"{message} Name it 'voter', or reorder the rows if it is a candidate.")
    kind = cells or infer_cells(rows, columns, rule, numbers)
    return _Layout(
        list(columns),
        partial(grid_ballot, columns=columns, kind=kind, numbers=numbers),
        candidates=None if kind is Cells.JUDGEMENTS else list(columns.values()),
        conventions=[] if cells else [f"The cells were read as {kind}{', 1 best' if kind is Cells.RANKS else ''}."],
    )


def _counts_up(column: list[int | None]) -> bool:
    start = column[0] or 0
    return len(column) >= _FEWEST_SERIAL_NUMBERS and column == list(range(start, start + len(column)))
