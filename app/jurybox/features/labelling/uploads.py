"""From a sheet of outcomes to audit entries. Nothing is stored here, and it can run in any process."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from sqlalchemy import Connection, select

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import read_grade
from jurybox.core.formats.lines import error_on_line, move_to_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.outcomes import OutcomeRow, read_outcomes
from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.voting import Limits
from jurybox.features.elections import store
from jurybox.features.elections.entries import outcome_of_stored
from jurybox.features.elections.replies import labels_of
from jurybox.features.labelling.items import records_in_order
from jurybox.features.labelling.samples import answers_entry
from jurybox.features.labelling.schemas import Recorded
from jurybox.features.panels.observations import loading, log_page, sampling
from jurybox.features.panels.observations.reducing import Told, read_told
from jurybox.features.panels.observations.sampling import StoredSample
from jurybox.features.panels.observations.store import COUNTED, observations
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra import clock
from jurybox.infra.storage.bulk import prefer_indexes, rows_among
from jurybox.infra.storage.database import Database
from jurybox.infra.storage.records import Entry, LogRecord

MOST_ROWS = 50_000
"""They are stored in one transaction, which every other write waits for."""


class Upload(NamedTuple):
    panel: str
    data: bytes
    encoding: str | None = None
    selected: bool = False


class Prepared(NamedTuple):
    entries: list[Entry]
    sources: list[int]
    """The records that the entries were made from."""
    counts: Recorded


async def prepare(database: Database, upload: Upload, limits: Limits) -> Prepared:
    """InvalidInput names a faulty line."""
    notes = Notes()
    rows = list(islice(read_outcomes(upload.data, ReadOptions.of(encoding=upload.encoding), notes), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise error_on_line(rows[-1].line, f"The limit is {MOST_ROWS:,} outcomes a file. Send it in parts.")
    return await loading.read_current(database, upload.panel, lambda at, _: _prepare(at, upload, rows, notes, limits))


def _prepare(connection: Connection, upload: Upload, rows: list[OutcomeRow], notes: Notes, limits: Limits) -> Prepared:
    prefer_indexes(connection)
    finder = _Finder(connection, upload.panel, rows)
    places = [finder.place_of(row) for row in rows]
    states, samples = sampling.item_states(connection, places), sampling.samples_of(connection, upload.panel)
    items = [states[place].election if place in states else place for place in places]
    standing, taught = _standing(connection, places, states), sampling.taught_in(samples)
    entries: list[Entry] = []
    first: dict[int, tuple[OutcomeRow, str]] = {}
    for row, item, election in zip(rows, items, records_in_order(connection, places), strict=True):
        finder.check_item(row, election)
        earlier = standing.get(election.sequence)
        selected = upload.selected or item in taught or bool(earlier and earlier.selected)
        entry = _entry(election, row, limits, selected)
        truth = loads_stored(entry.payload)["truth"]
        first_row, first_truth = first.setdefault(item, (row, truth))
        if truth != first_truth:
            raise error_on_line(
                row.line, f"Line {first_row.line} gives this item another outcome, {quote(first_row.gold)}."
            )
        if row is first_row and (earlier is None or earlier.truth != truth):
            entries.append(entry)
    counts = Recorded(recorded=len(entries), unchanged=len(rows) - len(entries), warnings=notes.warnings)
    if not upload.selected and (sample := _sample_answered(samples, set(items))):
        answered = [at for at, state in sample.items.items() if state.election in first and at not in sample.answered]
        if answered:
            return Prepared([*entries, answers_entry(sample, answered)], [*places, sample.record.sequence], counts)
    return Prepared(entries, places, counts)


def _entry(election: LogRecord, row: OutcomeRow, limits: Limits, selected: bool) -> Entry:
    grade = read_grade(row.gold) if labels_of(election).scale else None
    try:
        gold = row.gold if grade is None else grade
        return outcome_of_stored(election.subject, election.raw_contents(), gold, limits, selected)
    except InvalidInput as error:
        # A cell may span lines, so a spreadsheet's row is easier to find by its item.
        whose = f" The item is {quote(row.item)}." if row.item else ""
        raise move_to_line(InvalidInput.at(["gold"], error.faults[0].msg + whose), row.line) from None


def _standing(connection: Connection, places: list[int], states: dict[int, sampling.ItemState]) -> dict[int, Told]:
    """The outcome that each election's item has now. One that is off the record has only its own."""
    outcomes = {place: state.outcome for place, state in states.items() if state.outcome}
    told = {each.sequence: read_told(each.payload) for each in log_page.records_at(connection, set(outcomes.values()))}
    others = {each.subject: each.sequence for each in records_in_order(connection, sorted(set(places) - states.keys()))}
    own = store.standing_outcomes(connection, others)
    return {place: told[outcome] for place, outcome in outcomes.items()} | {
        others[election]: read_told(outcome.raw_contents()) for election, outcome in own.items()
    }


