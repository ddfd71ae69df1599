"""Finds the votes to leave out of a comparison, so that the same judges judge both systems' answers to a question.

Judges differ in leniency. If a harsh judge failed on the new system's answers alone, the new system would look better
for no merit of its own.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from jurybox.core.comparison.pairing import ItemPair
from jurybox.core.record.arrays import Flags, Indices
from jurybox.core.record.panel_record import NONE, PanelRecord


class CommonJudges(NamedTuple):
    """Says which of a record's votes have no counterpart on the other system's answer."""

    one_sided: Flags
    """Flags the seats whose votes are to be left out."""
    questions_without: int
    """The number of questions on which no judge voted on both systems. All of their votes are kept."""


def common_judges(record: PanelRecord, pairs: Sequence[ItemPair]) -> CommonJudges:
    """Flag each vote by a regular judge that voted on some, but not all, of the two systems' answers to a question.

    The votes of a crowd are all kept. Its members are drawn anew for each answer, so they favour neither system, and
    few of them would see both answers.
    """
    question = np.full(len(record), NONE)
    for number, elections in enumerate(_answers_by_question(pairs)):
        question[elections] = number
    seats = np.flatnonzero(record.has_vote & (question[record.seat_election] != NONE))
    election, voter = record.seat_election[seats], record.seats.voter[seats]
    asked = question[election]
    _, judge_on_question, votes = np.unique(
        asked * len(record.names.voters) + voter, return_inverse=True, return_counts=True
    )
    answers = np.bincount(question[question != NONE])
    is_one_sided = (votes[judge_on_question] < answers[asked]) & np.isin(voter, _regular_judges(record))
    without = np.unique(asked[~np.isin(election, election[~is_one_sided])])
    one_sided = np.zeros_like(record.has_vote)
    one_sided[seats[is_one_sided & ~np.isin(asked, without)]] = True
    return CommonJudges(one_sided, len(without))


def _answers_by_question(pairs: Sequence[ItemPair]) -> Iterator[list[int]]:
    """Yield the positions of the judged answers to each question that both systems answered.

    A pair that holds a whole group has one question for each id that the systems share, and one for its other items.
    """
    for pair in pairs:
        shared = pair.base.ids & pair.new.ids
        sides: dict[str | None, tuple[list[int], list[int]]] = {}
        for side, answers in enumerate((pair.base, pair.new)):
            for election, item in answers.elections.items():
                sides.setdefault(item if item in shared else None, ([], []))[side].append(election)
        yield from (base + new for base, new in sides.values() if base and new)


def _regular_judges(record: PanelRecord) -> Indices:
    """Return the numbers of the voters that were asked about over half of either system's items."""
    system = record.elections.system
    is_regular = np.zeros(len(record.names.voters), bool)
    for number in np.unique(system):
        is_regular |= 2 * record.per_voter(system[record.seat_election] == number) > np.count_nonzero(system == number)
    return np.flatnonzero(is_regular)
