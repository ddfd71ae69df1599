"""How often ballots agree, and how much of that is beyond chance. No outcome is used."""

import numpy as np

from jurybox.core.jury.report.ballots import Ballots, Flags, Integers, ratio


class Agreement:
    """Agreement within elections. One with a single ballot says nothing, and a missing ballot is no category."""

    def __init__(self, ballots: Ballots) -> None:
        self._ballots = ballots
        camps = ballots.election * (ballots.label.max(initial=0) + 1) + ballots.label
        _, camp, sizes = np.unique(camps, return_inverse=True, return_counts=True)
        self._allies: Integers = sizes[camp] - 1
        self._others: Integers = ballots.turnout[ballots.election] - 1

    def overall(self) -> float | None:
        return ratio(int(self._allies.sum()), int(self._others.sum()))

    def by_voter(self) -> list[float | None]:
        return list(map(ratio, self._ballots.per_voter(self._allies), self._ballots.per_voter(self._others)))

    def alpha(self) -> float | None:
        """Krippendorff's alpha for nominal data; None where there is no disagreement to expect."""
        paired = self._others > 0
        values = int(paired.sum())
        expected = values**2 - int((np.bincount(self._ballots.label[paired]) ** 2).sum())
        observed = float((1 - self._allies[paired] / self._others[paired]).sum())
        return 1 - (values - 1) * observed / expected if expected else None

    def unanimous(self) -> Flags:
        """For each election: had it two or more ballots, all wholly for one candidate?"""
        ballots = self._ballots
        is_whole = np.bincount(ballots.part_ballot, minlength=len(ballots)) == 1
        found = np.zeros(len(ballots.history), dtype=bool)
        found[ballots.election[is_whole & (self._others > 0) & (self._allies == self._others)]] = True
        return found


def agreement_and_kappa(first: Integers, second: Integers) -> tuple[float, float | None]:
    """Of two judges' labels on the same elections, at least one. Kappa is None where both only ever gave one label."""
    count, agreed = len(first), int((first == second).sum())
    labels, both = np.unique(np.concatenate([first, second]), return_inverse=True)
    by_chance = int(np.bincount(both[:count], minlength=len(labels)) @ np.bincount(both[count:], minlength=len(labels)))
    return agreed / count, ratio(agreed * count - by_chance, count**2 - by_chance)
