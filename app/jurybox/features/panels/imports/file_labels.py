"""Tells whether the undeclared answers in a file are labels, which stay when its text is erased, or free text."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from jurybox.core.formats.recorded import RecordedRow
from jurybox.core.record.stray_words import ROWS_KEPT, WordCount, shared_labels
from jurybox.core.tasks.vocabulary import label_keys
from jurybox.core.voting.names import fold


@dataclass(slots=True)
class _Criterion:
    """The words that one criterion's rows have used so far."""

    words: WordCount = field(default_factory=WordCount)
    first_rows: dict[int, RecordedRow] = field(default_factory=dict)
    """The rows that came before the words could be judged, by their positions."""
    uses_seen: int = 0
    are_few: bool = True


class FileLabels:
    """Follows a file's words as it is read. They are labels where its judges, or its panel's, share just a few.

    That shows only after many rows, so a criterion's first rows are taken for labels until the file has ended.
    """

    def __init__(self, panel_labels: Mapping[str, list[str]] | None) -> None:
        self._panel_labels = panel_labels or {}
        self._criteria: defaultdict[str, _Criterion] = defaultdict(_Criterion)

    def add(self, row: RecordedRow, position: int) -> bool:
        """Count the next row's words, and return whether its answers are taken for labels."""
        if row.candidates is not None or row.scale is not None:
            return False
        criterion = self._criteria[fold(row.item.criterion or "")]
        words = criterion.words
        words.add(row)
        if words.rows <= ROWS_KEPT and not words.is_free_text:
            criterion.first_rows[position] = row
            return True
        if criterion.are_few and len(words.uses) != criterion.uses_seen:
            criterion.uses_seen, criterion.are_few = len(words.uses), words.labels() is not None
        return criterion.are_few

    def mistaken_rows(self) -> dict[int, RecordedRow]:
        """Return, by position, the rows that were taken for labels, though the whole file shows free text."""
        return {
            position: row
            for name, each in self._criteria.items()
            if not self._has_labels(name, each.words)
            for position, row in each.first_rows.items()
        }

    def _has_labels(self, criterion: str, words: WordCount) -> bool:
        """Tell whether the judges of a criterion share a few labels, in this file or already in its panel."""
        if words.labels() is None:
            return False
        known = set(label_keys(self._panel_labels.get(criterion, ())))
        return bool(shared_labels(words.uses, words.rows)) or known >= set(label_keys(word for _, word in words.uses))
