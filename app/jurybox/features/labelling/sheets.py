"""Writes a sample as a spreadsheet for a person to fill in."""

import codecs
from collections.abc import Iterable

from jurybox.features.labelling.items import ItemToLabel
from jurybox.infra.storage.export import as_csv

_LONGEST_CELL = 32_000  # Excel holds 32,767 characters, and spills the rest into the next row.
_CUT = " [cut here: the election's page has the rest]"


def write_sheet(sample_id: str, items: Iterable[ItemToLabel]) -> bytes:
    """Return a CSV file with a row for each item, and an empty column `gold` for its outcome.

    The file has a column for each part of the text that any item has. The column `sample` names the sample, which is
    what makes the answers count as the sample's.
    """
    rows = [(item[:3], {name: _cut_to_fit(text) for name, text in _cells_of(item).items()}) for item in items]
    names = sorted(dict.fromkeys(name for _, shown in rows for name in shown), key=("candidates", "scale").__contains__)
    header = ["election", "item", "criterion", "sample", *names, "gold"]
    sheet = as_csv([header, *([*identity, sample_id, *map(shown.get, names), None] for identity, shown in rows)])
    return sheet if sheet.isascii() else codecs.BOM_UTF8 + sheet  # Without the mark, Excel does not read UTF-8.


def _cells_of(item: ItemToLabel) -> dict[str, str]:
    """Return the cells that show an item's text and its scale or candidates, by column name."""
    if item.scale:
        return item.text | {"scale": "{:.15g} to {:.15g}".format(*item.scale)}
    candidates = [f"{letter}: {text}" for letter, text in item.choices.items()] or item.candidates
    return item.text | {"candidates": " | ".join(candidates)}


def _cut_to_fit(text: str) -> str:
    """Cut a text that is too long for a spreadsheet's cell, and mark the cut."""
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + _CUT
