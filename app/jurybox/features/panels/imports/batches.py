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
from jurybox.infra.storage.records import Entry

# A batch is appended under the chain's lock, so these bound how long an election can wait for an import.
BATCH_ROWS = 100
BATCH_BYTES = 512 * 1024


class StagedRow(Struct):
    election: Entry
    outcome: Entry | None

    @property
    def item_digest(self) -> str | None:
        return self.election.index.values["item_digest"] if self.election.index else None


class _Batch(Struct):
    rows: list[StagedRow]
    format: Literal[1] = 1


def read_batches(panel: str, data: bytes, limits: Limits, max_rows: int) -> list[bytes]:
    """Every row of the file as an election, packed. InvalidInput names the first faulty line."""
    batches: list[bytes] = []
    rows: list[StagedRow] = []
    size = 0
    for row in _rows(panel, data, limits, max_rows):
        if len(rows) >= BATCH_ROWS or size >= BATCH_BYTES:
            batches.append(_pack(rows))
            rows, size = [], 0
        rows.append(row)
        size += len(row.election.payload)
    return [*batches, _pack(rows)]


def unpack(batch: bytes) -> list[StagedRow]:
    return msgpack.decode(zlib.decompress(batch), type=_Batch).rows


def _pack(rows: list[StagedRow]) -> bytes:
    return zlib.compress(msgpack.encode(_Batch(rows), enc_hook=str), level=1)  # A table's name is a subclass of str.


def _rows(panel: str, data: bytes, limits: Limits, max_rows: int) -> Iterator[StagedRow]:
    for position, row in enumerate(read_recorded(data)):
        if position == max_rows:
            message = f"The limit is {max_rows:,} rows a file (JURYBOX_MAX_HISTORY_ROWS). Import it in parts."
            raise error_on_line(row.line, message)
        refuse_mock(row)
        yield _count(panel, row, limits)


def _count(panel: str, row: RecordedRow, limits: Limits) -> StagedRow:
    try:
        pending = PendingElection.read(row.request() | {"panel": panel}, limits)
        election = pending.count({})
    except InvalidInput as error:
        raise row.locate(error) from None
    if row.gold is None:
        return StagedRow(election, None)
    try:
        return StagedRow(election, outcome_entry(election.subject, pending.contest, row.gold, limits))
    except InvalidInput as error:
        raise move_to_line(InvalidInput.at(["gold"], error.faults[0].msg), row.line) from None
