"""Bringing a panel's observations up to the end of the log, a page at a time. Any number of processes may at once."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select, update

from jurybox.core.record.items import Asking, versions_of
from jurybox.core.record.observation import FORMAT
from jurybox.features.elections.entries import ELECTION
from jurybox.features.panels.locks import lock_observations
from jurybox.features.panels.observations import log_page, store
from jurybox.features.panels.observations.log_page import Logged, LogPage
from jurybox.features.panels.observations.reducing import LoggedElection, read_outcome
from jurybox.features.panels.observations.store import (
    COUNTED,
    NO_OUTCOME_COLUMNS,
    SUPERSEDED,
    UNSETTLED,
    Cursor,
    observations,
)
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra.storage.bulk import insert_all, prefer_indexes, rows_among
from jurybox.infra.storage.database import Database

Row = dict[str, Any]

_ITEM = observations.c.item_key
_CHANGEABLE = ("own_outcome", "first_sequence", "state", "is_latest", *NO_OUTCOME_COLUMNS)
_ASKING = itemgetter(*("own_outcome" if name == "outcome" else name for name in Asking._fields))
_WITHOUT_VOTES = select(*(column for column in observations.columns if column.name != "packed"))


class FollowedPage(NamedTuple):
    """The state of a panel's observations after following one page of the log."""

    is_at_end: bool
    is_importing: bool
    was_overtaken: bool = False
    """True where another process wrote first, so that this process's page was thrown away."""


async def follow_page(database: Database, panel: str) -> FollowedPage:
    """Apply the next page of the audit log to a panel's observations.

    The slow work comes before the transaction, which stores it only if nothing has changed meanwhile.
    """
    change = await database.read_snapshot(_plan, panel)
    if change is None:
        await database.write(store.discard, panel)
        return FollowedPage(is_at_end=False, is_importing=False)
    is_stored = change.after == change.before or await database.write(_apply, change)
    return FollowedPage(change.is_at_end and is_stored, change.is_importing, was_overtaken=not is_stored)


@dataclass(frozen=True, slots=True)
class _Change:
    """The rows and the cursor to write for one page of the log, and the state from which they were worked out."""

    epoch: int
    before: Cursor
    after: Cursor
    added: list[Row]
    changed: list[Row]
    is_at_end: bool
    is_importing: bool


def _plan(connection: Connection, panel: str) -> _Change | None:
    """Work out how the next page of the log changes a panel's observations, without writing anything.

    Return None where the panel's rows were made by a release that reads elections differently.
    """
    prefer_indexes(connection)
    epoch, before = store.read_epoch(connection), store.cursor_of(connection, panel)
    if before.format != FORMAT:
        return None
    page = log_page.next_page(connection, panel, before.through or withdrawn_at(connection, panel))
    elections = {each.sequence: LoggedElection(each) for each in page.records if each.kind == ELECTION}
    added = {at: election.row(panel) for at, election in elections.items() if election.contents.on_record}
    labelled = _latest_outcomes(connection, page)
    unsettled = _unsettled_items(connection, panel)

    earlier = _items_of(connection, labelled.keys() - elections.keys())
    stored = rows_of_items(connection, {*earlier, *unsettled, *(row["item_key"] for row in added.values())})
    rows = {at: row.copy() for at, row in stored.items()} | added
    for at in labelled.keys() & rows.keys():
        rows[at]["own_outcome"] = labelled[at]
    _mark_counted(connection, rows, page.records, elections)

    is_at_end = page.is_last and len(unsettled) < log_page.PAGE_RECORDS
    (counted, with_outcome), (was_counted, was_with_outcome) = _totals(rows.values()), _totals(stored.values())
    after = before._replace(
        through=page.through,
        revision=before.revision + bool(rows),
        is_whole=is_at_end and not page.is_importing,
        elections=before.elections + counted - was_counted,
        labelled=before.labelled + with_outcome - was_with_outcome,
    )
    changed = [rows[at] for at, row in stored.items() if rows[at] != row]
    return _Change(epoch, before, after, list(added.values()), changed, is_at_end, page.is_importing)


