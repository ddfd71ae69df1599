"""Brings a panel's observations up to the end of the log, a page at a time. Any number of processes may at once."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select, update

from jurybox.core.record.observation import FORMAT
from jurybox.features.elections.annotations import ANNOTATION, OUTCOME, LoggedAnswer
from jurybox.features.elections.answers import ItemAnswers
from jurybox.features.elections.entries import ELECTION
from jurybox.features.panels.locks import lock_observations
from jurybox.features.panels.observations import log_page, store, versions
from jurybox.features.panels.observations.log_page import LogPage
from jurybox.features.panels.observations.reducing import LoggedElection, read_outcome
from jurybox.features.panels.observations.store import COUNTED, NO_OUTCOME_COLUMNS, UNSETTLED, Cursor, observations
from jurybox.features.panels.observations.versions import Row, Rows
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra.storage.bulk import insert_all, prefer_indexes
from jurybox.infra.storage.database import Database

_OWN_ANSWERS = "own_outcome", "own_annotation"
_CHANGEABLE = (*_OWN_ANSWERS, "first_sequence", "state", "is_latest", "version_key", *NO_OUTCOME_COLUMNS)
_UNSETTLED_ITEMS = (
    select(observations.c.item_key)
    .where(observations.c.panel == bindparam("panel"), observations.c.state == UNSETTLED)
    .limit(bindparam("most"))
)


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


def follow_to_end(connection: Connection, panel: str) -> int:
    """Bring a panel's observations up to the end of the log within the caller's transaction, and return that end.

    The observations stay locked until the commit. Take the chain's lock only after this.
    """
    store.read_epoch(connection, lock=True)
    lock_observations(connection, panel)
    while True:
        if (change := _plan(connection, panel)) is None:
            store.discard(connection, panel)
            continue
        if change.after != change.before:
            _write(connection, change)
        if change.is_at_end:
            return change.end_of_log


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
    end_of_log: int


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
    own_answers = _own_answers(connection, page)
    unsettled = _unsettled_items(connection, panel)

    answered = versions.rows_at(connection, own_answers.keys() - elections.keys())
    asked = {(row["item_key"], row["content"]) for row in added.values()} | {(item, None) for item in unsettled}
    stored = versions.rows_in_play(connection, asked, answered)
    rows = {at: row.copy() for at, row in stored.items()} | added
    for at in own_answers.keys() & rows.keys():
        rows[at] |= own_answers[at]
    counted, uncertain = _sort_into_versions(rows)
    if again := uncertain | {row["item_key"] for at, row in answered.items() if _lost_an_answer(row, rows[at])}:
        stored = versions.all_rows(connection, again) | stored
        whole = {at: row | {"state": UNSETTLED} for at, row in (stored | rows).items() if row["item_key"] in again}
        counted = {at: each for at, each in counted.items() if at not in whole} | _sort_into_versions(whole)[0]
        rows |= whole
    changed_items = {rows[at]["item_key"] for at in own_answers.keys() & rows.keys()}
    _fill_in_answers(connection, rows, counted, changed_items, page, elections)

    is_at_end = page.is_last and len(unsettled) < log_page.PAGE_RECORDS
    (items, with_outcome), (was_items, was_with_outcome) = _totals(rows.values()), _totals(stored.values())
    after = before._replace(
        through=page.through,
        revision=before.revision + bool(rows),
        is_whole=is_at_end and not page.is_importing,
        elections=before.elections + items - was_items,
        labelled=before.labelled + with_outcome - was_with_outcome,
    )
    changed = [rows[at] for at, row in stored.items() if rows[at] != row]
    return _Change(
        epoch, before, after, [rows[at] for at in added], changed, is_at_end, page.is_importing, page.end_of_log
    )


def _own_answers(connection: Connection, page: LogPage) -> dict[int, dict[str, int | None]]:
    """Return the new `own_outcome` or `own_annotation` of each election that the page answers, by its log position."""
    columns: defaultdict[str, dict[str, int | None]] = defaultdict(dict)
    for each in page.records:
        if each.kind == OUTCOME:
            columns[each.subject]["own_outcome"] = None if read_outcome(each.payload).withdrawn else each.sequence
    annotated = {each.subject for each in page.records if each.kind == ANNOTATION}
    for election, logged in _annotations_of(connection, annotated, page.through).items():
        standing = [each.sequence for each in ItemAnswers(None, logged).annotations]
        columns[election]["own_annotation"] = max(standing, default=None)
    places = {each.subject: each.sequence for each in page.records if each.kind == ELECTION}
    places |= log_page.places_of(connection, columns.keys() - places.keys())
    return {places[election]: own for election, own in columns.items() if election in places}


def _lost_an_answer(before: Row, after: Row) -> bool:
    """Tell whether a row's outcome or last annotation was withdrawn, so that a dormant row's may count again."""
    return any(before[name] and not after[name] for name in _OWN_ANSWERS)


def _annotations_of(connection: Connection, ids: Collection[str], through: int) -> dict[str, list[LoggedAnswer]]:
    """Return each of these elections' annotations and their withdrawals, oldest first, up to a log position."""
    found: dict[str, list[LoggedAnswer]] = {election: [] for election in ids}
    for each in log_page.answers_about(connection, ids):
        if each.kind == ANNOTATION and each.sequence <= through:
            found[each.election].append(each)
    return found


