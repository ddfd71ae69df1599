"""Decides which ballots could agree by chance, for Krippendorff's alpha and Cohen's kappa.

Both statistics compare the agreement seen with that of ballots paired at random. A ballot can only be paired with one
that had the same things to choose from, so elections are divided into strata, and chance is taken within each:

- Elections that offer one fixed set of labels are a stratum, and a vote counts by its label.
- Elections whose candidates change from item to item, such as battles among many systems, are a stratum for each
  number of candidates, and a vote counts by its candidate's position.
- Open-ended elections are a stratum for each family of criteria that share answers, and a vote counts by its answer.
"""

from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Indices, ranges
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.stats.labels import chosen_names, split_names
from jurybox.core.tasks.vocabulary import MOST_LABELS

_FEWEST_ELECTIONS_OF_A_SET = 10


class VoteCategories(NamedTuple):
    """Every seat's vote as a numbered category. Two votes in one election agree where their categories are equal."""

    of_seat: Indices
    """Each seat's category, or `NONE` where it made no choice. Each way of splitting a vote is a category too."""
    stratum: Indices
    """Each category's stratum."""
    has_changing_candidates: bool
    """True where some votes count by position, since their candidates are no fixed labels."""


def categorise_votes(record: PanelRecord) -> VoteCategories:
    """Give every vote of a record its category, and every category its stratum, by the module's rules."""
    stratum_of_election, is_by_position = stratify(record)
    if not is_by_position.any() and not stratum_of_election.any():
        return _with_splits(record, np.zeros(len(record.names.candidates), np.int64), has_changing_candidates=False)
    sizes = record.elections.candidates
    positions = ranges(np.zeros_like(sizes), sizes)
    value = np.where(np.repeat(is_by_position, sizes), positions, record.candidate_names)
    values = int(value.max()) + 1
    categories, category = np.unique(np.repeat(stratum_of_election, sizes) * values + value, return_inverse=True)
    stratum = np.unique(categories // values, return_inverse=True)[1]
    return _with_splits(
        replace(record, candidate_names=category), stratum, has_changing_candidates=bool(is_by_position.any())
    )


def is_free_text(record: PanelRecord) -> Flags:
    """Flag the elections whose candidates are only what the voters said. Sittings name all that was on offer."""
    flags = record.elections.open_ended.copy()
    flags[record.seat_election[record.sittings.seat]] = False
    return flags


def _with_splits(record: PanelRecord, stratum: Indices, *, has_changing_candidates: bool) -> VoteCategories:
    """Read the seats' categories from a record whose `candidate_names` are categories, adding those of split votes."""
    of_seat = chosen_names(record)
    split_categories: dict[frozenset[int], int] = {}
    rows = zip(record.splits.seat.tolist(), split_names(record).tolist(), strict=True)
    for seat, own in groupby(rows, key=itemgetter(0)):
        chosen = frozenset(category for _, category in own)
        of_seat[seat] = split_categories.setdefault(chosen, len(stratum) + len(split_categories))
    of_splits = stratum[[min(chosen) for chosen in split_categories]]
    return VoteCategories(of_seat, np.append(stratum, of_splits), has_changing_candidates)


def stratify(record: PanelRecord) -> tuple[Indices, Flags]:
    """Return each election's stratum, and whether its votes count by position. A lone stratum is numbered 0."""
    stratum, is_by_position = np.zeros(len(record), np.int64), np.zeros(len(record), bool)
    sizes, has_choice = record.elections.candidates, record.turnout > 0
    is_open = is_free_text(record) & has_choice
    is_offered, strata = has_choice & ~is_open, 0
    if is_open.any():
        stratum[is_open] = _families_of_criteria(record, is_open)
        strata = int(stratum.max()) + 1
    for size in np.flatnonzero(np.bincount(sizes[is_offered])):
        elections = np.flatnonzero(is_offered & (sizes == size))
        label_set = _fixed_label_sets(
            record.candidate_names[record.candidate_starts[elections, None] + np.arange(size)]
        )
        is_by_position[elections] = label_set == NONE
        stratum[elections] = strata + label_set - label_set.min()
        strata = int(stratum.max()) + 1
    return stratum, is_by_position


def _fixed_label_sets(offered: Indices) -> Indices:
    """Number the fixed sets of labels among rows of equally many names, and return each row's number or `NONE`.

    A set is fixed if it is the only one. Otherwise it must be one of a few sets that recur, and share no name with
    another of those: `pass, fail` beside `good, bad` are labels, and `ash, birch` beside `ash, cedar` are not.
    """
    if np.count_nonzero(np.bincount(offered.ravel())) <= offered.shape[1]:
        return np.zeros(len(offered), np.int64)
    # A sum of random 64-bit numbers identifies a set, and is much quicker to sort than the rows are.
    codes = np.random.default_rng(0).integers(2**64, size=offered.max() + 1, dtype=np.uint64)
    _, example, set_of_row, times = np.unique(
        codes[offered].sum(axis=1), return_index=True, return_inverse=True, return_counts=True
    )
    number, recurring = np.full(len(times), NONE), np.flatnonzero(times >= _FEWEST_ELECTIONS_OF_A_SET)
    if len(recurring) <= MOST_LABELS:
        names = offered[example[recurring]]
        fixed = recurring[(np.bincount(names.ravel())[names] == 1).all(axis=1)]
        number[fixed] = np.arange(len(fixed))
    return np.asarray(number[set_of_row])


def _families_of_criteria(record: PanelRecord, is_open: Flags) -> Indices:
    """Return a number for each flagged election, which is the same for criteria that are linked by a shared answer."""
    criterion = record.elections.criterion[is_open] + 1
    if not np.ptp(criterion):
        return np.zeros(len(criterion), np.int64)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    criteria, sizes = len(record.names.criteria) + 1, record.elections.candidates
    links = np.repeat(criterion, sizes[is_open]), criteria + record.candidate_names[np.repeat(is_open, sizes)]
    nodes = criteria + len(record.names.candidates)
    _, family = connected_components(coo_array((np.ones(len(links[0])), links), shape=(nodes, nodes)), directed=False)
    return np.unique(family[criterion], return_inverse=True)[1]
