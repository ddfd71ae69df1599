"""A quick ranking of the subsets of a panel, so that only the promising ones need a full fit.

A subset's merit is how much of the truth its votes explain by ridge regression. Like the joint fit, and unlike a
judge's own accuracy, that gives nothing for a vote which another judge already casts.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Self

import numpy as np

from jurybox.core.jury.fitting.design_matrix import DesignMatrix
from jurybox.core.jury.fitting.grade_regression import GradeTable
from jurybox.core.jury.fitting.softmax import sparse
from jurybox.core.record.arrays import Floats
from jurybox.core.stats.centring import centred

Subset = tuple[str, ...]

MOST_FOR_EXHAUSTIVE_SEARCH = 12
_RIDGE = 3.0
_GRADE_UNIT = 0.25  # of the scale: about as much as a vote varies


class Merits:
    """The normal equations of some voters, from which any subset's merit follows without another look at the data."""

    def __init__(self, voters: Sequence[str], gram: Floats, moment: Floats) -> None:
        """Keep the voters' normal equations, after taking out what any later columns explain.

        Columns past the voters' are free, as base rates are: a voter earns nothing for what those explain.
        """
        self._column = {voter: column for column, voter in enumerate(voters)}
        gram, own, free = gram + _RIDGE * np.eye(len(gram)), slice(len(voters)), slice(len(voters), None)
        overlap = np.linalg.solve(gram[free, free], gram[free, own]).T
        self._gram: Floats = gram[own, own] - overlap @ gram[free, own]
        self._moment: Floats = moment[own] - overlap @ moment[free]

    @classmethod
    def of_choices(cls, matrices: Sequence[DesignMatrix], voters: Sequence[str]) -> Self:
        """Build the equations for choices from one or more matrices, with each vote centred on its election's
        candidates.
        """
        columns, size = {voter: column for column, voter in enumerate(voters)}, len(voters) + len(matrices[0].labels)
        gram, moment = np.zeros((size, size)), np.zeros(size)
        for matrix in matrices:
            (starts, truths, copies), (strength, row, column) = matrix.rows, matrix.cells_by(columns)
            election = (np.searchsorted(starts, row, side="right") - 1).astype(np.int32)
            candidates = np.add.reduceat(copies, starts)[election]
            votes = sparse(strength, row, column, (len(copies), size))
            totals = sparse(strength / np.sqrt(candidates), election, column, (len(starts), size))
            gram += (votes.T @ votes - totals.T @ totals).toarray()
            moment += np.bincount(column, strength * ((row == truths[election]) - 1 / candidates), size)
        return cls(voters, gram, moment)

    @classmethod
    def of_grades(cls, table: GradeTable, most: int) -> Self:
        """Build the equations for the grades of the `most` busiest voters, with grades and outcomes centred by
        criterion.
        """
        names = table.record.names.voters
        ballots = np.bincount(table.voter, minlength=len(names))
        busiest = np.argsort(-ballots, kind="stable")[: min(most, np.count_nonzero(ballots))]
        pairs = table.criterion[table.election].astype(np.int64) * len(names) + table.voter
        grades = centred(table.grade, np.unique(pairs, return_inverse=True)[1])
        votes = sparse(grades / _GRADE_UNIT, table.election, table.voter, (len(table.record), len(names)))[:, busiest]
        moment = np.asarray(votes.T @ centred(table.outcome, table.criterion))
        return cls([names[voter] for voter in busiest], (votes.T @ votes).toarray(), moment)

    def of(self, subset: Subset) -> float:
        """Return a subset's merit: the squared error that its voters remove."""
        columns = [self._column[voter] for voter in subset]
        moment = self._moment[columns]
        return float(moment @ np.linalg.solve(self._gram[np.ix_(columns, columns)], moment))

    def search(self, costs: Mapping[str, float]) -> list[Subset]:
        """Return the subsets that are worth ranking.

        For a small panel that is all of them. For a large one, it is those met by adding the best voter, or the best
        value for its price, in turn.
        """
        voters = sorted(self._column)
        if len(voters) <= MOST_FOR_EXHAUSTIVE_SEARCH:
            return [subset for size in range(len(voters)) for subset in combinations(voters, size + 1)]
        orders = (
            self._greedy_order(np.ones(len(voters))),
            self._greedy_order(np.array([costs[voter] for voter in self._column])),
        )
        return sorted({tuple(sorted(order[: size + 1])) for order in orders for size in range(len(order))})

    def _greedy_order(self, prices: Floats) -> list[str]:
        """Order the voters by forward selection on merit for the price.

        Each one taken is swept out of the equations.
        """
        gram, moment, voters = self._gram.copy(), self._moment.copy(), list(self._column)
        left, order = list(range(len(voters))), []
        while left:
            gains = moment[left] ** 2 / np.diag(gram)[left]
            taken = left.pop(int(np.argmax(gains / np.maximum(prices[left], 1e-12))))
            order.append(voters[taken])
            overlap = gram[taken] / gram[taken, taken]
            moment -= overlap * moment[taken]
            gram -= np.outer(overlap, gram[taken])
        return order
