"""A search for everyone who wins an instant runoff under some way of breaking its ties, which is NP-hard."""

from collections.abc import Iterator
from itertools import count

from jurybox.core.voting.algorithms.runoff import Round, Runoff
from jurybox.core.voting.chance import shuffled
from jurybox.core.voting.work import WorkBudget


def winners_of_all_branches(runoff: Runoff, fork: Round, known: list[int], budget: WorkBudget) -> list[int]:
    """Return everyone who wins the runoff under some way of breaking the ties for last place, from round `fork` on.

    `known` holds the winners that have been found already.
    """
    search = _Search(runoff, set(known), budget)
    # Winners found early prune the most, and lie far apart, so the search often starts afresh in another direction.
    # It remembers the branches that it finished, and the directions affect only how soon it ends.
    for attempt in count():
        if search.explore(fork, attempt, patience=4 * len(fork.tally) + 50):
            break
    return list(search.found)


class _Search:
    """A depth-first search for a runoff's possible winners, over the sets of candidates that remain."""

    def __init__(self, runoff: Runoff, found: set[int], budget: WorkBudget) -> None:
        self.found = found
        self._runoff = runoff
        self._budget = budget
        self._ceilings = runoff.ceilings()
        self._finished: set[int] = set()

    def explore(self, fork: Round, attempt: int, patience: int) -> bool:
        """Search for winners from round `fork`, for at most `patience` rounds, and return whether the search finished.

        `attempt` seeds the order in which branches are tried. Winners are added to `found`.
        """
        direction = {int(name): place for place, name in enumerate(shuffled(map(str, fork.tally), attempt, "search"))}
        path = [(0, self._branches(fork, 0, direction))]
        while path and patience:
            branch = next(path[-1][1], None)
            if branch is None:
                self._finished.add(path.pop()[0])
            else:
                patience -= 1
                path.append((branch[1], self._branches(*branch, direction)))
        return not path

    def _branches(self, current: Round, gone: int, direction: dict[int, int]) -> Iterator[tuple[Round, int]]:
        """Yield the next rounds that might hold a new winner, each with the bit set of those eliminated since the fork.

        If the current round is the last, add its winners to `found` instead.
        """
        tally = current.tally
        self._budget.spend(100 + 8 * len(tally))
        lead = max(tally.values())
        if current.winners() or all(self._ceilings[candidate] == votes for candidate, votes in tally.items()):
            self.found.update(candidate for candidate, votes in tally.items() if votes == lead)
            return
        # Tallies never fall, so a candidate that can never match the leader's will be eliminated before it.
        hopefuls = {candidate for candidate in tally if self._ceilings[candidate] >= lead} - self.found
        lowest = sorted(current.lowest(), key=lambda candidate: (candidate in hopefuls, direction[candidate]))
        doomed = _certain_losers(current)
        for losers in [doomed] if doomed else [[loser] for loser in lowest]:
            eliminated = gone | sum(1 << loser for loser in losers)
            self._budget.spend(10)
            if eliminated not in self._finished and hopefuls.difference(self.found, losers):
                yield self._runoff.without(current, losers, self._budget), eliminated


def _certain_losers(current: Round) -> list[int]:
    """Return the largest group of last-placed candidates whose votes together are fewer than the next candidate's.

    The whole group is eliminated, whichever way its ties are broken.
    """
    order = sorted(current.tally, key=current.tally.__getitem__)
    below = size = 0
    for place, candidate in enumerate(order):
        if below < current.tally[candidate]:
            size = place
        below += current.tally[candidate]
    return order[:size]
