"""What the panel's plurality earns, and what it would lose without each judge."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from jurybox.core.jury.records import TIE_TOLERANCE, Observation, Shares, credit, leaders
from jurybox.core.jury.report.tallies import Difference


class Plurality:
    """One vote each, whatever the rule and the weights that the elections were held under."""

    def __init__(self, history: Iterable[Observation]) -> None:
        self._losses: defaultdict[str, Difference] = defaultdict(Difference)
        self._labelled = 0
        self.credits = [self._count(record) for record in history]
        """For each election; 0 where it has no outcome."""

    def contribution(self, voter: str) -> Difference:
        """Over all labelled elections, since those that a judge missed lose nothing without it."""
        return replace(self._losses[voter], count=self._labelled)

    def _count(self, record: Observation) -> float:
        if record.truth is None:
            return 0.0
        self._labelled += 1
        totals: defaultdict[int, float] = defaultdict(float)
        for vote in record.votes:
            for candidate, share in vote.shares:
                totals[candidate] += share
        # One ballot moves a candidate by at most one vote, so the rest cannot come to lead.
        bar = max(totals.values(), default=0.0) - 1 - TIE_TOLERANCE
        contenders = {candidate: total for candidate, total in totals.items() if total >= bar}
        if record.truth not in contenders:
            return 0.0
        earned = _credit(contenders, (), record.truth)
        losses: dict[Shares, float] = {(): 0.0}
        for vote in record.votes:
            if vote.shares not in losses:
                losses[vote.shares] = earned - _credit(contenders, vote.shares, record.truth)
            if loss := losses[vote.shares]:
                self._losses[vote.voter].add(loss)
        return earned


def _credit(totals: dict[int, float], without: Shares, truth: int) -> float:
    """What plurality earns less one ballot; nothing where that was the only one."""
    withdrawn = dict(without)
    left = [total - withdrawn.get(candidate, 0.0) for candidate, total in totals.items()]
    return credit(leaders(left), list(totals).index(truth)) if max(left) > TIE_TOLERANCE else 0.0
