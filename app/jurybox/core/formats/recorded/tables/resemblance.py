"""Compares the values of a table's columns, in order to ask about a column that is unlike the votes beside it."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import chain, pairwise

from jurybox.core.formats.cells import Number, read_grade
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.values import read_distribution
from jurybox.core.formats.shapes import NUMBERS, Shape, shape_of
from jurybox.core.tasks.vocabulary import are_booleans, is_non_answer
from jurybox.core.voting.answers import answer_key

_MOST_LABELS = 20
_LEAST_AGREEMENT = 0.1


class ColumnValues:
    """The answers in a sample of one column, or of several columns together."""

    def __init__(self, cells: Iterable[tuple[int, str]]) -> None:
        """Keep cells, each given with its line, except words such as `N/A` that say nothing of a column."""
        self.cells = [(line, cell) for line, cell in cells if _meaning(cell) is not None]
        self.words = {cell for _, cell in self.cells}
        self._answers = [(line, _meaning(cell)) for line, cell in self.cells]
        self._given, self._vocabulary = set(self._answers), {answer for _, answer in self._answers}
        self._has_labels = len(self._vocabulary) <= max(_MOST_LABELS, len(dict(self._answers)) / 3)

    @cached_property
    def shapes(self) -> set[Shape]:
        """The kinds of value among the answers."""
        return set(map(shape_of, self.words))

    @property
    def counts_up(self) -> bool:
        """Say whether each of at least three values is one more than the last, as the numbers of rows are."""
        numbers = [answer for _, answer in self._answers if isinstance(answer, int)]
        return len(numbers) == len(self._answers) >= 3 and all(b - a == 1 for a, b in pairwise(numbers))

    def resembles(self, others: "ColumnValues") -> bool:
        """Say whether these values could be votes on the questions that `others` answer.

        They could if most are among the others' few labels, or if they give the same answer in a tenth of the rows.
        Booleans resemble booleans however they are spelt, and decimal grades resemble decimal grades.
        """
        if not self.cells or not others.cells or all(shape_of(word) is Shape.LIST for word in self.words):
            return False
        if others._has_labels and 2 * sum(answer in others._vocabulary for _, answer in self._answers) > len(
            self.cells
        ):
            return True
        if self.agreement(others) >= _LEAST_AGREEMENT or are_booleans(chain(self.words, others.words)):
            return True
        return Shape.FRACTION in self.shapes & others.shapes and self.shapes | others.shapes <= NUMBERS

    def agreement(self, others: "ColumnValues") -> float:
        """Return the share of these values that one of the other columns gives in the same row."""
        return len(self._given & others._given) / max(len(self._answers), 1)


def values_of(columns: TableColumns, at: int | None) -> ColumnValues:
    """Return the sampled values of the column at a position, or no values where there is no column."""
    return ColumnValues(() if at is None else columns.values(at).items())


def pooled(columns: Iterable[ColumnValues]) -> ColumnValues:
    """Return the values of several columns together."""
    return ColumnValues(cell for column in columns for cell in column.cells)


def family_of(first: ColumnValues, columns: Mapping[int, ColumnValues]) -> list[int]:
    """Return the columns that resemble `first`, or that resemble it together with the columns which do."""
    nearest = [at for at, values in columns.items() if values.resembles(first)]
    together = pooled([first, *(columns[at] for at in nearest)])
    return [at for at, values in columns.items() if at in nearest or values.resembles(together)]


@lru_cache(maxsize=4096)
def _meaning(cell: str) -> str | Number | None:
    """Return a key that is equal for cells which would be counted together, or None for one that answers nothing."""
    if distribution := read_distribution(cell):
        cell = max(distribution, key=distribution.__getitem__)
    if (number := read_grade(cell)) is not None:
        return number
    key = None if is_non_answer(cell) else answer_key(cell)
    return key if (number := read_grade(key)) is None else number
