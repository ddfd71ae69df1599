"""Listing a panel's items, and deciding them with a jury, by reading their rows again for what a record drops."""

from collections.abc import Iterator, Mapping
from typing import Any

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import RecordedRow
from jurybox.core.items import ItemSource, ListedItem, list_items
from jurybox.core.jury.calibration import Calibration
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.tasks import Task
from jurybox.core.tasks.requests import read_in_vocabulary
from jurybox.core.voting import count, read_contest
from jurybox.library.history import PanelFiles


def items_from(files: PanelFiles, record: PanelRecord, *, is_selected: bool) -> list[ListedItem]:
    """Return the items of a part of the record that was read from these files, in that part's order."""
    sources = {key: ItemSource(row.item, row.metadata, row.reasons) for key, row in files.rows_in(record)}
    return list(list_items(record, map(sources.__getitem__, record.elections.key.tolist()), is_selected=is_selected))


def predictions(
    files: PanelFiles, record: PanelRecord, calibration: Calibration, options: Mapping[str, Any]
) -> Iterator[dict[str, Any]]:
    """Yield the decision of rule `jury`, with these options, on the latest version of each of the record's items."""
    for _, row in files.rows_in(record.latest_versions()):
        yield _prediction(row, files.options.task, calibration, options)


def _prediction(
    row: RecordedRow, task: Task | None, calibration: Calibration, options: Mapping[str, Any]
) -> dict[str, Any]:
    """Count one row under rule `jury`, and return its item with the result's main fields."""
    request = row.request() | {"rule": "jury", "options": dict(options)}
    try:
        result = count(read_in_vocabulary(request, lambda: task, read_contest)[1], calibration=calibration)
    except InvalidInput as error:
        raise (error if error.faults[0].loc[:1] == ("options",) else row.locate(error)) from None
    identity = {"item": row.item.item, "system": row.item.system, "criterion": row.item.criterion}
    return identity | {name: result.get(name) for name in ("winner", "value", "confidence", "status")}
