"""Sorts the rows of observations into their items' versions, at a cost that does not grow with an item's history.

An item may have been asked thousands of times. Only a few of those elections can affect what happens next, and the
others are marked dormant and are not read again. A version that is off the record lies dormant too, until its content
is asked again or someone answers it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, select

from jurybox.core.record.content import digest
from jurybox.core.record.items import Asking, Version, versions_of
from jurybox.features.panels.observations.store import COUNTED, DORMANT, IS_ACTIVE, SUPERSEDED, UNSETTLED, observations
from jurybox.infra.storage.bulk import rows_among

Row = dict[str, Any]
Rows = dict[int, Row]
"""Rows of observations without their votes, by their places in the log."""

_ROW = observations.c
_ASKING = itemgetter(*(f"own_{name}" if name in ("outcome", "annotation") else name for name in Asking._fields))
_WITHOUT_VOTES = select(*(column for column in observations.columns if column.name != "packed"))


def rows_at(connection: Connection, places: Collection[int]) -> Rows:
    """Return the rows of the observed elections at these log positions."""
    return _by_place(rows_among(connection, _WITHOUT_VOTES, _ROW.sequence, places))


def all_rows(connection: Connection, items: Collection[str]) -> Rows:
    """Return the rows of every election of the items with these keys."""
    return _by_place(rows_among(connection, _WITHOUT_VOTES, _ROW.item_key, items))


def rows_in_play(connection: Connection, asked: Collection[tuple[str, str | None]], answered: Rows) -> Rows:
    """Return the stored rows that new elections and new answers can affect.

    `asked` has the item key and the content of each new election, and `answered` the rows that have a new answer.
    """
    items = {item for item, _ in asked} | {row["item_key"] for row in answered.values()}
    active = _by_place(rows_among(connection, _WITHOUT_VOTES.where(IS_ACTIVE), _ROW.item_key, items))
    known = {row["item_key"] for row in active.values()}
    firsts = rows_at(connection, {row["first_sequence"] for row in answered.values()} - active.keys())
    woken = {_version_key(item, content) for item, content in asked if item in known}
    woken |= {row["version_key"] for row in firsts.values() if row["version_key"]}
    return active | _by_place(rows_among(connection, _WITHOUT_VOTES, _ROW.version_key, woken)) | firsts | answered


def by_item(rows: Rows) -> defaultdict[str, list[Row]]:
    """Group rows by the key of their item."""
    items: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows.values():
        items[row["item_key"]].append(row)
    return items


def versions_in(rows: Iterable[Row], *new: Asking) -> list[Version]:
    """Return the versions of one item's rows. Unsettled rows and any `new` elections are sorted into them."""
    unsettled, settled = list(new), defaultdict[int, list[Asking]](list)
    for row in rows:
        (unsettled if row["state"] == UNSETTLED else settled[row["first_sequence"]]).append(Asking._make(_ASKING(row)))
    return versions_of(unsettled, settled.values())


def may_have_other_latest(rows: Collection[Row], versions: Iterable[Version]) -> bool:
    """Tell whether the latest of these versions is older than the item's latest was, so that a dormant one may be."""
    before = [(row["time"], row["sequence"]) for row in rows if row["state"] == COUNTED and row["is_latest"]]
    now = [(each.counted.time, each.counted.sequence) for each in versions if each.is_latest]
    return now < before


def mark_states(rows: Rows, item: str, versions: Collection[Version]) -> None:
    """Write into one item's rows which version each is of, and whether it is counted, superseded or dormant."""
    last = max(version.askings[-1].sequence for version in versions)
    for version in versions:
        needed, places = version.landmarks, [asking.sequence for asking in version.askings]
        is_active = version.is_on_record or last in places or version.begins in places
        key = None if is_active or version.is_removed else _version_key(item, version.content)
        for at in places:
            rows[at] |= {
                "first_sequence": version.first,
                "is_latest": version.is_latest,
                "state": SUPERSEDED if is_active and at in needed else DORMANT,
                "version_key": key if at in needed else None,
            }
        if version.is_on_record:
            rows[version.counted.sequence]["state"] = COUNTED


def _version_key(item: str, content: str | None) -> str:
    """Return the key by which a dormant version is found, given its item's key and its content."""
    return digest(f"{item} {content}")


def _by_place(found: Iterable[Any]) -> Rows:
    """Convert a query's rows to dicts, by their places in the log."""
    return {row.sequence: row._asdict() for row in found}
