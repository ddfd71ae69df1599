"""What becomes of a row whose item the panel has imported before."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import Connection, select

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import loads_stored
from jurybox.features.elections.entries import ELECTION, NO_LIMITS, outcome_of_stored
from jurybox.features.elections.store import labelled_items
from jurybox.features.panels.imports.batches import StagedRow
from jurybox.features.panels.imports.tables import imported_rows
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra.storage.bulk import prefer_indexes, rows_among
from jurybox.infra.storage.records import Entry
from jurybox.infra.storage.tables import audit_log

# One probe of the index for each key. Given `IN`, a planner that has not yet seen the panel grow would read all of it.
_FIND_ON_POSTGRES = """SELECT key, (SELECT election_id FROM imported_rows WHERE panel = $1::text AND item_digest = key)
    FROM unnest($2::text[]) AS key"""


class Sorted(NamedTuple):
    """A batch of rows, by what becomes of them."""

    new: list[StagedRow]
    late_outcomes: list[Entry]
    """From skipped rows, for known items that had none."""
    unused_gold: int
    """Skipped rows whose gold is none of the known election's candidates."""

    def entries(self) -> list[Entry]:
        own = [entry for row in self.new for entry in (row.election, row.outcome) if entry]
        return own + self.late_outcomes

    @property
    def outcomes(self) -> int:
        return sum(row.outcome is not None for row in self.new) + len(self.late_outcomes)


class KnownItems:
    """It also knows the rows that it has sorted, whether or not they were then stored."""

    def __init__(self, panel: str) -> None:
        self._panel = panel
        self._elections: dict[str, str] = {}
        """By a row's key."""
        self._unlabelled: dict[str, bytes] = {}
        """The payloads of the elections that have no outcome, by id."""

    def sort(self, connection: Connection, rows: list[StagedRow]) -> Sorted:
        self._load(connection, rows)
        new, late, unused = [], [], 0
        for row in rows:
            known = None if row.replaces else self._election_of(row)
            if known is None:
                new.append(row)
                self._remember(row)
            elif row.outcome and known in self._unlabelled and _has_criterion_of(row, self._unlabelled[known]):
                try:
                    late.append(_outcome_for(known, self._unlabelled[known], row.outcome))
                    del self._unlabelled[known]
                except InvalidInput:
                    unused += 1
        return Sorted(new, late, unused)

    def _election_of(self, row: StagedRow) -> str | None:
        """0.1 kept an item's digest alone, which stands for it under every criterion."""
        return next((self._elections[key] for key in _keys(row) if key in self._elections), None)

    def _remember(self, row: StagedRow) -> None:
        if row.claim:
            self._elections[row.claim] = row.election.subject
            if row.outcome is None:
                self._unlabelled[row.election.subject] = row.election.payload

    def _load(self, connection: Connection, rows: list[StagedRow]) -> None:
        keys = {key for row in rows if not row.replaces for key in _keys(row)} - self._elections.keys()
        found = elections_by_key(connection, self._panel, keys)
        self._elections |= found
        if not found or not any(row.outcome for row in rows):
            return
        items = {election: key.partition(":")[::2] for key, election in found.items()}
        after = withdrawn_at(connection, self._panel)
        labelled = labelled_items(connection, self._panel, {item for item, _ in items.values()}, after)
        wanted = [
            election for election, (item, criterion) in items.items() if (item, criterion or None) not in labelled
        ]
        log = audit_log.c
        payloads = select(log.subject, log.payload).where(log.kind == ELECTION, log.payload.is_not(None))
        self._unlabelled.update(rows_among(connection, payloads, log.subject, wanted))


def elections_by_key(connection: Connection, panel: str, keys: Collection[str]) -> dict[str, str]:
    """The election that each key stands for, of those that the panel knows."""
    if connection.dialect.name == "postgresql":
        prefer_indexes(connection)
        found = connection.exec_driver_sql(_FIND_ON_POSTGRES, (panel, list(keys)))
        return {key: election for key, election in found if election}
    row = imported_rows.c
    query = select(row.item_digest, row.election_id).where(row.panel == panel)
    return dict(rows_among(connection, query, row.item_digest, keys))


def _keys(row: StagedRow) -> Iterator[str]:
    return filter(None, (row.key, row.item_digest))


def _has_criterion_of(row: StagedRow, payload: bytes) -> bool:
    """Of an item's rows 0.1 stored the first, with its criterion as metadata. Another's gold is not its outcome."""
    stored, given = (loads_stored(each)["request"] for each in (payload, row.election.payload))
    criterion = stored.get("criterion", stored.get("metadata", {}).get("criterion"))
    return criterion is None or "criterion" not in given or str(criterion) == given["criterion"]


def _outcome_for(election_id: str, payload: bytes, outcome: Entry) -> Entry:
    told = loads_stored(outcome.payload)
    return outcome_of_stored(election_id, payload, told["given"], NO_LIMITS, told.get("selected", False))
