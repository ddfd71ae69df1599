"""Reads the cells of a table as the fields of a row."""

from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import MISSING, split_names
from jurybox.core.formats.literals import read_literal
from jurybox.core.formats.recorded.building import DETAILS
from jurybox.core.formats.recorded.json_lines import read_candidates
from jurybox.core.formats.recorded.row import RecordedVote
from jurybox.core.formats.recorded.tables.columns import TableColumns

FACTS = ("gold", "candidates", *DETAILS)
"""The roles that describe the item, and so are the same for all of its voters."""

_UNLABELLED = frozenset({"n/a", "none", "tbd", "todo", "unlabeled", "unlabelled"})


class Facts:
    """A reader of an item's cells, which allows for the words that the table's judges use."""

    def __init__(self, columns: TableColumns) -> None:
        self._options, self._notes = columns.options, columns.notes
        self.columns = {role: columns.roles[role] for role in FACTS if role in columns.roles}
        self._details = [role for role in DETAILS if role in columns.roles]
        voting = [columns.roles["vote"]] if "vote" in columns.roles else columns.judges
        said = {cells[at] for _, cells in columns.sample for at in voting if not self._options.is_missing(cells[at])}
        objects = list(filter(None, map(read_distribution, said)))
        # A free-text answer may be an object of numbers too, such as {"x": 3, "y": 4}.
        self._has_distributions = 2 * sum(map(_adds_up, objects)) >= len(objects)
        votes = set(map(str.lower, said))
        are_class_numbers = votes - MISSING <= {"0", "1", "2"}  # Hugging Face's data sets then write -1 for no label.
        self._no_gold = (_UNLABELLED | {"-1"} if are_class_numbers else _UNLABELLED) - votes

    def read(self, cells: Mapping[str, str], line: int) -> dict[str, Any]:
        """Return an item's candidates, outcome and details, given its cell for each of the `FACTS`."""
        names = cells.get("candidates", "")
        candidates = self._options.candidates or (None if names in MISSING else candidates_in(names))
        facts: dict[str, Any] = {role: cell for role in self._details if (cell := cells.get(role, "")) not in MISSING}
        facts["candidates"], gold = candidates, cells.get("gold", "")
        if self._options.is_missing(gold):
            return facts
        if not (gold in MISSING or gold.lower() in self._no_gold) or gold in self.declared_words(facts):
            facts["gold"] = gold or None
        elif gold not in MISSING:
            self._notes.warn(f"A gold of {quote(gold)} was read as no outcome, since no judge gave that vote.", line)
        return facts

    def declared_words(self, facts: Mapping[str, Any]) -> Collection[str]:
        """Return the candidates, labels and aliases of an item, given what `read` made of its cells."""
        return self._options.declared_words(facts["candidates"], facts.get("criterion"))

    def vote(self, cell: str, declared: Collection[str]) -> RecordedVote:
        """Return the vote in a cell. One of the `declared` words is a vote, even if it is `NA`."""
        if cell in MISSING:
            return cell if cell in declared else None
        if cell[0] != "{" or not (shares := read_distribution(cell)):
            return cell
        return shares if declared or self._has_distributions else cell


def candidates_in(cell: str) -> tuple[str, ...]:
    """Return the candidates in a cell, written as `A|B` or as a list in brackets."""
    names = read_literal(cell)
    if names is None and cell.startswith(("[", "{")):
        raise InvalidInput.at(["candidates"], f"""Expected A|B, or a list like ["A", "B"], not {quote(cell)}.""")
    return read_candidates(split_names(cell) if names is None else names)


def read_distribution(cell: str) -> dict[str, int | float | Decimal] | None:
    """Return the object of numbers that a cell holds, or None if it holds anything else."""
    literal = read_literal(cell) if cell.startswith("{") else None
    is_one = isinstance(literal, dict) and all(isinstance(value, int | float | Decimal) for value in literal.values())
    return literal if is_one and isinstance(literal, dict) else None


def _adds_up(shares: Mapping[str, int | float | Decimal]) -> bool:
    """Say whether numbers add up to roughly 1 or 100. The count refuses probabilities that are a little off."""
    numbers = [float(share) for share in shares.values() if 0 <= share <= 100]
    total = sum(numbers)
    return len(numbers) == len(shares) and (0.5 <= total <= 1.5 or 98 <= total <= 102)
