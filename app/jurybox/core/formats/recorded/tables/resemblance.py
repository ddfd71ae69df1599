"""Whether a column's values look like the votes beside it.

Judges of one question draw on one vocabulary. Where that is small, such as labels or grades, a judge's values lie
within it. Where it is open, as with free-text answers, a judge gives another's answer far more often than by chance.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from statistics import median

from jurybox.core.formats.cells import Number, read_grade
from jurybox.core.formats.recorded.tables.values import read_distribution
from jurybox.core.formats.shapes import NUMBERS, Shape, shape_of
from jurybox.core.voting.answers import answer_key

Meaning = str | Number

_MOST_LABELS = 12
_LARGEST_CLOSED_VOCABULARY = 20
_FEWEST_TO_JUDGE_BY = 5
_MOST_IN_A_SMALL_SAMPLE = 12
_MOST_GROUPS = 5
_TIMES_CHANCE = 3
_WHOLE_NUMBERS = frozenset({Shape.DIGIT, Shape.INTEGER})
_TEXTS = frozenset({Shape.WORDS, Shape.PROSE, Shape.CODE})


class Resemblance(IntEnum):
    NONE = 0
    WEAK = 1
    STRONG = 2


class ColumnValues:
    """One column's sample."""

    def __init__(self, cells: Mapping[int, str], labels: Mapping[int, str] | None = None) -> None:
        """`labels` gives the label that a cell spells, by line, so that an alias agrees with its label."""
        meanings = {cell: _meaning(cell) for cell in set(cells.values())}
        self.by_line = {line: meaning for line, cell in cells.items() if (meaning := meanings[cell]) is not None}
        for line, label in (labels or {}).items():
            self.by_line[line] = label if (meaning := _meaning(label)) is None else meaning
        self.distinct = set(self.by_line.values())
        self.shapes = {shape_of(cell) for cell, meaning in meanings.items() if meaning is not None}

    @property
    def is_free_text(self) -> bool:
        """Only free-text answers are now numbers and now words."""
        return _are_mixed(self.shapes)

    @property
    def is_small(self) -> bool:
        return len(self.by_line) <= _MOST_IN_A_SMALL_SAMPLE

    @property
    def counts_up(self) -> bool:
        numbers = [value for value in self.by_line.values() if isinstance(value, int)]
        return len(numbers) == len(self.by_line) >= 3 and all(b - a == 1 for a, b in pairwise(numbers))


class PooledValues:
    """What a group of columns say, row by row."""

    def __init__(self, columns: Iterable[ColumnValues]) -> None:
        self._said: set[tuple[int, Meaning]] = set()
        self._rows_with: Counter[Meaning] = Counter()
        self._lines: set[int] = set()
        self._shapes: set[Shape] = set()
        for column in columns:
            self.add(column)

    def add(self, column: ColumnValues) -> None:
        new = column.by_line.items() - self._said
        self._said |= new
        self._rows_with.update(meaning for _, meaning in new)
        self._lines.update(column.by_line)
        self._shapes |= column.shapes

    def agreement(self, column: ColumnValues) -> float:
        """The share of the column's values that another gives in the same row."""
        return len(column.by_line.items() & self._said) / max(len(column.by_line), 1)

    def evidence(self, column: ColumnValues) -> Resemblance:
        """How far the values that they share show the column to be one of them."""
        shared = [meaning for meaning in column.by_line.values() if meaning in self._rows_with]
        if not shared:
            return Resemblance.NONE
        size, agreed = len(column.by_line), len(column.by_line.items() & self._said)
        by_chance = (sum(self._rows_with[meaning] for meaning in shared) - agreed) / max(len(self._lines) - 1, 1)
        beats_chance = agreed >= max(1, size / 50, _TIMES_CHANCE * by_chance)
        if len(self._rows_with) > max(_LARGEST_CLOSED_VOCABULARY, len(self._lines) / 3):
            return Resemblance(beats_chance + (beats_chance and agreed >= _FEWEST_TO_JUDGE_BY))
        if 2 * len(shared) > size:
            return Resemblance.STRONG
        # Numbers coincide more easily than words do.
        is_few = len(column.distinct) <= _MOST_LABELS and column.shapes & NUMBERS <= {Shape.DIGIT}
        is_too_small_to_tell = column.is_small and agreed > 0
        return Resemblance(is_few or is_too_small_to_tell or (beats_chance and 5 * agreed >= size))

    def may_be_by_chance_apart(self, column: ColumnValues) -> bool:
        """Whether a column of the same shape could share no value, and still be a judge's."""
        if column.is_free_text and _are_mixed(self._shapes):
            return True
        if not self.has_shapes_of(column):
            return False
        if Shape.FRACTION in column.shapes and len(self._rows_with) > len(self._lines) / 2:
            return True
        size = len(column.by_line)
        is_closed = size > 1 and (len(column.distinct) == 1 or 2 * len(self._rows_with) <= len(self._said))
        is_plain = column.shapes <= {Shape.LETTER, Shape.DIGIT, Shape.VERDICT, Shape.BOOLEAN}
        return size < _FEWEST_TO_JUDGE_BY and (is_plain or not is_closed)

    def has_shapes_of(self, column: ColumnValues) -> bool:
        """Whether the column's values are of the kinds that these are. In a few rows, 7 is of a kind with 70."""
        shapes = self._shapes | {Shape.OBJECT}
        if Shape.INTEGER in shapes or (Shape.DIGIT in shapes and Shape.DIGIT in column.shapes):
            shapes |= _WHOLE_NUMBERS
        return Shape.LIST not in column.shapes and column.shapes <= shapes


