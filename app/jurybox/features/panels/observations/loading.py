"""Reads a panel's record from its observations. These run in a process of the compute pool."""

import asyncio
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from sqlalchemy import ColumnElement, Connection, func, select, true

from jurybox.core.record.annotations import NO_ANNOTATIONS, Annotations
from jurybox.core.record.arrays import Indices
from jurybox.core.record.blank_responses import AnsweredItem, answered_items
from jurybox.core.record.building import RecordRow, build_record
from jurybox.core.record.cases import Case
from jurybox.core.record.completeness import LabelledCounts, Stratum
from jurybox.core.record.fairness import Basis, Draw
from jurybox.core.record.observation import decode_observation
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.record.roster import Roster
from jurybox.core.stats.representative import measurable
from jurybox.core.tasks.task import ChosenBy
from jurybox.features.elections.marks import OutcomeMark
from jurybox.features.elections.store import elections
from jurybox.features.panels.judges.store import latest_change, roster_of
from jurybox.features.panels.observations import log_page, sampling, store
from jurybox.features.panels.observations.answers import people_of
from jurybox.features.panels.observations.following import follow_page
from jurybox.features.panels.observations.reducing import LoggedElection, decode_annotations
from jurybox.features.panels.observations.store import COUNTED, Cursor, observations
from jurybox.features.panels.tasks.store import task_of
from jurybox.infra.storage.bulk import in_parts, prefer_indexes, rows_among
from jurybox.infra.storage.database import Database

T = TypeVar("T")

_PAGE = 10_000
_COMPARED_ITEMS = 10_000
_IMPORT_POLL_SECONDS = 0.2
_ROW = observations.c
_RECORD_COLUMNS = (
    _ROW.packed,
    _ROW.time,
    _ROW.truth,
    _ROW.true_grade,
    _ROW.first_sequence,
    _ROW.truth_elsewhere,
    _ROW.is_latest,
    _ROW.annotations,
    _ROW.selected,
    _ROW.chosen_by,
    _ROW.system,
    _ROW.criterion,
    _ROW.escalated,
)


class LabelledPlace(NamedTuple):
    """Where an election and its outcome are in the log."""

    election: int
    outcome: int
    fair: bool
    weight: float


class ImportUnderWay(Exception):
    """The panel has no whole record to read until its import has ended."""


class Window(NamedTuple):
    """Which of a panel's items to read: its latest, and those that have its latest outcomes. None is no limit."""

    elections: int | None = None
    outcomes: int | None = None
    baseline: tuple[float, int] | None = None
    """A time and a number. The window also holds that many of the latest items that were asked by that time."""
    unlabelled: int = 0
    """The window also holds this many of the latest items that have no outcome."""


WHOLE = Window()


def labelled(latest: int | None = None) -> Window:
    """Return the window of the items with the `latest` outcomes, or all, and those that a random sample skipped."""
    return Window(elections=0, outcomes=latest)


def for_fitting(latest: int | None = None) -> Window:
    """Return the window of the `latest` outcomes, with enough unlabelled items to show whether those are typical."""
    return Window(elections=0, outcomes=latest, unlabelled=_COMPARED_ITEMS)


async def read_current(
    database: Database, panel: str, query: Callable[[Connection, Cursor], T], *, waits: bool = True
) -> T:
    """Catch the observations up, then run a query on them as they stand at one moment, with no import half seen."""

    def if_whole(connection: Connection) -> list[T]:
        """Return the query's result in a list, or an empty list where the observations are not complete."""
        cursor = store.cursor_of(connection, panel)
        through = max(cursor.through, latest_change(connection, panel))  # The query sees those changes too.
        return [query(connection, cursor._replace(through=through))] if cursor.is_whole else []

    while True:
        progress = await follow_page(database, panel)
        if progress.is_at_end and progress.is_importing:
            if not waits:
                raise ImportUnderWay
            await asyncio.sleep(_IMPORT_POLL_SECONDS)
        elif progress.is_at_end and (found := await database.read_snapshot(if_whole)):
            return found[0]


async def load_record(
    database: Database, panel: str, window: Window = WHOLE, *, waits: bool = True
) -> tuple[PanelRecord, Cursor]:
    """Load a window of the panel's up-to-date record. Also return the cursor, which holds the whole panel's totals."""
    return await read_current(
        database, panel, lambda connection, at: (record_in(connection, panel, window), at), waits=waits
    )


