"""Joins a record's votes and outcomes to its items' texts, as the server and the library both list them."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from jurybox.core.formats.recorded.item_rows import Cell, ItemColumns, as_cell, flatten
from jurybox.core.items.ballots import Vote, ballots_of
from jurybox.core.items.filters import is_disputed, is_panel_wrong, is_seat_wrong
from jurybox.core.record.blocks import blocks
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.record.stated_standing import standings_of
from jurybox.core.record.vote_shares import grade_moments
from jurybox.core.stats.credit import plurality_winners
from jurybox.core.voting import Item
from jurybox.core.voting.names import fold


class ItemSource(NamedTuple):
    """What the audit log or a file holds of an item, and a record does not."""

    item: Item
    text: Mapping[str, Any]
    """The item's metadata, and whatever an ensemble was asked."""
    reasons: Mapping[str, str]
    election: str | None = None
    inherited_from: str | None = None
    comments: Mapping[str, str] = {}
    """What people wrote beside their answers, by their names."""


class ListedItem(NamedTuple):
    """One item, with all that was said of it."""

    columns: ItemColumns
    text: Mapping[str, Any]
    votes: Mapping[str, Vote]
    """Each named judge's choice or grade, which is None where it gave none."""
    reasons: Mapping[str, str]
    wrong_judges: frozenset[str]
    annotations: Mapping[str, Vote]
    comments: Mapping[str, str]

    def as_row(self) -> dict[str, Cell]:
        """Return the item as one flat row, which the readers of recorded votes read back."""
        return flatten(self.columns, self.text, self.votes, self.reasons)


def list_items(record: PanelRecord, sources: Iterable[ItemSource], *, is_selected: bool) -> Iterator[ListedItem]:
    """Yield the record's items, given a source for each in order. The list ends where the sources do.

    With `is_selected`, the items were picked by their votes, so none of their outcomes is marked as fair.
    """
    names, elections = record.names, record.elections
    disputed, wrong, wrong_seats = is_disputed(record), is_panel_wrong(record), is_seat_wrong(record)
    parts = sources, ballots_of(record), _decisions(record), standings_of(record, is_selected=is_selected)
    annotations_at = _annotations(record)
    for at, (source, ballots, decision, standing) in enumerate(zip(*parts, strict=False)):
        seats = slice(*record.seat_starts[at : at + 2])
        is_graded, has_outcome = not isnan(elections.low[at]), bool(record.has_outcome[at])
        is_conflict, annotations = bool(elections.is_conflict[at]), annotations_at.get(at, {})
        by_person = {fold(person): comment for person, comment in source.comments.items()}
        comments = {person: by_person[fold(person)] for person in annotations if fold(person) in by_person}
        gold: Vote = None
        if has_outcome and not is_conflict:
            gold = float(elections.true_grade[at]) if is_graded else names.candidates[elections.truth_name[at]]
        columns = ItemColumns(
            item=source.item.item,
            system=_name_at(names.systems, elections.system[at]),
            criterion=_name_at(names.criteria, elections.criterion[at]),
            decision=decision,
            gold=gold,
            conflict=is_conflict,
            disputed=bool(disputed[at]),
            wrong=bool(wrong[at]) if has_outcome and not is_conflict else None,
            fair=bool(elections.fair[at] and not is_selected) if has_outcome else None,
            group=source.item.group,
            topic=source.item.topic,
            occurred_at=datetime.fromtimestamp(elections.time[at], UTC).isoformat().replace("+00:00", "Z"),
            election=source.election,
            inherited_from=source.inherited_from,
            annotations=as_cell(annotations or None),
            comments=as_cell(comments or None),
            candidates=None if elections.open_ended[at] or is_graded else as_cell(ballots.candidates),
            scale=as_cell([float(elections.low[at]), float(elections.high[at])]) if is_graded else None,
            ballots=as_cell(ballots.details or None),
            standing=as_cell(standing.stated()),
        )
        wrong_judges = frozenset(names.voters[voter] for voter in record.seats.voter[seats][wrong_seats[seats]])
        reasons = {voter: source.reasons[voter] for voter in ballots.votes if source.reasons.get(voter)}
        yield ListedItem(columns, source.text, ballots.votes, reasons, wrong_judges, annotations, comments)


def _annotations(record: PanelRecord) -> dict[int, dict[str, Vote]]:
    """Return each person's label or grade, by the position of each election that has annotations."""
    names, answers = record.names, dict[int, dict[str, Vote]]()
    for election, person, _, name, grade in zip(*(column.tolist() for column in record.annotations), strict=True):
        answers.setdefault(election, {})[names.people[person]] = names.candidates[name] if isnan(grade) else grade
    return answers


def _decisions(record: PanelRecord) -> list[Vote]:
    """Return each election's mean grade or its plurality's sole winner. A tie, or no vote, gives None."""
    winner = np.full(len(record), NONE)
    for block in blocks(record):
        winners = plurality_winners(block.totals)
        first = record.candidate_names[record.candidate_starts[block.elections] + winners.argmax(axis=1)]
        winner[block.elections] = np.where(winners.sum(axis=1) == 1, first, NONE)
    means = grade_moments(record)[0].tolist()
    return [
        _name_at(record.names.candidates, at) if isnan(mean) else mean for at, mean in zip(winner, means, strict=True)
    ]


def _name_at(names: list[str], position: int) -> str | None:
    """Return the name at a position in one of a record's lists, or None for `NONE`."""
    return None if position == NONE else names[position]
