"""Reads one election in CSV. The header chooses the layout, and docs/election-files.md shows each layout."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.cells import ANNOTATIONS, MISSING, NumberReader, is_number, whole_number
from jurybox.core.formats.csv_table import CsvRow, CsvTable, heading_key, is_index_heading
from jurybox.core.formats.lines import error_on_line
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.profiles.blanks import is_blank, is_overvote, is_skipped, is_unranked
from jurybox.core.formats.profiles.candidate_columns import refuse_doubtful_candidates
from jurybox.core.formats.profiles.election_file import BallotLine, ElectionFile, RawBallot
from jurybox.core.formats.profiles.grid import Cells, cells_for, grid_ballot, infer_cells, is_value, read_mark
from jurybox.core.formats.profiles.layout import BallotLayout
from jurybox.core.formats.profiles.name_lists import (
    placeholders_in,
    ranked_names,
    read_approved,
    read_choice,
    read_ranking,
    refuse_names_between_spaces,
)
from jurybox.core.formats.profiles.places import layout_by_places
from jurybox.core.voting.names import listed

# The names that a column may go by, in order of preference.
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
BALLOT_HEADINGS = frozenset({"winner", "rank_1", "rank1"}).union(*_SEAT_COLUMNS.values(), *_BALLOT_COLUMNS.values()) - {
    "#"
}


def read_ballot_table(table: CsvTable, rule: str | None, cells: Cells | None, options: ReadOptions) -> ElectionFile:
    """Read an election from a table with a row for each voter, or for each pairwise sitting."""
    table = _without_columns(table, options.ignore)
    rows = list(table.rows)
    if not rows:
        raise error_on_line(table.header.line, "The file has a header but no ballots.")
    ignored = [f"The column {quote(name)} was not read." for name in options.ignore]
    numbers = NumberReader((row.cells[at] for row in rows for at in table.other_columns(())), table.delimiter)
    named = {table.named(name, "--candidates"): name for name in options.candidates or ()}
    found = {name: table.column(names) for name, names in _SEAT_COLUMNS.items()}
    seat = {name: at for name, at in found.items() if at is not None and at not in named}
    free = {
        at: name
        for at, name in table.other_columns(seat.values()).items()
        if heading_key(name) not in _NOT_CANDIDATES and not is_index_heading(name)
    }
    _refuse_rows_of_candidates(table, rows, free)
    layout = None
    if not cells and not named:
        layout = (
            _sittings_layout(table)
            or layout_by_places(free, rows, table.header.line)
            or _single_column_layout(table, rows, numbers)
        )
    if not layout:
        first = min(free, default=None)
        if "voter" not in seat and first is not None and not any(is_value(row.cells[first]) for row in rows):
            seat["voter"] = first
            del free[first]
        layout = _grid_layout(table, rows, named or free, rule, cells, numbers, are_candidates_named=bool(named))
    lines = [_ballot_line(row, seat, layout, numbers) for row in rows]
    unread = table.other_columns({*seat.values(), *layout.columns}).values()
    conventions = [*layout.conventions, *ignored, *(f"The column {quote(name)} was not read." for name in unread)]
    if blanks := sorted(filter(layout.is_blank, {row.cells[at] for row in rows for at in layout.columns} - {""})):
        conventions.append(f"A cell that holds {listed(blanks)} was read as blank.")
    return ElectionFile.of(_join_sittings(lines), layout.candidates, conventions)


def _without_columns(table: CsvTable, ignore: tuple[str, ...]) -> CsvTable:
    """Return the table with the headings of the ignored columns blanked, so that nothing reads them."""
    ignored = {table.named(name, "--ignore") for name in ignore}
    headings = ["" if at in ignored else heading for at, heading in enumerate(table.header.cells)]
    return replace(table, header=CsvRow(table.header.line, headings))


def _refuse_rows_of_candidates(table: CsvTable, rows: list[CsvRow], free: dict[int, str]) -> None:
    """Refuse a table whose rows are candidates and whose columns are voters, since it would elect a voter."""
    names = table.column(["candidate", "candidates", "option", "alternative"])
    if names is None or any(is_value(row.cells[names]) for row in rows):
        return
    if any(is_number(row.cells[at]) for row in rows for at in free):
        message = "The rows seem to be candidates. Give each voter one row, and each candidate a column."
        raise error_on_line(table.header.line, message)


def _ballot_line(row: CsvRow, seat: dict[str, int], layout: BallotLayout, numbers: NumberReader) -> BallotLine:
    """Read one row as a ballot, and the number of voters who cast it.

    `seat` gives the positions of the columns about the voter, such as `voter`, `weight` and `count`.
    """
    given = {name: row.cells[at] for name, at in seat.items() if row.cells[at]}
    ballot: RawBallot = {name: given[name] for name in ("voter", "reason") if name in given}
    if given.get("weight", "") not in MISSING:
        ballot["weight"] = numbers.read(given["weight"], row.line)
    flags = {name: given[name] for name in ("abstain", "failed") if _is_flag_set(given.get(name, ""))}
    ballot |= {name: read_mark(cell) or cell for name, cell in flags.items()}
    if not flags or not all(layout.is_blank(row.cells[at]) for at in layout.columns):
        ballot |= layout.read(row)
    if "count" not in seat:
        return BallotLine(row.line, ballot)
    count = given.get("count", "")
    voters = whole_number(count) or (numbers.read(count, row.line) if is_number(count) else None)
    if not isinstance(voters, int) or not 0 <= voters <= 10**12:
        raise error_on_line(row.line, f"A count of voters is a whole number up to 1e12, not {quote(count)}.")
    if voters > 1:
        ballot.pop("voter", None)  # The name is that of a group of voters, and no two ballots may share a name.
    return BallotLine(row.line, ballot, voters)


def _is_flag_set(cell: str) -> bool:
    """Say whether a cell under `abstain` or `failed` is set: it is neither blank nor a word for no."""
    return cell not in MISSING and read_mark(cell) is not False


def _single_column_layout(table: CsvTable, rows: list[CsvRow], numbers: NumberReader) -> BallotLayout | None:
    """Return the layout for ballots that fill one cell, under a heading such as `choice` or `ranking`, or None.

    A file may have several such columns, and fill one of them in each row.
    """
    columns = {name: at for name, names in _BALLOT_COLUMNS.items() if (at := table.column(names)) is not None}
    _refuse_rival_columns(table, rows)
    for name in columns.keys() & {"ranking", "approved"}:
        refuse_names_between_spaces(
            {row.line: cell for row in rows if not is_unranked(cell := row.cells[columns[name]])}
        )
    rankings = [row.cells[columns["ranking"]] for row in rows] if "ranking" in columns else []
    gaps = placeholders_in(cell for cell in rankings if not is_unranked(cell))
    has_signs = "choice" in columns and any(row.cells[columns["choice"]] == "+" for row in rows)
    parsers: dict[str, Callable[[str, int], object]] = {
        "choice": read_choice,
        "estimate": numbers.read,
        "ranking": partial(read_ranking, whole_names=ranked_names(rankings), gaps=gaps),
        "approved": read_approved,
    }

    def is_empty(cell: str) -> bool:
        """Say whether a cell holds no vote, for the kinds of ballot that this table has."""
        if "answer" in columns or has_signs:  # A dash may then be a vote, which is for the count to decide.
            return cell in MISSING
        return is_unranked(cell) if "choice" not in columns else is_blank(cell) or is_skipped(cell)

    def read(row: CsvRow) -> RawBallot:
        """Return the ballot in a row. An empty ranking abstains, and an empty choice or answer is a failed seat."""
        filled = {name: row.cells[at] for name, at in columns.items() if not is_empty(row.cells[at])}
        if "choice" in columns and is_skipped(row.cells[columns["choice"]]):
            return {"abstain": True}
        if is_overvote(filled.get("choice", "")):
            return {"failed": filled["choice"]}
        if not filled:
            return (
                {"approved": []} if "approved" in columns else {"abstain" if "ranking" in columns else "failed": True}
            )
        return {name: parsers[name](cell, row.line) if name in parsers else cell for name, cell in filled.items()}

    conventions = [f"In a ranking, {listed(sorted(gaps))} was read as a gap."] if gaps else []
    return BallotLayout(list(columns.values()), read, is_empty, conventions=conventions) if columns else None


def _refuse_rival_columns(table: CsvTable, rows: list[CsvRow]) -> None:
    """Refuse a table in which two columns that could each hold the vote, such as `choice` and `vote`, disagree."""
    for names in _BALLOT_COLUMNS.values():
        rivals = [at for name in names if (at := table.column([name])) is not None]
        if any(len({row.cells[at] for at in rivals} - {""}) > 1 for row in rows):
            headings = [table.header.cells[at] for at in rivals]
            message = f"The columns {listed(headings)} could each be the vote."
            raise error_on_line(
                table.header.line, message, Suggestion.of(f"For {quote(headings[0])}", ignore=headings[1:])
            )


def _sittings_layout(table: CsvTable) -> BallotLayout | None:
    """Return the layout with a row for each comparison, if the header has `first`, `second` and `winner`."""
    columns = [at for name in _SITTING if (at := table.column([name])) is not None]

    def read(row: CsvRow) -> RawBallot:
        """Return a ballot that holds the one comparison in a row."""
        first, second, winner = (row.cells[at] for at in columns)
        if not winner:
            raise error_on_line(row.line, "The comparison has no winner. Write 'tie' for a draw, or remove the row.")
        is_draw = winner not in (first, second) and winner.lower() in ("tie", "draw")
        return {"comparisons": [{"first": first, "second": second, "winner": None if is_draw else winner}]}

    return BallotLayout(columns, read, MISSING.__contains__) if len(columns) == len(_SITTING) else None


def _join_sittings(lines: list[BallotLine]) -> list[BallotLine]:
    """Merge the rows of each named voter's sittings into one ballot. The voter's weight must be the same in all."""
    joined: list[BallotLine] = []
    ballots: dict[str, RawBallot] = {}
    for line in lines:
        ballot = line.ballot
        is_sitting = "comparisons" in ballot and "voter" in ballot
        earlier = ballots.setdefault(ballot["voter"], ballot) if is_sitting else ballot
        if earlier is ballot:
            joined.append(line)
        elif earlier.get("weight", 1) != ballot.get("weight", 1):
            raise error_on_line(
                line.line, f"{quote(ballot['voter'])} has another weight in an earlier row. Give each voter one weight."
            )
        else:
            earlier["comparisons"] += ballot["comparisons"]
    return joined


def _grid_layout(
    table: CsvTable,
    rows: list[CsvRow],
    columns: dict[int, str],
    rule: str | None,
    cells: Cells | None,
    numbers: NumberReader,
    *,
    are_candidates_named: bool,
) -> BallotLayout:
    """Return the layout with a column for each candidate, inferring the kind of its cells where that is not given.

    Unless the caller has named the candidates, a column that may be no candidate is refused.
    """
    if not columns or not any(is_value(row.cells[at]) for row in rows for at in columns):
        raise error_on_line(
            table.header.line,
            f"Expected a header with one of {', '.join(map(quote, _BALLOT_COLUMNS))}; or 'rank 1', 'rank 2' and so on; "
            "or a column of numbers for each candidate.",
        )
    kind = cells or cells_for(rule)
    if not are_candidates_named:
        with suppress(InvalidInput):  # A column that is no candidate may be the cause, so it is reported first.
            kind = kind or infer_cells(rows, columns, numbers)
        refuse_doubtful_candidates(rows, columns, kind, table.header.line)
    kind = kind or infer_cells(rows, columns, numbers)
    return BallotLayout(
        list(columns),
        partial(grid_ballot, columns=columns, kind=kind, numbers=numbers),
        is_unranked,
        candidates=None if kind is Cells.JUDGEMENTS else list(columns.values()),
        conventions=[] if cells else [f"The cells were read as {kind}{', 1 best' if kind is Cells.RANKS else ''}."],
    )
