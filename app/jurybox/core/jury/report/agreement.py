"""Measures how often ballots agree, and how much of that is beyond chance.

No outcome is used.
"""

import numpy as np

from jurybox.core.jury.report.ballots import Ballots
from jurybox.core.record.arrays import Flags, Indices, total_by
from jurybox.core.record.blocks import blocks
from jurybox.core.stats.intervals import ratio


class BallotAgreement:
    """How often the ballots of one election agree. A lone ballot says nothing, and a missing ballot is no category."""

    def __init__(self, ballots: Ballots) -> None:
        record, self._stratum = ballots.record, ballots.categories.stratum
        labels = len(self._stratum)
        self._allies, self._others = np.zeros((2, len(record.names.voters)), dtype=np.int64)
        self._uses = np.zeros(labels, dtype=np.int64)
        self._disagreement = 0.0
        self.unanimous: Flags = np.zeros(len(record), dtype=bool)
        """Flags on the elections with two or more ballots, all wholly for one candidate."""
        for block in blocks(record):
            turnout = record.turnout[block.elections]
            election, seat = np.nonzero(block.is_choice & (turnout > 1)[:, None])
            seats = block.seats[election, seat]
            label, voter = ballots.categories.of_seat[seats], record.seats.voter[seats]
            _, camp, sizes = np.unique(election * labels + label, return_inverse=True, return_counts=True)
            allies, others = sizes[camp] - 1, turnout[election] - 1
            np.add.at(self._allies, voter, allies)
            np.add.at(self._others, voter, others)
            np.add.at(self._uses, label, 1)
            self._disagreement += float((1 - allies / others).sum())
            self.unanimous[block.elections[election[(allies == others) & (record.seats.choice[seats] >= 0)]]] = True

    def overall(self) -> float | None:
        """Return the share of all pairs of ballots within an election that agree, or None with no pairs."""
        return ratio(int(self._allies.sum()), int(self._others.sum()))

    def of_voter(self, voter: int) -> float | None:
        """Return the share of the other ballots in a voter's elections that agree with its own, or None."""
        return ratio(self._allies[voter], self._others[voter])

    def alpha(self) -> float | None:
        """Return Krippendorff's alpha for nominal data, or None where there is no disagreement to expect.

        It is 1 − observed / expected disagreement. A stratum of n votes, n_c of them in category c, is expected to
        add (n² − Σ n_c²) / (n − 1).
        """
        votes, squares = (total_by(self._stratum, values, 0) for values in (self._uses, self._uses**2))
        expected = float(((votes**2 - squares) / np.maximum(votes - 1, 1)).sum())
        return 1 - self._disagreement / expected if expected else None


def agreement_and_kappa(first: Indices, second: Indices, stratum: Indices) -> tuple[float, float | None]:
    """Return two judges' rate of agreement and Cohen's kappa, from their votes' categories in one or more elections.

    Kappa is (agreed − by chance) / (elections − by chance), with chance taken within each category's `stratum`. It is
    None where chance alone would make them always agree.
    """
    count, agreed = len(first), int((first == second).sum())
    if len(stratum) > count:  # Free text has far more categories than any one pair uses.
        used, both = np.unique(np.concatenate([first, second]), return_inverse=True)
        first, second, stratum = both[:count], both[count:], stratum[used]
    own, other = (np.bincount(votes, minlength=len(stratum)) for votes in (first, second))
    by_chance = float((total_by(stratum, own * other, 0) / np.maximum(total_by(stratum, own, 0), 1)).sum())
    return agreed / count, ratio(agreed - by_chance, count - by_chance)
