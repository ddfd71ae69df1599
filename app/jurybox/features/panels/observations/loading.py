"""Reading a panel's record from its observations. These run in a process of the compute pool."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar, TypeVarTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, Select, func, select

from jurybox.core.record import packing
from jurybox.core.record.arrays import Indices
from jurybox.core.record.building import RecordRow, build_record
from jurybox.core.record.cases import Case
from jurybox.core.record.panel_record import PanelRecord
from jurybox.features.elections.store import elections
from jurybox.features.panels.observations import log_page, store
from jurybox.features.panels.observations.following import follow_page
from jurybox.features.panels.observations.reducing import LoggedElection
from jurybox.features.panels.observations.store import COUNTED, Cursor, observations
from jurybox.infra.storage.bulk import in_parts
from jurybox.infra.storage.database import Database

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

_PAGE = 10_000
_IMPORT_POLL_SECONDS = 0.2
_ROW = observations.c


class Window(NamedTuple):
    """Which of a panel's items to read: its latest, and those that have its latest outcomes. None is no limit."""

    elections: int | None = None
    outcomes: int | None = None


WHOLE = Window()


def labelled(latest: int | None = None) -> Window:
    """Only items that have an outcome."""
    return Window(elections=0, outcomes=latest)


async def read_current(database: Database, panel: str, query: Callable[[Connection, Cursor], T]) -> T:
    """Catch the observations up, then run a query on them as they stand at one moment, with no import half seen."""

    def if_whole(connection: Connection) -> list[T]:
        cursor = store.cursor_of(connection, panel)
        return [query(connection, cursor)] if cursor.is_whole else []

    while True:
        progress = await follow_page(database, panel)
        if progress.is_at_end and progress.is_importing:
            await asyncio.sleep(_IMPORT_POLL_SECONDS)
        elif progress.is_at_end and (found := await database.read_snapshot(if_whole)):
            return found[0]


async def load_record(database: Database, panel: str, window: Window = WHOLE) -> tuple[PanelRecord, Cursor]:
    """The panel's record, and how it stood as a whole."""
    return await read_current(database, panel, lambda connection, at: (record_in(connection, panel, window), at))


def record_in(connection: Connection, panel: str, window: Window) -> PanelRecord:
    """The record as it has been observed so far, in the order of the log."""
    query = select(_ROW.packed, _ROW.sequence, _ROW.time, _ROW.truth, _ROW.true_grade)
    return build_record(
        RecordRow(packing.decode(packed), sequence, time, truth, true_grade)
        for page in _pages(connection, query, panel, window)
        for packed, sequence, time, truth, true_grade in connection.execute(page).all()
    )


def labelled_after(connection: Connection, panel: str, sequence: int, most: int) -> Indices:
    """The keys of the elections whose outcomes were logged after this place; of the latest `most`."""
    query = select(_ROW.sequence).where(_ROW.panel == panel, _ROW.outcome > sequence).order_by(_ROW.outcome.desc())
    return np.fromiter(connection.scalars(query.limit(most)), np.int64)


def statuses_of(connection: Connection, record: PanelRecord) -> Counter[str]:
    """How many of the record's elections ended with each status."""
    statuses: Counter[str] = Counter()
    for part in in_parts(record.elections.key.tolist()):
        query = select(elections.c.status, func.count()).where(elections.c.sequence.in_(part))
        statuses.update(dict(connection.execute(query.group_by(elections.c.status)).all()))
    return statuses


def labelled_places(connection: Connection, panel: str, latest: int | None) -> list[tuple[int, int]]:
    """Where each labelled election, and its outcome, is in the log."""
    pages = _pages(connection, select(_ROW.sequence, _ROW.outcome), panel, labelled(latest))
    return [(election, outcome) for page in pages for election, outcome in connection.execute(page)]


def cases_at(connection: Connection, places: list[tuple[int, int]]) -> Iterator[Case]:
    """Those elections with their whole ballots, which only the log has. One that was erased meanwhile is left out."""
    for start in range(0, len(places), 100):
        page = places[start : start + 100]
        found = {each.sequence: each for each in log_page.records_at(connection, [at for pair in page for at in pair])}
        for election, outcome in page:
            if election in found and outcome in found:
                yield LoggedElection(found[election]).with_outcome(found[outcome])


def _pages(connection: Connection, query: "Select[*Ts]", panel: str, window: Window) -> "Iterator[Select[*Ts]]":
    """The query, narrowed to one part of the window after another. Every part is found by its primary key."""
    keys = _latest(connection, _ROW.sequence, window.elections, _ROW.panel == panel, _ROW.state == COUNTED)
    if window.elections is None:
        for start in range(0, len(keys), _PAGE):
            is_within = _ROW.sequence.between(int(keys[start]), int(keys[start : start + _PAGE][-1]))
            yield query.where(is_within, _ROW.panel == panel, _ROW.state == COUNTED).order_by(_ROW.sequence)
        return
    with_outcomes = _latest(connection, _ROW.outcome, window.outcomes, _ROW.panel == panel, _ROW.outcome.is_not(None))
    for part in in_parts(np.union1d(keys, with_outcomes).tolist()):
        yield query.where(_ROW.sequence.in_(part)).order_by(_ROW.sequence)


def _latest(
    connection: Connection, order: ColumnElement[int], most: int | None, *where: ColumnElement[bool]
) -> Indices:
    query = select(_ROW.sequence).where(*where).order_by(order.desc()).limit(most)
    return np.sort(np.array(connection.scalars(query).all(), dtype=np.int64))
