"""How often ballots agree, and how much of that is beyond chance. No outcome is used."""

import numpy as np

from jurybox.core.jury.report.ballots import Ballots
from jurybox.core.record.arrays import Flags, Indices
from jurybox.core.record.blocks import blocks
from jurybox.core.stats.intervals import ratio


class Agreement:
    """Agreement within elections. One with a single ballot says nothing, and a missing ballot is no category."""

    def __init__(self, ballots: Ballots) -> None:
        record, labels = ballots.record, int(ballots.label.max(initial=0)) + 1
        self._allies, self._others = np.zeros((2, len(record.names.voters)), dtype=np.int64)
        self._uses = np.zeros(labels, dtype=np.int64)
        self._disagreement = 0.0
        self.unanimous: Flags = np.zeros(len(record), dtype=bool)
        """For each election: had it two or more ballots, all wholly for one candidate?"""
        for block in blocks(record):
            turnout = record.turnout[block.elections]
            election, seat = np.nonzero(block.is_choice & (turnout > 1)[:, None])
            seats = block.seats[election, seat]
            label, voter = ballots.label[seats], record.seats.voter[seats]
            _, camp, sizes = np.unique(election * labels + label, return_inverse=True, return_counts=True)
            allies, others = sizes[camp] - 1, turnout[election] - 1
            np.add.at(self._allies, voter, allies)
            np.add.at(self._others, voter, others)
            np.add.at(self._uses, label, 1)
            self._disagreement += float((1 - allies / others).sum())
            self.unanimous[block.elections[election[(allies == others) & (record.seats.choice[seats] >= 0)]]] = True

    def overall(self) -> float | None:
        return ratio(int(self._allies.sum()), int(self._others.sum()))

    def of_voter(self, voter: int) -> float | None:
        return ratio(self._allies[voter], self._others[voter])

    def alpha(self) -> float | None:
        """Krippendorff's alpha for nominal data; None where there is no disagreement to expect."""
        values = int(self._uses.sum())
        expected = values**2 - int((self._uses**2).sum())
        return 1 - (values - 1) * self._disagreement / expected if expected else None


def agreement_and_kappa(first: Indices, second: Indices) -> tuple[float, float | None]:
    """Of two judges' labels on the same elections, at least one. Kappa is None where both only ever gave one label."""
    count, agreed, labels = len(first), int((first == second).sum()), max(first.max(), second.max()) + 1
    if labels > count:  # Free text has far more labels than any one pair uses.
        used, both = np.unique(np.concatenate([first, second]), return_inverse=True)
        first, second, labels = both[:count], both[count:], len(used)
    by_chance = int(np.bincount(first, minlength=labels) @ np.bincount(second, minlength=labels))
    return agreed / count, ratio(agreed * count - by_chance, count**2 - by_chance)
