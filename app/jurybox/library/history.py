"""Reads recorded rows into a panel's record, by the same rules as an import on a server."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import File, Notes, ReadOptions, RecordedRow, read_files
from jurybox.core.formats.recorded.standing import ItemStanding
from jurybox.core.record.annotations import Annotations
from jurybox.core.record.blank_responses import AnsweredItem, answered_items, has_response
from jurybox.core.record.building import RecordRow, build_record
from jurybox.core.record.cases import Case, CaseReader, checked_rows, read_case, refuse_mock
from jurybox.core.record.completeness import LabelledCounts, stratum_of
from jurybox.core.record.content import content_digest
from jurybox.core.record.fairness import Basis, Draw
from jurybox.core.record.from_contest import observe, time_asked
from jurybox.core.record.items import Asking, Version, item_key, versions_of
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.record.repeats import KnownRow, KnownRows, ballots_digest, repeat_warnings
from jurybox.core.record.stated_standing import with_standings
from jurybox.core.tasks.vocabulary import label_keys
from jurybox.core.voting import Item
from jurybox.core.voting.names import fold


class History(NamedTuple):
    """A record that was read from files. An election's key in it is its row's position."""

    record: PanelRecord
    items: list[AnsweredItem]
    """Each row's item."""
    notes: Notes


class PanelFiles(NamedTuple):
    """The files that a record was read from, which hold the texts and reasons that the record drops."""

    files: Sequence[File]
    options: ReadOptions

    def rows_in(self, record: PanelRecord) -> Iterator[tuple[int, RecordedRow]]:
        """Read the files again, and yield the key and the row of each election in a part of their record."""
        keys, notes = set(record.elections.key.tolist()), Notes()
        unchecked = read_files(_without_copies(self.files, notes), self.options, notes)
        rows = checked_rows(unchecked, self.options, notes, replaces=True)  # The first reading refused what it had to.
        return islice(((key, row) for key, row in enumerate(rows) if key in keys), len(keys))

    def metadata_values(self, record: PanelRecord, key: str) -> list[object]:
        """Return the value of one metadata key, or None, for each election in a part of the files' record."""
        values = {at: row.metadata.get(key) for at, row in self.rows_in(record)}
        return [values[at] for at in record.elections.key.tolist()]


class _Place(NamedTuple):
    """How the record holds a row of a repeated item: its version's first row, whether that is latest, its answers."""

    first: int
    is_latest: bool
    gold: str | None
    annotations: Annotations


def read_history(
    files: Sequence[File],
    options: ReadOptions,
    *,
    replaces: bool = False,
    on_row: Callable[[RecordedRow], None] = lambda _: None,
) -> History:
    """Read files into a record. `on_row` is called with each row, to show progress.

    A row that repeats an earlier one is skipped, or with `replaces` takes its place.
    """
    notes = Notes()
    read = partial(read_files, _without_copies(files, notes), options)
    return history_of(read, options, notes, replaces=replaces, on_row=on_row)


def history_of(
    read: Callable[[Notes | None], Iterable[RecordedRow]],
    options: ReadOptions,
    notes: Notes,
    *,
    replaces: bool = False,
    on_row: Callable[[RecordedRow], None] = lambda _: None,
) -> History:
    """Build a record as `read_history` does, from a function that reads the rows from the start at each call."""
    now = datetime.now(UTC)
    items: list[Item] = []
    responded: list[bool | None] = []
    standings: dict[int, ItemStanding] = {}
    offered: list[int] = []

    def rows(notes: Notes | None = None) -> Iterator[RecordedRow]:
        """Read the files' rows from the start, checking that they use one vocabulary."""
        notes = notes or Notes()
        return checked_rows(read(notes), options, notes, replaces=replaces)

    def first_reading() -> Iterator[RecordRow]:
        """Yield every row for the record, repeats included, and collect each row's item."""
        cases = CaseReader(options)
        for position, row in enumerate(rows(notes)):
            refuse_mock(row)
            items.append(row.item)
            responded.append(has_response(row.metadata))
            if row.standing is not None:
                standings[position] = row.standing
            if row.was_offered:
                offered.append(position)
            on_row(row)
            yield _record_row(cases.read(row), position, now)

    record = build_record(first_reading())
    earlier_versions = {position for position, standing in standings.items() if not standing.is_latest}
    if repeated := _repeated_items(items, earlier_versions):  # Rare enough that reading again beats keeping every row.
        again = ((at, repeated[at], row) for at, row in enumerate(rows()) if at in repeated)
        places = _places_of(again, record.elections.time.tolist(), replaces, notes)
        record = build_record(_rows_on_record(rows(), repeated, places, options, notes, now))
    chosen_by = Basis.of(options.chosen_by or (options.task.chosen_by if options.task else None))
    record = _with_fairness(record, items, chosen_by, offered)
    if standings:
        record = with_standings(record, standings, len(items))
    return History(record, answered_items(items, responded), notes)