def _sample_answered(samples: Sequence[StoredSample], items: set[int]) -> StoredSample | None:
    """The `measure` sample whose sheet this is: it holds every item. Of several, the one that lists them earliest."""
    depths = {}
    for number, sample in enumerate(samples):
        found = [depth for depth, item in enumerate(sample.items.values()) if item.election in items]
        if sample.drawn.purpose == "measure" and len(found) == len(items) > 0:
            depths[number] = found[-1], -number
    return samples[min(depths, key=depths.__getitem__)] if depths else None


class _Finder:
    """Finds the election that a row means."""

    def __init__(self, connection: Connection, panel: str, rows: Sequence[OutcomeRow]) -> None:
        self._panel = panel
        index = store.elections.c
        places = log_page.places_of(
            connection, {row.election for row in rows if row.election and clock.is_id(row.election)}
        )
        ours = select(index.sequence).where(index.panel == panel, index.sequence > withdrawn_at(connection, panel))
        held = {at for (at,) in rows_among(connection, ours, index.sequence, places.values())}
        self._by_id = {election: place for election, place in places.items() if place in held}
        self._by_item: defaultdict[str, dict[str | None, int]] = defaultdict(dict)
        counted = select(index.item_digest, index.criterion_digest, index.sequence).where(index.panel == panel)
        counted = counted.join(observations, observations.c.sequence == index.sequence).where(
            observations.c.state == COUNTED
        )
        digests = {digest for row in rows for digest in _digests(row.item)}
        for item, criterion, place in rows_among(connection, counted, index.item_digest, digests):
            self._by_item[item][criterion] = place

    def place_of(self, row: OutcomeRow) -> int:
        """A row that has both goes by its `election`, which a spreadsheet does not take for a number or a date."""
        if row.election:
            if row.election not in self._by_id:
                raise error_on_line(row.line, f"The panel {self._panel!r} has no election {quote(row.election)}.")
            return self._by_id[row.election]
        criteria = self._criteria_of(row.item)
        if not criteria:
            raise error_on_line(row.line, f"The panel {self._panel!r} has no item {quote(row.item)}.")
        if row.criterion is None:
            if None not in criteria and len(criteria) > 1:
                message = f"The item {quote(row.item)} was judged on {len(criteria)} criteria. Give its 'criterion'."
                raise error_on_line(row.line, message)
            return criteria.get(None) or next(iter(criteria.values()))
        for digest in _digests(row.criterion):
            if digest in criteria:
                return criteria[digest]
        raise error_on_line(row.line, f"The item {quote(row.item)} was not judged on {quote(row.criterion)}.")

    def check_item(self, row: OutcomeRow, election: LogRecord) -> None:
        """Refuse a row whose election is about one of the panel's items, and whose `item` is another."""
        if row.election and self._criteria_of(row.item):
            item = labels_of(election).item
            if set(_digests(item)).isdisjoint(_digests(row.item)):
                message = (
                    f"The election is not about the item {quote(row.item)}. Correct or empty one of the two cells."
                )
                raise error_on_line(row.line, message)

    def _criteria_of(self, item: str | None) -> dict[str | None, int]:
        return next((self._by_item[digest] for digest in _digests(item) if digest in self._by_item), {})


def _digests(cell: str | None) -> Iterator[str]:
    """Of the name as it is written, and then as it was before a spreadsheet escaped it or decomposed its accents."""
    if cell is not None:
        plain = cell.removeprefix("'").strip()
        yield from map(store.item_digest, dict.fromkeys([cell, plain, unicodedata.normalize("NFC", plain)]))
