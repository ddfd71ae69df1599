"""Reads a panel's items a page at a time, so that memory does not grow with the panel. These run in a process."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from jurybox.core.formats.recorded.item_rows import MORE, as_cell, header_for
from jurybox.core.formats.strict_json import dumps
from jurybox.core.items import PANEL, ItemFilter, ItemSource, ListedItem, list_items
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.voting import Item
from jurybox.features.elections.answers import ItemAnswers
from jurybox.features.elections.choices import choices_of
from jurybox.features.labelling.items import item_of, records_in_order
from jurybox.features.panels.observations import loading
from jurybox.features.panels.observations.answers import answers_to
from jurybox.features.panels.observations.loading import RecordReader
from jurybox.features.panels.observations.store import observations
from jurybox.infra.storage import chain
from jurybox.infra.storage.bulk import rows_among
from jurybox.infra.storage.export import as_csv
from jurybox.infra.storage.records import TEXT_ERASED, LogRecord
from jurybox.infra.storage.tables import audit_log

_PAGE = 2_000
_MOST_COLUMNS = 1_000
_ERASED_VALUE = "(text erased)"
_LONGEST_TEXT = 32_000  # Excel holds 32,767 characters in a cell, and spills the rest into the next row.
_CUT = " [cut here: items.jsonl has the rest]"


class ItemPage(NamedTuple):
    """Some items in the order of the log, and the position after which more may follow. That is None at the end."""

    items: list[ListedItem]
    after: int | None


def open_reader(connection: Connection, panel: str, wanted: ItemFilter) -> RecordReader:
    """Return a reader of the panel's record, or raise InvalidInput if the filter names a judge that never sat."""
    reader = RecordReader.of(connection, panel)
    if wanted.wrong is not None and wanted.wrong != PANEL:
        names = reader.roster.names_of(wanted.wrong)
        if names[0] != wanted.wrong or not loading.has_seated(connection, panel, set(names)):
            raise wanted.unknown_judge()
    return reader


def first_page(connection: Connection, panel: str, wanted: ItemFilter, after: int, limit: int) -> ItemPage:
    """Return up to `limit` of the wanted items after a log position, searching as far as it takes to fill the page."""
    reader, items = open_reader(connection, panel, wanted), list[ListedItem]()
    while True:
        page = _next_page(connection, reader, wanted, after, limit - len(items))
        items += page.items
        if page.after is None or len(items) == limit or len(dumps([each.text for each in items])) > chain.PAGE_BYTES:
            return ItemPage(items, page.after)
        after = page.after


def csv_header(connection: Connection, reader: RecordReader) -> list[str]:
    """Return the columns of a CSV export: those that the panel's earliest and latest items fill."""
    records = [reader.page(connection, 0, _PAGE)]
    if reader.items > _PAGE:
        records.append(reader.window(connection, loading.Window(elections=_PAGE, outcomes=0)))
    items = (item for record in records for item in _listed(connection, reader, record, is_selected=False))
    return header_for(list(dict.fromkeys(name for item in items for name in item.as_row()))[:_MOST_COLUMNS])


def export_page(
    connection: Connection, reader: RecordReader, wanted: ItemFilter, header: Sequence[str] | None, after: int
) -> tuple[bytes, int | None]:
    """Return the next page of an export and the position after it. It is CSV with a `header`, or else JSON Lines."""
    page = _next_page(connection, reader, wanted, after, _PAGE)
    if header is None:
        return b"".join(dumps(item.as_row()) + b"\n" for item in page.items), page.after
    return as_csv(_csv_cells(item, header) for item in page.items), page.after


def metadata_values(connection: Connection, record: PanelRecord, key: str) -> list[Any]:
    """Return the value that each of the record's items has under one metadata key, or None where it has none.

    The items whose text was erased share a value that says so.
    """
    return [
        _ERASED_VALUE if each.text_erased_by else (each.contents()["request"].get("metadata") or {}).get(key)
        for each in records_in_order(connection, record.elections.key.tolist())
    ]


def _next_page(connection: Connection, reader: RecordReader, wanted: ItemFilter, after: int, limit: int) -> ItemPage:
    """Read one page of the record, and return its wanted items, as far as `limit` and a bound on their bytes allow."""
    read = reader.page(connection, after, _PAGE)
    record = wanted.apply(read)
    keys = record.elections.key[:limit].tolist()
    sizes = dict(rows_among(connection, select(audit_log.c.sequence, audit_log.c.size), audit_log.c.sequence, keys))
    taken = sum(total <= chain.PAGE_BYTES for total in accumulate(sizes[key] or 0 for key in keys)) or len(keys[:1])
    part = next(record.chunks(taken)) if taken else record
    items = list(_listed(connection, reader, part, is_selected=wanted.looks_at_votes))
    if taken < len(record):
        return ItemPage(items, keys[taken - 1])
    return ItemPage(items, int(read.elections.key[-1]) if len(read) == _PAGE else None)


def _listed(
    connection: Connection, reader: RecordReader, record: PanelRecord, *, is_selected: bool
) -> Iterator[ListedItem]:
    """Yield a record's items, with the texts, reasons and comments that the log holds of them."""
    keys, row = record.elections.key.tolist(), observations.c
    query = select(row.sequence, audit_log.c.subject).join(audit_log, audit_log.c.sequence == row.outcome)
    labelled_in = dict(rows_among(connection, query.where(~row.is_conflict), row.sequence, keys))
    answers = answers_to(connection, reader.panel, set(record.elections.key[record.annotations.election].tolist()))
    sources = (
        _source_of(each, labelled_in.get(each.sequence), answers.get(each.sequence), reader)
        for each in records_in_order(connection, keys)
    )
    return list_items(record, sources, is_selected=is_selected)


def _source_of(
    election: LogRecord, labelled_in: str | None, answers: ItemAnswers | None, reader: RecordReader
) -> ItemSource:
    """Return what a stored election says of its item. `labelled_in` is the election that was given the outcome."""
    contents = election.contents()
    request = contents["request"]
    text = dict(request.get("metadata") or {})
    if contents.get("kept", {}).get("asked"):
        text = item_of(election).text | text | ({"choices": choices} if (choices := choices_of(contents)) else {})
    if election.text_erased_by:
        text[TEXT_ERASED] = True
    reasons = {
        reader.roster.names_of(ballot["voter"])[0]: ballot["reason"]
        for ballot in request["profile"]["ballots"]
        if ballot.get("voter") and ballot.get("reason")
    }
    item = Item(**{name: request.get(name) for name in Item.__struct_fields__})
    comments = {
        reader.people.get(each.person.identity, each.answer.by or ""): each.comment
        for each in (answers.annotations if answers else ())
        if each.comment
    }
    inherited_from = None if labelled_in == election.subject else labelled_in
    return ItemSource(item, text, reasons, election.subject, inherited_from, comments)


def _csv_cells(item: ListedItem, header: Sequence[str]) -> list[object]:
    """Return an item's cells under a header. Those that it has no column for go together into the last."""
    text = {name: _cut_to_fit(as_cell(value)) for name, value in item.text.items()}
    row = item._replace(text=text).as_row()
    cells: list[object] = [row.pop(name, None) for name in header if name != MORE]
    return [*cells, row or None]


def _cut_to_fit(cell: object) -> object:
    """Cut a text that is too long for a spreadsheet's cell, and mark the cut."""
    return cell[:_LONGEST_TEXT] + _CUT if isinstance(cell, str) and len(cell) > _LONGEST_TEXT else cell