def record_in(connection: Connection, panel: str, window: Window) -> PanelRecord:
    """Build a window of the panel's record from its observations as they stand, in the order of the log."""
    return RecordReader.of(connection, panel).window(connection, window)


class RecordReader(NamedTuple):
    """Builds parts of a panel's record. It holds what they all need to know of the whole panel, and can be pickled."""

    panel: str
    roster: Roster
    draws: list[Draw]
    taught: Collection[int]
    skipped: Collection[int]
    by_task: ChosenBy | None
    complete: set[Stratum]
    items: int
    people: dict[str, str]
    """The name under which each annotator appears, by their `Person.identity`."""

    @classmethod
    def of(cls, connection: Connection, panel: str) -> "RecordReader":
        """Read a panel's roster, samples and annotators, its task's `chosen_by`, and how completely it is labelled."""
        prefer_indexes(connection)
        samples, task = sampling.samples_of(connection, panel), task_of(connection, panel)
        by_task = task.chosen_by if task else None
        of_samples = sampling.draws_in(samples), sampling.taught_in(samples), _skipped(samples)
        strata = _complete_strata(connection, panel, by_task)
        return cls(panel, roster_of(connection, panel), *of_samples, by_task, *strata, people_of(connection, panel))

    def window(self, connection: Connection, window: Window) -> PanelRecord:
        """Build the record of the items in a window."""
        return self._build(_rows(connection, _RECORD_COLUMNS, self.panel, window, self.skipped))

    def page(self, connection: Connection, after: int, most: int) -> PanelRecord:
        """Build the record of the first `most` items after a log position."""
        prefer_indexes(connection)
        query = select(_ROW.sequence, *_RECORD_COLUMNS).where(_ROW.panel == self.panel, _ROW.state == COUNTED)
        return self._build(connection.execute(query.where(_ROW.sequence > after).order_by(_ROW.sequence).limit(most)))

    def _by_name(self, annotations: bytes) -> Annotations:
        """Decode a row's annotations into each person's answer, by the name under which they appear."""
        return {self.people.get(each.person, each.by): each.truth for each in decode_annotations(annotations)}

    def _build(self, rows: Iterable[Any]) -> PanelRecord:
        """Build a record from rows that hold a log position and the `_RECORD_COLUMNS`."""

        @cache
        def labelling(
            selected: bool, chosen_by: Any, system: str, criterion: str, escalated: bool
        ) -> tuple[Basis, bool, bool]:
            """Return the `chosen_by`, `complete` and `escalated` of a row of the record."""
            mark = OutcomeMark(selected, chosen_by)
            is_complete = (system, criterion) in self.complete or (mark.is_complete and self.by_task is None)
            return mark.basis(None if escalated else self.by_task), is_complete, escalated

        record = build_record(
            RecordRow(
                decode_observation(packed),
                at,
                time,
                truth,
                grade,
                selected or at in self.taught,
                first,
                name and name.decode(),
                last,
                *labelling(selected, *rest),
                self._by_name(annotations) if annotations else NO_ANNOTATIONS,
            )
            for at, packed, time, truth, grade, first, name, last, annotations, selected, *rest in rows
        )
        return self.roster.apply(record.with_draws(self.draws, self.items - len(record)))


def items_in(connection: Connection, record: PanelRecord) -> dict[int, AnsweredItem]:
    """Return the item of each election of a record, by its key."""
    rows = rows_among(connection, select(_ROW.sequence, _ROW.packed), _ROW.sequence, record.elections.key.tolist())
    items, responded = {}, []
    for key, packed in rows:
        observation = decode_observation(packed)
        items[key] = observation.item
        responded.append(observation.has_response)
    return dict(zip(items, answered_items(list(items.values()), responded), strict=True))


def has_seated(connection: Connection, panel: str, voters: set[str]) -> bool:
    """Tell whether any election on the panel's record has a seat for one of these voters."""
    prefer_indexes(connection)
    rows = _rows(connection, [_ROW.packed], panel, WHOLE)
    return any(not voters.isdisjoint(decode_observation(packed).voters) for _, packed in rows)


def labelled_after(connection: Connection, panel: str, sequence: int, most: int) -> Indices:
    """Return the keys of the elections whose outcomes were logged after a log position, up to the latest `most`."""
    query = select(_ROW.sequence).where(_ROW.panel == panel, _ROW.outcome > sequence).order_by(_ROW.outcome.desc())
    return np.fromiter(connection.scalars(query.limit(most)), np.int64)


