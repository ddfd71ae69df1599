"""Where labels mean the same in every election: how common each is, and how each judge uses it."""

from collections import defaultdict

import numpy as np

from jurybox.core.jury.report.ballots import Ballots
from jurybox.core.jury.report.shapes import LabelShare, LabelUse
from jurybox.core.stats.intervals import ratio
from jurybox.core.stats.labels import chosen_names, fixed_labels_of, shares_for, with_one_spelling


class LabelUses:
    """Every figure is None where the labels are not fixed."""

    def __init__(self, ballots: Ballots) -> None:
        record = with_one_spelling(ballots.record)
        labels = fixed_labels_of(record)
        self.shares: dict[str, LabelShare] | None = None
        self._uses: defaultdict[int, dict[str, LabelUse]] = defaultdict(dict)
        if not labels or not record.turnout.any():
            return
        self.shares = {}
        chosen, truth, cast = chosen_names(record), record.elections.truth_name, record.per_voter(record.is_choice)
        weight = np.where(ballots.is_labelled, ballots.design.weights[record.seat_election], 0)
        for name, label in labels.items():
            given, is_truth = shares_for(record, label, chosen), truth == label
            votes, deserved = record.per_voter(given), record.per_voter(weight * is_truth[record.seat_election])
            given *= weight
            claimed, hits = record.per_voter(given), record.per_voter(given * is_truth[record.seat_election])
            outcomes = ballots.design[ballots.is_scored].mean(is_truth[ballots.is_scored])
            self.shares[name] = LabelShare(votes=ratio(votes.sum(), cast.sum()), outcomes=outcomes)
            for at in np.flatnonzero(cast).tolist():
                self._uses[at][name] = LabelUse(
                    rate=ratio(votes[at], cast[at]),
                    recall=ratio(hits[at], deserved[at]),
                    precision=ratio(hits[at], claimed[at]),
                )

    def of_voter(self, voter: int) -> dict[str, LabelUse] | None:
        return self._uses.get(voter)

    def commonest_accuracy(self) -> float | None:
        shares = (share["outcomes"] for share in (self.shares or {}).values())
        return max((share for share in shares if share is not None), default=None)
