"""Checks whether a table's last rows may be a summary or a note, and not items."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from jurybox.core.errors import quote
from jurybox.core.formats.cells import is_number
from jurybox.core.formats.csv_table import TOTALS, CsvRow, heading_words
from jurybox.core.formats.lines import error_on_line
from jurybox.core.formats.recorded.tables.columns import TableColumns

_TALLEST_FOOTER = 6
_CODE = re.compile(r"(?=.*\d)\S+(?: \S+){0,2}")
"""An id such as `17`, `q17` or `Case 17`: up to three words, with a digit."""


def question_footer(rows: Iterable[CsvRow], columns: TableColumns) -> Iterator[CsvRow]:
    """Yield the rows, but refuse last rows that seem to be a footer. Where `columns` names the item, only warn."""
    last: deque[CsvRow] = deque()
    for row in rows:
        last.append(row)
        if len(last) > _TALLEST_FOOTER:
            yield last.popleft()
    at = columns.roles.get("item", 0)
    for footer in (list(last)[start:] for start in range(len(last))):
        ids = [cells[at] for line, cells in columns.sample if line < footer[0].line]
        if len(ids) >= max(2, len(footer)) and all(_is_unlike_items(cells, ids, columns) for _, cells in footer):
            line, cells = footer[0]
            doubt = f"The row {quote(cells[at]) if cells[at] else 'with no id'} may be a summary or a note"
            if "item" not in columns.options.columns:
                as_item = [columns.suggest_roles("If it is an item", item=at)] if "item" in columns.roles else []
                raise error_on_line(line, f"{doubt}, since it is unlike the rows above. If so, remove it.", as_item)
            columns.notes.warn(f"{doubt}, but was read as an item.", line)
            break
    yield from last


def _is_unlike_items(cells: list[str], ids: list[str], columns: TableColumns) -> bool:
    """Say whether a row is unlike the items above it, which have these ids. With no ids, the first column stands in.

    It is if it alone has no id, or breaks the form of ids that are all codes. Among other ids it is if it holds
    nothing but a phrase, or holds numbers under a word such as `mean`.
    """
    name, has_ids = cells[columns.roles.get("item", 0)], "item" in columns.roles
    if not name:
        return has_ids and all(ids) and any(cells[at] for at in columns.judges)
    if has_ids and all(map(_CODE.fullmatch, ids)):
        return not _CODE.fullmatch(name) or name.count(" ") > max(each.count(" ") for each in ids)
    if sum(map(bool, cells)) == 1:
        return " " in name and (has_ids or len(cells) > 1) and (": " in name or not any(" " in each for each in ids))
    words = heading_words(name)
    return len(words) <= 2 and not TOTALS.isdisjoint(words) and name not in ids and any(map(is_number, cells))
