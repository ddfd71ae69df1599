"""Lists a panel's items and decides them with a jury. Both read the rows again, for details that a record omits."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import RecordedRow
from jurybox.core.items import ItemSource, ListedItem, list_items
from jurybox.core.jury.calibration import Calibration
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.tasks import Task
from jurybox.core.tasks.requests import read_in_vocabulary
from jurybox.core.voting import count, read_contest
from jurybox.core.voting.contest import ERROR_OPTIONS
from jurybox.core.voting.names import fold
from jurybox.library.history import PanelFiles


def items_from(files: PanelFiles, record: PanelRecord, *, is_selected: bool) -> list[ListedItem]:
    """Return the items of a part of the record that was read from these files, in that part's order."""
    rows = files.rows_in(record)
    sources = {key: ItemSource(row.item, row.metadata, row.reasons, comments=row.comments) for key, row in rows}
    return list(list_items(record, map(sources.__getitem__, record.elections.key.tolist()), is_selected=is_selected))


def predictions(
    files: PanelFiles, record: PanelRecord, calibration: Calibration, options: Mapping[str, Any]
) -> Iterator[dict[str, Any]]:
    """Yield the decision of rule `jury` on the latest version of each item, with those of the options that suit it."""
    record = record.latest_versions()
    unsuited = _unsuited_keys(record, options)
    for key, row in files.rows_in(record):
        suitable = {name: value for name, value in options.items() if key not in unsuited.get(name, ())}
        yield _prediction(row, files.options.task, calibration, suitable)


def _unsuited_keys(record: PanelRecord, options: Mapping[str, Any]) -> dict[str, set[int]]:
    """Return, by option's name, the keys of the elections that are to be counted without that option.

    Options about errors do not suit grades, nor `error_costs` a criterion that has none of its labels. An option that
    suits no election is withheld from none, so that the count refuses it.
    """
    elections = record.elections
    has_labels = np.isnan(elections.low)
    suits = dict.fromkeys(ERROR_OPTIONS, has_labels)
    if isinstance(costs := options.get("error_costs"), Mapping):
        costed = {fold(str(label)) for label in costs}
        criteria = [at for at in np.unique(elections.criterion).tolist() if costed & _folded_labels(record, at)]
        if criteria:
            suits["error_costs"] = has_labels & np.isin(elections.criterion, criteria)
    return {name: set(elections.key[~is_suited].tolist()) for name, is_suited in suits.items() if is_suited.any()}


def _folded_labels(record: PanelRecord, criterion: int) -> set[str]:
    """Return the folded names of the candidates on the criterion that has this number."""
    part = record.take(record.elections.criterion == criterion)
    return {fold(record.names.candidates[at]) for at in np.unique(part.candidate_names)}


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
    decision = {name: result.get(name) for name in ("winner", "value", "confidence", "status")}
    return identity | decision | ({} if decision["value"] is None else {"winner": None})
