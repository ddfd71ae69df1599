"""Turns a file of recorded votes into batches of entries for the audit log.

It is plain computation, for any process.
"""

import zlib
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from msgspec import Struct, msgpack

from jurybox.core.formats.recorded import File, Notes, RecordedRow, UnpackingAllowance, read_files
from jurybox.core.record.cases import checked_rows, read_case, refuse_mock
from jurybox.core.record.completeness import LabelledCounts, Stratum, stratum_of
from jurybox.core.record.content import content_digest
from jurybox.core.record.items import item_key
from jurybox.core.record.repeats import FileDigest
from jurybox.core.voting import InvalidInput, Limits
from jurybox.features.elections.annotations import Answer
from jurybox.features.elections.entries import PendingElection, Provenance, answer_to
from jurybox.features.elections.marks import OutcomeMark
from jurybox.features.elections.textless import KeptNames
from jurybox.features.panels.imports.file_labels import FileLabels
from jurybox.features.panels.imports.schemas import Upload
from jurybox.infra.storage.records import Entry

# A batch is appended under the chain's lock, so these bound how long an election can wait for an import.
BATCH_ROWS = 500
BATCH_BYTES = 1024 * 1024


NO_CONTENT = ""


class StagedRow(Struct):
    """A row that has been counted, and waits to join the log."""

    election: Entry
    outcome: Entry | None
    key: str | None = None
    """The `item_key` of a row that has an id."""
    replaces: bool = False
    content: str | None = None
    """The row's `content_digest`, or `NO_CONTENT`. It is None only in a row that an earlier release staged."""
    position: int = 0
    """The row's position in its file."""
    truth: str | None = None
    """The row's `gold`, spelt as its candidate is."""
    stratum: Stratum | None = None
    annotations: list[Answer] = []


class _Batch(Struct):
    rows: list[StagedRow]
    format: Literal[1] = 1


class FileLimits(NamedTuple):
    """The most rows, and the most bytes once unpacked, that an imported file may have."""

    rows: int
    unpacked_bytes: int


class Reading(NamedTuple):
    """The packed batches of one process's share of a file, and the whole file's voters, notes and digest."""

    batches: list[tuple[int, bytes]]
    voters: list[str]
    notes: Notes
    file_digest: str = ""


def read_batches(upload: Upload, limits: Limits, most: FileLimits, share: int = 0, shares: int = 1) -> Reading:
    """Count a file's rows as elections, and pack them into batches, each with the position of its first row.

    Several processes may each take one share of the file. InvalidInput names the first faulty line that this one met.
    """
    if upload.data.count(b"\n") * _bytes_of_candidates(upload) > most.unpacked_bytes:
        describe(upload, most)  # It may have too many rows for its candidates, and this finds out with no count.
    batches: list[tuple[int, bytes]] = []
    rows: list[StagedRow] = []
    size = first = 0
    notes, voters, file = Notes(), dict[str, None](), FileDigest()
    counts, labels = LabelledCounts(), FileLabels(upload.panel_labels)
    for position, row in enumerate(_rows(upload, notes, most)):
        counts.add(stratum_of(row.item.system, row.item.criterion), row.has_outcome)
        voters |= dict.fromkeys(row.voters)
        file.add(row)
        has_labels = labels.add(row, position)
        if position // BATCH_ROWS % shares != share:
            continue
        if rows and (position % BATCH_ROWS == 0 or size >= BATCH_BYTES):
            batches.append((first, _pack(rows)))
            rows = []
        if not rows:
            size, first = 0, position
        rows.append(_count(upload, row, position, limits, has_labels=has_labels))
        size += len(rows[-1].election.payload)
    batches += [(first, _pack(rows))] if rows else []
    if mistaken := labels.mistaken_rows():
        batches = [(first, _as_free_text(batch, first, mistaken, upload, limits)) for first, batch in batches]
    if not upload.mark.declared and (partial := counts.partial_strata()):
        batches = [(first, _unmark_complete(batch, partial, upload)) for first, batch in batches]
    return Reading(batches, list(voters), notes, file.result())


def describe(upload: Upload, most: FileLimits) -> Reading:
    """Read a file only for its voters and notes, without counting any row."""
    notes = Notes()
    voters = dict.fromkeys(voter for row in _rows(upload, notes, most) for voter in row.voters)
    return Reading([], list(voters), notes)


def unpack(batch: bytes) -> list[StagedRow]:
    """Decompress and decode a staged batch into its rows."""
    return msgpack.decode(zlib.decompress(batch), type=_Batch).rows


