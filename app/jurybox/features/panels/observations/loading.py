"""Reading a panel's record from its observations. These run in a process of the compute pool."""

import asyncio
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from sqlalchemy import ColumnElement, Connection, func, select, true

from jurybox.core.record.arrays import Indices
from jurybox.core.record.building import RecordRow, build_record
from jurybox.core.record.cases import Case
from jurybox.core.record.fairness import assess
from jurybox.core.record.observation import decode_observation
from jurybox.core.record.panel_record import PanelRecord
from jurybox.features.elections.store import elections
from jurybox.features.panels.judges.store import latest_change, roster_of
from jurybox.features.panels.observations import log_page, sampling, store
from jurybox.features.panels.observations.following import follow_page
from jurybox.features.panels.observations.reducing import LoggedElection
from jurybox.features.panels.observations.store import COUNTED, Cursor, observations
from jurybox.infra.storage.bulk import in_parts, prefer_indexes
from jurybox.infra.storage.database import Database

T = TypeVar("T")

_PAGE = 10_000
_IMPORT_POLL_SECONDS = 0.2
_ROW = observations.c
_RECORD_COLUMNS = (
    _ROW.packed,
    _ROW.time,
    _ROW.truth,
    _ROW.true_grade,
    _ROW.selected,
    _ROW.first_sequence,
    _ROW.truth_elsewhere,
    _ROW.is_latest,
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


WHOLE = Window()


def labelled(latest: int | None = None) -> Window:
    """Return the window of the items with the `latest` outcomes, or all, and those that a random sample skipped."""
    return Window(elections=0, outcomes=latest)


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
    prefer_indexes(connection)
    samples = sampling.samples_of(connection, panel)
    taught, draws = sampling.taught_in(samples), sampling.draws_in(samples)
    rows = _rows(connection, _RECORD_COLUMNS, panel, window, _skipped(samples))
    record = build_record(
        RecordRow(
            decode_observation(packed),
            at,
            time,
            truth,
            grade,
            chosen or at in taught,
            first,
            name and name.decode(),
            last,
        )
        for at, packed, time, truth, grade, chosen, first, name, last in rows
    )
    return roster_of(connection, panel).apply(record.with_draws(draws) if draws else record)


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
    prefer_indexes(connection)
    rows = list(_rows(connection, [_ROW.outcome, _ROW.first_sequence, _ROW.selected], panel, labelled(latest)))
    keys, outcomes, firsts, flagged = np.array([tuple(row) for row in rows], np.int64).reshape(-1, 4).T
    samples = sampling.samples_of(connection, panel)
    selected = flagged.astype(bool) | np.isin(keys, list(sampling.taught_in(samples)))
    fair, weight, *_ = assess(keys, firsts, outcomes > 0, selected, sampling.draws_in(samples))
    return list(map(LabelledPlace, keys.tolist(), outcomes.tolist(), fair.tolist(), weight.tolist()))


def cases_at(connection: Connection, places: Sequence[LabelledPlace]) -> Iterator[Case]:
    """Yield these labelled elections with their whole ballots, which only the log has. Erased ones are left out."""
    for start in range(0, len(places), 100):
        page = places[start : start + 100]
        wanted = [at for place in page for at in (place.election, place.outcome)]
        found = {each.sequence: each for each in log_page.records_at(connection, wanted)}
        for election, outcome, fair, weight in page:
            if election in found and outcome in found:
                yield LoggedElection(found[election]).with_outcome(found[outcome])._replace(fair=fair, weight=weight)


def _skipped(samples: Sequence[sampling.StoredSample]) -> set[int]:
    """Return the elections that a random sample has been answered past, but that have no outcome."""
    measures = (sample for sample in samples if sample.drawn.purpose == "measure")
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
    if window.baseline:
        asked_by, most = window.baseline
        wanted.update(connection.scalars(latest.where(_ROW.time <= asked_by).limit(most)))
    for part in in_parts(sorted(wanted)):
        yield from connection.execute(query.where(_ROW.sequence.in_(part)))
