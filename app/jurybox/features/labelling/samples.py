"""Draws a sample from a panel's observations, and reads one back. The slow parts can run in any process."""

import numpy as np
from msgspec.structs import asdict
from sqlalchemy import Connection, select

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.jury.samples import SampleOrder, draw_sample
from jurybox.core.voting.names import fold
from jurybox.features.elections.replies import header_of, receipt_of
from jurybox.features.labelling.items import records_in_order
from jurybox.features.labelling.queue_contents import annotator_names
from jurybox.features.labelling.schemas import Sample, SampleItem, SampleRequest, SampleSummary
from jurybox.features.labelling.sheets import write_sheet
from jurybox.features.panels.indexes import SAMPLE_ABANDONMENTS, SAMPLE_ANSWERS, SAMPLES
from jurybox.features.panels.observations import loading
from jurybox.features.panels.observations.sampling import Drawn, StoredSample, drawn_in, item_states, with_progress
from jurybox.features.panels.observations.store import observations
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra import clock
from jurybox.infra.errors import Gone, NotFound
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.database import Database
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry, LogRecord


async def draw(database: Database, panel: str, request: SampleRequest, seed: int) -> Entry:
    """Draw a sample of a panel's items with this seed, and return its entry for the log."""
    order = SampleOrder(
        request.purpose,
        request.size,
        seed,
        request.system,
        request.criterion,
        request.systems,
        request.max_error,
        request.topic,
    )
    record, cursor = await loading.load_record(database, panel)
    without_text = await database.read(chain.without_text_among, record.elections.key.tolist())
    positions, design = draw_sample(record, order, without_text)
    keys, first_keys = record.elections.key[positions], record.elections.first_key[positions]
    drawn = Drawn(
        panel,
        request.purpose,
        seed,
        request.system,
        request.criterion,
        keys.tolist(),
        design.population,
        cursor.through,
        (next(iter(design.systems), None), design.criterion),
        request.systems,
        request.max_error,
        list(design.apart),
        keys[np.isin(first_keys, design.apart)].tolist(),
        min(request.overlap, len(keys)),
        request.topic,
        design.topic,
        list(design.unavailable),
    )
    return SAMPLES.entry(clock.new_id(), panel, asdict(drawn))


def find(connection: Connection, sample_id: str) -> LogRecord:
    """Return a sample's record. This raises NotFound for an unknown id, and Gone if the panel was since withdrawn."""
    records = SAMPLES.about(connection, sample_id)
    if not records:
        raise NotFound(f"There is no sample with the id {quote(sample_id)}.")
    panel = drawn_in(records[0]).panel
    if records[0].sequence < withdrawn_at(connection, panel):
        raise Gone(f"The sample {sample_id} was withdrawn with the panel {panel!r}.")
    return records[0]


def find_open(connection: Connection, sample_id: str) -> LogRecord:
    """Return the record of a sample that still takes answers. This is `find`, but raises Gone for an abandoned one."""
    record = find(connection, sample_id)
    if SAMPLE_ABANDONMENTS.about(connection, sample_id):
        raise Gone("This sample has been abandoned, and takes no more answers. The answers so far are kept.")
    return record


def abandon(connection: Connection, sample_id: str, caller: Caller) -> None:
    """Log that a sample takes no more answers, unless that has been logged already."""
    chain.lock_end(connection)
    record = find(connection, sample_id)
    if not SAMPLE_ABANDONMENTS.about(connection, sample_id):
        chain.extend(connection, Write(caller, [SAMPLE_ABANDONMENTS.entry(sample_id, drawn_in(record).panel, {})]))


def read(connection: Connection, record: LogRecord) -> StoredSample:
    """Return a sample with the state of each of its items, as far as its panel has been observed."""
    return with_progress(connection, [record], SAMPLE_ANSWERS.about(connection, record.subject))[0]


def drawn_as(connection: Connection, sample_id: str, election: LogRecord) -> tuple[Drawn, int]:
    """Return an open sample's contents, and the log position of the election that it drew for this election's item.

    Raises:
        InvalidInput: The election's panel has no such sample, or that did not draw the item.
        Gone: The sample was abandoned or withdrawn.
    """
    records, row = SAMPLES.about(connection, sample_id), observations.c
    if not records or drawn_in(records[0]).panel != header_of(election).panel:
        raise InvalidInput.at(["sample"], f"The election's panel has no sample {quote(sample_id)}.")
    drawn = drawn_in(find_open(connection, sample_id))
    its_item = select(row.item_key).where(row.sequence == election.sequence).scalar_subquery()
    of_item = set(connection.scalars(select(row.sequence).where(row.item_key == its_item))).intersection(
        drawn.elections
    )
    states = item_states(connection, {election.sequence, *of_item})
    for place in of_item & states.keys():
        if states[place] == states.get(election.sequence):
            return drawn, place
    raise InvalidInput.at(["sample"], "The sample did not draw this item.")


def answers_entry(sample_id: str, panel: str, elections: list[int]) -> Entry:
    """Return the entry which logs that these of a sample's elections were answered through its queue or sheet."""
    return SAMPLE_ANSWERS.entry(sample_id, panel, {"elections": elections})


def summary_of(sample: StoredSample) -> SampleSummary:
    """Return the API's description of a sample's settings and progress, without its items."""
    record, drawn = sample.record, sample.drawn
    return SampleSummary(
        id=record.subject,
        panel=drawn.panel,
        purpose=drawn.purpose,
        seed=drawn.seed,
        system=drawn.system,
        criterion=drawn.criterion,
        topic=drawn.topic,
        systems=drawn.systems,
        max_error=drawn.max_error,
        size=len(sample.items),
        labelled=sum(item.is_labelled for item in sample.items.values()),
        conflicts=sum(item.is_conflict for item in sample.items.values()),
        overlap=len(sample.overlap),
        overlap_answered=sum(item.people > 1 for item in sample.overlap.values()),
        abandoned=sample.is_abandoned,
        skipped=sum(item.outcome is None for item in sample.reached),
        created_at=record.created_at,
        receipt=receipt_of(record),
    )


def describe(connection: Connection, record: LogRecord) -> Sample:
    """Return the API's description of a sample, with each item and whether it is labelled."""
    sample = read(connection, record)
    states, items = list(sample.items.values()), []
    for state, election in zip(states, records_in_order(connection, [state.election for state in states]), strict=True):
        header = header_of(election)
        items.append(
            SampleItem(
                election=election.subject,
                item=header.item,
                system=header.system,
                criterion=header.criterion,
                labelled=state.is_labelled,
                people=state.people,
                conflict=state.is_conflict,
            )
        )
    return {**summary_of(sample), "items": items}


def sheet_of(connection: Connection, record: LogRecord, by: str | None, only_overlap: bool) -> bytes:
    """Return a sample as a CSV file for a person to fill in, or only the items that need two people.

    The items that have an answer under the name `by` are left out. Filling those answers in would show them to anyone
    who shares the person's key.
    """
    sample = read(connection, record)
    if only_overlap and not sample.drawn.overlap:
        raise InvalidInput.at(["query", "overlap"], "This sample has no overlap, so no item needs a second person.")
    items = (sample.overlap if only_overlap else sample.items).values()
    annotated = [item.election for item in items if by and item.people]
    names = annotator_names(connection, sample.drawn.panel, annotated)
    places = [item.election for item in items if fold(by or "") not in names.get(item.election, ())]
    return write_sheet(connection, sample.drawn.panel, record.subject, places, by)
