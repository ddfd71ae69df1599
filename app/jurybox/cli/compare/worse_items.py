"""Finds the texts of the items that got worse, which a record does not keep."""

from collections.abc import Iterable
from dataclasses import dataclass

from jurybox.core.comparison import SystemComparison, pair_name
from jurybox.core.formats.csv_table import heading_key
from jurybox.core.formats.recorded import RecordedRow
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.voting.names import fold

MOST_SHOWN = 30
"""The most items whose texts are shown, over all criteria. GitHub refuses a comment of over 65,536 characters."""


@dataclass(slots=True)
class WorseItem:
    """The texts of a pair that got worse. Each is empty where the files do not have it."""

    name: str
    question: str = ""
    base: str = ""
    new: str = ""
    reason: str = ""
    """A judge's reason for voting against the new response."""


def worse_items(
    found: SystemComparison, record: PanelRecord, rows: Iterable[RecordedRow], base: str
) -> list[list[WorseItem]]:
    """Return, for each criterion, the pairs that fell furthest, with their texts from the rows that made the record."""
    most = max(MOST_SHOWN // len(found["criteria"]), 1)
    shown = [[WorseItem(name) for name in each["worse_items"][:most]] for each in found["criteria"][:MOST_SHOWN]]
    wanted = {
        (fold(each["criterion"] or ""), item.name): (item, each["label"])
        for each, items in zip(found["criteria"], shown, strict=False)
        for item in items
    }
    counted_rows = set(record.latest_versions().elections.key.tolist())
    for position, row in enumerate(rows):
        key = fold(row.item.criterion or ""), pair_name(row.item) or ""
        if position in counted_rows and key in wanted:
            _add_texts(row, *wanted[key], is_base=row.item.system == base)
    return shown


def _add_texts(row: RecordedRow, item: WorseItem, good_label: str | None, *, is_base: bool) -> None:
    """Fill in a pair's texts from one of its rows, which is the base's or the new system's."""
    texts = {heading_key(key): str(value) for key, value in row.metadata.items() if value is not None}
    item.question = item.question or texts.get("question") or texts.get("prompt", "")
    response = texts.get("response") or texts.get("text", "")
    if is_base:
        item.base = response
    else:
        item.new, item.reason = response, _harshest_reason(row, good_label)


def _harshest_reason(row: RecordedRow, good_label: str | None) -> str:
    """Return the name and reason of the judge with the lowest grade, or of one that did not give the good label."""
    votes = {voter: str(vote) for voter, vote in row.votes.items() if vote is not None and row.reasons.get(voter)}
    if good_label is None:
        against = sorted(votes, key=lambda voter: float(votes[voter]))
    else:
        against = [voter for voter, vote in votes.items() if fold(vote) != fold(good_label)]
    return f"{against[0]}: {row.reasons[against[0]]}" if against else ""
