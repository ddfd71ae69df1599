"""Works out the answers that a table's rows allow, by their own candidates or scale, by the options or by the task."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.cells import Number, comparison_key, read_scale, read_written_grade
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.values import candidates_in, read_distribution
from jurybox.core.tasks.vocabulary import Vocabulary, is_non_answer


class AllowedAnswers:
    """The labels and their aliases, or the scale, that one row allows."""

    def __init__(
        self, labels: Sequence[str], aliases: Mapping[str, Sequence[str]] | None, scale: tuple[Number, Number] | None
    ) -> None:
        self._vocabulary, self._scale = Vocabulary(labels, aliases), scale
        self._keys = set(map(comparison_key, chain(labels, *(aliases or {}).values())))

    def _label_in(self, cell: str) -> str | None:
        """Return the label that a cell spells. A sentence that only ends in a label is more likely a reason."""
        return self._vocabulary.label_of(cell) if " " not in cell or comparison_key(cell) in self._keys else None

    def allows(self, cell: str) -> bool:
        """Say whether a cell is one of the labels, a distribution over labels, or a grade on the scale."""
        if self._keys:
            return (
                comparison_key(cell) in self._keys or bool(self._label_in(cell)) or read_distribution(cell) is not None
            )
        if self._scale is None:
            return False
        grade = read_written_grade(cell, self._scale)
        # A judge that often failed with -1 is still a judge. That vote is refused later, with the option `missing`.
        return grade is not None and (grade == -1 or self._scale[0] <= grade <= self._scale[1])


class DeclaredAnswers:
    """The allowed answers of each row in a table's sample, for asking about a column that holds other values."""

    def __init__(self, columns: TableColumns) -> None:
        self._columns = columns
        roles, read = ("candidates", "scale", "criterion"), cache(self._read)
        cells = [columns.values(columns.roles[role]) if role in columns.roles else {} for role in roles]
        by_line = {line: read(*(column.get(line) for column in cells)) for line, _ in columns.sample}
        self._by_line = {line: allowed for line, allowed in by_line.items() if allowed}

    def fit(self, at: int) -> bool:
        """Say whether most rows declare their answers, and at least half of a column's values there are allowed."""
        if 2 * len(self._by_line) <= len(self._columns.sample):
            return False
        cells = [(line, cell) for line, cell in self._columns.values(at).items() if not is_non_answer(cell)]
        are_allowed = [self._by_line[line].allows(cell) for line, cell in cells if line in self._by_line]
        return 2 * sum(are_allowed) >= max(len(are_allowed), 1)

    def _read(self, candidates: str | None, scale: str | None, criterion_name: str | None) -> AllowedAnswers | None:
        """Return what a row with these cells allows: the options come first, then the cells, and then the task."""
        options = self._columns.options
        criterion, labels, bounds = options.criterion(criterion_name), options.candidates, options.scale
        with suppress(InvalidInput):  # The fault is reported, with its line, when the row itself is read.
            labels = labels or (candidates_in(candidates) if candidates else None)
        bounds = bounds or read_scale(scale)
        if not labels and not bounds:
            labels, bounds = tuple(criterion.labels or ()), options.task_scale(criterion_name)
        return AllowedAnswers(labels or (), criterion.aliases, bounds) if labels or bounds else None
