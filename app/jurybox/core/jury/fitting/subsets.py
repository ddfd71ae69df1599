"""A quick ranking of the subsets of a panel, so that only the promising ones need a full fit.

A subset's merit is how much of the truth its votes explain by ridge regression. Like the joint fit, and unlike a
judge's own accuracy, that gives nothing for a vote which another judge already casts.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from jurybox.core.jury.fitting.design_matrix import DesignMatrix
from jurybox.core.jury.fitting.softmax import sparse
from jurybox.core.record.arrays import Floats

Subset = tuple[str, ...]

MOST_FOR_EXHAUSTIVE_SEARCH = 12
_RIDGE = 3.0


class Merits:
    """The normal equations of some voters, from which any subset's merit follows without another look at the data."""

    def __init__(self, matrices: Sequence[DesignMatrix], voters: Sequence[str]) -> None:
        self._column = {voter: column for column, voter in enumerate(voters)}
        size = len(voters) + max((len(matrix.labels) for matrix in matrices), default=0)
        self._gram: Floats = _RIDGE * np.eye(size)
        self._moment: Floats = np.zeros(size)
        for matrix in matrices:
            self._add(matrix)
        # Base rates are free, so a voter earns nothing for what they already explain.
        own, bases = slice(len(voters)), slice(len(voters), size)
        overlap = np.linalg.solve(self._gram[bases, bases], self._gram[bases, own]).T
        self._moment = self._moment[own] - overlap @ self._moment[bases]
        self._gram = self._gram[own, own] - overlap @ self._gram[bases, own]

    def of(self, subset: Subset) -> float:
        """The squared error that these voters remove."""
        columns = [self._column[voter] for voter in subset]
        moment = self._moment[columns]
        return float(moment @ np.linalg.solve(self._gram[np.ix_(columns, columns)], moment))

    def search(self, costs: Mapping[str, float]) -> list[Subset]:
        """Every subset of a small panel. Of a large one, those met by adding the best voter, or best value, in turn."""
        voters = sorted(self._column)
        if len(voters) <= MOST_FOR_EXHAUSTIVE_SEARCH:
            return [subset for size in range(len(voters)) for subset in combinations(voters, size + 1)]
        orders = self._greedy(np.ones(len(voters))), self._greedy(np.array([costs[voter] for voter in self._column]))
        return sorted({tuple(sorted(order[: size + 1])) for order in orders for size in range(len(order))})

    def _greedy(self, prices: Floats) -> list[str]:
        """Forward selection: each voter taken is swept out of the equations that rank the rest."""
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

    def _add(self, matrix: DesignMatrix) -> None:
        """Add a matrix's votes, each centred on its own election's candidates."""
        starts, truths, copies = matrix.rows
        strength, row, column = matrix.cells_by(self._column)
        election = (np.searchsorted(starts, row, side="right") - 1).astype(np.int32)
        candidates = np.add.reduceat(copies, starts)[election]
        votes = sparse(strength, row, column, (len(copies), len(self._moment)))
        totals = sparse(strength / np.sqrt(candidates), election, column, (len(starts), len(self._moment)))
        self._gram += (votes.T @ votes - totals.T @ totals).toarray()
        self._moment += np.bincount(column, strength * ((row == truths[election]) - 1 / candidates), len(self._moment))