def _pack(rows: list[StagedRow]) -> bytes:
    """Encode and compress rows into a batch for staging."""
    return zlib.compress(msgpack.encode(_Batch(rows), enc_hook=str), level=1)  # A table's name is a subclass of str.


def _as_free_text(batch: bytes, first: int, mistaken: dict[int, RecordedRow], upload: Upload, limits: Limits) -> bytes:
    """Return the batch that begins at position `first`, with each row that was mistaken for labels counted again."""
    if mistaken.keys().isdisjoint(range(first, first + BATCH_ROWS)):
        return batch
    return _pack(
        [
            _count(upload, mistaken[at], at, limits, has_labels=False) if (at := row.position) in mistaken else row
            for row in unpack(batch)
        ]
    )


def _unmark_complete(batch: bytes, strata: set[Stratum], upload: Upload) -> bytes:
    """Return a batch in which the outcomes of these partly labelled strata are no longer marked `complete`.

    Only the end of a file shows how much of it is labelled. Most files label every row or none, so outcomes are marked
    as they are read, and the few exceptions are put right afterwards.
    """

    def unmarked(answer: Answer) -> Answer:
        """Return an answer with the upload's own mark, but still `selected` if it was."""
        return answer._replace(mark=upload.mark._replace(selected=answer.mark.selected))

    rows = unpack(batch)
    for row in rows:
        if row.stratum in strata:
            row.annotations = [unmarked(answer) for answer in row.annotations]
            if row.outcome:
                gold = unmarked(Answer.stored_in(row.outcome.payload))
                row.outcome = gold.as_outcome(row.election.subject, upload.panel)
    return _pack(rows)


def _rows(upload: Upload, notes: Notes, most: FileLimits) -> Iterator[RecordedRow]:
    """Yield the rows of an uploaded file. Refuse a file that is over the limits, or that comes from a mock run."""
    allowance = UnpackingAllowance(most.unpacked_bytes, "JURYBOX_MAX_HISTORY_BYTES")
    repeated = _bytes_of_candidates(upload)
    rows = read_files([File("", upload.data)], upload.options, notes, allowance)
    for position, row in enumerate(checked_rows(rows, upload.options, notes, upload.panel_labels)):
        if position == most.rows:
            message = f"The limit is {most.rows:,} rows a file (JURYBOX_MAX_HISTORY_ROWS). Import it in parts."
            raise row.locate(InvalidInput.at((), message))
        if position * repeated > most.unpacked_bytes:
            limit = f"{most.unpacked_bytes:,} bytes (JURYBOX_MAX_HISTORY_BYTES)"
            message = f"The candidates, repeated for every row, exceed the limit of {limit}. Import the file in parts."
            raise row.locate(InvalidInput.at((), message))
        refuse_mock(row)
        yield row


def _bytes_of_candidates(upload: Upload) -> int:
    """Return the encoded size of the option `candidates`, which is sent once but stored with every row."""
    return len(msgpack.encode(upload.options.candidates)) if upload.options.candidates else 0


@cache
def _provenance(replaces: bool, has_labels: bool) -> Provenance:
    """Return the provenance of an imported row. Rows share these few, which is quicker than making one for each."""
    return Provenance(replaces=replaces, has_labels=has_labels)


def _count(upload: Upload, row: RecordedRow, position: int, limits: Limits, *, has_labels: bool) -> StagedRow:
    """Count one row as an election, with any outcome and annotations. InvalidInput names its line."""
    has_id = row.item.item is not None
    replaces = upload.replace and has_id
    completed, case = read_case(row, upload.options, limits, upload.panel)
    contest, truth = case.contest, None if row.gold is None else case.truth
    pending = PendingElection(
        completed.request, contest, _provenance(replaces, has_labels), (), completed.profile_as_sent
    )
    is_selected = upload.mark.selected or bool(row.standing and row.standing.selected and not upload.mark.declared)
    mark = OutcomeMark(is_selected, upload.mark.declared or "complete")
    names = KeptNames(contest, has_labels=has_labels)
    try:
        election = pending.count({})
        annotations = [
            answer_to(contest, names, said, row.annotations[by], mark)
            ._replace(is_imported=True)
            .signed(by, row.comments.get(by))
            for by, said in case.annotations.items()
        ]
    except InvalidInput as error:
        raise row.locate(error) from None
    outcome = truth and answer_to(contest, names, truth, row.gold, mark).as_outcome(election.subject, upload.panel)
    key, content = (item_key("", row.item), content_digest(row.metadata)) if has_id else (None, None)
    stratum = stratum_of(row.item.system, row.item.criterion)
    return StagedRow(
        election, outcome or None, key, replaces, content or NO_CONTENT, position, truth, stratum, annotations
    )
