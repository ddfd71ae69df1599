"""From a recorded-votes file to batches of audit entries. It is plain computation, for any process."""

import zlib
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, msgpack

from jurybox.core.formats.lines import error_on_line, move_to_line
from jurybox.core.formats.recorded import RecordedRow, read_recorded
from jurybox.core.record.cases import refuse_mock
from jurybox.core.voting import InvalidInput, Limits
from jurybox.features.elections.entries import PendingElection, outcome_entry
from jurybox.features.elections.store import item_digest
from jurybox.infra.storage.records import Entry

# A batch is appended under the chain's lock, so these bound how long an election can wait for an import.
BATCH_ROWS = 250
BATCH_BYTES = 512 * 1024


class StagedRow(Struct):
    election: Entry
    outcome: Entry | None
    key: str | None = None
    """Stands for the item and its criterion together. 0.1 staged none."""

    @property
    def item_digest(self) -> str | None:
        return self.election.index.values["item_digest"] if self.election.index else None


class _Batch(Struct):
    rows: list[StagedRow]
    format: Literal[1] = 1


def read_batches(
    panel: str, data: bytes, limits: Limits, max_rows: int, share: int = 0, shares: int = 1
) -> list[tuple[int, bytes]]:
    """Rows of the file as elections, packed, each batch with the position of its first row.

    Several processes may each take one share of the file. InvalidInput names the first faulty line that this one met.
    """
    batches: list[tuple[int, bytes]] = []
    rows: list[StagedRow] = []
    size = first = 0
    for position, row in enumerate(_rows(data, max_rows)):
        if position // BATCH_ROWS % shares != share:
            continue
        if rows and (position % BATCH_ROWS == 0 or size >= BATCH_BYTES):
            batches.append((first, _pack(rows)))
            rows = []
        if not rows:
            size, first = 0, position
        rows.append(_count(panel, row, limits))
        size += len(rows[-1].election.payload)
    return [*batches, (first, _pack(rows))] if rows else batches


def unpack(batch: bytes) -> list[StagedRow]:
    return msgpack.decode(zlib.decompress(batch), type=_Batch).rows


def _pack(rows: list[StagedRow]) -> bytes:
    return zlib.compress(msgpack.encode(_Batch(rows), enc_hook=str), level=1)  # A table's name is a subclass of str.


def _rows(data: bytes, max_rows: int) -> Iterator[RecordedRow]:
    for position, row in enumerate(read_recorded(data)):
        if position == max_rows:
            message = f"The limit is {max_rows:,} rows a file (JURYBOX_MAX_HISTORY_ROWS). Import it in parts."
            raise error_on_line(row.line, message)
        refuse_mock(row)
        yield row


def _count(panel: str, row: RecordedRow, limits: Limits) -> StagedRow:
    try:
        pending = PendingElection.read(row.request() | {"panel": panel}, limits)
        election = pending.count({})
    except InvalidInput as error:
        raise row.locate(error) from None
    key = None if row.id is None else f"{item_digest(row.id)}:{item_digest(row.criterion) if row.criterion else ''}"
    if row.gold is None:
        return StagedRow(election, None, key)
    try:
        return StagedRow(election, outcome_entry(election.subject, pending.contest, row.gold, limits), key)
    except InvalidInput as error:
        raise move_to_line(InvalidInput.at(["gold"], error.faults[0].msg), row.line) from None