def largest_group(
    columns: Mapping[int, ColumnValues], gold: ColumnValues | None
) -> tuple[dict[int, Resemblance], PooledValues]:
    """The columns that share the gold's vocabulary or, where none does, the most that share one among themselves."""
    left = dict(sorted(columns.items(), key=lambda column: len(column[1].distinct)))
    vocabulary = PooledValues([gold] if gold else [])
    if group := _grow(vocabulary, left):
        return group, vocabulary
    groups: list[tuple[dict[int, Resemblance], PooledValues]] = []
    while left and len(groups) < _MOST_GROUPS:
        first = next(iter(left))
        own = PooledValues([left.pop(first)])
        groups.append(({first: Resemblance.STRONG} | _grow(own, left), own))
    largest = max(groups, key=lambda group: (len(group[0]), -min(group[0])), default=({}, vocabulary))
    return ({}, vocabulary) if gold and len(largest[0]) < 2 else largest


def unrelated(columns: Mapping[int, ColumnValues]) -> list[int]:
    """The columns that agree with the rest about as often as chance would, where the rest agree far more."""
    said = Counter(entry for column in columns.values() for entry in column.by_line.items())
    voices = Counter(line for column in columns.values() for line in column.by_line)
    overall = Counter(meaning for column in columns.values() for meaning in column.by_line.values())

    def kappa(column: ColumnValues) -> float:
        own = Counter(column.by_line.values())
        pairs = sum(voices[line] - 1 for line in column.by_line)
        others = overall.total() - own.total()
        if not pairs:
            return 0
        chance = sum(times * (overall[meaning] - times) for meaning, times in own.items()) / own.total() / others
        agreed = sum(said[entry] - 1 for entry in column.by_line.items()) / pairs
        return (agreed - chance) / (1 - chance) if chance < 1 else 0

    kappas = {at: kappa(column) for at, column in columns.items() if not column.is_small}
    usual = median(kappas.values()) if len(kappas) > 2 else 0
    luck = {at: 2 / len(columns[at].by_line) ** 0.5 for at in kappas}  # two standard errors, at most
    return [at for at, own in kappas.items() if usual > luck[at] and own < min(luck[at], usual / 2)]


def _are_mixed(shapes: set[Shape]) -> bool:
    return bool(shapes & NUMBERS and shapes & _TEXTS)


def _grow(vocabulary: PooledValues, left: dict[int, ColumnValues]) -> dict[int, Resemblance]:
    """Move columns from `left` into the vocabulary: the surest first, as they may vouch for the others."""
    group = {}
    for needed in (Resemblance.STRONG, Resemblance.STRONG, Resemblance.WEAK, Resemblance.WEAK):
        for at in list(left):
            if (evidence := vocabulary.evidence(left[at])) >= needed:
                group[at] = evidence
                vocabulary.add(left.pop(at))
    return group


@lru_cache(maxsize=1024)
def _meaning(cell: str) -> Meaning | None:
    """Equal for values that would be counted together; None for one that answers nothing."""
    if distribution := read_distribution(cell):
        cell = max(distribution, key=distribution.__getitem__)
    if (number := read_grade(cell)) is not None:
        return number
    key = answer_key(cell)
    number = read_grade(key)
    return key if number is None else number
