"""Writes a sample as a spreadsheet for a person to fill in."""

import codecs
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from jurybox.core.formats.outcomes import SHEET_CODE, SHEET_ID, has_role, system_code
from jurybox.core.formats.spreadsheet_text import escape_controls
from jurybox.core.tasks import Task
from jurybox.features.elections.replies import header_of
from jurybox.features.labelling.items import ItemToLabel, item_of, records_in_order
from jurybox.features.panels.tasks.store import task_of
from jurybox.infra.storage.export import as_csv

_LONGEST_CELL = 32_000  # Excel holds 32,767 characters, and spills the rest into the next row.
_CUT = " [cut here: the item's page has the rest]"
_GUIDANCE, _ALLOWED = ("instructions", "rubric"), ("candidates", "scale")


def write_sheet(connection: Connection, panel: str, sample_id: str, places: Sequence[int], by: str | None) -> bytes:
    """Return a CSV file with a row for the election at each place in the log, and empty columns for the answers.

    The file has a column for each part of the text that any item has. The column `sample` names the sample, which is
    what makes the answers count as the sample's. A system's name could sway the labeller, so each row has only a code
    for it. An item whose text was erased gets no row.
    """
    task, items, systems = task_of(connection, panel) or Task(), [], []
    for election in (each for each in records_in_order(connection, places) if not each.text_erased_by):
        item = item_of(election, task)
        items.append(item._replace(text={name: _cut_to_fit(text) for name, text in item.text.items()}))
        systems.append(header_of(election).system)
    shown = [
        ({SHEET_CODE: system_code(item.item, system)} if system else {}) | guidance | _cells_of(item)
        for item, system, guidance in zip(items, systems, _guidance(task, items), strict=True)
    ]
    used = dict.fromkeys(name for cells in shown for name in cells)
    names = sorted(used, key=lambda name: (name != SHEET_CODE, name not in _GUIDANCE, name in _ALLOWED))
    header = [SHEET_ID, "item", "criterion", "sample", *map(escape_controls, names), "gold", "comment", "by"]
    rows = (
        [*map(_name_cell, item[:3]), sample_id, *map(cells.get, names), None, None, _name_cell(by)]
        for item, cells in zip(items, shown, strict=True)
    )
    sheet = as_csv([header, *rows])
    return sheet if sheet.isascii() else codecs.BOM_UTF8 + sheet  # Without the mark, Excel does not read UTF-8.


def _guidance(task: Task, items: Sequence[ItemToLabel]) -> Iterator[dict[str, str]]:
    """Yield each item's cells for the task's instructions and rubric. Each is left out where the row above has it."""
    above: dict[str, str | None] = {}
    for item in items:
        criterion = task.criterion(item.criterion)
        own = {"instructions": task.instructions, "rubric": criterion.rubric if criterion else None}
        yield {name: _cut_to_fit(text) for name, text in own.items() if text and text != above.get(name)}
        above = own


def _name_cell(name: str | None) -> str | None:
    """Return the cell for a name, which holds no control character."""
    return name and escape_controls(name)


def _cells_of(item: ItemToLabel) -> dict[str, str]:
    """Return the cells that show an item's text and its scale or candidates, by column name.

    A field that has the name of one of the sheet's own columns, such as `comment`, is headed `comment (shown)`.
    """
    text = {f"{name} (shown)" if has_role(name) or name in _ALLOWED else name: cell for name, cell in item.text.items()}
    if item.scale:
        return text | {"scale": "{:.15g} to {:.15g}".format(*item.scale)}
    candidates = [f"{letter}: {choice}" for letter, choice in item.choices.items()] or item.candidates
    return text | {"candidates": _cut_to_fit(escape_controls(" | ".join(candidates)))}


def _cut_to_fit(text: str) -> str:
    """Cut a text that is too long for a spreadsheet's cell, and mark the cut."""
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + _CUT
