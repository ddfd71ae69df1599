"""A search for everyone who wins ranked pairs under some order of the equal margins.

The orders that ranked pairs can produce are the *stacks* (Zavist and Tideman 1989): those in which, wherever b beats an
a placed above it, a chain of victories at least as large leads down the order from a to b. Deciding who can top one is
NP-complete (Brill and Fischer 2012), so this builds stacks from the top and abandons a start that cannot be completed.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from jurybox.core.voting.algorithms.paths import victory_strengths, widest_paths
from jurybox.core.voting.pairwise import Matrix
from jurybox.core.voting.work import WorkBudget

if TYPE_CHECKING:
    from jurybox.core.voting.algorithms.paths import Strengths


class _PartialStack(NamedTuple):
    """The top of a stack that is being built. In its matrices, each column is a candidate not yet placed.

    Each row is a placed candidate with an unanswered defeat: one that no chain of victories as large yet reverses.
    """

    unplaced: tuple[int, ...]
    defeats: "Strengths"
    """The strength by which the column's candidate beats the row's, or 0 if that defeat has been answered."""
    chains: "Strengths"
    """The strongest chain from the row to the column through placed candidates."""


def possible_winners(margins: Matrix, budget: WorkBudget) -> list[int]:
    """Return the candidates that win ranked pairs under some order of locking the equal margins."""
    budget.spend(5 * len(margins) ** 2)
    search = _Search(victory_strengths(margins), budget)
    return [candidate for candidate in range(len(margins)) if search.can_top(candidate)]


class _Search:
    """A depth-first search for a stack that has a given candidate at the top."""

    def __init__(self, strengths: "Strengths", budget: WorkBudget) -> None:
        self._strengths = strengths
        self._budget = budget
        self._everyone = tuple(range(len(strengths)))
        self._widest = self._widest_among(self._everyone)

    def can_top(self, candidate: int) -> bool:
        """Return whether some stack, which is an order that ranked pairs can produce, has this candidate first."""
        if (self._strengths[:, candidate] > self._widest[candidate]).any():
            return False
        nobody = self._strengths[:0]
        pending = [iter([self._place(_PartialStack(self._everyone, nobody, nobody), candidate)])]
        seen = set()
        while pending:
            start = next(pending[-1], None)
            if start is None:
                pending.pop()
            elif not len(start.defeats):
                # Every defeat is answered, and any stack of the unplaced completes this one.
                return True
            elif (key := (start.unplaced, start.defeats.tobytes(), start.chains.tobytes())) not in seen:
                seen.add(key)
                pending.append(self._continuations(start))
        return False

    def _continuations(self, start: _PartialStack) -> Iterator[_PartialStack]:
        """Yield each way to place one more candidate under a partial stack, with the most promising first.

        Yield nothing if one of the stack's defeats can no longer be answered.
        """
        import numpy as np

        widest = self._widest_among(start.unplaced)
        self._budget.spend(300 + start.chains.size * len(widest) // 20)
        at_best = np.maximum(start.chains, np.minimum(start.chains[:, :, None], widest).max(axis=1))
        if (at_best < start.defeats).any():
            return
        inner = self._strengths[np.ix_(start.unplaced, start.unplaced)]
        ready = (start.chains >= start.defeats).all(axis=0) & (widest >= inner.T).all(axis=1)
        # Those that hand on the strongest chains are the likeliest to answer the remaining defeats.
        promise = np.minimum(start.chains[:, :, None], inner).sum(axis=(0, 2)) - inner.sum(axis=0)
        for column in sorted(np.flatnonzero(ready).tolist(), key=promise.tolist().__getitem__, reverse=True):
            yield self._place(start, column)

    def _place(self, start: _PartialStack, column: int) -> _PartialStack:
        """Return the partial stack with the candidate in `column` placed next, and answered defeats removed."""
        import numpy as np

        self._budget.spend(400 + start.chains.size // 4)
        placed = start.unplaced[column]
        kept = [other for other in range(len(start.unplaced)) if other != column]
        unplaced = [start.unplaced[other] for other in kept]
        victories = self._strengths[placed, unplaced]
        extended = np.maximum(start.chains[:, kept], np.minimum(start.chains[:, column, None], victories))
        chains = np.vstack([extended, victories])
        defeats = np.vstack([start.defeats[:, kept], self._strengths[unplaced, placed]])
        defeats[defeats <= chains] = 0
        unanswered = defeats.any(axis=1)
        return _PartialStack(tuple(unplaced), defeats[unanswered], chains[unanswered])

    def _widest_among(self, members: tuple[int, ...]) -> "Strengths":
        """Return the strengths of the widest paths that pass only through these candidates, and charge the budget."""
        import numpy as np

        self._budget.spend(100 + 40 * len(members) + len(members) ** 3 // 100)
        return widest_paths(self._strengths[np.ix_(members, members)])
