"""Writes a sample as a spreadsheet for a person to fill in."""

import codecs
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from jurybox.core.record.content import text_mismatch
from jurybox.core.voting.names import fold
from jurybox.features.elections import store
from jurybox.features.elections.replies import header_of
from jurybox.features.labelling.items import ItemToLabel, item_of, records_in_order
from jurybox.features.labelling.latest import latest_items
from jurybox.infra.storage.export import as_csv

_LONGEST_CELL = 32_000  # Excel holds 32,767 characters, and spills the rest into the next row.
_CUT = " [cut here: the election's page has the rest]"


def write_sheet(connection: Connection, panel: str, sample_id: str, places: Sequence[int]) -> bytes:
    """Return a CSV file with a row for the election at each place in the log, and an empty column `gold`.

    The file has a column for each part of the text that any item has. The column `sample` names the sample, which is
    what makes the answers count as the sample's. A system's name could sway the labeller, so a row shows it only where
    nothing else tells the item from another system's.
    """
    items, systems = [], []
    for election in records_in_order(connection, places):
        item = item_of(election)
        items.append(item._replace(text={name: _cut_to_fit(text) for name, text in item.text.items()}))
        systems.append(header_of(election).system)
    lookalikes = set(_lookalikes(connection, panel, items, systems))
    rows = [
        (item[:3], ({"system": system} if system and at in lookalikes else {}) | _cells_of(item))
        for at, (item, system) in enumerate(zip(items, systems, strict=True))
    ]
    used = dict.fromkeys(name for _, shown in rows for name in shown)
    names = sorted(used, key=lambda name: (name != "system", name in ("candidates", "scale")))
    header = ["election", "item", "criterion", "sample", *names, "gold"]
    sheet = as_csv([header, *([*identity, sample_id, *map(shown.get, names), None] for identity, shown in rows)])
    return sheet if sheet.isascii() else codecs.BOM_UTF8 + sheet  # Without the mark, Excel does not read UTF-8.


def _lookalikes(
    connection: Connection, panel: str, items: Sequence[ItemToLabel], systems: Sequence[str | None]
) -> Iterator[int]:
    """Yield the positions of the items that no id, criterion or text tells from another system's item."""
    positions: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for at, item in enumerate(items):
        if item.item is not None:
            positions[store.item_digest(item.item), fold(item.criterion or "")].append(at)
    rivals: dict[int, list[int]] = {}
    for digest, place, other in latest_items(connection, panel, {digest for digest, _ in positions}):
        same_id = positions.get((digest, fold(other.criterion or "")), ())
        if of_other_systems := [at for at in same_id if fold(systems[at] or "") != fold(other.system or "")]:
            rivals[place] = of_other_systems
    for election in records_in_order(connection, list(rivals)):
        text = item_of(election).text
        yield from (at for at in rivals[election.sequence] if not text_mismatch(items[at].text.items(), text))


def _cells_of(item: ItemToLabel) -> dict[str, str]:
    """Return the cells that show an item's text and its scale or candidates, by column name."""
    if item.scale:
        return item.text | {"scale": "{:.15g} to {:.15g}".format(*item.scale)}
    candidates = [f"{letter}: {text}" for letter, text in item.choices.items()] or item.candidates
    return item.text | {"candidates": _cut_to_fit(" | ".join(candidates))}


def _cut_to_fit(text: str) -> str:
    """Cut a text that is too long for a spreadsheet's cell, and mark the cut."""
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + _CUT
