"""Finds the texts of the items that got worse, which a record does not keep."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from jurybox.core.comparison import SystemComparison, pair_name
from jurybox.core.formats.csv_table import heading_key
from jurybox.core.formats.recorded import RecordedRow
from jurybox.core.voting.names import fold
from jurybox.library.history import History

MOST_SHOWN = 30
"""The most items whose texts are shown, over all criteria. GitHub refuses a comment of over 65,536 characters."""


class Lack(Enum):
    """Why a system has no response to show for an item."""

    MISSING = "missing"
    BLANK = "blank"


@dataclass(slots=True)
class WorseItem:
    """The texts of a pair that got worse. Each is empty where the files do not have it."""

    name: str
    question: str = ""
    base: str | Lack = Lack.MISSING
    new: str | Lack = Lack.MISSING
    reason: str = ""
    """A judge's reason for voting against the new response. A blank response has none, since its votes do not count."""


def worse_items(
    found: SystemComparison, history: History, rows: Iterable[RecordedRow], base: str
) -> list[list[WorseItem]]:
    """Return, for each criterion, the pairs that fell furthest, with their texts from the rows that made the record."""
    most = max(MOST_SHOWN // len(found["criteria"]), 1)
    shown = [[WorseItem(name) for name in each["worse_items"][:most]] for each in found["criteria"][:MOST_SHOWN]]
    wanted = {
        (fold(each["criterion"] or ""), item.name): (item, each["label"])
        for each, items in zip(found["criteria"], shown, strict=False)
        for item in items
    }
    counted_rows = set(history.record.latest_versions().elections.key.tolist())
    for position, row in enumerate(rows):
        key = fold(row.item.criterion or ""), pair_name(row.item) or ""
        if position in counted_rows and key in wanted:
            is_blank = history.items[position].has_response is False
            _add_texts(row, *wanted[key], is_base=row.item.system == base, is_blank=is_blank)
    return shown


def _add_texts(row: RecordedRow, item: WorseItem, good_label: str | None, *, is_base: bool, is_blank: bool) -> None:
    """Fill in a pair's texts from one of its rows, which is the base's or the new system's."""
    texts = {heading_key(key): str(value) for key, value in row.metadata.items() if value is not None}
    item.question = item.question or texts.get("question") or texts.get("prompt", "")
    text = texts.get("response") or texts.get("text", "")
    response = Lack.BLANK if is_blank or text.isspace() else text
    if is_base:
        item.base = response
    else:
        item.new, item.reason = response, "" if is_blank else _harshest_reason(row, good_label)


def _harshest_reason(row: RecordedRow, good_label: str | None) -> str:
    """Return the name and reason of the judge with the lowest grade, or of one that did not give the good label."""
    votes = {voter: str(vote) for voter, vote in row.votes.items() if vote is not None and row.reasons.get(voter)}
    if good_label is None:
        against = sorted(votes, key=lambda voter: float(votes[voter]))
    else:
        against = [voter for voter, vote in votes.items() if fold(vote) != fold(good_label)]
    return f"{against[0]}: {row.reasons[against[0]]}" if against else ""