def statuses_of(connection: Connection, record: PanelRecord) -> Counter[str]:
    """Count the record's elections by the status with which they ended."""
    statuses: Counter[str] = Counter()
    for part in in_parts(record.elections.key.tolist()):
        query = select(elections.c.status, func.count()).where(elections.c.sequence.in_(part))
        statuses.update(dict(connection.execute(query.group_by(elections.c.status)).all()))
    return statuses


def labelled_places(connection: Connection, panel: str, latest: int | None) -> list[LabelledPlace]:
    """Return the log positions, fairness and weight of the panel's `latest` labelled elections, oldest first."""
    record = measurable(record_in(connection, panel, for_fitting(latest)))
    answered = _rows(connection, [_ROW.outcome, _ROW.is_conflict], panel, labelled(latest))
    outcomes = {at: outcome for at, outcome, is_conflict in answered if not is_conflict}
    columns = zip(
        record.elections.key.tolist(), record.elections.fair.tolist(), record.elections.weight.tolist(), strict=True
    )
    return [LabelledPlace(at, outcomes[at], fair, weight) for at, fair, weight in columns if at in outcomes]


def cases_at(connection: Connection, places: Sequence[LabelledPlace]) -> Iterator[Case]:
    """Yield these labelled elections with their whole ballots, which only the log has. Erased ones are left out."""
    for start in range(0, len(places), 100):
        page = places[start : start + 100]
        wanted = [at for place in page for at in (place.election, place.outcome)]
        found = {each.sequence: each for each in log_page.records_at(connection, wanted)}
        for election, outcome, fair, weight in page:
            if election in found and outcome in found:
                yield LoggedElection(found[election]).with_outcome(found[outcome])._replace(fair=fair, weight=weight)


def _complete_strata(connection: Connection, panel: str, by_task: ChosenBy | None) -> tuple[set[Stratum], int]:
    """Return the strata of the whole panel in which nearly every item has an outcome, and its number of items."""
    kinds = _ROW.system, _ROW.criterion, _ROW.selected, _ROW.chosen_by
    query = select(*kinds, func.count(), func.count(_ROW.outcome)).where(_ROW.panel == panel, _ROW.state == COUNTED)
    counts, total = LabelledCounts(), 0
    for system, criterion, selected, chosen_by, items, with_outcome in connection.execute(query.group_by(*kinds)):
        stratum, is_counted = (
            Stratum(system, criterion),
            OutcomeMark(selected, chosen_by).counts_towards_complete(by_task),
        )
        counts.add(stratum, is_counted, with_outcome)
        counts.add(stratum, False, items - with_outcome)
        total += items
    return counts.complete_strata(), total


def _skipped(samples: Sequence[sampling.StoredSample]) -> set[int]:
    """Return the elections that a random sample has been answered past, but that have no outcome."""
    measures = (sample for sample in samples if sample.is_random)
    return {item.election for sample in measures for item in sample.reached if item.outcome is None}


def _rows(
    connection: Connection,
    columns: Sequence[ColumnElement[Any]],
    panel: str,
    window: Window,
    also: Collection[int] = (),
) -> Iterator[Any]:
    """Yield these columns of the window's observations, and of those at the positions `also`, in the log's order.

    Each row has its log position first.
    """
    query = select(_ROW.sequence, *columns).order_by(_ROW.sequence)
    is_counted = _ROW.panel == panel, _ROW.state == COUNTED
    if window.elections is None or (window == labelled() and not also):
        query = query.where(*is_counted, true() if window.elections is None else _ROW.outcome.is_not(None))
        last = 0
        while page := connection.execute(query.where(_ROW.sequence > last).limit(_PAGE)).all():
            yield from page
            last = page[-1][0]
        return
    keys = select(_ROW.sequence)
    latest = keys.where(*is_counted).order_by(_ROW.sequence.desc()).limit(window.elections)
    with_outcome = keys.where(_ROW.panel == panel, _ROW.outcome.is_not(None)).order_by(_ROW.outcome.desc())
    wanted = {*connection.scalars(latest), *connection.scalars(with_outcome.limit(window.outcomes)), *also}
    wanted.update(connection.scalars(latest.where(_ROW.outcome.is_(None)).limit(window.unlabelled)))
    if window.baseline:
        asked_by, most = window.baseline
        wanted.update(connection.scalars(latest.where(_ROW.time <= asked_by).limit(most)))
    for part in in_parts(sorted(wanted)):
        yield from connection.execute(query.where(_ROW.sequence.in_(part)))
