"""Reads a grid: a table with a column for each candidate, whose cells are ranks, scores, probabilities or marks."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum

from jurybox.core.errors import Suggestion, quote
from jurybox.core.formats.cells import Number, NumberReader, is_number, whole_number
from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.lines import error_on_line
from jurybox.core.formats.profiles.blanks import is_unranked
from jurybox.core.formats.profiles.election_file import RawBallot
from jurybox.core.voting.names import listed


class Cells(StrEnum):
    """The kinds of value that a grid's cells can hold."""

    RANKS = "ranks"
    SCORES = "scores"
    PROBABILITIES = "probabilities"
    APPROVALS = "approvals"
    CHOICES = "choices"
    JUDGEMENTS = "judgements"


_CELLS_BY_RULE = {
    "approval": Cells.APPROVALS,
    "score_mean": Cells.SCORES,
    "score_median": Cells.SCORES,
    "opinion_pool": Cells.PROBABILITIES,
    "log_pool": Cells.PROBABILITIES,
    "premise_wise": Cells.JUDGEMENTS,
    "conclusion_wise": Cells.JUDGEMENTS,
}
_YES = (1, "x", "y", "yes", "true", "✓", "✔")
_NO = (0, "n", "no", "false")
_MARKS: dict[object, bool] = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
PLACE_WORDS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ORDINAL = re.compile(rf"(?:([0-9]{{1,4}})(?:st|nd|rd|th)?|({'|'.join(PLACE_WORDS)}))(?: choice)?")


def is_value(cell: str) -> bool:
    """Say whether a cell could stand under a candidate: it is a mark, a number, a rank or a blank."""
    return cell.lower() in _MARKS or is_number(cell) or _read_ordinal(cell) is not None or is_unranked(cell)


def read_mark(cell: str) -> bool | None:
    """Return True for a cell that means yes (`x`, `1`), False for one that means no, and otherwise None."""
    return _MARKS.get(cell.lower(), _MARKS.get(whole_number(cell)))


def cells_for(rule: str | None) -> Cells | None:
    """Return the kind of cell that a rule is made for, or None where the rule implies none."""
    return _CELLS_BY_RULE.get(rule or "")


def infer_cells(rows: Sequence[CsvRow], columns: Mapping[int, str], numbers: NumberReader) -> Cells:
    """Infer whether a grid holds ranks, choices, approvals or probabilities. Other numbers are refused as ambiguous."""
    values = {row.line: list(_filled_cells(row, columns).values()) for row in rows}
    not_ranks = next((line for line, cells in values.items() if not _are_ranks(cells)), None)
    if not_ranks is None:
        return Cells.RANKS
    if all(read_mark(cell) is not None for cells in values.values() for cell in cells):
        is_one_each = all(sum(map(bool, map(read_mark, cells))) <= 1 for cells in values.values())
        return Cells.CHOICES if is_one_each else Cells.APPROVALS
    read = [[numbers.read(cell, line) for cell in cells] for line, cells in values.items() if cells]
    if all(min(row) >= 0 and 98 <= 100 * sum(row) <= 102 for row in read):
        return Cells.PROBABILITIES
    raise error_on_line(
        not_ranks,
        "These numbers could be ranks or scores.",
        [
            Suggestion.of("If 1 is best", cells=Cells.RANKS.value),
            Suggestion.of("If more is better", cells=Cells.SCORES.value),
        ],
    )


def grid_ballot(row: CsvRow, columns: Mapping[int, str], kind: Cells, numbers: NumberReader) -> RawBallot:
    """Return the ballot in one row of a grid. An empty row abstains, but under approval it approves nobody."""
    filled = _filled_cells(row, columns)
    if kind is Cells.APPROVALS:
        return {"approved": [name for name, cell in filled.items() if _require_mark(cell, row.line)]}
    if kind is Cells.CHOICES:
        return _choice_ballot(filled, row.line)
    if not filled:
        return {"abstain": True}
    if kind is Cells.JUDGEMENTS:
        return {"judgements": {name: _require_mark(cell, row.line) for name, cell in filled.items()}}
    if kind is Cells.RANKS:
        tiers: dict[Number, list[str]] = defaultdict(list)
        for name, cell in filled.items():
            tiers[_read_rank(cell, row.line, numbers)].append(name)
        return {"ranking": [tier[0] if len(tier) == 1 else tier for _, tier in sorted(tiers.items())]}
    values = {name: numbers.read(cell, row.line) for name, cell in filled.items()}
    return {"scores" if kind is Cells.SCORES else "distribution": values}


def _filled_cells(row: CsvRow, columns: Mapping[int, str]) -> dict[str, str]:
    """Return a row's cells that are not blank, by the candidate that each stands under."""
    return {name: row.cells[at] for at, name in columns.items() if not is_unranked(row.cells[at])}


def _choice_ballot(filled: dict[str, str], line: int) -> RawBallot:
    """Return the ballot for the one candidate that a row marks. With no mark it abstains, and several are refused."""
    marked = [name for name, cell in filled.items() if _require_mark(cell, line)]
    if len(marked) > 1:
        raise error_on_line(line, f"A choice marks one candidate, not {listed(marked)}.")
    return {"choice": marked[0]} if marked else {"abstain": True}


def _read_ordinal(cell: str) -> int | None:
    """Return the whole number in a cell such as `2`, `2.0`, `2nd` or `Second choice`, or else None."""
    if ordinal := _ORDINAL.fullmatch(cell.lower()):
        return int(ordinal[1] or PLACE_WORDS.index(ordinal[2]) + 1)
    return whole_number(cell)


def _are_ranks(cells: list[str]) -> bool:
    """Say whether a row's cells are ranks: once sorted, they count up from 1, with a gap only after a tie."""
    ranks = sorted(_read_ordinal(cell) or 0 for cell in cells)
    return all(1 <= rank <= place for place, rank in enumerate(ranks, start=1))


def _read_rank(cell: str, line: int, numbers: NumberReader) -> Number:
    """Return the rank in a cell, written as an ordinal or as a number. A rank below 1 is refused."""
    rank = _read_ordinal(cell) or numbers.read(cell, line)
    if rank < 1:
        raise error_on_line(
            line, f"Ranks count from 1, so {quote(cell)} is not a rank. Leave an unranked candidate blank."
        )
    return rank


def _require_mark(cell: str, line: int) -> bool:
    """Return whether a cell means yes or no, and refuse one that means neither."""
    mark = read_mark(cell)
    if mark is None:
        raise error_on_line(line, f"{quote(cell)} is neither yes (1, x, yes, true) nor no (0, no, false).")
    return mark
