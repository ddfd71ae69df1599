"""Lists a panel's items and decides them with a jury. Both read the rows again, for details that a record omits."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import RecordedRow
from jurybox.core.items import ItemSource, ListedItem, list_items
from jurybox.core.jury.calibration import Calibration
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.tasks import Task
from jurybox.core.tasks.requests import read_in_vocabulary
from jurybox.core.voting import Result, count, read_contest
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
) -> list[dict[str, Any]]:
    """Return the decision of rule `jury` on the latest version of each item, with those of the options that suit it.

    Raise InvalidInput where the calibration applies to no item, since every decision would then be a plain vote.
    """
    record = record.latest_versions()
    numbered = calibration.numbered(1)  # A result then names the calibration exactly where it was used.
    unsuited, found, is_used = _unsuited_keys(record, options), [], False
    for key, row in files.rows_in(record):
        suitable = {name: value for name, value in options.items() if key not in unsuited.get(name, ())}
        result = _count(row, files.options.task, numbered, suitable)
        is_used = is_used or result["details"].get("calibration") is not None
        found.append(_as_prediction(row, result))
    if found and not is_used:
        raise InvalidInput.at((), f"The jury cannot weigh the votes on any of these items. {found[0]['note']}")
    return found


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


def _count(row: RecordedRow, task: Task | None, calibration: Calibration, options: Mapping[str, Any]) -> Result:
    """Count one row under rule `jury`."""
    request = row.request() | {"rule": "jury", "options": dict(options)}
    try:
        return count(read_in_vocabulary(request, lambda: task, read_contest)[1], calibration=calibration)
    except InvalidInput as error:
        raise (error if error.faults[0].loc[:1] == ("options",) else row.locate(error)) from None


def _as_prediction(row: RecordedRow, result: Result) -> dict[str, Any]:
    """Return a row's item and the main fields of its result, as one flat dict."""
    value, (low, high) = result.get("value"), result.get("interval") or (None, None)
    return {
        "item": row.item.item,
        "system": row.item.system,
        "criterion": row.item.criterion,
        "winner": result["winner"] if value is None else None,
        "value": value,
        "low": low,
        "high": high,
        "confidence": result.get("confidence"),
        "status": result["status"],
        "note": result["note"],
    }
