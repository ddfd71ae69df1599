"""Recorded rows as a panel's record, by the rules of an import."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import File, Notes, ReadOptions, RecordedRow, read_files
from jurybox.core.record.building import RecordRow, build_record
from jurybox.core.record.cases import Case, read_case, refuse_mock
from jurybox.core.record.from_contest import observe, time_asked
from jurybox.core.record.panel_record import PanelRecord


class History(NamedTuple):
    record: PanelRecord
    """An election's key is its row's position."""
    items: list[str | None]
    """Each row's `id`."""
    notes: Notes


class _Items:
    """Which row counts for each item, and whose `gold` it takes."""

    def __init__(self, replaces: bool) -> None:
        self._replaces = replaces
        self._counted: dict[object, int] = {}
        self._golds: dict[object, tuple[int, str]] = {}
        self.ids: list[str | None] = []

    def add(self, row: RecordedRow) -> None:
        position = len(self.ids)
        key = position if row.item.item is None else (row.item.item, row.item.criterion, row.item.system)
        self.ids.append(row.item.item)
        if self._replaces or key not in self._counted:
            self._counted[key] = position
        if row.gold is not None and (self._replaces or key not in self._golds):
            self._golds[key] = position, row.gold

    def counted(self) -> list[int]:
        return sorted(self._counted.values())

    def borrowed_golds(self) -> dict[int, str]:
        return {self._counted[key]: gold for key, (source, gold) in self._golds.items() if source != self._counted[key]}


def read_history(
    files: Sequence[File],
    options: ReadOptions,
    *,
    replaces: bool = False,
    on_row: Callable[[RecordedRow], None] = lambda _: None,
) -> History:
    """A row whose `id` and criterion came before is skipped, or where it `replaces` takes the earlier one's place.

    Either way, the one that counts gets the other's `gold` where it has none.
    """
    items, notes = _Items(replaces), Notes()

    def rows() -> Iterator[RecordedRow]:
        for row in read_files(files, options, notes):
            refuse_mock(row)
            items.add(row)
            on_row(row)
            yield row

    record = _record(read_case(row, row.request()) for row in rows())
    if golds := items.borrowed_golds():  # Rare enough that reading twice beats keeping every row.
        record = _record(_with_golds(read_files(files, options), golds, notes))
    if len(counted := items.counted()) < len(record):
        fate = "took the place of an earlier one" if replaces else "were skipped"
        notes.warn(f"{len(record) - len(counted):,} rows repeat an `id`, and {fate}.")
        record = record.take(np.array(counted))
    return History(record, items.ids, notes)


def _with_golds(rows: Iterable[RecordedRow], golds: Mapping[int, str], notes: Notes) -> Iterator[Case]:
    for position, row in enumerate(rows):
        try:
            yield read_case(replace(row, gold=golds.get(position, row.gold)), row.request())
        except InvalidInput:
            notes.warn("The gold of a repeated `id` does not suit the row that counts, and was not used.", row.line)
            yield read_case(row, row.request())


def _record(cases: Iterable[Case]) -> PanelRecord:
    now = datetime.now(UTC)
    return build_record(
        RecordRow.of(observe(case.contest), case.truth, position, time_asked(case.contest, now))
        for position, case in enumerate(cases)
    )
