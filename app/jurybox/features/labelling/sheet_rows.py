"""Finds the election that each row of a sheet of outcomes is about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, select

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.outcomes import OutcomeRow
from jurybox.core.formats.spreadsheet_text import name_spellings, with_lost_zeros, zero_padded
from jurybox.core.record.content import text_mismatch
from jurybox.core.voting import Item
from jurybox.core.voting.names import fold
from jurybox.features.elections import store
from jurybox.features.elections.replies import header_of
from jurybox.features.labelling.latest import latest_items
from jurybox.features.panels.observations import log_page
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra import clock
from jurybox.infra.storage.bulk import rows_among
from jurybox.infra.storage.records import LogRecord

_PLURALS = {"criterion": "criteria", "system": "systems"}


class ElectionFinder:
    """Finds the elections that a sheet's rows name, by their ids or as the latest versions of their items."""

    def __init__(self, connection: Connection, panel: str, rows: Sequence[OutcomeRow], notes: Notes) -> None:
        self._panel, self._notes = panel, notes
        index = store.elections.c
        ids = {each.election for each in rows if each.election and clock.is_id(each.election)}
        places = log_page.places_of(connection, ids)
        ours = select(index.sequence).where(index.panel == panel, index.sequence > withdrawn_at(connection, panel))
        held = {at for (at,) in rows_among(connection, ours, index.sequence, places.values())}
        self._by_id = {election: place for election, place in places.items() if place in held}
        self._by_item: defaultdict[str, dict[int, Item]] = defaultdict(dict)
        self._by_name: defaultdict[tuple[str, str, str], set[int]] = defaultdict(set)
        """The places of the items by their id, a field of `_PLURALS`, and its case-folded value."""
        self._item_ids: set[str] = set()
        self._load_items(connection, {digest for each in rows for digest in _digests(each.item)})
        unknown = {each.item for each in rows if not each.election and not self._known_digest(each.item)}
        self._load_items(connection, {store.item_digest(each) for cell in unknown for each in zero_padded(cell)})

    def place_of(self, row: OutcomeRow) -> int:
        """Return the sequence number of the row's election, or raise InvalidInput if no single election fits.

        A row with both an `item` and an `election` goes by the latter, which a spreadsheet does not take for a number
        or a date.
        """
        if row.election:
            if row.election not in self._by_id:
                raise InvalidInput.at((), f"The panel {self._panel!r} has nothing with the id {quote(row.election)}.")
            return self._by_id[row.election]
        cell = row.item or ""
        digest = self._known_digest(cell) or self._known_digest(with_lost_zeros(cell, self._item_ids, self._notes))
        if digest is None:
            raise InvalidInput.at((), f"The panel {self._panel!r} has no item {quote(row.item)}.")
        places: set[int] | None = None
        for field in _PLURALS:
            if (cell := getattr(row, field)) is not None:
                named = [self._by_name[digest, field, fold(name)] for name in name_spellings(cell)]
                places = set[int]().union(*(each if places is None else each & places for each in named))
                if not places:
                    raise InvalidInput.at((), f"The item {quote(row.item)} has no {field} {quote(cell)}.")
        items = {at: self._by_item[digest][at] for at in places or self._by_item[digest]}
        for field, plural in _PLURALS.items():
            items = {at: item for at, item in items.items() if getattr(item, field) is None} or items
            if (many := len({fold(getattr(item, field) or "") for item in items.values()})) > 1:
                message = f"The item {quote(row.item)} was judged for {many} {plural}. Give its {field!r}."
                raise InvalidInput.at((), message)
        return next(iter(items))

    def check_item(self, row: OutcomeRow, election: LogRecord) -> None:
        """Refuse a row whose `item` is another than its election's, or that shows other text than its item's."""
        if row.text and not row.election:
            contents = election.contents()
            judged = contents.get("kept", {}).get("asked", {}) | (contents["request"].get("metadata") or {})
            if mismatch := text_mismatch(row.text, judged):
                raise InvalidInput.at((), mismatch)
        if row.election and self._known_digest(row.item):
            item = header_of(election).item
            if set(_digests(item)).isdisjoint(_digests(row.item)):
                message = (
                    f"The row's long id belongs to another item than {quote(row.item)}. Correct or empty one cell."
                )
                raise InvalidInput.at((), message)

    def _load_items(self, connection: Connection, digests: set[str]) -> None:
        """Read the latest versions of the panel's items whose ids have these digests, and index them."""
        for digest, place, item in latest_items(connection, self._panel, digests):
            self._by_item[digest][place] = item
            self._item_ids.add(item.item or "")
            for field in _PLURALS:
                self._by_name[digest, field, fold(getattr(item, field) or "")].add(place)

    def _known_digest(self, cell: str | None) -> str | None:
        """Return the digest of the id that a cell holds, or None where the panel has no item with that id."""
        return next((digest for digest in _digests(cell) if digest in self._by_item), None)


def _digests(cell: str | None) -> Iterator[str]:
    """Yield the digest of each of the ids that a cell may hold."""
    return map(store.item_digest, () if cell is None else name_spellings(cell))