def _with_fairness(record: PanelRecord, items: Sequence[Item], chosen_by: Basis, offered: Sequence[int]) -> PanelRecord:
    """Return the record with its outcomes' fairness worked out from `chosen_by`, and from how many items have one.

    `offered` has the keys of the items that a person came to in a sample's sheet. Those with no outcome were skipped.
    """
    strata = [stratum_of(items[row].system, items[row].criterion) for row in record.elections.key.tolist()]
    counts, is_counted = LabelledCounts(), record.has_outcome & (chosen_by != Basis.OUTCOME)
    for (stratum, is_labelled), rows in Counter(zip(strata, is_counted.tolist(), strict=True)).items():
        counts.add(stratum, is_labelled, rows)
    complete = counts.complete_strata()
    columns = record.elections._replace(
        chosen_by=np.full(len(record), chosen_by, np.int8),
        complete=np.array([each in complete for each in strata], bool),
    )
    skipped, draws = np.isin(columns.key, offered) & ~record.has_outcome, []
    if chosen_by == Basis.RANDOM and skipped.any():
        pool = ~columns.complete | skipped
        reached = columns.key[pool & (record.has_outcome | skipped)]
        draws.append(Draw(reached, reached, int(pool.sum()), through=len(items)))
    return replace(record, elections=columns).with_draws(draws)


def _without_copies(files: Sequence[File], notes: Notes) -> list[File]:
    """Drop each file that is a copy of an earlier one, since rows with no id would count twice."""
    first: dict[bytes, File] = {}
    for file in files:
        if (earlier := first.setdefault(file.data, file)) is not file:
            notes.warn(f"{file.name} is a copy of {earlier.name}, and was skipped.")
    return list(first.values())


def _repeated_items(items: Sequence[Item], left_out: Collection[int]) -> dict[int, str]:
    """Return the item's key for each position whose item occurs more than once, apart from those `left_out`."""
    times = Counter(item.item for item in items)
    keys = {at: item_key("", item) for at, item in enumerate(items) if item.item is not None and times[item.item] > 1}
    keys = {at: key for at, key in keys.items() if at not in left_out}
    sizes = Counter(keys.values())
    return {at: key for at, key in keys.items() if sizes[key] > 1}


def _places_of(
    rows: Iterable[tuple[int, str, RecordedRow]], times: Sequence[float], replaces: bool, notes: Notes
) -> dict[int, _Place]:
    """Decide which of the repeated items' rows are on the record, and which `gold` and annotations each has."""
    known: KnownRows[int] = KnownRows()
    askings: defaultdict[str, dict[int, Asking]] = defaultdict(dict)
    answered: defaultdict[int, list[tuple[int, str | None, Annotations]]] = defaultdict(list)
    fates: Counter[str] = Counter()
    for position, key, row in rows:
        content, ballots = content_digest(row.metadata), ballots_digest(row.request())
        earlier = None if replaces else known.repeated_by(key, content)
        if earlier is None:
            fates["replaced" if replaces else "versions"] += bool(known.versions_of(key))
            askings[key][position] = Asking(position, times[position], content, replaces=replaces)
        else:
            fates["skipped"] += 1
        target = earlier or KnownRow(position, content, ballots)
        use = None if row.gold is None else target.take_gold(label_keys([row.gold])[0], ballots)
        gold = row.gold if use in ("added", "corrected") else None
        annotations = row.annotations if content is not None or ballots == target.ballots else {}
        use = "unused" if row.annotations and not annotations else use
        if gold is not None or annotations:
            answered[target.election].append((position, gold, annotations))
            askings[key][target.election] = askings[key][target.election]._replace(outcome=position)
        if earlier is None:
            known.add(key, target, replaces=replaces)
        elif use:
            fates[use] += 1
    for warning in repeat_warnings(fates):
        notes.warn(warning)
    versions = (version for item in askings.values() for version in versions_of(item.values()) if version.is_on_record)
    return {each.counted.sequence: _place_of(each, answered) for each in versions}


def _place_of(version: Version, answered: Mapping[int, list[tuple[int, str | None, Annotations]]]) -> _Place:
    """Return a version's place, with its latest gold and each person's latest answer.

    `answered` has, for each election, the position, the gold and the annotations of the rows that answered it.
    """
    last_word, answers = None, dict[str, tuple[str, str]]()
    for _, gold, annotations in sorted(row for each in version.askings for row in answered.get(each.sequence, ())):
        last_word = last_word if gold is None else gold
        answers |= {fold(person): (person, answer) for person, answer in annotations.items()}
    return _Place(version.first, version.is_latest, last_word, dict(answers.values()))


def _rows_on_record(
    rows: Iterable[RecordedRow],
    repeated: Mapping[int, str],
    places: Mapping[int, _Place],
    options: ReadOptions,
    notes: Notes,
    now: datetime,
) -> Iterator[RecordRow]:
    """Yield the rows that count, each with the outcome of its version."""
    for position, row in enumerate(rows):
        if position not in repeated:
            yield _record_row(read_case(row, options)[1], position, now)
        elif place := places.get(position):
            try:
                _, case = read_case(replace(row, gold=place.gold, annotations=place.annotations), options)
            except InvalidInput:
                notes.warn(
                    "A repeated item has a gold answer that is not valid for the row that is counted, so "
                    "that answer was not used.",
                    row.line,
                )
                _, case = read_case(row, options)
            yield _record_row(case, position, now)._replace(first_key=place.first, is_latest=place.is_latest)


def _record_row(case: Case, position: int, now: datetime) -> RecordRow:
    """Convert a case into a row of the record, whose key is its position among the files' rows."""
    row = RecordRow.of(observe(case.contest), case.truth, position, time_asked(case.contest.request.occurred_at, now))
    return row._replace(annotations=case.annotations) if case.annotations else row