def _latest_outcomes(connection: Connection, page: LogPage) -> dict[int, int | None]:
    """Map the log position of each election that the page labels to that of its latest outcome, or None
    if withdrawn.
    """
    outcomes = (each for each in page.records if each.kind != ELECTION)
    latest = {each.subject: None if read_outcome(each.payload).withdrawn else each.sequence for each in outcomes}
    places = {each.subject: each.sequence for each in page.records if each.kind == ELECTION}
    places |= log_page.places_of(connection, latest.keys() - places.keys())
    return {places[election]: outcome for election, outcome in latest.items() if election in places}


def _mark_counted(
    connection: Connection, rows: dict[int, Row], page: Sequence[Logged], elections: dict[int, LoggedElection]
) -> None:
    """Sort each item's rows into versions, mark the one that counts for each, and give it the version's outcome."""
    counted: dict[int, int | None] = {}
    for askings in askings_by_item(rows).values():
        if len(askings) == 1:  # Most items are asked once, and that election is then their only version.
            at = askings[0].sequence
            counted[at] = askings[0].outcome
            rows[at] |= {"first_sequence": at, "is_latest": True}
            continue
        for version in versions_of(askings):
            shared = {"first_sequence": version.first, "is_latest": version.is_latest, "state": SUPERSEDED}
            for asking in version.askings:
                rows[asking.sequence] |= shared
            if version.is_on_record:
                counted[version.counted.sequence] = version.outcome
    relabelled = {at: outcome for at, outcome in counted.items() if outcome and outcome != rows[at]["outcome"]}
    records = {each.sequence: each for each in page}
    unread = {*relabelled, *relabelled.values()} - records.keys()
    records |= {each.sequence: each for each in log_page.records_at(connection, unread)}
    for at, row in rows.items():
        if at in counted:
            row["state"] = COUNTED
        if at in relabelled and at in records and relabelled[at] in records:
            row |= (elections.get(at) or LoggedElection(records[at])).outcome_columns(records[relabelled[at]])
        elif not counted.get(at):
            row |= NO_OUTCOME_COLUMNS


def askings_by_item(rows: dict[int, Row]) -> defaultdict[str, list[Asking]]:
    """Return the askings that some rows of observations stand for, by the key of their item."""
    items: defaultdict[str, list[Asking]] = defaultdict(list)
    for row in rows.values():
        items[row["item_key"]].append(Asking._make(_ASKING(row)))
    return items


def _totals(rows: Iterable[Row]) -> tuple[int, int]:
    """Return how many of these rows count on the record, and how many of those have an outcome."""
    outcomes = [row["outcome"] for row in rows if row["state"] == COUNTED]
    return len(outcomes), len(outcomes) - outcomes.count(None)


def _unsettled_items(connection: Connection, panel: str) -> list[str]:
    """Return the keys of up to a page of the items whose rows must be worked out again after an erasure."""
    query = select(_ITEM).where(observations.c.panel == panel, observations.c.state == UNSETTLED)
    return list(connection.scalars(query.limit(log_page.PAGE_RECORDS)))


def _items_of(connection: Connection, sequences: Collection[int]) -> list[str]:
    """Return the item key of each observed election at these log positions."""
    return [item for (item,) in rows_among(connection, select(_ITEM), observations.c.sequence, sequences)]


def rows_of_items(connection: Connection, items: Collection[str]) -> dict[int, Row]:
    """Return the rows of all elections of these items, without their votes, by their places in the log."""
    return {row.sequence: row._asdict() for row in rows_among(connection, _WITHOUT_VOTES, _ITEM, items)}


def _apply(connection: Connection, change: _Change) -> bool:
    """Write a planned change and return True, unless an erasure or another process has come first."""
    panel, cursors = change.before.panel, store.observed_panels
    if store.read_epoch(connection, lock=True) != change.epoch:
        return False
    lock_observations(connection, panel)
    if store.cursor_of(connection, panel) != change.before:
        return False
    insert_all(connection, observations, change.added)
    if change.changed:
        values = [{"at": row["sequence"]} | {name: row[name] for name in _CHANGEABLE} for row in change.changed]
        connection.execute(update(observations).where(observations.c.sequence == bindparam("at")), values)
    if not connection.execute(update(cursors).where(cursors.c.panel == panel), change.after._asdict()).rowcount:
        insert_all(connection, cursors, [change.after._asdict()])
    return True