class _Answered(NamedTuple):
    """The log positions of a version's outcome, and of its elections that have annotations."""

    outcome: int | None
    annotated: list[int]


def _sort_into_versions(rows: Rows) -> tuple[dict[int, _Answered], set[str]]:
    """Mark each row's version and state, and return the answers to each counted row's version, by that row's place.

    Also return the keys of the items whose latest version cannot be told without their dormant rows.
    """
    counted, uncertain = {}, set()
    for item, its_rows in versions.by_item(rows).items():
        if len(its_rows) == 1:  # Most items are asked once, and that election is then their only version.
            row, at = its_rows[0], its_rows[0]["sequence"]
            row |= {"first_sequence": at, "is_latest": True, "state": COUNTED, "version_key": None}
            counted[at] = _Answered(row["own_outcome"], [at] if row["own_annotation"] else [])
            continue
        its_versions = versions.versions_in(its_rows)
        if versions.may_have_other_latest(its_rows, its_versions):
            uncertain.add(item)
        versions.mark_states(rows, item, its_versions)
        for version in its_versions:
            if version.is_on_record:
                annotated = [asking.sequence for asking in version.askings if asking.annotation]
                counted[version.counted.sequence] = _Answered(version.outcome, annotated)
    return counted, uncertain


def _fill_in_answers(
    connection: Connection,
    rows: Rows,
    counted: dict[int, _Answered],
    changed_items: Collection[str],
    page: LogPage,
    elections: dict[int, LoggedElection],
) -> None:
    """Give each counted row its version's outcome and annotations, and clear those of every other row.

    `changed_items` are the keys of the items that the page answers.
    """

    def is_stale(row: Row, answered: _Answered) -> bool:
        """Tell whether a counted row's answers must be read from the log."""
        if answered.annotated:
            return row["annotations"] is None or row["item_key"] in changed_items
        return row["outcome"] != answered.outcome or row["annotations"] is not None

    stale = {at: answered for at, answered in counted.items() if any(answered) and is_stale(rows[at], answered)}
    records = {each.sequence: each for each in page.records}
    unread = {*stale, *(answered.outcome for answered in stale.values() if answered.outcome)} - records.keys()
    records |= {each.sequence: each for each in log_page.records_at(connection, unread)}
    ids = log_page.ids_at(connection, {at for answered in stale.values() for at in answered.annotated})
    annotations = _annotations_of(connection, ids.values(), page.through)
    for at, row in rows.items():
        if at in stale and at in records:
            election, outcome = elections.get(at) or LoggedElection(records[at]), records.get(stale[at].outcome or 0)
            if logged := [each for place in stale[at].annotated for each in annotations[ids[place]]]:
                row |= election.annotated_columns(outcome, sorted(logged, key=lambda each: each.sequence))
            elif outcome:
                row |= election.outcome_columns(outcome)
        elif not any(counted.get(at, ())):
            row |= NO_OUTCOME_COLUMNS


def _totals(rows: Iterable[Row]) -> tuple[int, int]:
    """Return how many of these rows count on the record, and how many of those have an outcome and are no conflict."""
    labelled = [row["outcome"] is not None and not row["is_conflict"] for row in rows if row["state"] == COUNTED]
    return len(labelled), sum(labelled)


def _unsettled_items(connection: Connection, panel: str) -> list[str]:
    """Return the keys of up to a page of the items whose rows must be worked out again after an erasure."""
    return list(connection.scalars(_UNSETTLED_ITEMS, {"panel": panel, "most": log_page.PAGE_RECORDS}))


def _apply(connection: Connection, change: _Change) -> bool:
    """Write a planned change and return True, unless an erasure or another process has come first."""
    panel = change.before.panel
    if store.read_epoch(connection, lock=True) != change.epoch:
        return False
    lock_observations(connection, panel)
    if store.cursor_of(connection, panel) != change.before:
        return False
    _write(connection, change)
    return True


def _write(connection: Connection, change: _Change) -> None:
    """Write a planned change's rows and its cursor."""
    panel, cursors = change.before.panel, store.observed_panels
    insert_all(connection, observations, change.added)
    if change.changed:
        values = [{"at": row["sequence"]} | {name: row[name] for name in _CHANGEABLE} for row in change.changed]
        connection.execute(update(observations).where(observations.c.sequence == bindparam("at")), values)
    if not connection.execute(update(cursors).where(cursors.c.panel == panel), change.after._asdict()).rowcount:
        insert_all(connection, cursors, [change.after._asdict()])
