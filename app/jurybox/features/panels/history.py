"""Reading a panel's history from the audit log. These are queries for `runtime.study`, linear in its length."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from msgspec import Raw, Struct
from msgspec.json import Decoder
from sqlalchemy import Connection, select

from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.jury.reading import record_of
from jurybox.core.jury.records import Observation
from jurybox.core.voting import Contest, InvalidInput, resolve_truth
from jurybox.features.elections.entries import NO_LIMITS, stored_contest
from jurybox.features.elections.store import elections, outcomes
from jurybox.features.panels.imports import store as imports
from jurybox.infra.storage import chain
from jurybox.infra.storage import records as log
from jurybox.infra.storage.tables import audit_head, audit_log


@dataclass(frozen=True, slots=True)
class Selection:
    """A panel, or the part of it that has one topic or was asked at or after a time."""

    panel: str
    topic: str | None = None
    since: datetime | None = None


class Case(NamedTuple):
    """An item as the panel's statistics count it: its latest election, with its latest outcome."""

    election_id: str
    contest: Contest
    truth: str | None
    """Spelt as this election's candidate. None too where an earlier election's outcome is no candidate of this one."""
    labelled_at: int | None
    """The outcome's place in the log."""

    @property
    def record(self) -> Observation:
        return record_of(self.contest, self.truth)

    @property
    def is_simulated(self) -> bool:
        return (self.contest.request.metadata or {}).get("simulated") is True


class _Place(NamedTuple):
    """Where an election is in the log."""

    sequence: int
    id: str
    size: int


class History:
    """A panel's record as it stood at one place in the log, `through`. Contents are read only when asked for."""

    def __init__(self, connection: Connection, panel: str) -> None:
        self._connection = connection
        self.through, unfinished = _horizon(connection, panel)
        hidden = {election for import_id in unfinished for election in imports.elections_of(connection, import_id)}
        items = _elections_by_item(connection, panel, self.through, hidden)
        told = _latest_outcomes(connection, panel, self.through)
        asked_at = self._times_asked([place for places in items if len(places) > 1 for place in places])
        self._outcomes: dict[_Place, int | None] = {}
        for places in items:
            dated = [(asked_at[place], place) for place in places if place in asked_at]
            latest = max(dated)[1] if dated else places[-1]
            self._outcomes[latest] = max((told[place.id] for place in places if place.id in told), default=None)

    def cases(self, topic: str | None = None, since: datetime | None = None) -> Iterator[Case]:
        """Every item that passes the filters, oldest first."""
        return self._read(sorted(self._outcomes), topic, since)

    def labelled_cases(self, latest: int | None = None) -> Iterator[Case]:
        """The items that have an outcome, or only the latest of them, oldest first."""
        places = sorted(place for place, outcome in self._outcomes.items() if outcome)
        return (case for case in self._read(places[-latest:] if latest else places) if case.truth is not None)

    def _read(
        self, places: Sequence[_Place], topic: str | None = None, since: datetime | None = None
    ) -> Iterator[Case]:
        for page in _pages(places):
            wanted = [sequence for place in page for sequence in (place.sequence, self._outcomes[place]) if sequence]
            found = self._unerased(wanted)
            for place in page:
                if election := found.get(place.sequence):
                    if topic is not None and _terms(election).topic != topic:
                        continue
                    if since is None or _time_asked(election) >= since:
                        yield _case(election, found.get(self._outcomes[place] or 0))

    def _times_asked(self, places: Sequence[_Place]) -> dict[_Place, datetime]:
        times: dict[_Place, datetime] = {}
        for page in _pages(places):
            found = self._unerased([place.sequence for place in page])
            times |= {place: _time_asked(found[place.sequence]) for place in page if place.sequence in found}
        return times

    def _unerased(self, sequences: Sequence[int]) -> dict[int, log.Record]:
        """A redaction may come between reading the index and reading the records."""
        return {record.sequence: record for record in chain.records_at(self._connection, sequences) if record.payload}


def _horizon(connection: Connection, panel: str) -> tuple[int, list[str]]:
    """The end of the log, and the imports that were unfinished there. One statement reads both at one moment."""
    job = imports.imports.c
    is_unfinished = (job.state == imports.ACCEPTED) & (job.panel == panel)
    query = select(audit_head.c.sequence, job.id).select_from(audit_head.outerjoin(imports.imports, is_unfinished))
    rows = connection.execute(query).all()
    return rows[0].sequence, [row.id for row in rows if row.id]


def _elections_by_item(connection: Connection, panel: str, through: int, hidden: set[str]) -> list[list[_Place]]:
    index = elections.c
    query = select(index.sequence, audit_log.c.subject, audit_log.c.size, index.item_digest)
    query = query.join(audit_log, audit_log.c.sequence == index.sequence)
    query = query.where(index.panel == panel, index.on_record, index.sequence <= through).order_by(index.sequence)
    items = defaultdict(list)
    for sequence, election_id, size, item in connection.execute(query):
        if election_id not in hidden:
            items[item or election_id].append(_Place(sequence, election_id, size))
    return list(items.values())


def _latest_outcomes(connection: Connection, panel: str, through: int) -> dict[str, int]:
    index = outcomes.c
    query = select(index.election_id, index.sequence).where(index.panel == panel, index.sequence <= through)
    return {row.election_id: row.sequence for row in connection.execute(query.order_by(index.sequence))}


def _pages(places: Iterable[_Place]) -> Iterator[list[_Place]]:
    page: list[_Place] = []
    size = 0
    for place in places:
        page.append(place)
        size += place.size
        if len(page) >= chain.PAGE_RECORDS or size >= chain.PAGE_BYTES:
            yield page
            page, size = [], 0
    if page:
        yield page


class _Terms(Struct):
    topic: str | None = None
    occurred_at: str | None = None


class _Filtered(Struct):
    request: _Terms


class _Counted(Struct):
    request: Raw
    unheard: Any = 0


_FILTERED, _COUNTED = Decoder(_Filtered), Decoder(_Counted)


def _terms(election: log.Record) -> _Terms:
    return _FILTERED.decode(election.raw_contents()).request


def _time_asked(election: log.Record) -> datetime:
    given = _terms(election).occurred_at
    return datetime.fromisoformat(given.upper()) if given else election.created_at


def _case(election: log.Record, outcome: log.Record | None) -> Case:
    stored = _COUNTED.decode(election.raw_contents())
    contest = stored_contest({"request": loads_stored(stored.request), "unheard": stored.unheard})
    if outcome is None:
        return Case(election.subject, contest, None, None)
    try:
        truth = resolve_truth(contest, outcome.contents()["truth"], NO_LIMITS)
    except InvalidInput:
        return Case(election.subject, contest, None, None)
    return Case(election.subject, contest, truth, outcome.sequence)
